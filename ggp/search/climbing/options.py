"""The options of the players that follow the heuristic. The defaults are the paper's."""

import math
from dataclasses import dataclass, field

from ggp.errors import UsageError
from ggp.runtime.quotas import default_megabytes
from ggp.search.options import MAX_DEPTH, MAX_THREADS, check_ranges, memory_range
from ggp.wording import printable

_WEIGHTS = ("alpha", "k_npc", "k_resource", "k_score")
_WEIGHT_RANGE = (0, 1e12)


@dataclass(frozen=True, kw_only=True)
class HeuristicOptions:
    distance: str = "euclidean"
    alpha: float = 2e7
    k_npc: float = 5e3
    k_resource: float = 1e3
    k_score: float = 1
    iterations: int | None = None
    """The most states, or plans, to try for one move."""
    threads: int | None = None
    """Taken as by every search, but these use one."""

    def __post_init__(self) -> None:
        if self.distance not in ("euclidean", "path"):
            raise UsageError(f"distance must be euclidean or path, not {printable(self.distance) or 'empty'}")
        check_ranges(self, iterations=(1, math.inf), threads=(1, MAX_THREADS), **dict.fromkeys(_WEIGHTS, _WEIGHT_RANGE))


@dataclass(frozen=True, kw_only=True)
class ClimbingOptions(HeuristicOptions):
    memory: int = field(default_factory=default_megabytes)
    """The most megabytes for the states of one search."""

    def __post_init__(self) -> None:
        super().__post_init__()
        check_ranges(self, memory=memory_range())


@dataclass(frozen=True, kw_only=True)
class EnhicOptions(ClimbingOptions):
    fast: bool = False
    random: bool = True
    preservation: bool = True
    horizon: int = 5
    beta: float = 1e6
    epsilon: float = 0.9

    def __post_init__(self) -> None:
        super().__post_init__()
        check_ranges(self, horizon=(1, MAX_DEPTH), beta=_WEIGHT_RANGE, epsilon=(0, 1))


@dataclass(frozen=True, kw_only=True)
class GeneticOptions(HeuristicOptions):
    length: int = 7
    population: int = 64

    def __post_init__(self) -> None:
        super().__post_init__()
        check_ranges(self, length=(1, MAX_DEPTH), population=(2, 1024))
