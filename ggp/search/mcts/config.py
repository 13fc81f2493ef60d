"""What `auto` adds to plain tree search for one game. Each part works without the others."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeAlias

from ggp.core.batch import Batch
from ggp.core.engine import PlayoutPolicy
from ggp.reasoner.proving.endings import Endings
from ggp.runtime.arrays import FloatTable

Scorer: TypeAlias = Callable[[Batch, FloatTable], None]
"""Gives each playout of a batch that was cut off the value of its last state, as its row of results."""


class CutoffValue(Protocol):
    """A learnt value of states, by which playouts can be cut short."""

    def scorer(self) -> Scorer:
        """A new one, for one thread."""


@dataclass(frozen=True, kw_only=True)
class SearchConfig:
    """`AutoOptions` with nothing left open. The fields from `transpositions` on need an engine with a vocabulary."""

    exploration: float = 1
    """A factor on `c`."""
    scaled: bool = False
    least_variance: float = 0
    slow_growth_when_full: bool = False
    """As memory fills, leaves need more visits to join the tree."""
    solver: bool = False
    mixed: bool = False
    usual_sum: int | None = None
    """What the players' goals have added up to in random games. It shapes estimates and mixing, and never bounds."""
    endings: Endings | None = None
    """What is proven of how the game ends. It shortens the solver's proofs."""
    transpositions: bool = False
    tactics: PlayoutPolicy | None = None
    """Playouts without blunders."""
    mast: float = 0
    rave: int = 0
    value: CutoffValue | None = None
    cut: int = 0


PLAIN = SearchConfig()
