"""A uniformly random legal move in every lane, without looking at any lane on its own.

Count the legal moves in groups of 15, whose counts fit in four vectors. Draw a number below the total, count it off
group by group, and then move by move within the group that each lane has landed in. The group and the place in it are
the two parts of the move.
"""

from typing import NamedTuple

from ggp.reasoner.backends.tape import GROUP
from ggp.reasoner.backends.vectors import Vector, any_set, load, new_rows, splat, store
from ggp.reasoner.lanes.rng import LaneRng, draw, load_four, store_four
from ggp.reasoner.lanes.rows import merge
from ggp.runtime.arrays import WordTable
from ggp.runtime.jit import inlined

_GATHERED = 5  # So many vectors stay in the registers of any processor.

Nibble = tuple[Vector, Vector, Vector, Vector]
"""A number from 0 to 15 in each lane, with the lowest bit first."""


class MoveCounts(NamedTuple):
    """Room for choosing among one role's moves."""

    counts: WordTable  # Four rows for each group.
    members: WordTable  # [place in a group]: whether that move of each lane's own group is legal


def new_move_counts(moves: int) -> MoveCounts:
    """Room for a role with so many moves."""
    return MoveCounts(new_rows(4 * (moves // GROUP + 1)), new_rows(GROUP))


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
def _add(low: Nibble, high: WordTable, nibble: Nibble) -> tuple[Nibble, Vector]:
    """Add a nibble to a number whose further digits are in a table. Returns its lowest four, and the last carry."""
    ones, carry = _half_add(low[0], nibble[0])
    twos, carry = _add_bits(low[1], nibble[1], carry)
    fours, carry = _add_bits(low[2], nibble[2], carry)
    eights, carry = _add_bits(low[3], nibble[3], carry)
    for bit in range(len(high)):
        digit, carry = _half_add(load(high, bit), carry)
        store(high, bit, digit)
    return (ones, twos, fours, eights), carry


@inlined
def count_moves(legal: WordTable, counts: WordTable, total: WordTable) -> int:
    """Count each lane's moves, by groups and in all. Returns how many bits the total has."""
    whole = len(legal) // GROUP
    for group in range(whole):
        store_four(counts, 4 * group, _count_whole_group(legal, GROUP * group))
    low = _count(legal, GROUP * whole, len(legal))
    store_four(counts, 4 * whole, low)
    bits = 4
    for group in range(whole):
        low, carry = _add(low, total[4:bits], load_four(counts, 4 * group))
        if any_set(carry):
            store(total, bits, carry)
            bits += 1
    store_four(total, 0, low)
    return bits


@inlined
def _draw_below_total(rng: LaneRng, bits: int, lanes: Vector) -> Vector:
    """Draw a number below the total in `rng.limit`, and return the lanes in which that total is above zero."""
    borrow = splat(-1)
    for bit in range(bits):
        digit, borrow = _half_subtract(load(rng.limit, bit), borrow)
        store(rng.limit, bit, digit)
    movers = lanes & ~borrow
    while bits and not any_set(load(rng.limit, bits - 1) & movers):
        bits -= 1
        store(rng.drawn, bits, splat(0))
    draw(rng, bits, movers)
    return movers


@inlined
def _count_down(legal: WordTable, chosen: WordTable, number: Nibble, lanes: Vector) -> None:
    """Give each lane the move at which its number goes below zero. That leaves 15, so it happens only once."""
    ones, twos, fours, eights = number
    for move in range(len(legal)):
        borrow = load(legal, move) & lanes
        ones, borrow = _half_subtract(ones, borrow)
        twos, borrow = _half_subtract(twos, borrow)
        fours, borrow = _half_subtract(fours, borrow)
        eights, borrow = _half_subtract(eights, borrow)
        merge(chosen, move, borrow)


@inlined
def _find_groups(counts: WordTable, drawn: WordTable, landed: WordTable, waiting: Vector) -> Nibble:
    """Find the group that each lane's number falls in, and return how far that is from the group's end.

    The counts are added to the complement of the number, until that overflows.
    """
    for bit in range(len(drawn)):
        store(drawn, bit, ~load(drawn, bit))
    low = load_four(drawn, 0)
    for group in range(len(landed)):
        ones, twos, fours, eights = load_four(counts, 4 * group)
        low, carry = _add(low, drawn[4:], (ones & waiting, twos & waiting, fours & waiting, eights & waiting))
        merge(landed, group, carry)
        waiting ^= carry
    return low


@inlined
def _gather(legal: WordTable, landed: WordTable, members: WordTable, place: int) -> None:
    """Find whether five moves of each lane's own group are legal, from a place on."""
    first = splat(0)
    second = splat(0)
    third = splat(0)
    fourth = splat(0)
    fifth = splat(0)
    for group in range(len(landed)):
        lanes = load(landed, group)
        slot = GROUP * group + place
        first |= load(legal, slot) & lanes
        second |= load(legal, slot + 1) & lanes
        third |= load(legal, slot + 2) & lanes
        fourth |= load(legal, slot + 3) & lanes
        fifth |= load(legal, slot + 4) & lanes
    store_four(members, place, (first, second, third, fourth))
    store(members, place + 4, fifth)


@inlined
def choose_moves(legal: WordTable, does: WordTable, rng: LaneRng, move_counts: MoveCounts, lanes: Vector) -> Vector:
    """Set a random move of a role in some lanes, and return those that have one. `does` has just its registers.

    The last group is filled up with the registers that follow `legal`. No count reaches them.
    """
    bits = count_moves(legal, move_counts.counts, rng.limit)
    movers = _draw_below_total(rng, bits, lanes)
    if len(legal) <= GROUP + 1:
        _count_down(legal, does, load_four(rng.drawn, 0), movers)
        return movers
    landed = does[: len(does) - GROUP]
    place_in_group = _find_groups(move_counts.counts, rng.drawn[:bits], landed, movers)
    for place in range(0, GROUP, _GATHERED):
        _gather(legal, landed, move_counts.members, place)
    _count_down(move_counts.members, does[len(landed) :], place_in_group, movers)
    return movers
