"""The players that take the other seats of a learner's match."""

import copy
from collections.abc import Sequence
from typing import Any

from ggp.core.observation import Step
from ggp.environments.encoding import Encoding
from ggp.environments.players import OpenSpielPlayer
from ggp.errors import PlayerError
from ggp.hosting.asking import clock_for, local_player
from ggp.hosting.driver import PlayerDriver
from ggp.hosting.runner import Answer
from ggp.players.builtin import BuiltIn
from ggp.players.player import Player
from ggp.reasoner.background import BackgroundBuild
from ggp.wording import printable


class Opponent:
    """One player in one seat, for one match.

    A user's player is copied as it stands. A search or a bot cannot be, so a copy starts it anew when it is first
    needed, and puts the same questions to it again. With the same seed, that leads to the same tree.
    """

    def __init__(self, source: str | Player, encoding: Encoding, seat: int, seed: int, seconds: float) -> None:
        self._source = source
        self._encoding = encoding
        self._role = encoding.seats[seat]
        self._seed = seed
        self._seconds = seconds
        self._asked_after: list[int] = []  # The number of steps before each of its choices.
        self._player: Player | None = None
        self._driver: PlayerDriver | None = None

    def __getstate__(self) -> dict[str, Any]:
        is_started_anew = isinstance(self._player, BuiltIn | OpenSpielPlayer)
        return vars(self) | {"_driver": None, "_player": None if is_started_anew else self._player}

    def start(self) -> PlayerDriver:
        self._player = local_player(self._source)
        driver = self._new_driver(self._player)
        self._unless_at_fault(driver.start(clock_for(self._player, self._seconds)))
        return driver

    def choose(self, steps: Sequence[Step]) -> str | None:
        """The player's move after these steps. It may be illegal, and is None if there was none in time."""
        move = self._ask(self._driver or self._resumed(steps), steps)
        self._asked_after.append(len(steps))
        return move

    def stop(self) -> None:
        if self._driver:
            self._driver.stop()
        elif self._player:
            self._new_driver(self._player).stop()
        self._player = None
        self._driver = None

    def _new_driver(self, player: Player) -> PlayerDriver:
        self._driver = PlayerDriver(player, BackgroundBuild.finished(self._encoding.game), self._role, self._seed)
        return self._driver

    def _resumed(self, steps: Sequence[Step]) -> PlayerDriver:
        """The driver of a copy, brought to where that of the original was."""
        remembers = self._player is not None
        driver = self.start() if self._player is None else self._new_driver(self._player)
        is_clocked = isinstance(self._player, BuiltIn) and self._player.options.is_clocked
        for count in self._asked_after:
            if remembers or is_clocked:  # No seed repeats a search on a clock.
                driver.follow(steps[len(driver.view.moves) : count])
                driver.view.legal()  # A belief draws its particles here.
            else:
                self._ask(driver, steps[:count])
        return driver

    def _ask(self, driver: PlayerDriver, steps: Sequence[Step]) -> str | None:
        assert self._player is not None
        driver.follow(steps[len(driver.view.moves) :])
        return self._unless_at_fault(driver.choose(clock_for(self._player, self._seconds), lambda _: None)).move

    def _unless_at_fault(self, answer: Answer) -> Answer:
        if answer.fault and answer.fault.kind != "timeout":
            raise PlayerError(f"the opponent failed as {printable(self._role)}: {answer.fault.message}")
        return answer


def opponents_for(
    source: str | Player, encoding: Encoding, learner: int, seed: int, seconds: float
) -> dict[int, Opponent]:
    """An opponent for each other seat.

    A player object takes the first of them itself, so that its owner can go on changing it. Copies take the rest.
    """
    seats = [seat for seat in range(len(encoding.seats)) if seat != learner]
    return {
        seat: Opponent(copy.deepcopy(source) if place else source, encoding, seat, seed, seconds)
        for place, seat in enumerate(seats)
    }
