"""The options of the puzzle search."""

from dataclasses import dataclass, field
from typing import Annotated

from ggp.errors import UsageError
from ggp.runtime.quotas import default_megabytes
from ggp.runtime.settings import about
from ggp.search.options import MAX_MEGABYTES, SearchOptions

PARTS = ("breadth", "beam", "nested", "planner")


@dataclass(frozen=True, kw_only=True)
class PuzzleOptions(SearchOptions):
    """Which parts search. An iteration is a playout, a state whose children are made, or a conflict in the planner."""

    memory: Annotated[int, about("Megabytes for all parts together", 1, MAX_MEGABYTES)] = field(
        default_factory=default_megabytes
    )
    breadth: bool = True
    beam: bool = True
    nested: bool = True
    planner: bool = True

    def __post_init__(self) -> None:
        if not any(getattr(self, part) for part in PARTS):
            raise UsageError(f"at least one of {', '.join(PARTS)} must be on")
