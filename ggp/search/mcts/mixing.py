"""Nodes at which several roles move at once, or chance does, as matrix games between their children.

The search chooses there by each role's own averages, which finds good moves, but need not settle on the right values.
So a node that is well known is valued by an equilibrium, and one whose children are all solved is solved by that.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ggp.runtime.arrays import Doubles, DoubleTable, Flags, Floats, Ints
from ggp.runtime.jit import helper, inlined, kernel
from ggp.search.mcts.bounds import bound_of, is_exact, is_solved, narrow, value_of
from ggp.search.mcts.params import KernelParams
from ggp.search.mcts.tree import FAR, NONE, Tree, child_of, is_simultaneous
from ggp.search.regret_matching import (
    DOUBT,
    STRATEGY,
    TIE,
    WORTH,
    MatrixGame,
    match_regrets,
    new_matrix_game,
    number_cells,
    weigh_moves,
)

_MOST_CELLS = 1024
_VISITS_A_CELL = 32  # From here on a node is well known.
# Looking for a proof may read so many cells for each playout of the branch, or now and then for each visit to the node.
_CELLS_A_PLAYOUT = 32
_CELLS_A_VISIT = 8
_ROUNDS = 64  # Of regret matching.
_ROUNDS_IF_SOLVED = 400
_PRIOR_VISITS = 4.0  # The weight of the guess at a cell that was seldom played.
_VISITS_IF_SOLVED = 16.0
_DOUBT = 80.0  # A move is marked down by this, over the square root of its visits.
_VISITS_A_ROOT_CELL = 256
_LEAST_ROOT_MOVES = 4
_LEAST_SHARE = 0.02


class Matrix(NamedTuple):
    """Room for one node's game. Chance has one move in it, which stands for the average over all of its own."""

    game: MatrixGame
    edges: Ints  # [move]
    lows: DoubleTable  # [cell, role]
    highs: DoubleTable
    visits: Doubles  # [cell]: infinite if it is solved
    by_move: DoubleTable  # [move, role]: the sum of the results of its cells. The last column has their weight.
    chosen: Ints  # [role]: an edge
    may_be_made: Flags  # [move]: no other move of its role is sure to be better
    bounds: Floats  # As a row of `Tree.bounds`.


def new_matrix(roles: int) -> Matrix:
    """Buffers for the largest game that is solved."""
    moves = _MOST_CELLS + roles
    return Matrix(
        game=new_matrix_game(roles, _MOST_CELLS),
        edges=np.zeros(moves, np.int32),
        lows=np.zeros((_MOST_CELLS, roles)),
        highs=np.zeros((_MOST_CELLS, roles)),
        visits=np.zeros(_MOST_CELLS),
        by_move=np.zeros((moves, roles + 1)),
        chosen=np.zeros(roles, np.int32),
        may_be_made=np.zeros(moves, bool),
        bounds=np.zeros(2 * roles, np.float32),
    )


@inlined
def _read_cell(tree: Tree, chance: int, matrix: Matrix, node: int, cell: int) -> int:
    """Fill in a cell's payoffs, bounds and visits from its children. Returns the most plies from them to the end."""
    game = matrix.game
    roles = len(matrix.chosen)
    for role in range(roles):
        matrix.chosen[role] = matrix.edges[game.moves[cell, role]]
        game.payoffs[cell, role] = 0
        matrix.lows[cell, role] = 0
        matrix.highs[cell, role] = 0
    outcomes = 1 if chance == NONE else tree.first_edge[node, chance + 1] - tree.first_edge[node, chance]
    known = 0
    visits = 0.0
    distance = 0
    are_solved = True
    for outcome in range(outcomes):
        if chance != NONE:
            matrix.chosen[chance] = tree.first_edge[node, chance] + outcome
        child = child_of(tree, node, matrix.chosen)
        are_solved &= is_solved(tree, child)
        for role in range(roles):
            matrix.lows[cell, role] += bound_of(tree, child, 2 * role) / outcomes
            matrix.highs[cell, role] += bound_of(tree, child, 2 * role + 1) / outcomes
            game.payoffs[cell, role] += 0 if child == NONE else value_of(tree, child, role)
        if child != NONE:
            known += 1
            distance = max(distance, tree.nodes[child].distance)
            visits += _VISITS_IF_SOLVED if tree.nodes[child].is_solved else tree.nodes[child].visits
    for role in range(roles):
        game.payoffs[cell, role] /= max(known, 1)
    matrix.visits[cell] = math.inf if are_solved else visits
    return distance


@inlined
def _sum_by_move(matrix: Matrix, cells: int) -> None:
    game = matrix.game
    roles = len(matrix.chosen)
    matrix.by_move[: game.first[roles]] = 0
    for cell in range(cells):
        weight = _VISITS_IF_SOLVED if math.isinf(matrix.visits[cell]) else matrix.visits[cell]
        for move in game.moves[cell]:
            matrix.by_move[move, roles] += weight
            for role in range(roles):
                matrix.by_move[move, role] += weight * game.payoffs[cell, role]


@inlined
def _allow_for_luck(tree: Tree, matrix: Matrix, node: int, cells: int) -> None:
    """Shrink each seldom played cell towards what its moves give otherwise, and mark seldom played moves down."""
    game = matrix.game
    by_move = matrix.by_move
    roles = len(matrix.chosen)
    _sum_by_move(matrix, cells)
    game.plans[DOUBT, : game.first[roles]] = 0
    for cell in range(cells):
        if not math.isinf(matrix.visits[cell]):
            for role in range(roles):
                usual = value_of(tree, node, role)
                prior = usual
                for move in game.moves[cell]:
                    prior += (by_move[move, role] - usual * by_move[move, roles]) / max(by_move[move, roles], 1.0)
                share = _PRIOR_VISITS / (_PRIOR_VISITS + matrix.visits[cell])
                payoff = (1 - share) * game.payoffs[cell, role] + share * prior
                own = game.moves[cell, role]
                game.payoffs[cell, role] = min(max(payoff, matrix.lows[cell, role]), matrix.highs[cell, role])
                game.plans[DOUBT, own] = _DOUBT / math.sqrt(1 + tree.edges[matrix.edges[own]].visits)


@helper
def _read_matrix(tree: Tree, chance: int, matrix: Matrix, node: int, cells: int) -> int:
    """Fill in the game of the moves in `matrix.edges`.

    Returns the most plies from any child to the end, which is FAR unless all are solved.
    """
    distance = 0
    for cell in range(cells):
        distance = max(distance, _read_cell(tree, chance, matrix, node, cell))
        distance = distance if math.isinf(matrix.visits[cell]) else FAR
    _allow_for_luck(tree, matrix, node, cells)
    return distance


@inlined
def _take_all_moves(tree: Tree, chance: int, matrix: Matrix, node: int) -> int:
    """Put all of a node's moves into the matrix. Returns the number of cells."""
    first = matrix.game.first
    for role in range(len(matrix.chosen)):
        count = 1 if role == chance else tree.first_edge[node, role + 1] - tree.first_edge[node, role]
        first[role + 1] = first[role] + count
        for place in range(count):
            matrix.edges[first[role] + place] = tree.first_edge[node, role] + place
    return number_cells(matrix.game)


@inlined
def _may_be_met(matrix: Matrix, cell: int, role: int) -> bool:
    """Whether the other roles may make their moves of a cell."""
    may_be_met = True
    for other in range(len(matrix.chosen)):
        may_be_met &= other == role or matrix.may_be_made[matrix.game.moves[cell, other]]
    return may_be_met


@helper
def _bound_role(matrix: Matrix, cells: int, role: int) -> None:
    """Bound a role's goal: it can expect what its safest move makes sure of, and no more than its best cell.

    `WORTH` gets the least of each move. One that can give no more than the safest makes sure of will not be made.
    """
    game = matrix.game
    low = -math.inf
    high = -math.inf
    least = game.plans[WORTH]
    own = slice(game.first[role], game.first[role + 1])
    least[own] = math.inf
    for cell in range(cells):
        if _may_be_met(matrix, cell, role):
            least[game.moves[cell, role]] = min(least[game.moves[cell, role]], matrix.lows[cell, role])
            high = max(high, matrix.highs[cell, role])
    for move in range(game.first[role], game.first[role + 1]):
        low = max(low, least[move])
    matrix.may_be_made[own] = False
    for cell in range(cells):
        if _may_be_met(matrix, cell, role) and matrix.highs[cell, role] > low - TIE:
            matrix.may_be_made[game.moves[cell, role]] = True
    matrix.bounds[2 * role] = low
    matrix.bounds[2 * role + 1] = high


@inlined
def _bound_roles(matrix: Matrix, cells: int) -> None:
    """Bound every role twice over, since a move that one role will not make narrows the bounds of the others."""
    roles = len(matrix.chosen)
    matrix.may_be_made[: matrix.game.first[roles]] = True
    for turn in range(2 * roles):
        _bound_role(matrix, cells, turn % roles)


@inlined
def _joint_moves(tree: Tree, node: int) -> int:
    """The number of a node's joint moves, counted up to one more than the largest matrix has."""
    count = 1
    for role in range(tree.means.shape[1]):
        count = min(count * (tree.first_edge[node, role + 1] - tree.first_edge[node, role]), _MOST_CELLS + 1)
    return count


@inlined
def _has_grown(visits: int, playouts: int) -> bool:
    """Whether the last playouts took the visits past a threshold. There are about four for each doubling."""
    before = visits - playouts
    while before >= 8:
        before >>= 1
        visits >>= 1
    return before != visits


@helper
def review(tree: Tree, params: KernelParams, matrix: Matrix, node: int, playouts: int, has_new_bounds: bool) -> bool:
    """Bring a node's bounds and values up to date, if that is worth its cost. Returns whether its parent can learn."""
    own = tree.nodes[node]
    chance = params.chance_role
    joint_moves = _joint_moves(tree, node)
    is_due = _has_grown(own.visits, playouts) and joint_moves <= _CELLS_A_VISIT * own.visits
    may_prove = has_new_bounds and (is_due or joint_moves <= _CELLS_A_PLAYOUT * playouts)
    may_mix = params.mixed and is_due and own.visits >= _VISITS_A_CELL * joint_moves
    may_mix = may_mix and is_simultaneous(tree, chance, node)
    if joint_moves > _MOST_CELLS or own.is_solved or not (may_prove or may_mix):
        return False
    cells = _take_all_moves(tree, chance, matrix, node)
    distance = _read_matrix(tree, chance, matrix, node, cells)
    has_changed = False
    if params.solver:
        _bound_roles(matrix, cells)
        has_changed = narrow(tree, params, node, matrix.bounds)
    is_proven = params.solver and is_exact(tree, params, node)
    if (distance < FAR or may_mix) and not is_proven:
        match_regrets(matrix.game, cells, _ROUNDS_IF_SOLVED if distance < FAR else _ROUNDS)
        for role in range(len(matrix.chosen)):
            tree.means[node, role] = weigh_moves(matrix.game, cells, role, matrix.game.payoffs)
        own.is_mixed = 1
    if distance < FAR or is_proven:
        own.distance = min(distance + 1, FAR - 1)
        own.is_solved = 1
        own.is_closed = 1
    return bool(has_changed or own.is_solved)


@inlined
def _prefer_a_proof(matrix: Matrix, cells: int, role: int, most: float) -> None:
    """Keep a role to the moves that make sure of the most that it can expect, if there are any."""
    game = matrix.game
    own = range(matrix.game.first[role], matrix.game.first[role + 1])
    matrix.may_be_made[: game.first[-1]] = True
    _bound_role(matrix, cells, role)
    if matrix.bounds[2 * role] > most - TIE:
        for move in own:
            game.plans[STRATEGY, move] = game.plans[WORTH, move] > most - TIE


@kernel
def _solve_root(tree: Tree, chance: int, matrix: Matrix, role: int) -> None:
    root = tree.header[0].root
    cells = number_cells(matrix.game)
    _read_matrix(tree, chance, matrix, root, cells)
    match_regrets(matrix.game, cells, _ROUNDS_IF_SOLVED)
    _prefer_a_proof(matrix, cells, role, tree.bounds[root, 2 * role + 1])
    weigh_moves(matrix.game, cells, role, matrix.game.payoffs)


@kernel
def _read_root(tree: Tree, chance: int, matrix: Matrix) -> int:
    root = tree.header[0].root
    if _joint_moves(tree, root) > _MOST_CELLS:
        return 0
    cells = _take_all_moves(tree, chance, matrix, root)
    _read_matrix(tree, chance, matrix, root, cells)
    return cells


def root_tables(tree: Tree, chance: int, matrix: Matrix) -> NDArray[np.float64] | None:
    """`[values or lows or highs, the first role's move, the second's, ..., role]` at the root. None if too large."""
    cells = _read_root(tree, chance, matrix)
    if not cells:
        return None
    tables = np.array([matrix.game.payoffs[:cells], matrix.lows[:cells], matrix.highs[:cells]])
    return tables.reshape(3, *np.diff(matrix.game.first), -1)


def root_strategy(tree: Tree, chance: int, matrix: Matrix, role: int) -> tuple[Ints, Doubles, Doubles]:
    """Some of a role's edges at the root, with the share and the worth of each in an equilibrium.

    Until the root is solved, only each player's most visited moves take part, so few that their cells are well known.
    The others have been searched less deeply, and that often makes them look too good.
    """
    root = tree.header["root"][0]
    starts = tree.first_edge[root].tolist()
    visits = int(tree.nodes["visits"][root])
    moves = [
        np.arange(starts[own], starts[own] + 1 if own == chance else starts[own + 1]) for own in range(len(starts) - 1)
    ]
    if not tree.nodes["is_solved"][root]:
        cells = min(visits / _VISITS_A_ROOT_CELL, _MOST_CELLS)
        choosers = sum(len(own) > 1 for own in moves)
        most = max(_LEAST_ROOT_MOVES, int(cells ** (1 / choosers)))
        moves = [own[np.argsort(-tree.edges["visits"][own], kind="stable")[:most]] for own in moves]
    first = matrix.game.first
    first[1:] = np.cumsum(list(map(len, moves)))
    matrix.edges[: first[-1]] = np.concatenate(moves)
    _solve_root(tree, chance, matrix, role)
    shares, worths = matrix.game.plans[[STRATEGY, WORTH], first[role] : first[role + 1]]
    return moves[role], np.where(shares < min(_LEAST_SHARE, shares.max()), 0, shares), worths
