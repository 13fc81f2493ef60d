"""One match by the rules of the competition. It is played in this process, where a tick costs little but its search."""

import random
import time
from typing import NamedTuple

import ggp
from ggp.hosting.driver import PlayerDriver
from ggp.hosting.runner import Answer
from ggp.reasoner.background import BackgroundBuild
from ggp.runtime.clock import Clock
from ggp.vgdl.codes import ROLLS
from ggp.vgdl.game import VideoGame
from reproduction.enhic import paper
from reproduction.enhic.design import Match, factory_of

WON = "won"
LOST = "lost"
DISQUALIFIED = "disqualified"
STOPPED = "stopped"
"""The game passed a limit of the engine. That is no result."""

_SHARE_TO_THINK = 0.9  # As on any of our clocks, the rest is for winding a search down.


class Result(NamedTuple):
    ending: str
    score: int
    ticks: int
    late_moves: int
    iterations: int
    """Of all its moves together."""


class _ProcessorClock(Clock):
    """As in the framework, only processor time counts, so other programs take nothing from a player."""

    def __init__(self, seconds: float) -> None:
        super().__init__()
        self._end = time.process_time() + _SHARE_TO_THINK * seconds

    @property
    def time_left(self) -> float:
        return max(0.0, self._end - time.process_time())


def play(match: Match, game: VideoGame) -> Result:
    """A late move is `nil`, and a later one ends the match. A player on a budget is never late."""
    rolls = random.Random(f"{match.trial.game} {match.trial.level} {match.trial.run}")
    is_clocked = factory_of(match.player).options.is_clocked
    driver = start(match.player, game, rolls.getrandbits(63), paper.START_CLOCK)
    ending = None
    late_moves = 0
    iterations = 0
    try:
        while not game.is_terminal(driver.view.state):
            began = time.process_time()
            answer = driver.choose(_ProcessorClock(paper.PLAY_CLOCK) if is_clocked else Clock(), lambda _: None)
            seconds = time.process_time() - began if is_clocked else 0
            _check(answer, match.player)
            iterations += answer.iterations or 0
            late_moves += seconds > paper.PLAY_CLOCK
            if seconds > paper.DISQUALIFYING_SECONDS:
                ending = DISQUALIFIED
                break
            move = answer.move if answer.move and seconds <= paper.PLAY_CLOCK else "nil"
            driver.view.follow([move, f"(roll {rolls.randrange(ROLLS)})"][: len(game.roles)])
    except ggp.LimitError:
        ending = STOPPED
    finally:
        driver.stop()
    seen = game.observe(driver.view.state)
    score = max(1, seen.score) if seen.won else seen.score  # As the framework reports it.
    return Result(ending or (WON if seen.won else LOST), score, seen.tick, late_moves, iterations)


def start(player: str, game: VideoGame, seed: int, seconds: float) -> PlayerDriver:
    """A player that is ready for its first move."""
    factory = factory_of(player)
    driver = PlayerDriver(factory.create(), BackgroundBuild(game), game.roles[0], seed)
    _check(driver.start(_ProcessorClock(seconds) if factory.options.is_clocked else Clock()), player)
    return driver


def _check(answer: Answer, player: str) -> None:
    """A player that fails must not pass for one that has lost."""
    if answer.fault:
        raise ggp.GGPError(f"{player} has failed: {answer.fault.message}")
