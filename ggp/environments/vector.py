"""Many games at once, as arrays."""

import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ggp.core.game import Game, JointMove, State, engine_of, own_facts
from ggp.environments.backend import Bits, Observations, Rows
from ggp.environments.checks import checked_actions, checked_rows, checked_seed
from ggp.environments.encoding import encoding_of, numbering_of, shaped
from ggp.environments.memories import Memories
from ggp.errors import UsageError

Array = TypeVar("Array", bound=NDArray[Any])


class Timestep(NamedTuple):
    """What `VectorEnv.reset` and `step` return. The arrays are read-only, and no later step changes them.

    In a video game it also has `score` and `score_change` for each row, which are not among the five that it unpacks
    into. Like `goals`, they belong to the game in which the step was made.
    """

    observation: Observations
    """What each seat sees, as `[row, seat, feature]`, or with planes as `[row, seat, plane, y, x]`."""
    legal_mask: Bits
    """The legal actions, as `[row, seat, action]`. Every seat has one, if only to wait."""
    terminated: Bits
    """For each row, whether this step ended a game. The observation and the mask are already those of the next."""
    goals: NDArray[np.int32]
    """The goals of a game that has just ended, and otherwise 0, as `[row, seat]`."""
    truncated: Bits
    """For each row, whether this step cut a game off at a limit. That game starts again too, but has no goals."""


class ScoredTimestep(Timestep):
    """The `Timestep` of a video game."""

    score: NDArray[np.int64]
    score_change: NDArray[np.int64]


class VectorEnv:
    """`n` games side by side, as arrays with a row for each.

    A step is one joint move in each row. The environment plays chance, and starts a game again when it ends. `seed`
    fixes chance and `random_actions`. `encoding` numbers the actions and the features, with or without `planes`.
    """

    def __init__(self, game: Game, n: int, *, seed: int | None = None, planes: bool = False) -> None:
        from ggp.environments.array_rules import ArrayRules  # Not at the top: it needs numba.

        self.encoding = encoding_of(game, planes)
        self.n = checked_rows(n, self.encoding)
        self._rules = ArrayRules(self.encoding)
        self._memories = Memories(self.encoding, self.n) if self.encoding.is_hidden else None
        self.reset(seed=secrets.randbits(64) if seed is None else seed)

    def __repr__(self) -> str:
        return f"<VectorEnv of {self.n:,} games of {self.encoding.game.name}>"

    def reset(self, *, seed: int | None = None, states: Sequence[State] | State | None = None) -> Timestep:
        """Begin all the games anew: from the initial state, or this once from one state, or from one for each row."""
        rules = self._rules
        stepping = rules.stepping
        packed = stepping.start if states is None else self._packed([states] if isinstance(states, State) else states)
        over = np.union1d(np.flatnonzero(~stepping.inspect(packed).is_live), stepping.stopped(packed))
        if len(over):
            raise UsageError(f"the game in row {over[0]} is over before its first move")
        if seed is not None:
            self._luck, self._rng = np.random.default_rng(checked_seed(seed)).spawn(2)
        self._states = packed.repeat(self.n // len(packed), axis=0)
        self._plies = np.zeros(self.n, np.int32)
        self._reached = self._states
        self._moves: NDArray[np.int32] | None = None
        if self._memories:
            self._memories.forget(np.arange(self.n))
        has_ended, is_cut = np.zeros((2, self.n), bool)
        timestep = self._timestep(has_ended, is_cut, np.zeros((self.n, len(rules.roles)), np.int32))
        return self._with_scores(timestep, self._states)

    def step(self, actions: ArrayLike) -> Timestep:
        """Make the actions `[row, seat]`. If any is not legal, it raises `IllegalMoveError` and makes none."""
        rules = self._rules
        chosen = checked_actions(actions, (self.n, len(rules.roles)), "row and seat")
        moves = rules.joint_moves(chosen, self._masks, self._luck)
        if self._memories:
            self._reached, percepts = rules.stepping.advance_with_percepts(self._states, moves)
            self._memories.note(chosen, percepts)
        else:
            self._reached = rules.stepping.advance(self._states, moves)
        before = self._states
        self._states = self._reached.copy()
        self._moves = moves
        has_ended, is_cut, goals = rules.restart_the_finished(self._states, self._plies)
        if self._memories:
            self._memories.forget(np.flatnonzero(has_ended | is_cut))
        return self._with_scores(self._timestep(has_ended, is_cut, goals), before)

    def random_actions(self) -> NDArray[np.int32]:
        """A legal action for each row and seat, each as likely as the others. It does not change what chance does."""
        return self._rules.random_actions(self._masks, self._rng)

    def state(self, row: int) -> State:
        """The whole state of a row's game, whatever the seats see of it."""
        return self._unpacked(self._states, row)

    def last_step(self, row: int) -> tuple[JointMove, State]:
        """A row's last joint move, with that of chance, and the state that it led to before any restart."""
        state = self._unpacked(self._reached, row)
        if self._moves is None:
            raise UsageError("no step has been made since the reset")
        return tuple(map(engine_of(self.encoding.game).move_text, self._moves[row].tolist())), state

    def _timestep(self, has_ended: Bits, is_cut: Bits, goals: NDArray[np.int32]) -> Timestep:
        encoding = self.encoding
        stepping = self._rules.stepping
        self._masks = stepping.masks(self._states)
        if self._memories:
            seen = shaped(encoding, self._memories.features())
        else:
            seen = stepping.observe(self._states)[:, None]
        observation = np.broadcast_to(seen, (*goals.shape, *encoding.shape))
        legal_mask = _frozen(self._masks.of_seats.view())
        return Timestep(observation, legal_mask, _frozen(has_ended), _frozen(goals), _frozen(is_cut))

    def _with_scores(self, timestep: Timestep, before: Rows) -> Timestep:
        """Add the scores of a video game, after a step from these states. A step that is cut off scores nothing."""
        if not numbering_of(self.encoding).has_score:
            return timestep
        earlier, reached = map(self._rules.stepping.scores, (before, self._reached))
        scored = ScoredTimestep(*timestep)
        scored.score = _frozen(np.where(timestep.truncated, earlier, reached))
        scored.score_change = _frozen(scored.score - earlier)
        return scored

    def _packed(self, states: Sequence[State]) -> Rows:
        if self._memories:
            raise UsageError("a game with hidden information begins at its start, since a state has no percepts")
        if len(states) not in (1, self.n):
            raise UsageError(f"give one state, or one for each of the {self.n:,} rows, not {len(states):,}")
        return self._rules.stepping.pack([own_facts(self.encoding.game, state) for state in states])

    def _unpacked(self, states: Rows, row: int) -> State:
        if not 0 <= row < self.n:
            raise UsageError(f"there is no row {row}: they run from 0 to {self.n - 1:,}")
        return self._rules.state_in(states, row)


def _frozen(array: Array) -> Array:
    array.flags.writeable = False
    return array
