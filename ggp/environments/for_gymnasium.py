"""One seat of a game as a Gymnasium environment. A player takes each of the others."""

import copy
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ggp.environments.encoding import Encoding
from ggp.environments.episode import RENDER_MODES, Episode, checked_render_mode
from ggp.errors import PlayerError, UsageError
from ggp.gdl.terms import Term
from ggp.hosting.asking import clock_for, local_player
from ggp.hosting.driver import PlayerDriver
from ggp.hosting.runner import Answer
from ggp.players.player import Player
from ggp.reasoner.background import BackgroundBuild
from ggp.reasoner.game import role_index
from ggp.wording import printable

_MOST_TRIES = 100


class SeatEnv(gymnasium.Env[NDArray[np.int8], int]):
    """A step is one choice of the learner, and all that happens until its next."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 4}  # noqa: RUF012 - as Gymnasium has it

    def __init__(
        self,
        encoding: Encoding,
        opponent: str | Player,
        roles: Sequence[str],
        seconds: float,
        strict: bool,
        render_mode: str | None,
    ) -> None:
        self.encoding, self._episode = encoding, Episode(encoding, strict)
        self.render_mode = checked_render_mode(render_mode)
        self.observation_space, self.action_space = self._episode.observation_space(), self._episode.action_space()
        self._opponent, self._seconds = opponent, seconds
        self._seats = [self._seat_of(role) for role in roles]
        self._seat: int | None = None
        self._others: dict[int, tuple[Player, PlayerDriver]] = {}
        local_player(opponent)  # A wrong name is refused now.

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.int8], dict[str, Any]]:
        """A match that ends before the learner has a choice is played again."""
        super().reset(seed=seed)
        for _ in range(_MOST_TRIES):
            self._episode.begin(int(self.np_random.integers(2**63)))
            self._seat = seat = self._episode.rng.choice(self._seats)
            self._seat_the_others()
            self._play_until_asked()
            if not self._episode.is_over:
                return self._episode.observe(seat), self._info(seat)
        raise UsageError(f"{printable(self.encoding.seats[seat])} never has a choice in this game")

    def step(self, action: int) -> tuple[NDArray[np.int8], float, bool, bool, dict[str, Any]]:
        if (seat := self._seat) is None:
            raise UsageError("no match is being played: call reset")
        episode = self._episode
        episode.play(episode.moves_for({seat: action}) | self._moves_of_the_others())
        self._play_until_asked()
        return (
            episode.observe(seat),
            episode.reward(seat),
            episode.is_terminated,
            episode.is_truncated,
            self._info(seat),
        )

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, under the name that maskable learners look for."""
        return self._episode.mask(self._seat or 0).astype(bool)

    def render(self) -> Any:
        return self._episode.text() if self.render_mode else None

    def close(self) -> None:
        for _, driver in self._others.values():
            driver.stop()
        self._others = {}

    def _seat_of(self, role: str) -> int:
        name = self.encoding.game.roles[role_index(self.encoding.game, role)]
        if name not in self.encoding.seats:
            raise UsageError(f"{name} is chance, which the environment plays")
        return self.encoding.seats.index(name)

    def _seat_the_others(self) -> None:
        """An object plays the first of them itself, so that its owner can go on changing it."""
        self.close()
        build, seed = BackgroundBuild.finished(self.encoding.game), self._episode.rng.getrandbits(63)
        for seat in (seat for seat in range(len(self.encoding.seats)) if seat != self._seat):
            player = local_player(copy.deepcopy(self._opponent) if self._others else self._opponent)
            self._others[seat] = player, PlayerDriver(player, build, self.encoding.seats[seat], seed)
        for seat, (player, driver) in self._others.items():
            self._unless_at_fault(seat, driver.start(clock_for(player, self._seconds)))

    def _play_until_asked(self) -> None:
        while not self._episode.is_over and self._seat not in self._episode.choosers:
            self._episode.play(self._moves_of_the_others())

    def _moves_of_the_others(self) -> dict[int, Term]:
        episode, moves = self._episode, {}
        for seat in (seat for seat in episode.choosers if seat != self._seat):
            player, driver = self._others[seat]
            driver.follow(episode.positions.steps_for(episode.position, seat)[len(driver.view.moves) :])
            answer = self._unless_at_fault(seat, driver.choose(clock_for(player, self._seconds), lambda _: None))
            legal = episode.positions.legal(episode.position, seat)
            # As a referee would: a player may be late, or unable to tell its moves from its percepts.
            moves[seat] = Term(answer.move) if answer.move in legal else episode.rng.choice(legal)
        return moves

    def _unless_at_fault(self, seat: int, answer: Answer) -> Answer:
        if answer.fault and answer.fault.kind != "timeout":
            raise PlayerError(f"the opponent failed as {printable(self.encoding.seats[seat])}: {answer.fault.message}")
        return answer

    def _info(self, seat: int) -> dict[str, Any]:
        known = {"action_mask": self._episode.mask(seat), "role": str(self.encoding.seats[seat])}
        return known | self._episode.info(seat)
