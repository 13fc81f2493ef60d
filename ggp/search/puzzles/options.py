"""The options of the puzzle search."""

import math
from dataclasses import dataclass, field

from ggp.errors import UsageError
from ggp.runtime.quotas import default_megabytes
from ggp.search.options import MAX_THREADS, check_ranges, memory_range

PARTS = ("breadth", "beam", "nested", "planner")


@dataclass(frozen=True, kw_only=True)
class PuzzleOptions:
    iterations: int | None = None
    """For each move. An iteration is a playout, a state whose children are made, or a conflict in the planner."""
    threads: int | None = None
    """Taken as by every search, but the parts take turns on one thread."""
    memory: int = field(default_factory=default_megabytes)
    """The most megabytes for all parts together."""
    breadth: bool = True
    beam: bool = True
    nested: bool = True
    planner: bool = True

    def __post_init__(self) -> None:
        check_ranges(self, iterations=(1, math.inf), threads=(1, MAX_THREADS), memory=memory_range())
        if not any(getattr(self, part) for part in PARTS):
            raise UsageError(f"at least one of {', '.join(PARTS)} must be on")
