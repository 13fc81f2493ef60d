"""Equilibria of the one-step games of many states, solved together.

Tables are `[state, the first role's move, the second's, ..., role]`, and strategies are `[state, move]` for each role.
Chance counts as having one move, which stands for the average over all of its own.
"""

import functools
import itertools
from typing import Any, TypeAlias

import numpy as np
import scipy
from numpy.typing import NDArray

from ggp.runtime.arrays import DoubleTable
from ggp.runtime.jit import kernel
from ggp.search.regret_matching import STRATEGY, MatrixGame, match_regrets, new_matrix_game, number_cells

Values: TypeAlias = NDArray[np.float64]

ROUNDING = 1e-7
"""Goals that differ by less are the same."""
_ROUNDS = 1000
_MOVES_IN_A_PROGRAM = 2000


def along(vectors: NDArray[Any], role: int, roles: int) -> NDArray[Any]:
    """`[state, move]`, with the moves on a role's axis."""
    return np.expand_dims(vectors, tuple(1 + other for other in range(roles) if other != role))


def choosers_in(table: NDArray[Any]) -> list[int]:
    """The players that have a choice."""
    return [role for role, count in enumerate(table.shape[1:-1]) if count > 1]


def odds_of(strategies: list[Values]) -> Values:
    """The probability of each joint move, as a table without its last axis."""
    return functools.reduce(np.multiply, (along(own, role, len(strategies)) for role, own in enumerate(strategies)))


def expected(table: Values, strategies: list[Values]) -> Values:
    """`[state, role]`, if all follow their strategies."""
    return np.asarray((table * odds_of(strategies)[..., None]).reshape(len(table), -1, table.shape[-1]).sum(axis=1))


def worths(table: Values, strategies: list[Values], role: int) -> Values:
    """`[state, move]`: what each move of a role gives it, if the others follow their strategies."""
    odds = odds_of([np.ones_like(own) if other == role else own for other, own in enumerate(strategies)])
    by_move = np.moveaxis(table[..., role] * odds, 1 + role, 1)
    return np.asarray(by_move.reshape(*by_move.shape[:2], -1).sum(axis=2))


def best_replies(table: Values, strategies: list[Values]) -> Values:
    """`[state, role]`: the most that each role can get, if the others follow their strategies."""
    return np.column_stack([worths(table, strategies, role).max(axis=1) for role in range(len(strategies))])


def equilibria(table: Values, duel: list[int] | None) -> list[Values]:
    """A strategy for each role in each state.

    A player that chooses alone draws among its best moves. The two players of a duel (a constant-sum game) are solved
    exactly. Otherwise regret matching gives strategies that need not be an equilibrium.
    """
    counts = table.shape[1:-1]
    choosers = choosers_in(table)
    if len(choosers) < 2:
        strategies = [np.ones((len(table), count)) for count in counts]
        for role in choosers:
            goals = table[..., role].reshape(len(table), -1)
            is_best = goals >= goals.max(axis=1, keepdims=True) - ROUNDING
            strategies[role] = is_best / is_best.sum(axis=1, keepdims=True)
        return strategies
    distinct, kinds = np.unique(table.round(9), axis=0, return_inverse=True)
    if duel:
        strategies = [safest(distinct, role) for role in range(len(counts))]
    else:
        game = new_matrix_game(len(counts), int(np.prod(counts)))
        joined = np.empty((len(distinct), sum(counts)))
        game.first[1:] = np.cumsum(counts)
        _match_all(game, distinct.reshape(len(distinct), -1), joined)
        strategies = [joined[:, first:end] for first, end in itertools.pairwise(game.first)]
        if len(choosers) == 2:
            _polish(distinct, strategies, *choosers)
    return [own[kinds.ravel()] for own in strategies]


def _polish(table: Values, strategies: list[Values], one: int, other: int) -> None:
    """Make two players' rough strategies exact, where their likeliest few moves are those of an equilibrium."""
    ranks = {role: np.argsort(-strategies[role], axis=1, kind="stable") for role in (one, other)}
    for size in range(1, 1 + min(own.shape[1] for own in ranks.values())):
        rough = np.flatnonzero(_gains(table, strategies) > ROUNDING)
        if not len(rough):
            return
        tried = [own[rough] for own in strategies]
        for role, rival in ((one, other), (other, one)):
            own = ranks[role][rough, :size]
            theirs = ranks[rival][rough, :size]
            states = np.arange(len(rough))[:, None, None]
            payoffs = _facing(table[rough], rival)[states, theirs[..., None], own[:, None]]
            tried[role][:] = 0
            np.put_along_axis(tried[role], own, _equalising(payoffs), axis=1)
        is_exact = _gains(table[rough], tried) <= ROUNDING
        for role in (one, other):
            strategies[role][rough[is_exact]] = tried[role][is_exact]


def _gains(table: Values, strategies: list[Values]) -> Values:
    """`[state]`: the most that any role can gain by leaving its strategy."""
    return np.asarray((best_replies(table, strategies) - expected(table, strategies)).max(axis=1))


def _equalising(payoffs: Values) -> Values:
    """For square games, the shares of the columns under which all rows are worth the same, as nearly as can be."""
    equations = payoffs - payoffs[:, :1]
    equations[:, 0] = 1  # The shares add up to 1.
    shares = np.linalg.pinv(equations)[:, :, 0].clip(min=1e-15)
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))


def _facing(table: Values, role: int) -> Values:
    """A role's goals as `[state, its move, the others' joint move]`."""
    return np.moveaxis(table[..., role], 1 + role, 1).reshape(len(table), table.shape[1 + role], -1)


def secured(table: Values, strategy: Values, role: int) -> Values:
    """`[state]`: what a strategy gives a role, whatever the others do."""
    return np.asarray((_facing(table, role) * strategy[..., None]).sum(axis=1).min(axis=1))


def safest(table: Values, role: int) -> Values:
    """The maximin strategy, which secures the most. A saddle point needs no linear program."""
    payoffs = _facing(table, role)
    floors = payoffs.min(axis=2)
    strategies: Values = np.eye(payoffs.shape[1])[floors.argmax(axis=1)]
    mixed = np.flatnonzero(floors.max(axis=1) < payoffs.max(axis=1).min(axis=1) - ROUNDING)
    size = 1 + _MOVES_IN_A_PROGRAM // payoffs.shape[1]
    for first in range(0, len(mixed), size):
        strategies[mixed[first : first + size]] = _by_linear_program(payoffs[mixed[first : first + size]])
    return strategies


def _by_linear_program(payoffs: Values) -> Values:
    """The maximin strategies of many games, by one linear program.

    The variables of each game are the shares of its rows, and then a value that no column can get below.
    """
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
    shares = result.x.reshape(games, -1)[:, :rows].clip(min=0)
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))


@kernel
def _match_all(game: MatrixGame, tables: DoubleTable, strategies: DoubleTable) -> None:
    cells = number_cells(game)
    roles = game.moves.shape[1]
    for state in range(len(tables)):
        for place in range(cells * roles):
            game.payoffs[place // roles, place % roles] = tables[state, place]
        match_regrets(game, cells, _ROUNDS)
        for move in range(strategies.shape[1]):
            strategies[state, move] = game.plans[STRATEGY, move]
