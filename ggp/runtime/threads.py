"""Work on several threads at once."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def side_by_side(work: Callable[[Item], Outcome], items: Iterable[Item]) -> list[Outcome]:
    """Work on each item in a thread of its own. The first has the caller's."""
    first, *others = items
    with ThreadPoolExecutor(max(1, len(others))) as pool:
        outcomes = pool.map(work, others)
        return [work(first), *outcomes]
