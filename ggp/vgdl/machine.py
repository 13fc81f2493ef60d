"""`Machine`: a video game that is ready to run, on states that are plain bytes."""

import itertools
import threading
import weakref
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ggp.runtime.addresses import address_of_kernel
from ggp.runtime.arrays import Bytes, Ints, IntTable
from ggp.runtime.memory import paged_zeros
from ggp.runtime.structs import as_array
from ggp.vgdl.description import Description
from ggp.vgdl.kernels import batches, tick
from ggp.vgdl.layout import MAX_STATE_BYTES, NO_TYPE, NONE, STATUS_BYTES, Status, World, WorldBox
from ggp.vgdl.outlook import Outlook
from ggp.vgdl.tabulating import Tabulation

_ROOM_FOR_A_BATCH = 1 << 19


def joined(states: Iterable[bytes]) -> Bytes:
    """States one after another, as kernels take them."""
    return np.frombuffer(bytearray().join(states), np.uint8)


def statuses_of(states: Iterable[bytes]) -> NDArray[Any]:
    """The `Status` of each state."""
    return np.frombuffer(b"".join([state[:STATUS_BYTES] for state in states]), Status.dtype)


def goals_of(statuses: NDArray[Any]) -> Ints:
    """The player's goal with each `Status`."""
    goals = np.empty(len(statuses), np.int32)
    batches.find_goals(statuses["outcome"].astype(np.int64), statuses["score"].astype(np.int64), goals)
    return goals


class _Desk(NamedTuple):
    """What one thread works with."""

    box: WorldBox
    store: Bytes


class _Lease:
    """A thread's hold on a desk, which goes back among the spare ones when the thread ends."""

    def __init__(self, desk: _Desk, spare: list[_Desk]) -> None:
        self.desk = desk
        weakref.finalize(self, spare.append, desk)


class Machine:
    """The tables of one level, and a `World` for each thread that steps its states."""

    def __init__(self, description: Description, outlook: Outlook) -> None:
        self.description = description
        self.outlook = outlook
        self._tabulation = Tabulation(description, outlook)
        self._own = threading.local()
        self._spare_desks: list[_Desk] = []  # A player may get a new thread for each move.
        tick.begin(self.box, self._tabulation.placements, self._tabulation.timers)
        self.initial = self.state_in(self.box)

    def new_box(self) -> WorldBox:
        """A world for this game, with no state in it yet."""
        box = World.boxed()
        world = box[0]
        world.tables = self._tabulation.tables
        world.tick_code = address_of_kernel(tick.play_tick)
        fixed = self._tabulation.fixed_sprites
        as_array(world.sprites)[: len(fixed)] = fixed
        world.nobody.type = NO_TYPE
        world.nobody.number = NONE
        world.nobody.purse = NONE
        return box

    @property
    def box(self) -> WorldBox:
        """This thread's world. Any call of the machine may change its state."""
        return self._desk.box

    def world_at(self, state: bytes) -> World:
        """This thread's world, in a state."""
        batches.take_on(self.box, joined([state]))
        return self.box[0]

    def state_in(self, box: WorldBox) -> bytes:
        """The state that a world is in."""
        store = self._desk.store
        return store[: batches.write_out(box, store)].tobytes()

    def advance(self, states: Sequence[bytes], moves: IntTable) -> list[bytes]:
        """The next states, after the moves `[state, role]`."""
        before = joined(states)
        moves = np.array(moves, np.int32, order="C")
        ends = np.zeros(len(moves) + 1, np.int64)
        box, store = self._desk
        after: list[bytes] = []
        start = 0
        while len(after) < len(moves):
            done, start = batches.advance_each(box, before, start, moves[len(after) :], store, ends[1:])
            after += [store[first:end].tobytes() for first, end in itertools.pairwise(ends[: done + 1].tolist())]
        return after

    @property
    def _desk(self) -> _Desk:
        if not hasattr(self._own, "lease"):
            try:
                desk = self._spare_desks.pop()
            except IndexError:
                desk = _Desk(self.new_box(), paged_zeros((MAX_STATE_BYTES + _ROOM_FOR_A_BATCH,), np.uint8))
            self._own.lease = _Lease(desk, self._spare_desks)
        lease: _Lease = self._own.lease
        return lease.desk
