"""What `auto` adds to plain tree search for one game. Each part works without the others."""

from dataclasses import dataclass

from ggp.reasoner.lanes.loaded_tape import LoadedTape
from ggp.search.mcts.linear_value import Value
from ggp.search.mcts.tree import NONE


@dataclass(frozen=True, kw_only=True)
class SearchConfig:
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
    tactics: LoadedTape | None = None
    """The game without its blunders."""
    mast: float = 0
    rave: int = 0
    value: Value | None = None
    cut: int = 0


PLAIN = SearchConfig()
