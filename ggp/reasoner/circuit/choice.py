"""A uniformly random legal move in every lane of a block, without looking at any lane on its own.

Numbers are bit-sliced too: row `b` of a table holds bit `b` of each lane's number. Count the legal moves, draw a
number below the count, and walk the moves again, counting it down.
"""

from typing import NamedTuple

import numpy as np

from ggp.arrays import WordTable
from ggp.jit import inlined
from ggp.reasoner.circuit.tape import Tape, move_register, new_rows, read
from ggp.reasoner.circuit.vectors import BLOCK_LANES, Vector, any_set, load, splat, store

_MAX_BITS = 32


class Dice(NamedTuple):
    seed: WordTable  # The state of four generators, side by side.
    limit: WordTable
    drawn: WordTable


def new_dice(seed: int) -> Dice:
    dice = Dice(new_rows(4, BLOCK_LANES), new_rows(_MAX_BITS, BLOCK_LANES), new_rows(_MAX_BITS, BLOCK_LANES))
    dice.seed[:] = np.random.SeedSequence(seed).generate_state(dice.seed.size, np.uint64).reshape(dice.seed.shape)
    return dice


@inlined
def _rotate(value: Vector, bits: int) -> Vector:
    return value << splat(bits) | value >> splat(64 - bits)


@inlined
def _random_bits(seed: WordTable) -> Vector:
    """xoshiro256++, by Blackman and Vigna. Every bit is a lane, so every bit has to be good."""
    s0, s1, s2, s3 = load(seed, 0, 0), load(seed, 1, 0), load(seed, 2, 0), load(seed, 3, 0)
    store(seed, 0, 0, s0 ^ s3 ^ s1)
    store(seed, 1, 0, s1 ^ s2 ^ s0)
    store(seed, 2, 0, s2 ^ s0 ^ s1 << splat(17))
    store(seed, 3, 0, _rotate(s3 ^ s1, 45))
    return _rotate(s0 + s3, 23) + s0


@inlined
def _increment(number: WordTable, bits: int, lanes: Vector) -> int:
    """Returns the number of bits in use afterwards."""
    carry = lanes
    for bit in range(bits):
        digit = load(number, bit, 0)
        store(number, bit, 0, digit ^ carry)
        carry &= digit
    store(number, bits, 0, carry)
    return bits + 1 if any_set(carry) else bits


@inlined
def _decrement(number: WordTable, bits: int, lanes: Vector) -> Vector:
    """Returns those of the lanes that were at zero."""
    borrow = lanes
    for bit in range(bits):
        digit = load(number, bit, 0)
        store(number, bit, 0, digit ^ borrow)
        borrow &= ~digit
    return borrow


@inlined
def _draw(dice: Dice, bits: int, lanes: Vector) -> None:
    """A number from 0 to `limit`, by rejection. No bit above the limit's highest is set, so half at least pass."""
    while any_set(lanes):
        reached, above, tied = splat(0), splat(0), lanes
        for bit in range(bits - 1, -1, -1):
            limit = load(dice.limit, bit, 0)
            reached |= limit
            digit = _random_bits(dice.seed) & reached
            store(dice.drawn, bit, 0, digit & lanes | load(dice.drawn, bit, 0) & ~lanes)
            above |= tied & digit & ~limit
            tied &= ~(digit ^ limit)
        lanes = above


@inlined
def choose_moves(tape: Tape, registers: WordTable, dice: Dice, role: int, block: int, lanes: Vector) -> Vector:
    """Set the role's move registers in the given lanes, clear them in the rest, and return the lanes with a move."""
    bits, movers = 0, splat(0)
    for move in range(tape.first_move[role], tape.first_move[role + 1]):
        legal = read(registers, tape.legal[move], block) & lanes
        if any_set(legal):
            # The first move is not counted, which leaves the highest number to draw.
            bits = _increment(dice.limit, bits, legal & movers)
            movers |= legal
    _draw(dice, bits, movers)
    waiting = movers
    for move in range(tape.first_move[role], tape.first_move[role + 1]):
        chosen = read(registers, tape.legal[move], block) & waiting
        if any_set(chosen):
            chosen = _decrement(dice.drawn, bits, chosen)
            waiting &= ~chosen
        store(registers, move_register(tape, move), block, chosen)
    return movers
