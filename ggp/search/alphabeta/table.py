"""The transposition table: what is known of the values of states, by their hashes. No entry displaces another."""

from typing import Annotated, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ggp.runtime.arrays import Longs
from ggp.runtime.intrinsics import index
from ggp.runtime.jit import inlined, kernel
from ggp.runtime.memory import paged_zeros

ENTRY = np.dtype(
    [
        ("key", np.int64),
        ("low", np.float64),  # The state's value at this depth is within these bounds.
        ("high", np.float64),
        ("best", np.int32),  # The child that gave it, counted in the order in which they are made.
        ("depth", np.int16),  # 0 in an empty slot.
        ("is_exact", np.bool_),  # No estimate went into it.
    ],
    align=True,
)
Entries: TypeAlias = Annotated[NDArray[np.void], 1, ENTRY]

_FIRST_SLOTS = 1 << 12


class Table(NamedTuple):
    """Slots for entries, of which at most half are in use. It starts small, so that it stays in the cache."""

    entries: Entries
    size: Longs  # [0]


def new_table(slots: int = _FIRST_SLOTS) -> Table:
    """An empty table. The number of slots is a power of two."""
    return Table(paged_zeros((slots,), ENTRY), np.zeros(1, np.int64))


def with_room(table: Table, entries: int, most_bytes: int) -> Table:
    """The table, or a larger copy if it cannot take so many more entries and memory allows."""
    is_crowded = 2 * (table.size.item() + entries) > len(table.entries)
    if not is_crowded or 3 * table.entries.nbytes > most_bytes:
        return table
    larger = new_table(2 * len(table.entries))
    _copy_entries(table, larger)
    return larger


@inlined
def slot_of(table: Table, key: int) -> int:
    """The slot that has a state, or else the empty one where it belongs, by linear probing."""
    slot = key & len(table.entries) - 1
    while table.entries[index(slot)].depth and table.entries[index(slot)].key != key:
        slot = (slot + 1) & (len(table.entries) - 1)
    return slot


@kernel
def _copy_entries(source: Table, target: Table) -> None:
    for entry in source.entries:
        if entry.depth:
            target.entries[slot_of(target, entry.key)] = entry
    target.size[0] = source.size[0]
