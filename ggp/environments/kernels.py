"""The loops over all the rows of a `VectorEnv`, between the passes of the circuit."""

from ggp.core.batch import MAX_PLIES
from ggp.core.stepper import StateInfo
from ggp.reasoner.lanes.steps import Parents
from ggp.runtime.arrays import Doubles, Flags, FlagTable, Ints, IntTable, LongTable, WordTable
from ggp.runtime.intrinsics import index, lowest_bit
from ggp.runtime.jit import kernel
from ggp.runtime.words import word_of


@kernel
def mark_legal(parents: Parents, columns: IntTable, mask: FlagTable) -> None:
    """Set a flag for each legal move. `columns[mode, slot]` says which, or is negative for none."""
    for row in range(len(mask)):
        own = columns[index(parents.modes[row])]
        for word in range(parents.legal.shape[1]):
            bits = word_of(parents.legal, row, word)
            while bits:
                column = own[index(64 * word + lowest_bit(bits))]
                bits = bits & (bits - 1)
                if column >= 0:
                    mask[row, index(column)] = True


@kernel
def draw(mask: FlagTable, lots: Doubles, drawn: Ints) -> None:
    """One of the flags that are set in each row, by a lot from 0 to 1."""
    for row in range(len(mask)):
        count = 0
        passed = 0
        column = 0
        for flag in range(mask.shape[1]):
            count += mask[row, flag]
        rank = int(lots[row] * count)
        for flag in range(mask.shape[1]):
            passed += mask[row, flag]
            column += passed <= rank
        drawn[row] = column


@kernel
def find_moves(actions: LongTable, mask: FlagTable, move_of: IntTable, roles: Ints, moves: IntTable) -> int:
    """Fill in each seat's move. Returns `row * seats + seat` for the first action that is not legal, or -1."""
    seats, width = move_of.shape
    for row in range(len(actions)):
        for seat in range(seats):
            action = actions[row, seat]
            if not 0 <= action < width or not mask[row, index(seat * width + action)]:
                return int(row * seats + seat)
            moves[row, index(roles[seat])] = move_of[seat, index(action)]
    return -1


@kernel
def finish_games(
    info: StateInfo,
    roles: Ints,
    start: WordTable,
    plies: Ints,
    states: WordTable,
    has_ended: Flags,
    is_cut: Flags,
    goals: IntTable,
) -> None:
    """Score each game that has ended, and restart it, or one that is cut off. `goals` must be 0 before."""
    for row in range(len(states)):
        plies[row] += 1
        has_ended[row] = False
        for role in range(info.legal_counts.shape[1]):
            has_ended[row] |= info.legal_counts[row, role] == 0
        is_cut[row] = plies[row] >= MAX_PLIES and not has_ended[row]
        if has_ended[row]:
            for seat in range(len(roles)):
                goals[row, seat] = info.goals[row, index(roles[seat])]
        if has_ended[row] or is_cut[row]:
            plies[row] = 0
            for word in range(states.shape[1]):
                states[row, word] = start[0, word]
