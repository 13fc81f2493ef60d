"""Move-average sampling (MAST): playouts prefer the moves that have done well, wherever they were made."""

import itertools
from collections.abc import Sequence

import numpy as np

from ggp.core.batch import UNRANKED, Batch
from ggp.runtime.arrays import Doubles, Floats, FloatTable, Ints, WordTable
from ggp.runtime.intrinsics import lowest_bit
from ggp.runtime.jit import kernel
from ggp.runtime.words import word_of

_KEPT_AFTER_A_MOVE = 0.2
_PLAYOUTS_BETWEEN_RANKINGS = 2048
_SAMPLE = 256


class MoveValues:
    """The mean result of each move, and the ranking that playouts follow."""

    def __init__(self, first_move: Sequence[int], chance_role: int) -> None:
        self._ranges = [slice(*ends) for ends in itertools.pairwise(first_move)]
        self._chance_role = chance_role
        self._owners = np.repeat(np.arange(len(self._ranges), dtype=np.int32), np.diff(first_move))
        self._totals, self._counts = np.zeros((2, first_move[-1]))
        self._unranked = 0
        self.means: Floats = np.full(first_move[-1], 50, np.float32)
        self.ranking: Ints = np.full(first_move[-1], UNRANKED, np.int32)

    def learn(self, batch: Batch, results: FloatTable, playouts: int) -> None:
        _add_up(batch.played[: min(playouts, _SAMPLE)], results, self._owners, self._totals, self._counts)
        self._unranked += playouts
        if self._unranked >= _PLAYOUTS_BETWEEN_RANKINGS:
            self._unranked = 0
            self._rank()

    def fade(self) -> None:
        self._totals *= _KEPT_AFTER_A_MOVE
        self._counts *= _KEPT_AFTER_A_MOVE

    def _rank(self) -> None:
        """Rank each role's moves by their means.

        A move starts with one win, so that a new one gets tried. Threads may still be reading the old ranking.
        """
        self.means = ((self._totals + 100) / (self._counts + 1)).astype(np.float32)
        ranking = np.full_like(self.ranking, UNRANKED)
        for role, own in enumerate(self._ranges):
            if role != self._chance_role:
                ranking[own] = own.start + np.argsort(-self.means[own], kind="stable")
        self.ranking = ranking


@kernel
def _add_up(played: WordTable, results: FloatTable, owners: Ints, totals: Doubles, counts: Doubles) -> None:
    for playout in range(len(played)):
        for word in range(played.shape[1]):
            bits = word_of(played, playout, word)
            while bits:
                move = 64 * word + lowest_bit(bits)
                totals[move] += results[playout, owners[move]]
                counts[move] += 1
                bits &= bits - 1
