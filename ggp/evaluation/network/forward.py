"""A whole network. It gives each role a value from -1 to 1, on the `Scale` of the goals, and each move a prior.

The facts and the pooled units of the cells feed one hidden layer, from which the heads read the values. The moves read
their cells and that layer.
"""

import itertools
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ggp.core.engine import Engine
from ggp.core.terms import rename
from ggp.evaluation.network.cells import CellSums, CellWiring, new_cell_sums, read_cells, rectify_and_pool, wire_cells
from ggp.evaluation.network.dense import add_bundle, dot
from ggp.evaluation.network.design import Design, Weights
from ggp.evaluation.network.facts import (
    FactSums,
    FactWiring,
    clear_facts,
    new_fact_sums,
    read_facts,
    wire_facts,
)
from ggp.evaluation.network.moves import MoveRows, Scene, read_policy, send_signals, wire_moves
from ggp.evaluation.network.positions import Positions, TurnFacts, shown_count, wire_turns
from ggp.evaluation.network.sharing import POOLS
from ggp.evaluation.network.sight.lookout import SightWiring, wire_sight
from ggp.runtime.arrays import BUNDLE, Floats, FloatTable, IntTable, new_bundles
from ggp.runtime.bundles import Bundle, load, maximum, splat, store
from ggp.runtime.intrinsics import index
from ggp.runtime.jit import inlined, vectorised_kernel

_SUREST = 0.99  # So that a real win is worth more than any guess.


class Wiring(NamedTuple):
    """Which rows of the weights belong to an engine's facts, moves and roles."""

    facts: FactWiring
    cells: CellWiring
    sight: SightWiring
    readings: MoveRows
    signals: MoveRows
    turns: TurnFacts
    heads: IntTable  # [mover, role]. The last mover stands for chance, or for several at once.
    first_pool_row: int
    leak: float


class Network(NamedTuple):
    """Weights, wired to an engine."""

    wiring: Wiring
    weights: Weights


class Layers(NamedTuple):
    """The inside of a network for one state, and what it keeps for the next. It belongs to one thread."""

    facts: FactSums
    cells: CellSums
    pools: FloatTable  # [pool]: a bundle
    centred: FloatTable  # The same, less their means.
    hidden: FloatTable  # Its bundles.


def wire(design: Design, engine: Engine, names: Mapping[str, str]) -> Wiring:
    """The rows for an engine. `names` turns its symbols into those of the design."""
    vocabulary = engine.vocabulary
    assert vocabulary

    def in_the_design(texts: list[str]) -> list[str]:
        return [rename(text, names) for text in texts] if names else texts

    facts = in_the_design(vocabulary.facts)
    seats = [design.roles.index(rename(role, names)) for role in engine.roles]
    ranges = zip(seats, itertools.pairwise(vocabulary.first_move), strict=True)
    moves = [(seat, move) for seat, (first, end) in ranges for move in in_the_design(vocabulary.moves[first:end])]
    heads = np.arange(design.bias_row + 1, design.first_pool_row, dtype=np.int32).reshape(-1, len(seats))
    sharing = design.sharing
    return Wiring(
        facts=wire_facts(design, facts),
        cells=wire_cells(design, facts, seats),
        sight=wire_sight(design),
        readings=wire_moves(sharing.readings, sharing.views, moves),
        signals=wire_moves(sharing.signals, sharing.views, moves),
        turns=wire_turns(design.geometry, facts, seats),
        heads=np.ascontiguousarray(heads[[*seats, len(seats)]][:, seats]),
        first_pool_row=design.first_pool_row,
        leak=design.leak,
    )


def new_layers(network: Network) -> Layers:
    """Room for a network to work in."""
    units = network.weights.dense.shape[1]
    facts = new_fact_sums(network.wiring.facts, units)
    return Layers(
        facts, new_cell_sums(network.wiring.cells), new_bundles(POOLS), new_bundles(POOLS), new_bundles(units // BUNDLE)
    )


@inlined
def forget(network: Network, layers: Layers) -> None:
    """Drop the sums that are kept, since the weights may have changed."""
    clear_facts(network.wiring.facts, network.weights.dense, layers.facts)
    layers.cells.is_stale[:] = True


@inlined
def scene_of(network: Network, layers: Layers, mover: int) -> Scene:
    """The cells as a mover sees them."""
    return Scene(network.wiring.cells.views[mover], layers.cells.contents[index(mover)], layers.cells.units)


@inlined
def _look_at_the_board(network: Network, layers: Layers, positions: Positions, state: int) -> None:
    """Work out the units of the cells, and their pools."""
    wiring = network.wiring
    mover = positions.movers[state]
    read_cells(wiring.cells, network.weights.shared, layers.cells, mover, positions.states, state)
    seen = positions.sightings
    for number in range(seen.first[state], seen.first[state + 1]):
        add_bundle(
            layers.cells.units, seen.cells[index(number)], load(network.weights.shared, seen.rows[index(number)])
        )
    for listing in range(state, len(positions.shown_counts), len(positions.states)):
        moves = positions.shown[listing, : shown_count(positions, listing)]
        send_signals(wiring.signals, network.weights.shared, scene_of(network, layers, mover), moves)
    rectify_and_pool(layers.cells, layers.pools)
    for pool in range(POOLS):
        store(layers.centred, pool, load(layers.pools, pool) - load(network.weights.shared, pool))


@inlined
def _from_the_pools(network: Network, layers: Layers, part: int) -> Bundle:
    """What the pools give one bundle of the hidden layer. Each has a sum of its own, so neither waits for the other."""
    parts = len(layers.hidden)
    by_sum = splat(0)
    by_maximum = splat(0)
    for unit in range(BUNDLE):
        row = network.wiring.first_pool_row + unit
        by_sum += splat(layers.centred[0, unit]) * load(network.weights.dense, row * parts + part)
        by_maximum += splat(layers.centred[1, unit]) * load(network.weights.dense, (row + BUNDLE) * parts + part)
    return by_sum + by_maximum


@inlined
def has_cells(layers: Layers) -> bool:
    """Whether the network has a geometry."""
    return len(layers.cells.units) > 1


@inlined
def think(network: Network, layers: Layers, positions: Positions, state: int) -> None:
    """Work out the layers for one of the positions. It is fastest if that is like the one before."""
    read_facts(network.wiring.facts, network.weights.dense, layers.facts, positions.states, state)
    if has_cells(layers):
        _look_at_the_board(network, layers, positions, state)
    for part in range(len(layers.hidden)):
        sums = load(layers.facts.sums, part)
        if has_cells(layers):
            sums += _from_the_pools(network, layers, part)
        store(layers.hidden, part, maximum(sums, splat(network.wiring.leak) * sums))


@inlined
def output(hidden: FloatTable, weights: FloatTable, head: int) -> float:
    """The value that a head reads from the hidden layer."""
    total = dot(hidden, weights, head)
    return float(total / np.sqrt(1 + total * total))


@inlined
def fill_priors(network: Network, layers: Layers, positions: Positions, state: int, priors: Floats) -> None:
    """Fill in the priors of a position's moves. They read the hidden layer folded into one bundle."""
    folded = splat(0)
    for part in range(len(layers.hidden)):
        folded += load(layers.hidden, part)
    store(layers.cells.units, len(layers.cells.units) - 1, folded)
    scene = scene_of(network, layers, positions.movers[state])
    first = positions.first_moves[state]
    for count in positions.counts[state]:
        own = slice(first, first + count)
        read_policy(network.wiring.readings, network.weights.shared, scene, positions.moves[own], priors[own])
        first += count


@vectorised_kernel
def evaluate(network: Network, layers: Layers, positions: Positions, values: FloatTable, priors: Floats) -> None:
    """Fill in the values of the positions that have a mover, and the priors of their moves."""
    forget(network, layers)
    for state in range(len(positions.states)):
        mover = positions.movers[state]
        if mover >= 0:
            think(network, layers, positions, state)
            for role in range(values.shape[1]):
                values[state, role] = _SUREST * output(
                    layers.hidden, network.weights.dense, network.wiring.heads[mover, role]
                )
            if len(priors):
                fill_priors(network, layers, positions, state, priors)
