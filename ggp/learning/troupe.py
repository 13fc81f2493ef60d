"""`Troupe`: the actors of self-play, wherever they run."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from ggp.core.engine import Engine
from ggp.core.profile import GameProfile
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


class Stage(NamedTuple):
    """What all the actors have in common. A *teacher* is the search for their moves, and gets the network."""

    engine: Engine
    network: Network
    profile: GameProfile
    rare_lines: list[IntTable]
    games: int
    """How many each actor plays at once."""

    def new_actor(self, teacher: TreeParts, rng: np.random.Generator) -> Actor:
        round_length = (teacher.policy or self.engine).round_length
        openings = Openings(self.engine, self.profile, self.rare_lines, round_length, rng)
        return Actor(self.new_forest(teacher, rng), openings, self.games, rng)

    def new_forest(self, teacher: TreeParts, rng: np.random.Generator) -> Forest:
        parts = teacher._replace(evaluator=NetworkEvaluator(self.engine, self.network))
        options = TreeOptions(threads=1, memory=_MEGABYTES, urgency=False)
        return Forest(self.engine, options, int(rng.integers(2**63)), parts)


class Troupe(ABC):
    """Actors that play with the weights that the stage's network has at the time."""

    @abstractmethod
    def start(self, stage: Stage, teacher: TreeParts, rng: np.random.Generator) -> None:
        """Set up the games, once."""

    @abstractmethod
    def change_teacher(self, teacher: TreeParts) -> None:
        """Search the moves from now on in another way."""

    @abstractmethod
    def play(self, samples: float, leaves: int, limit: Limit) -> list[Lesson]:
        """About so many samples from some or all of the actors, each searched with so many leaves."""


class LocalTroupe(Troupe):
    """An actor on each of some threads."""

    def __init__(self, threads: int) -> None:
        self._threads = threads

    def start(self, stage: Stage, teacher: TreeParts, rng: np.random.Generator) -> None:
        self._stage = stage
        self._rng = rng
        self._actors = [stage.new_actor(teacher, own) for own in rng.spawn(self._threads)]

    def change_teacher(self, teacher: TreeParts) -> None:
        for actor in self._actors:
            actor.forest = self._stage.new_forest(teacher, self._rng)

    def play(self, samples: float, leaves: int, limit: Limit) -> list[Lesson]:
        played = side_by_side(lambda actor: actor.play(samples, leaves, limit), self._actors)
        return [lesson for lessons in played for lesson in lessons]
