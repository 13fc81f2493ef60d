"""Reading the goals of the lanes from their registers.

Whatever is done for each lane on its own costs as much as dozens of gates. So the tables start with what is usual, a
single goal of 0, and only the lanes that differ are visited.
"""

from ggp.reasoner.backends.tape import Tape
from ggp.reasoner.backends.vectors import WORDS, Vector, any_set, load, splat, store
from ggp.runtime.arrays import Ints, IntTable, WordTable
from ggp.runtime.intrinsics import fill, index, lowest_bit
from ggp.runtime.jit import helper, inlined
from ggp.runtime.words import word_of


@inlined
def expect_the_usual(goals: IntTable, counts: IntTable) -> None:
    """Prepare tables of `[row, role]` for `read_goals`."""
    fill(goals, 0, goals.size, 0)
    fill(counts, 0, counts.size, 1)


@inlined
def _add(table: IntTable, role: int, rows: Ints, lanes: Vector, amount: int, tile: WordTable) -> None:
    if amount and any_set(lanes):
        store(tile, 0, lanes)
        for word in range(WORDS):
            bits = word_of(tile, 0, word)
            while bits:
                table[index(rows[index(64 * word + lowest_bit(bits))]), index(role)] += amount
                bits &= bits - 1


@helper
def read_goals(
    tape: Tape, registers: WordTable, lanes: Vector, rows: Ints, goals: IntTable, counts: IntTable, tile: WordTable
) -> None:
    """Write each role's highest goal, and how many of its goals hold, for some lanes. `rows` has the row of each."""
    for role in range(goals.shape[1]):
        higher = splat(0)
        for goal in range(len(tape.goals) - 1, -1, -1):
            holding = load(registers, tape.places.goals + goal) & lanes
            if tape.goals[goal, 0] == role and any_set(holding):
                _add(goals, role, rows, holding & ~higher, tape.goals[goal, 1], tile)
                _add(counts, role, rows, holding & higher, 1, tile)
                higher |= holding
        _add(counts, role, rows, lanes & ~higher, -1, tile)
