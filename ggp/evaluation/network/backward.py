"""Backpropagation: from the errors of a network's values and priors to the gradients of its weights."""

from typing import NamedTuple

import numpy as np

from ggp.evaluation.network.cells import Gradient, blame, blame_cells, new_gradient, unpool
from ggp.evaluation.network.dense import add_bundle, add_row, add_to_row, dot
from ggp.evaluation.network.facts import blame_facts
from ggp.evaluation.network.forward import Layers, Network, fill_priors, has_cells, output, scene_of, think
from ggp.evaluation.network.moves import blame_move, blame_signals
from ggp.evaluation.network.positions import Positions, shown_count
from ggp.evaluation.network.sharing import POOLS
from ggp.runtime.arrays import BUNDLE, Floats, FloatTable, new_bundles
from ggp.runtime.bundles import load, splat, store, where_below
from ggp.runtime.jit import inlined

_MEAN_RATE = 0.003


class Targets(NamedTuple):
    """What a network should say of some positions."""

    values: FloatTable  # [state, role]
    shares: Floats  # For each of the positions' moves, its prior.
    priors: Floats  # Room for those that the network gives.


class Errors(NamedTuple):
    """How the loss changes with each unit for one position, and with each weight for all of a minibatch."""

    hidden: FloatTable
    pools: FloatTable
    cells: FloatTable
    dense: FloatTable
    shared: Gradient


def new_errors(network: Network, layers: Layers) -> Errors:
    """Errors that are all zero."""
    dense, shared = network.weights
    cells = new_bundles(len(layers.cells.units))
    return Errors(
        np.zeros_like(layers.hidden), new_bundles(POOLS), cells, np.zeros_like(dense), new_gradient(len(shared))
    )


@inlined
def _blame_values(network: Network, layers: Layers, mover: int, targets: Floats, errors: Errors) -> None:
    dense = network.weights.dense
    for role in range(len(targets)):
        head = network.wiring.heads[mover, role]
        miss = output(layers.hidden, dense, head) - targets[role]
        add_to_row(errors.dense, head, layers.hidden, miss)
        add_row(errors.hidden, dense, head, miss)


@inlined
def _blame_policy(
    network: Network, layers: Layers, positions: Positions, state: int, targets: Targets, errors: Errors
) -> None:
    """The errors of the cross-entropy between the shares and the priors."""
    fill_priors(network, layers, positions, state, targets.priors)
    scene = scene_of(network, layers, positions.movers[state])
    first = positions.first_moves[state]
    for count in positions.counts[state]:
        for number in range(first, first + count if count > 1 else first):
            miss = targets.priors[number] - targets.shares[number]
            move = positions.moves[number]
            blame_move(network.wiring.readings, network.weights.shared, scene, move, miss, errors.cells, errors.shared)
        first += count


@inlined
def _blame_pools(network: Network, layers: Layers, errors: Errors) -> None:
    for pool in range(POOLS):
        for unit in range(BUNDLE):
            row = network.wiring.first_pool_row + pool * BUNDLE + unit
            add_to_row(errors.dense, row, errors.hidden, layers.centred[pool, unit])
            errors.pools[pool, unit] = dot(errors.hidden, network.weights.dense, row)
        add_bundle(network.weights.shared, pool, splat(_MEAN_RATE) * load(layers.centred, pool))


@inlined
def _blame_the_board(network: Network, layers: Layers, positions: Positions, state: int, errors: Errors) -> None:
    mover = positions.movers[state]
    _blame_pools(network, layers, errors)
    unpool(layers.cells, layers.pools, errors.pools, errors.cells)
    marks = positions.states[state : state + 1]
    blame_cells(network.wiring.cells, layers.cells, mover, marks, errors.cells, errors.shared)
    seen = positions.sightings
    for number in range(seen.first[state], seen.first[state + 1]):
        blame(errors.shared, seen.rows[number], load(errors.cells, seen.cells[number]))
    for listing in range(state, len(positions.shown_counts), len(positions.states)):
        scene = scene_of(network, layers, mover)
        moves = positions.shown[listing, : shown_count(positions, listing)]
        blame_signals(network.wiring.signals, scene, moves, errors.cells, errors.shared)


@inlined
def add_gradients(
    network: Network, layers: Layers, positions: Positions, state: int, targets: Targets, errors: Errors
) -> None:
    """Add the gradients for one of the positions."""
    think(network, layers, positions, state)
    errors.hidden[:] = 0
    errors.cells[:] = 0
    _blame_values(network, layers, positions.movers[state], targets.values[state], errors)
    if len(targets.shares):
        _blame_policy(network, layers, positions, state, targets, errors)
    for part in range(len(errors.hidden)):
        error = load(errors.hidden, part) + load(errors.cells, len(errors.cells) - 1)
        store(
            errors.hidden,
            part,
            where_below(splat(0), load(layers.hidden, part), error, splat(network.wiring.leak) * error),
        )
    blame_facts(network.wiring.facts, layers.facts, errors.hidden, errors.dense)
    if has_cells(layers):
        _blame_the_board(network, layers, positions, state, errors)
