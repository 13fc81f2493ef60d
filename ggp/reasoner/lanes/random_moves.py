"""A uniformly random legal move in every lane, without looking at any lane on its own.

Count the legal moves in groups of 15, whose counts fit in four vectors. Draw a number below the total, count it down
group by group, and then move by move within the group that each lane has landed in.
"""

from typing import NamedTuple

from ggp.reasoner.backends.vectors import Vector, any_set, load, new_rows, splat, store
from ggp.reasoner.lanes.rng import LaneRng, draw, load_four, store_four
from ggp.reasoner.lanes.rows import clear, merge
from ggp.runtime.arrays import WordTable
from ggp.runtime.jit import helper, inlined

_GROUP = 15

Nibble = tuple[Vector, Vector, Vector, Vector]
"""A number from 0 to 15 in each lane, with the lowest bit first."""


class MoveCounts(NamedTuple):
    """Room for choosing among one role's moves."""

    counts: WordTable  # Four rows for each group.
    landed: WordTable  # [group]: the lanes that take one of its moves
    members: WordTable  # [place in a group]: whether that move of each lane's own group is legal, and then, chosen


def new_move_counts(moves: int) -> MoveCounts:
    """Room for a role with so many moves."""
    groups = moves // _GROUP + 1
    return MoveCounts(new_rows(4 * groups), new_rows(groups), new_rows(_GROUP))


@inlined
def _add_bits(one: Vector, other: Vector, carry: Vector) -> tuple[Vector, Vector]:
    """A full adder in each lane: the sum of three bits, and the carry."""
    differ = one ^ other
    return differ ^ carry, one & other | differ & carry


@inlined
def _half_add(one: Vector, other: Vector) -> tuple[Vector, Vector]:
    """A half adder in each lane: the sum of two bits, and the carry."""
    return one ^ other, one & other


@inlined
def _half_subtract(digit: Vector, borrow: Vector) -> tuple[Vector, Vector]:
    """A half subtractor in each lane: the difference of two bits, and the borrow."""
    return digit ^ borrow, borrow & ~digit


@inlined
def _count(legal: WordTable, first: int, end: int) -> Nibble:
    """How many of up to 15 moves are legal in each lane."""
    ones = load(legal, first) if (end - first) & 1 else splat(0)
    twos = splat(0)
    fours = splat(0)
    eights = splat(0)
    for move in range(first + ((end - first) & 1), end, 2):
        ones, carry = _add_bits(load(legal, move), load(legal, move + 1), ones)
        twos, carry = _half_add(twos, carry)
        eights = eights | fours & carry
        fours = fours ^ carry
    return ones, twos, fours, eights


@inlined
def _count_seven(legal: WordTable, first: int) -> tuple[Vector, Vector, Vector]:
    one, two = _add_bits(load(legal, first), load(legal, first + 1), load(legal, first + 2))
    other_one, other_two = _add_bits(load(legal, first + 3), load(legal, first + 4), load(legal, first + 5))
    ones, carry = _add_bits(one, other_one, load(legal, first + 6))
    twos, fours = _add_bits(two, other_two, carry)
    return ones, twos, fours


@inlined
def _count_whole_group(legal: WordTable, first: int) -> Nibble:
    """Count 15 moves with a tree of adders (a carry-save adder), which takes half the work of a chain."""
    low = _count_seven(legal, first)
    high = _count_seven(legal, first + 7)
    ones, carry = _add_bits(low[0], high[0], load(legal, first + 14))
    twos, carry = _add_bits(low[1], high[1], carry)
    fours, eights = _add_bits(low[2], high[2], carry)
    return ones, twos, fours, eights


@inlined
def _add(number: WordTable, bits: int, nibble: Nibble) -> int:
    """Add a nibble to a bit-sliced number, and return how many bits that has afterwards."""
    digits = load_four(number, 0)
    ones, carry = _add_bits(digits[0], nibble[0], splat(0))
    twos, carry = _add_bits(digits[1], nibble[1], carry)
    fours, carry = _add_bits(digits[2], nibble[2], carry)
    eights, carry = _add_bits(digits[3], nibble[3], carry)
    store_four(number, 0, (ones, twos, fours, eights))
    for bit in range(4, bits):
        digit = load(number, bit)
        store(number, bit, digit ^ carry)
        carry &= digit
    store(number, bits, carry)
    return bits + 1 if any_set(carry) else bits


@inlined
def _subtract(number: WordTable, bits: int, nibble: Nibble) -> Vector:
    """Subtract a nibble from a bit-sliced number, as `~(~a + b)`, and return the lanes that went below zero."""
    digits = load_four(number, 0)
    ones, borrow = _add_bits(~digits[0], nibble[0], splat(0))
    twos, borrow = _add_bits(~digits[1], nibble[1], borrow)
    fours, borrow = _add_bits(~digits[2], nibble[2], borrow)
    eights, borrow = _add_bits(~digits[3], nibble[3], borrow)
    store_four(number, 0, (~ones, ~twos, ~fours, ~eights))
    for bit in range(4, bits):
        digit = load(number, bit)
        store(number, bit, digit ^ borrow)
        borrow &= ~digit
    return borrow


@inlined
def _draw_below_total(rng: LaneRng, bits: int, lanes: Vector) -> Vector:
    """Draw a number below the total in `rng.limit`, and return the lanes in which that total is above zero."""
    movers = lanes & ~_subtract(rng.limit, bits, (splat(-1), splat(0), splat(0), splat(0)))
    while bits and not any_set(load(rng.limit, bits - 1) & movers):
        bits -= 1
        store(rng.drawn, bits, splat(0))
    draw(rng, bits, movers)
    return movers


@inlined
def _count_down(legal: WordTable, does: WordTable, number: Nibble, lanes: Vector) -> None:
    """Give each lane the move at which its number goes below zero. That leaves 15, so it happens only once."""
    ones, twos, fours, eights = number
    for move in range(len(legal)):
        borrow = load(legal, move) & lanes
        ones, borrow = _half_subtract(ones, borrow)
        twos, borrow = _half_subtract(twos, borrow)
        fours, borrow = _half_subtract(fours, borrow)
        eights, borrow = _half_subtract(eights, borrow)
        store(does, move, borrow)


@inlined
def _find_groups(legal: WordTable, rng: LaneRng, move_counts: MoveCounts, bits: int, lanes: Vector) -> Nibble:
    """Find the group that each lane's number falls in, and return what is left of the number there."""
    ones = splat(0)
    twos = splat(0)
    fours = splat(0)
    eights = splat(0)
    clear(move_counts.members, 0, _GROUP)
    for group in range((len(legal) + _GROUP - 1) // _GROUP):
        left = load_four(rng.drawn, 0)
        landed = _subtract(rng.drawn, bits, load_four(move_counts.counts, 4 * group)) & lanes
        store(move_counts.landed, group, landed)
        if any_set(landed):
            ones = ones | left[0] & landed
            twos = twos | left[1] & landed
            fours = fours | left[2] & landed
            eights = eights | left[3] & landed
            for place in range(min(_GROUP, len(legal) - _GROUP * group)):
                merge(move_counts.members, place, load(legal, _GROUP * group + place) & landed)
    return ones, twos, fours, eights


@inlined
def count_moves(legal: WordTable, groups: WordTable, total: WordTable) -> int:
    """Count each lane's moves, by groups and in all. Returns how many bits the total has."""
    bits = 4
    clear(total, 0, bits)
    for group in range((len(legal) + _GROUP - 1) // _GROUP):
        first = _GROUP * group
        count = _count_whole_group(legal, first) if first + _GROUP <= len(legal) else _count(legal, first, len(legal))
        store_four(groups, 4 * group, count)
        bits = _add(total, bits, count)
    return bits


@helper
def choose_moves(legal: WordTable, does: WordTable, rng: LaneRng, move_counts: MoveCounts, lanes: Vector) -> Vector:
    """Set one of a role's `does` in the given lanes, clear them in the rest, and return the lanes with a move."""
    groups = (len(legal) + _GROUP - 1) // _GROUP
    bits = count_moves(legal, move_counts.counts, rng.limit)
    movers = _draw_below_total(rng, bits, lanes)
    if groups == 1:
        _count_down(legal, does, load_four(rng.drawn, 0), movers)
        return movers
    place_in_group = _find_groups(legal, rng, move_counts, bits, movers)
    _count_down(move_counts.members, move_counts.members, place_in_group, movers)
    for group in range(groups):
        landed = load(move_counts.landed, group)
        for place in range(min(_GROUP, len(legal) - _GROUP * group)):
            store(does, _GROUP * group + place, load(move_counts.members, place) & landed)
    return movers
