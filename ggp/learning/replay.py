"""`ReplayBuffer`: the latest samples, from which each is learnt several times."""

import numpy as np

from ggp.evaluation.network.samples import Samples
from ggp.runtime.memory import paged_zeros

_MOST_BYTES = 192 << 20
_LEAST_WINDOW = 1200
_SHARE_KEPT = 0.1  # Even slightly older samples hold a network back.


class ReplayBuffer:
    """Keeps a window of the newest samples. It grows with their number, as far as the memory allows."""

    def __init__(self, like: Samples, most_bytes: int = _MOST_BYTES) -> None:
        """`like` are some samples of the game, by which the room is shared out. It takes at least twice as many."""
        times = max(4, most_bytes // sum(array.nbytes for array in like))
        self._all = Samples(*(paged_zeros((times * len(own), *own.shape[1:]), own.dtype) for own in like))
        self._first_moves = paged_zeros((len(self._all.states) + 1,), np.int64)
        self._size = 0
        self._added = 0

    def add(self, samples: Samples) -> None:
        """Take in new samples, or as many of the first of them as ever fit."""
        while not self._has_room_for(samples):
            if self._size:
                self._keep_only(self._size // 2)
            else:
                samples = samples.take(np.arange(len(samples.states) // 2))
        self._append(samples)
        self._added += len(samples.states)

    def draw(self, count: int, rng: np.random.Generator) -> Samples:
        """Some samples from the window, at random."""
        return self._all.take(self._size - 1 - rng.integers(self._window, size=count), self._first_moves)

    def newest(self, count: int) -> Samples:
        """The last samples of the window, up to so many."""
        return self._all.take(np.arange(self._size - min(count, self._window), self._size), self._first_moves)

    @property
    def _window(self) -> int:
        return min(self._size, _LEAST_WINDOW + int(_SHARE_KEPT * self._added))

    def _has_room_for(self, samples: Samples) -> bool:
        has_states = self._size + len(samples.states) <= len(self._all.states)
        return has_states and self._first_moves[self._size] + len(samples.moves) <= len(self._all.moves)

    def _keep_only(self, count: int) -> None:
        kept = self.newest(count)
        self._size = 0
        self._append(kept)

    def _append(self, samples: Samples) -> None:
        first_move = self._first_moves[self._size]
        rows = slice(self._size, self._size + len(samples.states))
        moves = slice(first_move, first_move + len(samples.moves))
        for name, new in samples._asdict().items():
            getattr(self._all, name)[moves if name in ("moves", "shares") else rows] = new
        self._first_moves[1:][rows] = first_move + samples.counts.sum(axis=1).cumsum()
        self._size = rows.stop
