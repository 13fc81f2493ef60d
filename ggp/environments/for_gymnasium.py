"""One seat of a game as a Gymnasium environment. A player takes each of the others."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ggp.core.terms import Term
from ggp.environments.backend import Observations
from ggp.environments.checks import RENDER_MODES, checked_render_mode
from ggp.environments.encoding import Encoding, numbering_of
from ggp.environments.episode import Episode
from ggp.environments.opponents import Opponent, opponents_for
from ggp.environments.positions import Position
from ggp.errors import UsageError
from ggp.hosting.asking import local_player
from ggp.players.player import Player


class SeatEnv(gymnasium.Env[Observations, int]):
    """One seat of a game. A step is one choice of the learner, and all that happens until its next."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 4}  # noqa: RUF012 - as Gymnasium has it
    _by_score = False  # For the pickles that do not have it.

    def __init__(
        self,
        encoding: Encoding,
        opponent: str | Player,
        seats: Sequence[int],
        seconds: float,
        by_score: bool,
        strict: bool,
        render_mode: str | None,
    ) -> None:
        self.encoding = encoding
        self._episode = Episode(encoding, strict)
        self.render_mode = checked_render_mode(render_mode)
        self.observation_space = self._episode.observation_space()
        self.action_space = self._episode.action_space()
        self._opponent = opponent
        self._seconds = seconds
        self._by_score = by_score
        self._seats = seats
        self._seat: int | None = None
        self._others: dict[int, Opponent] = {}
        local_player(opponent)  # A wrong name is refused now.

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        """Begin a match. If it is over before the learner has a choice, the first step brings its result."""
        super().reset(seed=seed)
        self.close()
        episode = self._episode
        episode.begin(int(self.np_random.integers(2**63)))
        seat = episode.rng.choice(self._seats)
        self._others = opponents_for(self._opponent, self.encoding, seat, episode.rng.getrandbits(63), self._seconds)
        for other in self._others.values():
            other.start()
        self._seat = seat
        self._play_until_asked()
        episode.wait_if_over()
        return episode.observe(seat), self._info(seat) | self._scoring(episode.position)

    def step(self, action: int) -> tuple[Observations, float, bool, bool, dict[str, Any]]:
        seat = self._seat
        if seat is None:
            raise UsageError("no match is being played: call reset")
        episode = self._episode
        before = episode.position
        episode.play(episode.moves_for({seat: action}) | self._moves_of_the_others())
        self._play_until_asked()
        info = self._info(seat) | self._scoring(before)
        reward = float(info["score_change"]) if self._by_score and "illegal" not in info else episode.reward(seat)
        return episode.observe(seat), reward, episode.is_terminated, episode.is_truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, under the name that maskable learners look for."""
        return self._episode.mask(self._seat or 0).astype(bool)

    def render(self) -> Any:
        return self._episode.text() if self.render_mode else None

    def close(self) -> None:
        for other in self._others.values():
            other.stop()
        self._others = {}
        self._seat = None

    def _play_until_asked(self) -> None:
        while not self._episode.is_over and self._seat not in self._episode.choosers:
            self._episode.play(self._moves_of_the_others())

    def _moves_of_the_others(self) -> dict[int, Term]:
        episode = self._episode
        moves = {}
        for seat in (seat for seat in episode.choosers if seat != self._seat):
            move = self._others[seat].choose(episode.positions.steps_for(episode.position, seat))
            legal = episode.positions.legal(episode.position, seat)
            # A player may be late, or unable to tell its legal moves. A referee would then pick one, too.
            moves[seat] = Term(move) if move in legal else episode.rng.choice(legal)
        return moves

    def _info(self, seat: int) -> dict[str, Any]:
        known = {"action_mask": self._episode.mask(seat), "role": str(self.encoding.seats[seat])}
        return known | self._episode.info(seat)

    def _scoring(self, before: Position) -> dict[str, int]:
        """The score of a video game, and its change since a position. A step that is cut off scores nothing."""
        episode = self._episode
        numbering = numbering_of(self.encoding)
        if not numbering.has_score:
            return {}
        score = numbering.score((before if episode.is_truncated else episode.position).facts)
        return {"score": score, "score_change": score - numbering.score(before.facts)}
