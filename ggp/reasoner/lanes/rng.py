"""Random bits and random numbers for all lanes at once.

Numbers are bit-sliced: row `b` of a table holds bit `b` of each lane's number.
"""

from typing import NamedTuple

import numpy as np

from ggp.reasoner.backends.vectors import WORDS, Vector, any_set, load, new_rows, splat, store
from ggp.runtime.arrays import WordTable
from ggp.runtime.jit import helper, inlined
from ggp.runtime.words import word_of

_MAX_BITS = 32

Generator = tuple[Vector, Vector, Vector, int]
"""The state of eight generators, side by side, and the counter that they share."""


class LaneRng(NamedTuple):
    """The generators' state, and the bit-sliced limit and result of a draw."""

    seed: WordTable
    limit: WordTable
    reach: WordTable  # The limit, with all the bits below its highest set too.
    drawn: WordTable


def new_lane_rng(seed: int) -> LaneRng:
    """Generators from a seed."""
    rng = LaneRng(new_rows(4), *map(new_rows, [_MAX_BITS] * 3))
    rng.seed[:3] = np.random.SeedSequence(seed).generate_state(3 * WORDS, np.uint64).reshape(3, WORDS)
    return rng


@inlined
def load_four(rows: WordTable, first: int) -> tuple[Vector, Vector, Vector, Vector]:
    """Four rows from `first` on."""
    return load(rows, first), load(rows, first + 1), load(rows, first + 2), load(rows, first + 3)


@inlined
def store_four(rows: WordTable, first: int, values: tuple[Vector, Vector, Vector, Vector]) -> None:
    """Write four rows from `first` on."""
    store(rows, first, values[0])
    store(rows, first + 1, values[1])
    store(rows, first + 2, values[2])
    store(rows, first + 3, values[3])


@inlined
def _load_generator(seed: WordTable) -> Generator:
    return load(seed, 0), load(seed, 1), load(seed, 2), word_of(seed, 3, 0)


@inlined
def _store_generator(seed: WordTable, generator: Generator) -> None:
    store_four(seed, 0, (generator[0], generator[1], generator[2], splat(generator[3])))


@inlined
def _random_bits(generator: Generator) -> tuple[Vector, Generator]:
    """A random bit for each lane, and the next state, by Doty-Humphrey's SFC64. It needs few registers."""
    a, b, c, counter = generator
    bits = a + b + splat(counter)
    rotated = c << splat(24) | c >> splat(40)
    return bits, (b ^ b >> splat(11), c + (c << splat(3)), rotated + bits, counter + 1)


@helper
def some_lanes(seed: WordTable, eighths: int) -> Vector:
    """Random lanes, each with a chance of up to 7 in 8."""
    generator = _load_generator(seed)
    lanes = splat(0)
    for bit in range(3):
        coin, generator = _random_bits(generator)
        lanes = lanes | coin if eighths >> bit & 1 else lanes & coin
    _store_generator(seed, generator)
    return lanes


@inlined
def _find_reach(rng: LaneRng, bits: int, lanes: Vector) -> None:
    reached = splat(0)
    for bit in range(bits - 1, -1, -1):
        reached |= load(rng.limit, bit) & lanes
        store(rng.reach, bit, reached)
        store(rng.drawn, bit, splat(0))


@inlined
def draw(rng: LaneRng, bits: int, lanes: Vector) -> None:
    """Draw numbers from 0 to `limit` by rejection. No bit above the limit's highest is set, so at least half pass."""
    _find_reach(rng, bits, lanes)
    generator = _load_generator(rng.seed)
    while any_set(lanes):
        above = splat(0)
        for bit in range(bits):
            coin, generator = _random_bits(generator)
            digit = load(rng.drawn, bit) ^ coin & lanes & load(rng.reach, bit)
            store(rng.drawn, bit, digit)
            above ^= (above ^ digit) & (digit ^ load(rng.limit, bit))  # The highest digit that differs decides.
        lanes = above
    _store_generator(rng.seed, generator)
