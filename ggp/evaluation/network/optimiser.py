"""Fitting a network to samples.

The dense weights go by AdamW. The rows of a family also take a step together, by the sum of their gradients, so the
worth of a piece is learnt from all the squares at once. The shared weights go by RMSprop, which needs to touch only the
few rows that a minibatch has used.
"""

from typing import NamedTuple

import numpy as np

from ggp.core.engine import Engine
from ggp.evaluation.network.backward import Errors, Targets, add_gradients, new_errors
from ggp.evaluation.network.cells import Gradient
from ggp.evaluation.network.dense import add_bundle
from ggp.evaluation.network.evaluator import position_maker
from ggp.evaluation.network.forward import Layers, Network, forget, new_layers
from ggp.evaluation.network.positions import Positions
from ggp.evaluation.network.samples import Samples
from ggp.runtime.arrays import BUNDLE, FloatTable, IntTable, Longs, new_bundles
from ggp.runtime.bundles import load, splat, square_root, store
from ggp.runtime.jit import inlined, vectorised_kernel

_LEAST_MINIBATCH = 32
_MOST_MINIBATCH = 2048
_ROWS_A_SAMPLE = 16
_MEAN_RATE = 0.1
_SQUARE_RATE = 0.001
_EPSILON = 0.001
_TINY = 1e-12  # Keeps the moments of an unused row from becoming subnormal numbers, which are slow.
_DECAY = 0.02
_FAMILY_RATE = 0.2
_SHARED_SQUARE_RATE = 0.005
_SHARED_EPSILON = 0.05


class Rates(NamedTuple):
    """The sizes of the steps for the dense rows, and for the shared ones of moves and of cells."""

    dense: float
    moves: float = 0.0
    cells: float = 0.0

    def times(self, factor: float) -> "Rates":
        return Rates(*(factor * rate for rate in self))


class _Moments(NamedTuple):
    """What Adam keeps for a table of weights."""

    mean: FloatTable
    square: FloatTable


class _Memory(NamedTuple):
    """What is kept from step to step."""

    steps: Longs  # [0]: how many there have been
    of_rows: _Moments
    families: IntTable  # Pairs of a row and a family.
    family_gradient: FloatTable
    family_steps: FloatTable
    of_families: _Moments
    shared_squares: FloatTable


class Optimiser:
    """Changes the weights of a network in place."""

    def __init__(self, engine: Engine, network: Network, families: IntTable) -> None:
        rows, units = network.weights.dense.shape
        self._network = network
        self._maker = position_maker(engine, network)
        self._layers = new_layers(network)
        self._errors = new_errors(network, self._layers)
        gradient, steps, *moments = np.zeros((4, families[:, 1].max(initial=0) + 1, units), np.float32)
        self._memory = _Memory(
            steps=np.zeros(1, np.int64),
            of_rows=_Moments(*np.zeros((2, rows, units), np.float32)),
            families=families,
            family_gradient=gradient,
            family_steps=steps,
            of_families=_Moments(*moments),
            shared_squares=new_bundles(len(network.weights.shared)),
        )
        self.minibatch = int(np.clip(rows // _ROWS_A_SAMPLE, _LEAST_MINIBATCH, _MOST_MINIBATCH))

    def fit(self, samples: Samples, rates: Rates) -> None:
        """Go through the samples once, in their order."""
        positions = self._maker.positions(samples.states, samples.legal)
        targets = Targets(np.ascontiguousarray(samples.values), samples.shares, np.empty_like(samples.shares))
        _fit(self._network, self._layers, positions, targets, self._errors, self._memory, self.minibatch, rates)


@inlined
def _adam(table: FloatTable, gradient: FloatTable, moments: _Moments, rate: float, decay: float) -> None:
    """One step on every weight of a table. It clears the gradient."""
    for part in range(table.size // BUNDLE):
        slope = load(gradient, part)
        mean = load(moments.mean, part)
        square = load(moments.square, part)
        mean += splat(_MEAN_RATE) * (slope + splat(_TINY) - mean)
        square += splat(_SQUARE_RATE) * (slope * slope + splat(_TINY) - square)
        step = splat(rate) * mean / (square_root(square) + splat(_EPSILON))
        store(table, part, splat(1 - decay) * load(table, part) - step)
        store(moments.mean, part, mean)
        store(moments.square, part, square)
        store(gradient, part, splat(0))


@inlined
def _add_row_to_row(target: FloatTable, target_row: int, source: FloatTable, source_row: int) -> None:
    parts = target.shape[1] // BUNDLE
    for part in range(parts):
        add_bundle(target, target_row * parts + part, load(source, source_row * parts + part))


@inlined
def _step_dense(weights: FloatTable, gradient: FloatTable, memory: _Memory, rate: float) -> None:
    families = memory.families
    memory.steps[0] += 1
    rate *= (1 - (1 - _SQUARE_RATE) ** float(memory.steps[0])) ** 0.5
    for pair in range(len(families)):
        _add_row_to_row(memory.family_gradient, families[pair, 1], gradient, families[pair, 0])
    _adam(memory.family_steps, memory.family_gradient, memory.of_families, _FAMILY_RATE * rate, 1)
    _adam(weights, gradient, memory.of_rows, rate, _DECAY * rate)
    for pair in range(len(families)):
        _add_row_to_row(weights, families[pair, 0], memory.family_steps, families[pair, 1])


@inlined
def _step_shared(
    weights: FloatTable, gradient: Gradient, squares: FloatTable, first_of_cells: int, rates: Rates
) -> None:
    for row in gradient.used[1 : 1 + gradient.used[0]]:
        slope = load(gradient.rows, row)
        square = load(squares, row)
        square += splat(_SHARED_SQUARE_RATE) * (slope * slope + splat(_TINY) - square)
        step = slope / (square_root(square) + splat(_SHARED_EPSILON)) + splat(_DECAY) * load(weights, row)
        store(weights, row, load(weights, row) - splat(rates.cells if row >= first_of_cells else rates.moves) * step)
        store(squares, row, square)
        store(gradient.rows, row, splat(0))
        gradient.is_used[row] = False
    gradient.used[0] = 0


@vectorised_kernel
def _fit(
    network: Network,
    layers: Layers,
    positions: Positions,
    targets: Targets,
    errors: Errors,
    memory: _Memory,
    minibatch: int,
    rates: Rates,
) -> None:
    count = len(positions.states)
    steps = max(1, count // minibatch)
    for step in range(steps):
        forget(network, layers)
        for state in range(step * count // steps, (step + 1) * count // steps):
            if positions.movers[state] >= 0:
                add_gradients(network, layers, positions, state, targets, errors)
        _step_dense(network.weights.dense, errors.dense, memory, rates.dense)
        first_of_cells = network.wiring.cells.first_kind + len(network.wiring.cells.is_left_out)
        _step_shared(network.weights.shared, errors.shared, memory.shared_squares, first_of_cells, rates)
