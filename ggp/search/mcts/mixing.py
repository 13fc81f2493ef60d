"""A mixed strategy, for a root at which two players move at once and one's gain is the other's loss.

The search fills in a matrix with the results of each pair of moves. Regret matching then finds the strategy that does
best against the worst reply, which no opponent can exploit.
"""

import numpy as np

from ggp.runtime.arrays import Doubles, DoubleTable, Longs
from ggp.runtime.jit import inlined, kernel

# The rows of a player's table.
_REGRET, _STRATEGY, _AVERAGE = range(3)

_MOST_MOVES = 24
_PRIOR_VISITS = 4
_DOUBT = 40.0
_ROUNDS = 1000
_LEAST_SHARE = 0.02


def equilibrium(counts: DoubleTable, sums: DoubleTable) -> Doubles:
    """The strategy of the rows' player, from how often each pair was played and that player's goals in all."""
    rows, columns = (_most_played(counts.sum(axis=axis)) for axis in (1, 0))
    strategy, counts, sums = np.zeros(len(counts)), counts[np.ix_(rows, columns)], sums[np.ix_(rows, columns)]
    # A pair that was seldom played is taken to be as its two moves are otherwise, and a little worse.
    by_row, by_column = (sums.sum(axis=axis) / np.maximum(counts.sum(axis=axis), 1) for axis in (1, 0))
    expected = by_row[:, None] + by_column - sums.sum() / max(counts.sum(), 1)
    payoffs = (sums + _PRIOR_VISITS * expected) / (counts + _PRIOR_VISITS)
    payoffs -= _DOUBT / np.sqrt(1 + counts.sum(axis=1, keepdims=True))
    own, other = np.zeros((3, len(rows))), np.zeros((3, len(columns)))
    _match_regrets(np.ascontiguousarray(payoffs), np.ascontiguousarray(-payoffs.T), own, other)
    strategy[rows] = own[_AVERAGE] / own[_AVERAGE].sum()
    return np.where(strategy < _LEAST_SHARE, 0, strategy)


def _most_played(counts: Doubles) -> Longs:
    return np.argsort(-counts, kind="stable")[: min(_MOST_MOVES, int(np.count_nonzero(counts)))]


@inlined
def _respond(payoffs: DoubleTable, own: DoubleTable, other: DoubleTable, weight: int) -> None:
    """Play each move in proportion to how much better it would have done so far (regret matching plus)."""
    expected = total = 0.0
    for move in range(len(payoffs)):
        for reply in range(payoffs.shape[1]):
            payoff = payoffs[move, reply] * other[_STRATEGY, reply]
            own[_REGRET, move] += payoff
            expected += payoff * own[_STRATEGY, move]
    for move in range(len(payoffs)):
        own[_REGRET, move] = max(0.0, own[_REGRET, move] - expected)
        total += own[_REGRET, move]
    for move in range(len(payoffs)):
        own[_STRATEGY, move] = own[_REGRET, move] / total if total else 1 / len(payoffs)
        own[_AVERAGE, move] += weight * own[_STRATEGY, move]


@kernel
def _match_regrets(payoffs: DoubleTable, other_payoffs: DoubleTable, own: DoubleTable, other: DoubleTable) -> None:
    own[_STRATEGY], other[_STRATEGY] = 1 / len(payoffs), 1 / len(other_payoffs)
    for number in range(1, _ROUNDS + 1):
        _respond(payoffs, own, other, number)
        _respond(other_payoffs, other, own, number)
