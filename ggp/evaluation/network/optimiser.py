"""Fitting a network to target values, by AdamW.

The rows of a family also take a step together, by the sum of their gradients. So the worth of a piece is learnt from
all the squares at once, long before that of any one square.
"""

from typing import NamedTuple

import numpy as np

from ggp.evaluation.network.design import Design
from ggp.evaluation.network.forward import LEAK, NO_ROW, Network, Wiring, add_row, output, pattern_row
from ggp.runtime.arrays import Floats, FloatTable, Ints, IntTable, WordTable
from ggp.runtime.intrinsics import lowest_bit
from ggp.runtime.jit import inlined, vectorised, vectorised_kernel
from ggp.runtime.words import word_of

_LEAST_MINIBATCH = 128
_MOST_MINIBATCH = 2048
_ROWS_A_SAMPLE = 16
_MEAN_RATE = np.float32(0.1)
_SQUARE_RATE = np.float32(0.001)
_EPSILON = np.float32(0.001)
_TINY = np.float32(1e-12)  # Keeps the moments of an unused row from becoming subnormal numbers, which are slow.
_DECAY = 0.02
_FAMILY_RATE = 0.2


class Samples(NamedTuple):
    """States, and the values that they should have."""

    states: WordTable
    movers: Ints  # [state]
    targets: FloatTable  # [state, role]


def join_samples(parts: list[Samples]) -> Samples:
    """Several sets of samples as one."""
    return Samples(*map(np.concatenate, zip(*parts, strict=True)))


class Symmetries(NamedTuple):
    """Ways to turn a state into one of the same worth. The first changes nothing."""

    facts: IntTable  # [symmetry, fact]: its image
    roles: IntTable  # [symmetry, role]: its image. One more column leaves the mover for "several" as it is.

    @classmethod
    def identity(cls, design: Design) -> "Symmetries":
        """The symmetries of a game that has only the one that changes nothing."""
        return cls(
            np.arange(len(design.facts), dtype=np.int32)[None], np.arange(len(design.roles) + 1, dtype=np.int32)[None]
        )


class _Moments(NamedTuple):
    """What Adam keeps for a table of weights."""

    gradient: FloatTable
    mean: FloatTable
    square: FloatTable


class _Scratch(NamedTuple):
    """Room for one sample."""

    rows: Ints  # Its inputs.
    codes: Ints  # [pattern]
    sums: Floats  # [unit]
    errors: Floats  # [unit]


class Optimiser:
    """Changes the weights of a network in place."""

    def __init__(self, network: Network, families: IntTable, symmetries: Symmetries) -> None:
        rows, units = network.weights.shape
        self._network = network
        self._families = families
        self._symmetries = symmetries
        self._of_rows = _Moments(*np.zeros((3, rows, units), np.float32))
        self._family_steps = np.zeros((families[:, 1].max(initial=0) + 1, units), np.float32)
        self._of_families = _Moments(*np.zeros((3, *self._family_steps.shape), np.float32))
        codes = np.zeros(len(network.wiring.pattern_rows), np.int32)
        self._scratch = _Scratch(np.zeros(rows, np.int32), codes, *np.zeros((2, units), np.float32))
        self._minibatch = int(np.clip(rows // _ROWS_A_SAMPLE, _LEAST_MINIBATCH, _MOST_MINIBATCH))
        self._steps = 0

    def fit(self, samples: Samples, rate: float, rng: np.random.Generator) -> None:
        """Go through the samples once, each in a random one of its images."""
        network = self._network
        count = len(samples.states)
        order = np.stack([rng.permutation(count), rng.integers(len(self._symmetries.facts), size=count)], axis=1)
        for chosen in np.array_split(order.astype(np.int32), max(1, count // self._minibatch)):
            _add_gradients(network, samples, self._symmetries, chosen, self._scratch, self._of_rows.gradient)
            self._steps += 1
            corrected = rate * (1 - (1 - float(_SQUARE_RATE)) ** self._steps) ** 0.5
            _step(network.weights, self._of_rows, self._families, self._of_families, self._family_steps, corrected)


@inlined
def _list_inputs(wiring: Wiring, states: WordTable, state: int, images: Ints, scratch: _Scratch) -> int:
    """List the rows that are on in the image of a state. Returns how many they are."""
    scratch.rows[0] = wiring.bias_row
    count = 1
    for word in range(states.shape[1]):
        bits = word_of(states, state, word)
        while bits:
            fact = images[64 * word + lowest_bit(bits)]
            bits &= bits - 1
            scratch.rows[count] = wiring.fact_rows[fact]
            count += scratch.rows[count] != NO_ROW
            for link in range(wiring.first_link[fact], wiring.first_link[fact + 1]):
                scratch.codes[wiring.links[link, 0]] += wiring.links[link, 1]
    for pattern in range(len(scratch.codes)):
        scratch.rows[count] = pattern_row(wiring, pattern, scratch.codes[pattern])
        count += scratch.rows[count] != NO_ROW
        scratch.codes[pattern] = 0
    return count


@vectorised
def _back_through_head(weights: FloatTable, head: int, error: float, scratch: _Scratch, gradient: FloatTable) -> None:
    sums = scratch.sums
    errors = scratch.errors
    size = np.float32(error)
    for unit in range(len(sums)):
        gradient[head, unit] += size * max(sums[unit], LEAK * sums[unit])
    for unit in range(len(sums)):
        errors[unit] += size * weights[head, unit] * (np.float32(1) if sums[unit] > 0 else LEAK)


@vectorised
def _add_to_row(table: FloatTable, row: int, amounts: Floats) -> None:
    for unit in range(len(amounts)):
        table[row, unit] += amounts[unit]


@vectorised_kernel
def _add_gradients(
    network: Network,
    samples: Samples,
    symmetries: Symmetries,
    chosen: IntTable,
    scratch: _Scratch,
    gradient: FloatTable,
) -> None:
    """Backpropagate the errors of a minibatch. `chosen` has pairs of a sample and a symmetry."""
    wiring = network.wiring
    weights = network.weights
    for at in range(len(chosen)):
        sample = chosen[at, 0]
        images = symmetries.roles[chosen[at, 1]]
        count = _list_inputs(wiring, samples.states, sample, symmetries.facts[chosen[at, 1]], scratch)
        scratch.sums[:] = 0
        scratch.errors[:] = 0
        for row in scratch.rows[:count]:
            add_row(scratch.sums, weights, row, 1)
        for role in range(samples.targets.shape[1]):
            head = wiring.heads[images[samples.movers[sample]], images[role]]
            error = output(scratch.sums, weights, head) - samples.targets[sample, role]
            _back_through_head(weights, head, error, scratch, gradient)
        for row in scratch.rows[:count]:
            _add_to_row(gradient, row, scratch.errors)


@vectorised
def _adam(table: FloatTable, moments: _Moments, rate: float, decay: float) -> None:
    """One step on every weight of a table. It clears the gradient."""
    gradient, mean, square = moments
    size = np.float32(rate)
    kept = np.float32(1 - decay)
    for row in range(len(table)):
        for unit in range(table.shape[1]):
            slope = gradient[row, unit]
            mean[row, unit] += _MEAN_RATE * (slope + _TINY - mean[row, unit])
            square[row, unit] += _SQUARE_RATE * (slope * slope + _TINY - square[row, unit])
            gradient[row, unit] = 0
        for unit in range(table.shape[1]):
            deviation = np.sqrt(square[row, unit]) + _EPSILON
            table[row, unit] = kept * table[row, unit] - size * mean[row, unit] / deviation


@vectorised_kernel
def _step(
    weights: FloatTable, of_rows: _Moments, families: IntTable, of_families: _Moments, steps: FloatTable, rate: float
) -> None:
    """One step of AdamW for the rows and their families. `steps` is room for the step of each family."""
    for pair in range(len(families)):
        _add_to_row(of_families.gradient, families[pair, 1], of_rows.gradient[families[pair, 0]])
    _adam(steps, of_families, _FAMILY_RATE * rate, 1)
    _adam(weights, of_rows, rate, _DECAY * rate)
    for pair in range(len(families)):
        _add_to_row(weights, families[pair, 0], steps[families[pair, 1]])
