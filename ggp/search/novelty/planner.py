"""`Planning`: the kernels of a search by novelty, with their memory, under a `Limit`."""

import time
from collections.abc import Sequence

import numpy as np

from ggp.runtime.arrays import Doubles
from ggp.runtime.limit import Limit
from ggp.runtime.memory import paged_zeros
from ggp.runtime.quotas import obtainable_bytes
from ggp.runtime.structs import as_array
from ggp.search.novelty import kernels
from ggp.search.novelty.dangers import sample_dangers
from ggp.search.novelty.layout import EVENT_TALLIES, MAX_EVENTS, TICKS, Planner
from ggp.vgdl.codes import MOVES, ROLLS
from ggp.vgdl.layout import MAX_STATE_BYTES
from ggp.vgdl.machine import Machine, joined

_DISCOUNT = 0.97
_TRAIL_SHARE = 0.1
_BYTES_AN_EVENT = 128  # With its moves, and its places in the heaps and the tallies.
_QUICK_TALLIES = 1 << 17  # These stay in the processor's cache, and are enough for one move.
_FIRST_SLICE = 32
_SLICE_SECONDS = 0.0005
_MOST_ROUNDS = 12


class Planning:
    """One search at a time in a video game. Moves are numbers, and states are bytes."""

    def __init__(self, machine: Machine, megabytes: int, seed: int) -> None:
        self._machine = machine
        self._box = machine.new_box()
        self._serial = np.asarray(self._box)["serial"]
        self._planners = Planner.boxed()
        self._planner = self._planners[0]
        self._best = self._planner.best
        memory = obtainable_bytes(megabytes) // 2
        self._planner.most_events = min(MAX_EVENTS, max(TICKS, memory // _BYTES_AN_EVENT))
        self._store = paged_zeros((max(memory, 2 * MAX_STATE_BYTES),), np.uint8)
        self._trail = paged_zeros((max(int(_TRAIL_SHARE * memory), MAX_STATE_BYTES),), np.uint8)
        rng = np.random.default_rng(seed)
        self._seed = as_array(self._planner.seed)
        self._seed[:] = rng.integers(2**62)
        self._planner.salt = int(rng.integers(2**62))
        as_array(self._planner.rolls)[:] = rng.integers(ROLLS, size=TICKS)
        as_array(self._planner.discounts)[:] = _DISCOUNT ** np.arange(TICKS)
        as_array(self._planner.event_tallies)[:] = 0  # To get their pages takes too long for a move.

    @property
    def ticks(self) -> int:
        """All the ticks that have been played in thought."""
        return int(self._serial[0])

    @property
    def plan(self) -> list[int]:
        """The best moves that the search has found."""
        return list(as_array(self._best.moves)[: self._best.length].tolist())

    @property
    def wins(self) -> bool:
        """Whether the `plan` wins, with the luck that it was made for."""
        return bool(self._best.wins)

    @property
    def has_met_chance(self) -> bool:
        return bool(self._planner.has_met_chance)

    def visit(self, state: bytes) -> bool:
        """Note a state of the match. Returns whether the avatar lives in it."""
        return kernels.note_visit(self._box, self._planners, joined([state]))

    def begin(self, root: bytes, first_moves: int, hint: Sequence[int] = (), *, is_long: bool = False) -> None:
        """Begin a new search, whose plans start with one of the moves that have a bit."""
        self._planner.tally_mask = (EVENT_TALLIES if is_long else _QUICK_TALLIES) - 1
        kernels.begin(self._box, self._planners, joined([root]), self._store, first_moves, np.array(hint, np.uint8))

    def search(self, limit: Limit) -> bool:
        """Go on with the search, whose iterations are ticks. Returns whether it has more to do."""
        end = self.ticks + limit.iterations
        ticks = _FIRST_SLICE
        while not limit.is_up and (left := end - self.ticks) > 0:
            began = time.perf_counter()
            if not kernels.search(self._box, self._planners, self._store, self._trail, int(min(ticks, left))):
                return False
            ticks = 2 * ticks if time.perf_counter() - began < _SLICE_SECONDS / 2 else max(_FIRST_SLICE, ticks // 2)
        return True

    def dangers(self, state: bytes, limit: Limit) -> Doubles:
        """For each move, about how likely it is to lose at once or to lead into a trap."""
        end = self.ticks + limit.iterations
        dangers = np.zeros(len(MOVES))
        packed = joined([state])
        for rounds in range(1, _MOST_ROUNDS + 1):  # noqa: B007 - it is the divisor
            sample_dangers(self._box, packed, self._trail, self._seed, dangers)
            if limit.is_up or self.ticks >= end:
                break
        return dangers / rounds

    def rehearse(self, state: bytes, moves: Sequence[int]) -> tuple[int, bool]:
        """How many of some moves are certain not to lose, and whether those win."""
        return kernels.rehearse(self._box, joined([state]), np.array(moves, np.uint8))

    @property
    def rehearsed_state(self) -> bytes:
        """The state in which the rehearsal that was just made has ended."""
        return self._machine.state_in(self._box)
