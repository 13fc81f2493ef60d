"""Random bits and random numbers for all lanes at once.

Numbers are bit-sliced: row `b` of a table holds bit `b` of each lane's number.
"""

from typing import NamedTuple

import numpy as np

from ggp.reasoner.backends.vectors import Vector, any_set, load, new_rows, splat, store
from ggp.runtime.arrays import WordTable
from ggp.runtime.jit import helper, inlined

_MAX_BITS = 32

Generator = tuple[Vector, Vector, Vector, Vector]
"""The state of eight generators, side by side."""


class LaneRng(NamedTuple):
    """The generators' state, and the bit-sliced limit and result of a draw."""

    seed: WordTable
    limit: WordTable
    drawn: WordTable


def new_lane_rng(seed: int) -> LaneRng:
    """Generators from a seed."""
    rng = LaneRng(new_rows(4), new_rows(_MAX_BITS), new_rows(_MAX_BITS))
    rng.seed[:] = np.random.SeedSequence(seed).generate_state(rng.seed.size, np.uint64).reshape(rng.seed.shape)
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
def _rotate(value: Vector, bits: int) -> Vector:
    return value << splat(bits) | value >> splat(64 - bits)


@inlined
def _random_bits(generator: Generator) -> tuple[Vector, Generator]:
    """A random bit for each lane, and the next state, by Blackman and Vigna's xoshiro256++, whose bits are all good."""
    s0, s1, s2, s3 = generator
    bits = _rotate(s0 + s3, 23) + s0
    return bits, (s0 ^ s3 ^ s1, s1 ^ s2 ^ s0, s2 ^ s0 ^ s1 << splat(17), _rotate(s3 ^ s1, 45))


@helper
def some_lanes(seed: WordTable, eighths: int) -> Vector:
    """Random lanes, each with a chance of up to 7 in 8."""
    generator = load_four(seed, 0)
    lanes = splat(0)
    for bit in range(3):
        coin, generator = _random_bits(generator)
        lanes = lanes | coin if eighths >> bit & 1 else lanes & coin
    store_four(seed, 0, generator)
    return lanes


@inlined
def draw(rng: LaneRng, bits: int, lanes: Vector) -> None:
    """Draw numbers from 0 to `limit` by rejection. No bit above the limit's highest is set, so at least half pass."""
    generator = load_four(rng.seed, 0)
    while any_set(lanes):
        reached = splat(0)
        above = splat(0)
        tied = lanes
        for bit in range(bits - 1, -1, -1):
            limit = load(rng.limit, bit)
            reached |= limit
            coin, generator = _random_bits(generator)
            digit = coin & reached
            store(rng.drawn, bit, digit & lanes | load(rng.drawn, bit) & ~lanes)
            above |= tied & digit & ~limit
            tied &= ~(digit ^ limit)
        lanes = above
    store_four(rng.seed, 0, generator)
