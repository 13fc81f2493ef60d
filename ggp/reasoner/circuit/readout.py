"""Taking results out of the registers, for playouts and expansions alike."""

from ggp.arrays import IntTable, WordTable
from ggp.jit import helper, inlined
from ggp.reasoner.circuit.tape import FIRST_FACT, GOAL_PHASE, Tape, read, read_word, run_phase
from ggp.reasoner.circuit.vectors import Vector, load, lowest_bit, store


@inlined
def first_lanes(count: int, word: int) -> int:
    """The bits of a word that belong to the first `count` lanes, given that some do."""
    return -1 if count >= 64 * (word + 1) else (1 << count % 64) - 1


@inlined
def enter_next_state(tape: Tape, registers: WordTable, block: int, lanes: Vector) -> None:
    for fact in range(len(tape.next)):
        old, new = load(registers, FIRST_FACT + fact, block), read(registers, tape.next[fact], block)
        store(registers, FIRST_FACT + fact, block, old ^ (old ^ new) & lanes)


@helper
def read_goals(tape: Tape, registers: WordTable, goals: IntTable, goal_counts: IntTable, count: int) -> None:
    run_phase(tape, registers, GOAL_PHASE)
    goals[:count] = 0
    goal_counts[:count] = 0
    for goal in range(len(tape.goals)):
        wire, role, value = tape.goals[goal, 0], tape.goals[goal, 1], tape.goals[goal, 2]
        for word in range((count + 63) // 64):
            bits = read_word(registers, wire, word) & first_lanes(count, word)
            while bits:
                lane = 64 * word + lowest_bit(bits)
                goals[lane, role] = value
                goal_counts[lane, role] += 1
                bits &= bits - 1
