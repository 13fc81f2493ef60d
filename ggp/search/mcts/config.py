"""What `auto` adds to plain tree search for one game. Each part works without the others."""

from dataclasses import dataclass

from ggp.reasoner.engine import PlayoutPolicy
from ggp.search.mcts.linear_value import Value
from ggp.search.mcts.tree import NONE


@dataclass(frozen=True, kw_only=True)
class SearchConfig:
    """`AutoOptions` with nothing left open. The fields from `transpositions` on need an engine with a vocabulary."""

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
    tactics: PlayoutPolicy | None = None
    """Playouts without blunders."""
    mast: float = 0
    rave: int = 0
    value: Value | None = None
    cut: int = 0


PLAIN = SearchConfig()
