"""The states of one ply of a sweep."""

from collections.abc import Iterator

import numpy as np

from ggp.runtime.arrays import Doubles, Ints
from ggp.search.states.space import Brood

_WORDS_AT_ONCE = 1 << 18


class Frontier:
    def __init__(self, room: int, words: int) -> None:
        self.room = room
        self.size = 0
        self.states = np.empty((room, words), np.uint64)
        self._parents, self._moves = np.empty((2, room), np.int32)
        self._ranks = np.empty(room)

    @staticmethod
    def bytes_per_state(words: int) -> int:
        return 8 * words + 24  # With what a cut needs for a moment.

    def clear(self) -> None:
        self.size = 0

    def links(self) -> tuple[Ints, Ints]:
        """Each state's parent in the layer before, and the move from there."""
        return self._parents[: self.size].copy(), self._moves[: self.size].copy()

    def add(self, children: Brood, role: int, ranks: Doubles | None = None) -> bool:
        """False if they do not fit."""
        places = slice(self.size, self.size + len(children.parents))
        if places.stop > self.room:
            return False
        self.states[places], self.size = children.states, places.stop
        self._parents[places], self._moves[places] = children.parents, children.moves[:, role]
        if ranks is not None:
            self._ranks[places] = ranks
        return True

    def cut_to(self, width: int) -> Iterator[int]:
        """Keep the states of lowest rank. Those beyond the width move into the gaps before it."""
        stays = np.zeros(self.size, bool)
        stays[np.argpartition(self._ranks[: self.size], width - 1)[:width]] = True
        gaps, movers = np.flatnonzero(~stays[:width]), width + np.flatnonzero(stays[width:])
        step = 1 + _WORDS_AT_ONCE // (self.states.shape[1] + 3)
        for first in range(0, len(gaps), step):
            yield 0
            for column in (self.states, self._parents, self._moves, self._ranks):
                column[gaps[first : first + step]] = column[movers[first : first + step]]
        self.size = width
