"""The states of one ply of a sweep."""

from collections.abc import Iterator

import numpy as np

from ggp.core.engine import Engine
from ggp.core.stepper import Children
from ggp.runtime.arrays import Doubles, Ints

_BYTES_AT_ONCE = 1 << 21


class Frontier:
    """Room for states, each with its parent, the move from there, and a rank."""

    def __init__(self, room: int, engine: Engine) -> None:
        self.room = room
        self.size = 0
        self._step = 1 + _BYTES_AT_ONCE // self.bytes_per_state(engine)
        example = engine.pack([engine.initial])
        self.states = np.empty((room, *example.shape[1:]), example.dtype)
        self._parents, self._moves = np.empty((2, room), np.int32)
        self._ranks = np.empty(room)

    @staticmethod
    def bytes_per_state(engine: Engine) -> int:
        return engine.state_bytes + 24  # With what a cut needs for a moment.

    def clear(self) -> None:
        self.size = 0

    def links(self) -> tuple[Ints, Ints]:
        """Each state's parent in the layer before, and the move from there."""
        return self._parents[: self.size].copy(), self._moves[: self.size].copy()

    def add(self, children: Children, role: int, ranks: Doubles | None = None) -> bool:
        """Append some children. False if they do not fit."""
        places = slice(self.size, self.size + len(children.parents))
        if places.stop > self.room:
            return False
        self.states[places] = children.states
        self.size = places.stop
        self._parents[places] = children.parents
        self._moves[places] = children.moves[:, role]
        if ranks is not None:
            self._ranks[places] = ranks
        return True

    def cut_to(self, width: int) -> Iterator[int]:
        """Keep the states of lowest rank. Those beyond the width move into the gaps before it."""
        stays = np.zeros(self.size, bool)
        stays[np.argpartition(self._ranks[: self.size], width - 1)[:width]] = True
        gaps = np.flatnonzero(~stays[:width])
        movers = width + np.flatnonzero(stays[width:])
        for first in range(0, len(gaps), self._step):
            yield 0
            some = slice(first, first + self._step)
            for column in (self.states, self._parents, self._moves, self._ranks):
                column[gaps[some]] = column[movers[some]]
        self.size = width
