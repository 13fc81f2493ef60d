"""Equilibria of games in which all roles move once, and at the same time, by regret matching.

Where two roles share a fixed sum, the strategies converge to ones that cannot be exploited. In other games no role
keeps a move that is dominated, and the result is usually an equilibrium, but need not be.
"""

from typing import NamedTuple

import numpy as np

from ggp.runtime.arrays import DoubleTable, Ints, IntTable
from ggp.runtime.intrinsics import index
from ggp.runtime.jit import helper, inlined

# The rows of `MatrixGame.plans`: the strategies, what each move is worth against the others', and what a move is to be
# marked down by. The last two are room to work in.
STRATEGY, WORTH, DOUBT, _REGRET, _AVERAGE = range(5)
TIE = 1e-3
"""Values that differ by less are taken to be equal."""


class MatrixGame(NamedTuple):
    """A game in normal form.

    Moves are numbered through all the roles. Each joint move has a *cell*, in the order of `itertools.product`.
    """

    first: Ints  # [role]: its first move; one more for the end
    moves: IntTable  # [cell, role]
    payoffs: DoubleTable  # [cell, role]
    plans: DoubleTable  # [row, move]


def new_matrix_game(roles: int, cells: int) -> MatrixGame:
    """Room for a game of up to so many joint moves."""
    first = np.zeros(roles + 1, np.int32)
    moves = np.zeros((cells, roles), np.int32)
    return MatrixGame(first, moves, np.zeros((cells, roles)), np.zeros((5, cells + roles)))


@helper
def number_cells(game: MatrixGame) -> int:
    """Fill in `moves` from `first`. Returns the number of cells."""
    roles = game.moves.shape[1]
    cells = 1
    for role in range(roles):
        cells *= game.first[role + 1] - game.first[role]
        game.moves[0, role] = game.first[role]
    for cell in range(1, cells):
        carry = 1
        for role in range(roles - 1, -1, -1):
            move = game.moves[cell - 1, role] + carry
            carry = move == game.first[role + 1]
            game.moves[cell, role] = game.first[role] if carry else move
    return cells


@helper
def weigh_moves(game: MatrixGame, cells: int, role: int, payoffs: DoubleTable) -> float:
    """Fill in the `WORTH` of a role's moves by some payoffs. Returns that of its strategy."""
    strategy = game.plans[STRATEGY]
    worth = game.plans[WORTH]
    expected = 0.0
    worth[game.first[role] : game.first[role + 1]] = 0
    for cell in range(cells):
        share = payoffs[cell, role]
        for other in range(game.moves.shape[1]):
            share *= 1 if other == role else strategy[index(game.moves[cell, other])]
        worth[index(game.moves[cell, role])] += share
    for move in range(game.first[role], game.first[role + 1]):
        expected += strategy[move] * worth[move]
    return expected


@inlined
def _in_proportion(game: MatrixGame, role: int, row: int) -> None:
    """Make a role's strategy like a row of the plans. If that is all 0, it is uniform."""
    own = range(game.first[role], game.first[role + 1])
    total = 0.0
    for move in own:
        total += game.plans[row, move]
    for move in own:
        game.plans[STRATEGY, move] = game.plans[row, move] / total if total else 1 / len(own)


@inlined
def _respond(game: MatrixGame, cells: int, role: int, weight: float) -> None:
    """Play each move in proportion to how much better it would have done so far (regret matching plus)."""
    plans = game.plans
    own = range(game.first[role], game.first[role + 1])
    expected = weigh_moves(game, cells, role, game.payoffs)
    for move in own:
        expected -= plans[STRATEGY, move] * plans[DOUBT, move]
    for move in own:
        plans[_REGRET, move] = max(0.0, plans[_REGRET, move] + plans[WORTH, move] - plans[DOUBT, move] - expected)
    _in_proportion(game, role, _REGRET)
    for move in own:
        plans[_AVERAGE, move] += weight * plans[STRATEGY, move]


@inlined
def _take_the_best(game: MatrixGame, role: int) -> None:
    """Choose the best moves of a role that alone has a choice, so that each of its moves has one cell."""
    first = game.first[role]
    best = -np.inf
    for move in range(first, game.first[role + 1]):
        best = max(best, game.payoffs[move - first, role] - game.plans[DOUBT, move])
    for move in range(first, game.first[role + 1]):
        game.plans[_AVERAGE, move] = game.payoffs[move - first, role] - game.plans[DOUBT, move] > best - TIE


@helper
def match_regrets(game: MatrixGame, cells: int, rounds: int) -> None:
    """Fill in the `STRATEGY` of all the roles."""
    roles = game.moves.shape[1]
    game.plans[_REGRET:, : game.first[roles]] = 0
    for role in range(roles):
        _in_proportion(game, role, _REGRET)
        if game.first[role + 1] - game.first[role] == cells:
            _take_the_best(game, role)
            rounds = 0
    for number in range(1, rounds + 1):
        for role in range(roles):
            if game.first[role + 1] - game.first[role] > 1:
                _respond(game, cells, role, number * number)
    for role in range(roles):
        _in_proportion(game, role, _AVERAGE)
