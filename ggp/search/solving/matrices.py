"""Many states in which several players choose at once, solved together.

Tables are `[state, the first role's move, the second's, ..., role]`, and strategies are `[state, move]` for each role.
"""

import functools
import itertools
from typing import Any, TypeAlias

import numpy as np
import scipy
from numpy.typing import NDArray

from ggp.runtime.arrays import DoubleTable
from ggp.runtime.jit import kernel
from ggp.search.equilibrium import STRATEGY, MatrixGame, match_regrets, new_matrix_game, number_cells

Values: TypeAlias = NDArray[np.float64]

ROUNDING = 1e-7
_ROUNDS = 1000
_MOVES_IN_A_PROGRAM = 2000


def _along(vectors: NDArray[Any], role: int, roles: int) -> NDArray[Any]:
    """`[state, move]`, with the moves on a role's axis."""
    return np.expand_dims(vectors, tuple(1 + other for other in range(roles) if other != role))


def expected(table: Values, strategies: list[Values]) -> Values:
    """`[state, role]`, if all follow their strategies."""
    odds = functools.reduce(np.multiply, (_along(own, role, len(strategies)) for role, own in enumerate(strategies)))
    return np.asarray((table * odds[..., None]).reshape(len(table), -1, table.shape[-1]).sum(axis=1))


def ranges_together(low: Values, high: Values) -> tuple[Values, Values]:
    """No role makes a move that is dominated. It expects what it can make sure of, and at most its best outcome."""
    roles, axes = low.shape[-1], tuple(range(1, low.ndim - 1))
    is_open = [np.ones((len(low), count), bool) for count in low.shape[1:-1]]

    def others_allow(role: int) -> NDArray[np.bool_]:
        masks = (_along(own, other, roles) for other, own in enumerate(is_open) if other != role)
        return np.asarray(functools.reduce(np.logical_and, masks, np.array(True)))

    def least(table: Values, role: int) -> Values:
        return np.asarray(np.where(others_allow(role), table, np.inf).min(axis=tuple(set(axes) - {1 + role})))

    count = -1
    while count != (count := sum(map(np.count_nonzero, is_open))):
        for role in range(roles):
            for move in range(low.shape[1 + role]):
                is_open[role] &= least(low[..., role].take([move], axis=1 + role) - high[..., role], role) <= ROUNDING
    floor = np.column_stack([least(low[..., role], role).max(axis=1) for role in range(roles)])
    return floor, np.where(others_allow(-1)[..., None], high, -np.inf).max(axis=axes)


def is_duel(endings: NDArray[Any]) -> bool:
    """Whether the goals `[ending, player]` are those of two players with a fixed sum."""
    return endings.shape[1] == 2 and len(np.unique(endings.sum(axis=1))) == 1


def equilibria(table: Values, duel: list[int] | None) -> list[Values]:
    """Exact ones for the two roles of a duel, in which one's gain is the other's loss. Otherwise by regret matching."""
    distinct, kinds = np.unique(table.round(9), axis=0, return_inverse=True)
    counts = table.shape[1:-1]
    if duel:
        strategies = [np.ones((len(distinct), count)) for count in counts]
        payoffs = distinct[..., duel[0]].reshape(-1, counts[duel[0]], counts[duel[1]])
        strategies[duel[0]], strategies[duel[1]] = _safest(payoffs), _safest(-payoffs.transpose(0, 2, 1))
    else:
        game, joined = new_matrix_game(len(counts), int(np.prod(counts))), np.empty((len(distinct), sum(counts)))
        game.first[1:] = np.cumsum(counts)
        _match_all(game, distinct.reshape(len(distinct), -1), joined)
        strategies = [joined[:, first:end] for first, end in itertools.pairwise(game.first)]
    return [own[kinds.ravel()] for own in strategies]


def _safest(payoffs: Values) -> Values:
    """For the rows' player. A saddle point needs no linear program."""
    floors = payoffs.min(axis=2)
    strategies = np.eye(payoffs.shape[1])[floors.argmax(axis=1)]
    mixed = np.flatnonzero(floors.max(axis=1) < payoffs.max(axis=1).min(axis=1) - ROUNDING)
    for first in range(0, len(mixed), size := 1 + _MOVES_IN_A_PROGRAM // payoffs.shape[1]):
        strategies[mixed[first : first + size]] = _by_linear_program(payoffs[mixed[first : first + size]])
    return strategies


def _by_linear_program(payoffs: Values) -> Values:
    """One program for all. Each game has the shares of its rows, and then a value that no column can get below."""
    games, rows, columns = payoffs.shape
    is_share = np.append(np.ones(rows), 0)
    limits = np.dstack([-payoffs.transpose(0, 2, 1), np.ones((games, columns))])
    result = scipy.optimize.linprog(
        np.tile(is_share - 1, games),
        A_ub=scipy.sparse.block_diag(list(map(scipy.sparse.coo_array, limits))),
        b_ub=np.zeros(games * columns),
        A_eq=scipy.sparse.block_diag([scipy.sparse.coo_array(is_share[None])] * games),
        b_eq=np.ones(games),
        bounds=([(0, 1)] * rows + [(None, None)]) * games,
    )
    return np.asarray(result.x.reshape(games, -1)[:, :rows])


@kernel
def _match_all(game: MatrixGame, tables: DoubleTable, strategies: DoubleTable) -> None:
    cells, roles = number_cells(game), game.moves.shape[1]
    for state in range(len(tables)):
        for place in range(cells * roles):
            game.payoffs[place // roles, place % roles] = tables[state, place]
        match_regrets(game, cells, _ROUNDS)
        for move in range(strategies.shape[1]):
            strategies[state, move] = game.plans[STRATEGY, move]
