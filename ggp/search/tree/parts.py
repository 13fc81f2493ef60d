"""What `auto` adds to plain tree search for one game. Each part works without the others."""

from dataclasses import dataclass

from ggp.reasoner.circuit.machine import Machine
from ggp.search.tree.structure import NONE
from ggp.search.tree.value import Value


@dataclass(frozen=True, kw_only=True)
class Parts:
    """The fields are as in `AutoOptions`, with nothing left open. Those from `transpositions` on need the circuit."""

    exploration: float = 1
    """A factor on `c`."""
    scaled: bool = False
    least_variance: float = 0
    thrifty: bool = False
    """As memory fills, leaves need more visits to join the tree."""
    solver: bool = False
    mixed: bool = False
    goal_sum: int = NONE
    """What the goals of two roles have always added up to."""
    transpositions: bool = False
    tactics: Machine | None = None
    """The game without its blunders."""
    mast: float = 0
    rave: int = 0
    value: Value | None = None
    cut: int = 0


PLAIN = Parts()
