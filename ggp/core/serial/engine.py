"""`SerialEngine`: the base of an engine that is written in plain Python."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence

import numpy as np

from ggp.core.engine import Engine, Facts, Simulator
from ggp.core.serial.numbering import Numbering
from ggp.core.serial.simulator import SerialSimulator
from ggp.core.serial.stepper import SerialStepper
from ggp.core.stepper import States, Stepper
from ggp.core.terms import Term
from ggp.core.traits import GameTraits


class SerialEngine(Engine):
    """An engine that says what holds in one state. All that searches need besides is built on that.

    A subclass writes `legal`, `advance`, `is_terminal`, `goals` and `goal_range`, and `percepts` if it hides anything.
    Facts, moves and percepts are canonical text, such as `(heap 3)`. `Game(name, engine)` makes it playable.
    """

    name = "Python engine"
    search_batch = 1
    playout_batch = 1
    ply_cost = 1_000_000  # A step in Python takes about as long as that many gates.
    state_bytes = 2600

    def __init__(self, traits: GameTraits, initial: Iterable[str]) -> None:
        self.traits = traits
        self.initial = frozenset(initial)
        self._move_numbering = Numbering()

    @abstractmethod
    def goals(self, state: Facts) -> list[int]:
        """The goal of each role, in any state. That of chance counts for nothing."""

    def goal_values(self, state: Facts) -> tuple[tuple[int, ...], ...]:
        return tuple((goal,) for goal in self.goals(state))

    def percepts(self, state: Facts, moves: Sequence[str], role: int) -> tuple[Term, ...]:
        return ()

    def probes(self, state: Facts) -> Sequence[str]:
        """What else holds in a state that an evaluation wants to know. See `Stepper.probes`."""
        return ()

    def may_hold(self, fact: str) -> bool:
        return True

    def move_number(self, role: int, move: str) -> int:
        return self._move_numbering.number(move)

    def move_text(self, number: int) -> Term:
        return Term(self._move_numbering.texts[number])

    def pack(self, states: Sequence[Facts]) -> States:
        return np.fromiter(states, object, len(states))

    def unpack(self, states: States) -> list[Facts]:
        return list(states)

    def simulator(self, seed: int) -> Simulator:
        return SerialSimulator(self, seed)

    def stepper(self) -> Stepper:
        return SerialStepper(self, self.probes)
