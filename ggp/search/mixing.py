"""A mixed strategy at the root, by regret matching. Its average cannot be exploited in a constant-sum game for two.

Each role plays its moves in proportion to how much better they would have done so far. The arrays here are one
role's part of the root's.
"""

from ggp.arrays import Doubles, Longs
from ggp.jit import helper, inlined
from ggp.search.tree import Edges, random_below

_EXPLORATION = 0.15
_GRAIN = 1 << 30


@inlined
def _total_regret(regret: Doubles) -> float:
    total = 0.0
    for own in regret:
        total += max(own, 0.0)
    return total


@inlined
def _share(regret: Doubles, total: float, move: int) -> float:
    return float(max(regret[move], 0.0) / total) if total else 1 / len(regret)


@helper
def draw_move(regret: Doubles, seed: Longs) -> tuple[int, float]:
    """A move, and how likely it was."""
    total, left, share = _total_regret(regret), random_below(seed, _GRAIN) / _GRAIN, 1.0
    for move in range(len(regret)):
        share = (1 - _EXPLORATION) * _share(regret, total, move) + _EXPLORATION / len(regret)
        left -= share
        if left < 0:
            return move, share
    return len(regret) - 1, share


@helper
def add_regret(regret: Doubles, strategy: Doubles, edges: Edges, played: int, surprise: float, weight: float) -> None:
    """The other moves are taken to have got their means. `surprise` is the result less its mean, over its share."""
    total, expected = _total_regret(regret), 0.0
    for move in range(len(regret)):
        share = _share(regret, total, move)
        expected += share * ((edges[move].mean if edges[move].visits else 0) + (surprise if move == played else 0))
        strategy[move] += weight * share
    for move in range(len(regret)):
        regret[move] += (edges[move].mean if edges[move].visits else 0) + (surprise if move == played else 0) - expected
