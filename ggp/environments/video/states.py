"""`StateRows`: many states of a video game, which differ in length, in one array. It loads kernels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ggp.runtime.addresses import address_of, copy_bytes
from ggp.runtime.arrays import Bytes, IntTable, Longs
from ggp.runtime.jit import kernel
from ggp.vgdl.codes import FIRST_ROLL
from ggp.vgdl.kernels.forward import advance, load, save, state_bytes
from ggp.vgdl.layout import STATUS_BYTES, Status, WorldBox
from ggp.vgdl.machine import Machine, joined


@dataclass(eq=False)
class StateRows:
    """Each row points to its state in a store. A store never changes, so rows are taken and copied without it.

    Every store begins with the initial state, so that to restart a row is only to point there.
    """

    store: Bytes
    initial_bytes: int
    starts: Longs
    lengths: Longs

    @classmethod
    def of(cls, initial: bytes, states: Sequence[bytes]) -> "StateRows":
        lengths = np.array(list(map(len, states)), np.int64)
        return cls(joined([initial, *states]), len(initial), len(initial) + _starts_for(lengths), lengths)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, row: int) -> bytes:
        return self.store[self.starts[row] :][: self.lengths[row]].tobytes()

    def __setitem__(self, rows: Longs, others: "StateRows") -> None:
        """Replace some rows. That takes a new store."""
        kept = self.take(np.delete(np.arange(len(self)), rows))
        self.lengths[rows] = others.lengths
        self.starts = self.initial_bytes + _starts_for(self.lengths)
        self.store = self._new_store(int(self.lengths.sum()))
        _copy_each(kept.store, kept.starts, kept.lengths, self.store, np.delete(self.starts, rows))
        _copy_each(others.store, others.starts, others.lengths, self.store, self.starts[rows])

    def take(self, rows: Longs, axis: int = 0) -> "StateRows":
        return StateRows(self.store, self.initial_bytes, self.starts.take(rows, axis), self.lengths.take(rows, axis))

    def repeat(self, times: int, axis: int = 0) -> "StateRows":
        return self.take(np.arange(len(self)).repeat(times), axis)

    def copy(self) -> "StateRows":
        return self.repeat(1)

    def restart(self, rows: Longs) -> None:
        self.starts[rows] = 0
        self.lengths[rows] = self.initial_bytes

    def statuses(self) -> NDArray[Any]:
        """The `Status` of each row."""
        statuses = np.empty(len(self), Status.dtype)
        lengths = np.full(len(self), STATUS_BYTES, np.int64)
        _copy_each(self.store, self.starts, lengths, statuses.view(np.uint8), _starts_for(lengths))
        return statuses

    def after(self, machine: Machine, moves: IntTable) -> "StateRows":
        """The next states, after the moves `[row, role]`."""
        store = self._new_store(int(self.lengths.sum()) * 9 // 8)  # Most ticks add few sprites, if any.
        bounds = np.full(len(self) + 1, self.initial_bytes, np.int64)
        row = 0
        while (row := _advance_from(row, machine.box, self.store, self.starts, moves, store, bounds)) < len(self):
            store = np.concatenate([store, np.empty_like(store)])
        return StateRows(store[: bounds[-1]], self.initial_bytes, bounds[:-1], np.diff(bounds))

    def _new_store(self, room: int) -> Bytes:
        store = np.empty(self.initial_bytes + room, np.uint8)
        store[: self.initial_bytes] = self.store[: self.initial_bytes]
        return store


def _starts_for(lengths: Longs) -> Longs:
    return np.cumsum(lengths) - lengths


@kernel
def _copy_each(source: Bytes, starts: Longs, lengths: Longs, target: Bytes, new_starts: Longs) -> None:
    for row in range(len(starts)):
        copy_bytes(address_of(target) + new_starts[row], address_of(source) + starts[row], lengths[row])


@kernel
def _advance_from(
    first: int, box: WorldBox, source: Bytes, starts: Longs, moves: IntTable, store: Bytes, bounds: Longs
) -> int:
    """Play a tick in each row from the first on, and note where its new state ends in the store.

    Returns the row for which the store has no room, or else the number of rows.
    """
    world = box[0]
    for row in range(first, len(starts)):
        load(world, source, starts[row])
        advance(world, moves[row, 0], moves[row, 1] - FIRST_ROLL if moves.shape[1] > 1 else 0)
        if bounds[row] + state_bytes(world) > len(store):
            return row
        bounds[row + 1] = save(world, store, bounds[row])
    return len(starts)
