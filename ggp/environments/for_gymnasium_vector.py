"""One seat of many games as a Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ggp.boards.display import state_as_text
from ggp.environments.backend import Bits, Observations
from ggp.environments.checks import RENDER_MODES, checked_actions, checked_render_mode, checked_rows, checked_seed
from ggp.environments.encoding import Encoding, numbering_of
from ggp.environments.positions import LOSS, reward_for
from ggp.environments.seat_matches import BatchPolicy, SeatMatches
from ggp.environments.spaces import as_numbers, space_of_observations
from ggp.errors import IllegalMoveError, UsageError
from ggp.runtime.arrays import Longs
from ggp.wording import printable

Info: TypeAlias = dict[str, Any]
Scoring: TypeAlias = dict[str, Longs]
"""The entries of an info that tell of the score. Only a video game has any."""


class SeatsEnv(VectorEnv[Observations, Any, NDArray[Any]]):
    """One seat of many games. It acts as a `SyncVectorEnv` of `SeatEnv`s, but all its rows share one random stream."""

    _by_score = False  # For the pickles that do not have it.

    def __init__(
        self,
        encoding: Encoding,
        n: int,
        policy: BatchPolicy | None,
        seats: Sequence[int],
        by_score: bool,
        strict: bool,
        autoreset_mode: AutoresetMode | str,
        render_mode: str | None,
    ) -> None:
        self.encoding = encoding
        self.num_envs = checked_rows(n, encoding)
        self.render_mode = checked_render_mode(render_mode)
        self.autoreset_mode = _checked_mode(autoreset_mode)
        self.metadata = {"render_modes": RENDER_MODES, "render_fps": 4, "autoreset_mode": self.autoreset_mode}
        self.single_observation_space = space_of_observations(encoding)
        self.single_action_space = spaces.Discrete(len(encoding.moves))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._matches = SeatMatches(encoding, self.num_envs, seats, policy)
        self._by_score = by_score
        self._strict = strict
        self._names = np.array(list(map(str, encoding.seats)), object)
        self._is_over = np.ones(self.num_envs, bool)
        self._has_begun = False

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Info]:
        """Begin all the matches anew, or those of `options["reset_mask"]`."""
        is_reset = self._rows_to_reset(options or {})
        super().reset(seed=self._one_seed(seed))
        self._begin(is_reset)
        self._has_begun = True
        return self._observations(), self._info(is_reset, self._scoring())

    def step(self, actions: ArrayLike) -> tuple[Observations, NDArray[np.float64], Bits, Bits, Info]:
        if not self._has_begun:
            raise UsageError("no match is being played: call reset")
        if self.autoreset_mode is AutoresetMode.DISABLED and self._is_over.any():
            raise UsageError(f"the match in row {self._is_over.argmax()} is over: call reset with a reset_mask")
        chosen = checked_actions(actions, (self.num_envs,), "row")
        matches = self._matches
        was_over = self._is_over
        is_illegal = ~was_over & ~matches.allows(chosen)
        offences = self._offences(is_illegal, chosen)
        before = self._scoring()
        matches.play(np.flatnonzero(~was_over & ~is_illegal), chosen, self.np_random)
        has_goal = matches.has_ended & ~was_over
        is_cut = matches.is_cut & ~was_over
        is_terminated = has_goal | is_illegal
        scoring = self._scoring_since(before, is_cut)
        for_the_goal = np.where(has_goal, reward_for(matches.goals.astype(np.float64)), 0.0)
        rewards = np.where(is_illegal, LOSS, scoring["score_change"] if self._by_score else for_the_goal)
        outcome = _entry("goal", matches.goals * has_goal, has_goal) | offences
        self._is_over = is_terminated | is_cut
        is_new = was_over
        if self.autoreset_mode is AutoresetMode.SAME_STEP:
            outcome = self._finals(outcome, scoring)
            is_new = self._is_over
        self._begin(is_new)
        scoring = {key: np.where(is_new, first, scoring[key]) for key, first in self._scoring().items()}
        info = self._info(np.ones(self.num_envs, bool), scoring) | outcome
        return self._observations(), rewards, is_terminated, is_cut, info

    def action_masks(self) -> Bits:
        """The legal actions `[row, action]`, under the name that maskable learners look for."""
        masks = self._matches.masks()
        masks[self._is_over] = False
        return masks

    def render(self) -> Any:
        rows = range(self.num_envs)
        return tuple(state_as_text(self._matches.state(row)) if self.render_mode else None for row in rows)

    def _begin(self, is_new: Bits) -> None:
        if is_new.any():
            self._matches.begin(np.flatnonzero(is_new), self.np_random)
            self._is_over = self._is_over & ~is_new

    def _observations(self) -> Observations:
        return as_numbers(self._matches.observations())

    def _info(self, is_told: Bits, scoring: Scoring) -> Info:
        known = {"action_mask": self.action_masks().view(np.int8), "role": self._names[self._matches.seats], **scoring}
        return {key: part for name, values in known.items() for key, part in _entry(name, values, is_told).items()}

    def _scoring(self) -> Scoring:
        """The scores as they stand, with no change."""
        if not numbering_of(self.encoding).has_score:
            return {}
        return {"score": self._matches.scores(), "score_change": np.zeros(self.num_envs, np.int64)}

    def _scoring_since(self, before: Scoring, is_cut: Bits) -> Scoring:
        """The scores after a step, and their changes. A step that is cut off scores nothing."""
        if not before:
            return {}
        scores = np.where(is_cut, before["score"], self._matches.scores())
        return {"score": scores, "score_change": scores - before["score"]}

    def _finals(self, outcome: Info, scoring: Scoring) -> Info:
        """The last observations and infos of the matches that are about to start again."""
        if not self._is_over.any():
            return {}
        observations = np.full(self.num_envs, None)
        rows = np.flatnonzero(self._is_over)
        observations[rows] = np.fromiter(self._observations()[rows], object, len(rows))
        final_info = self._info(self._is_over, scoring) | outcome
        return _entry("final_obs", observations, self._is_over) | _entry("final_info", final_info, self._is_over)

    def _offences(self, is_illegal: Bits, actions: NDArray[np.int64]) -> Info:
        if not is_illegal.any():
            return {}
        reasons = np.full(self.num_envs, None)
        for row in np.flatnonzero(is_illegal).tolist():
            reasons[row] = self._matches.rules.refusal(row, int(self._matches.seats[row]), int(actions[row]))
            if self._strict:
                raise IllegalMoveError(reasons[row])
        return _entry("illegal", reasons, is_illegal)

    def _rows_to_reset(self, options: dict[str, Any]) -> Bits:
        is_reset = np.asarray(options.get("reset_mask", np.ones(self.num_envs, bool)))
        if is_reset.shape != (self.num_envs,) or is_reset.dtype != bool or not is_reset.any():
            raise UsageError(
                f"a reset_mask has a boolean for each of the {self.num_envs:,} rows, and at least one is true"
            )
        if not (self._has_begun or is_reset.all()):
            raise UsageError("the first reset must be of all the rows")
        return is_reset

    def _one_seed(self, seed: int | Sequence[int | None] | None) -> int | None:
        """The seed of the one stream. A seed for each row is mixed into one."""
        if not isinstance(seed, list | tuple | np.ndarray):
            return None if seed is None else checked_seed(seed)
        if len(seed) != self.num_envs:
            raise UsageError(f"give one seed, or one for each of the {self.num_envs:,} rows, not {len(seed):,}")
        given = [checked_seed(own) for own in seed if own is not None]
        return int(np.random.SeedSequence(given).generate_state(1, np.uint64)[0]) if given else None


def _entry(key: str, values: Any, is_given: Bits) -> Info:
    """One key of an info in Gymnasium's form: a value for every row, and under `_KEY` the rows that have one."""
    return {key: values, f"_{key}": is_given.copy()} if is_given.any() else {}


def _checked_mode(mode: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        names = ", ".join(known.value for known in AutoresetMode)
        raise UsageError(f"the autoreset mode is one of {names}, not {printable(repr(mode), 60)}") from None
