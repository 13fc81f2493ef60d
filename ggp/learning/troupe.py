"""`Troupe`: the actors of self-play, wherever they run."""

import threading
from abc import ABC, abstractmethod
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import NamedTuple

import numpy as np

from ggp.core.engine import Engine
from ggp.core.profile import GameProfile
from ggp.evaluation.network.design import Weights
from ggp.evaluation.network.evaluator import NetworkEvaluator
from ggp.evaluation.network.forward import Network
from ggp.learning.actor import Actor
from ggp.learning.openings import Openings
from ggp.learning.trainer import Lesson
from ggp.runtime.arrays import IntTable
from ggp.runtime.limit import Limit
from ggp.runtime.threads import side_by_side
from ggp.search.mcts.forest import Forest
from ggp.search.mcts.planting import TreeParts
from ggp.search.options import TreeOptions

_MEGABYTES = 64
_ORDERS_AHEAD = 32  # So many keep an actor busy through a checkpoint. They read the weights only when they begin.
_POLL_SECONDS = 0.02


class Stage(NamedTuple):
    """What all the actors have in common."""

    engine: Engine
    network: Network
    profile: GameProfile
    rare_lines: list[IntTable]
    games: int
    """How many each actor plays at once."""


class Performer:
    """An actor with a copy of the weights. Those that are being fitted would keep leaving its processor's cache."""

    def __init__(self, stage: Stage, teacher: TreeParts, rng: np.random.Generator) -> None:
        """The teacher is the search for its moves, and gets the network."""
        self._engine = stage.engine
        self._network = stage.network._replace(weights=stage.network.weights.copy())
        self._teacher = teacher
        self._rng = rng
        round_length = (teacher.policy or stage.engine).round_length
        openings = Openings(stage.engine, stage.profile, stage.rare_lines, round_length, rng)
        self._actor = Actor(self._new_forest(), openings, stage.games, rng)

    def play(self, teacher: TreeParts, weights: Weights, samples: float, leaves: int, limit: Limit) -> list[Lesson]:
        """Play on with a teacher and weights, which may be new. See `Actor.play`."""
        if limit.is_up:
            return []
        for own, latest in zip(self._network.weights, weights, strict=True):
            own[:] = latest
        if teacher is not self._teacher:
            self._teacher = teacher
            self._actor.forest = self._new_forest()
        return self._actor.play(samples, leaves, limit)

    def _new_forest(self) -> Forest:
        parts = self._teacher._replace(evaluator=NetworkEvaluator(self._engine, self._network))
        options = TreeOptions(threads=1, memory=_MEGABYTES, urgency=False)
        return Forest(self._engine, options, int(self._rng.integers(2**63)), parts)


class Troupe(ABC):
    """Performers that play with the weights that the stage's network has at the time, and with the `teacher`."""

    teacher: TreeParts

    @abstractmethod
    def start(self, stage: Stage, rng: np.random.Generator) -> None:
        """Set up the games, once there is a teacher."""

    @abstractmethod
    def play(self, samples: float, leaves: int, limit: Limit) -> list[Lesson]:
        """New samples, each searched with so many leaves. The performers make about so many with the same weights."""

    def rest(self) -> None:  # noqa: B027 - optional
        """Take no more of this machine's time until the next call of `play`."""


class LocalTroupe(Troupe):
    """A performer on each of some threads. They play only while they are waited for, so a seed repeats their games."""

    def __init__(self, threads: int) -> None:
        self._threads = threads

    def start(self, stage: Stage, rng: np.random.Generator) -> None:
        self._weights = stage.network.weights
        self._performers = [Performer(stage, self.teacher, own) for own in rng.spawn(self._threads)]

    def play(self, samples: float, leaves: int, limit: Limit) -> list[Lesson]:
        played = side_by_side(lambda number: self._perform(number, samples, leaves, limit), range(self._threads))
        return [lesson for lessons in played for lesson in lessons]

    def _perform(self, number: int, samples: float, leaves: int, limit: Limit) -> list[Lesson]:
        return self._performers[number].play(self.teacher, self._weights, samples / self._threads, leaves, limit)


class BackgroundTroupe(LocalTroupe):
    """Performers that play on while their last samples are learnt, and do not wait for each other."""

    def __init__(self, threads: int) -> None:
        super().__init__(threads)
        self._pools = [ThreadPoolExecutor(1, "self-play") for _ in range(threads)]
        self._orders: dict[Future[list[Lesson]], int] = {}
        self._is_resting = threading.Event()

    def play(self, samples: float, leaves: int, limit: Limit) -> list[Lesson]:
        until_rest = limit.or_when(self._is_resting.is_set)

        def order(number: int) -> None:
            self._orders[self._pools[number].submit(self._perform, number, samples, leaves, until_rest)] = number

        if not self._orders:
            for number in list(range(self._threads)) * _ORDERS_AHEAD:
                order(number)
        while not (wait(self._orders, _POLL_SECONDS, FIRST_COMPLETED).done or limit.is_up):
            pass
        done = [own for own in self._orders if own.done()][: self._threads]
        for finished in done:
            order(self._orders.pop(finished))
        return [lesson for finished in done for lesson in finished.result()]

    def rest(self) -> None:
        self._is_resting.set()
        wait(self._orders)
        self._orders.clear()
        self._is_resting.clear()
