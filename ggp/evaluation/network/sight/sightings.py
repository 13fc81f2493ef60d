"""`Sightings`: the further rows that the cells of some states get, for what they see beyond their tuples."""

from typing import NamedTuple

from ggp.runtime.arrays import Ints
from ggp.runtime.intrinsics import index
from ggp.runtime.jit import inlined


class Sightings(NamedTuple):
    """Pairs of a cell and a row of the shared weights, state after state."""

    first: Ints  # State `s` has the pairs from `first[s]` up to `first[s + 1]`.
    cells: Ints
    rows: Ints


@inlined
def note(sightings: Sightings, end: int, cell: int, row: int, is_wanted: bool) -> int:
    """Append a pair without a branch, since what is wanted may be hard to predict. Returns the new end."""
    sightings.cells[index(end)] = cell
    sightings.rows[index(end)] = row
    return end + is_wanted


@inlined
def pair(one: int, other: int, most: int) -> int:
    """One number for two, each of which counts up to the most."""
    return min(one, most) * (most + 1) + min(other, most)
