"""The kernels that play a batch in the lanes."""

from typing import NamedTuple

import numpy as np

from ggp.arrays import WordTable
from ggp.jit import helper, inlined, kernel
from ggp.reasoner.batch import CUT_OFF, DEAD_END, MAX_PLIES, TERMINAL, UNCLEAR, Batch
from ggp.reasoner.circuit.choice import Dice, choose_moves
from ggp.reasoner.circuit.readout import enter_next_state, first_lanes, read_goals
from ggp.reasoner.circuit.tape import (
    FIRST_FACT,
    LEGAL_PHASE,
    NEXT_PHASE,
    Tape,
    blocks_of,
    clear,
    move_register,
    read,
    read_word,
    run_phase,
    set_lane,
)
from ggp.reasoner.circuit.vectors import any_set, load, lowest_bit, splat, store

# The rows of `Lanes.masks`: the lanes that still play, follow their path, stand at their leaf, or end now.
_ALIVE, _GUIDED, _AT_LEAF, _ENDING = range(4)
MASKS = 4


class Lanes(NamedTuple):
    registers: WordTable
    start: WordTable  # [fact]: the lanes whose start state has it
    masks: WordTable


@inlined
def _mask_word(lanes: Lanes, mask: int, word: int) -> int:
    return read_word(lanes.masks, 2 * mask, word)


@helper
def _begin(lanes: Lanes, batch: Batch, count: int) -> None:
    for fact in range(len(lanes.start)):
        for block in range(blocks_of(lanes.registers)):
            store(lanes.registers, FIRST_FACT + fact, block, load(lanes.start, fact, block))
    clear(lanes.masks, 0, MASKS)
    for word in range((count + 63) // 64):
        lanes.masks[_ALIVE, word] = np.uint64(first_lanes(count, word))
    batch.leaf_counts[:count] = 0


@helper
def _retire(lanes: Lanes, batch: Batch, ply: int, ending: int) -> bool:
    """End the living lanes among `_ENDING`. Returns whether any lane lives on."""
    survivors = 0
    for word in range(lanes.masks.shape[1]):
        bits = _mask_word(lanes, _ENDING, word) & _mask_word(lanes, _ALIVE, word)
        lanes.masks[_ALIVE, word] ^= np.uint64(bits)
        survivors |= _mask_word(lanes, _ALIVE, word)
        while bits:
            lane = 64 * word + lowest_bit(bits)
            batch.plies[lane], batch.endings[lane] = ply, ending
            bits &= bits - 1
    return survivors != 0


@helper
def _locate_on_paths(lanes: Lanes, batch: Batch, count: int, ply: int) -> None:
    clear(lanes.masks, _GUIDED, _AT_LEAF + 1)
    for lane in range(count):
        if ply <= batch.path_lengths[lane]:
            set_lane(lanes.masks, _GUIDED if ply < batch.path_lengths[lane] else _AT_LEAF, lane)


@helper
def _list_leaf_moves(tape: Tape, lanes: Lanes, batch: Batch) -> None:
    for word in range(lanes.masks.shape[1]):
        at_leaf = _mask_word(lanes, _AT_LEAF, word) & _mask_word(lanes, _ALIVE, word)
        for role in range(len(tape.first_move) - 1 if at_leaf else 0):
            for move in range(tape.first_move[role], tape.first_move[role + 1]):
                bits = read_word(lanes.registers, tape.legal[move], word) & at_leaf
                while bits:
                    lane, place = 64 * word + lowest_bit(bits), 0
                    for earlier in range(role + 1):
                        place += batch.leaf_counts[lane, earlier]
                    if place < batch.leaf_moves.shape[1]:
                        batch.leaf_moves[lane, place] = move
                    batch.leaf_counts[lane, role] += 1
                    bits &= bits - 1


@helper
def _choose_at_random(tape: Tape, lanes: Lanes, dice: Dice) -> None:
    """Lanes in which a role has no move are marked as ending."""
    for block in range(blocks_of(lanes.registers)):
        free = load(lanes.masks, _ALIVE, block) & ~load(lanes.masks, _GUIDED, block)
        stuck = splat(0)
        for role in range(len(tape.first_move) - 1):
            stuck |= free & ~choose_moves(tape, lanes.registers, dice, role, block, free)
        store(lanes.masks, _ENDING, block, stuck)


@helper
def _follow_paths(tape: Tape, lanes: Lanes, batch: Batch, count: int, ply: int) -> None:
    for lane in range(count):
        for role in range(batch.paths.shape[2] if ply < batch.path_lengths[lane] else 0):
            set_lane(lanes.registers, move_register(tape, batch.paths[lane, ply, role]), lane)


@helper
def _record_trail(tape: Tape, lanes: Lanes, batch: Batch, ply: int) -> None:
    for role in range(len(tape.first_move) - 1):
        for move in range(tape.first_move[role], tape.first_move[role + 1]):
            for word in range(lanes.masks.shape[1]):
                bits = read_word(lanes.registers, 2 * move_register(tape, move), word)
                while bits:
                    batch.trails[64 * word + lowest_bit(bits), ply, role] = move
                    bits &= bits - 1


@helper
def _record_goal_trail(tape: Tape, lanes: Lanes, batch: Batch, count: int, ply: int) -> None:
    read_goals(tape, lanes.registers, batch.goals, batch.goal_counts, count)
    for lane in range(count):
        for role in range(batch.goals.shape[1]):
            batch.goal_trails[lane, ply, role] = (
                batch.goals[lane, role] if batch.goal_counts[lane, role] == 1 else UNCLEAR
            )


@helper
def _cut_off(lanes: Lanes, batch: Batch, count: int, ply: int) -> bool:
    """Returns whether any lane lives on."""
    clear(lanes.masks, _ENDING, _ENDING + 1)
    for lane in range(count):
        if ply >= batch.limits[lane]:
            set_lane(lanes.masks, _ENDING, lane)
    return _retire(lanes, batch, ply, CUT_OFF)


@helper
def _commit(tape: Tape, lanes: Lanes) -> None:
    """Lanes that have ended keep their last state, for its goals."""
    for block in range(blocks_of(lanes.registers)):
        if any_set(load(lanes.masks, _ALIVE, block)):
            enter_next_state(tape, lanes.registers, block, load(lanes.masks, _ALIVE, block))


@helper
def _play_ply(
    tape: Tape, lanes: Lanes, dice: Dice, batch: Batch, count: int, ply: int, bounds: tuple[int, int]
) -> bool:
    """Returns whether any lane lives on."""
    deepest_leaf, first_limit = bounds
    if ply < batch.goal_trails.shape[1]:
        _record_goal_trail(tape, lanes, batch, count, ply)
    run_phase(tape, lanes.registers, LEGAL_PHASE)
    for block in range(blocks_of(lanes.registers)):
        store(lanes.masks, _ENDING, block, read(lanes.registers, tape.terminal[0], block))
    if not _retire(lanes, batch, ply, TERMINAL):
        return False
    if ply <= deepest_leaf:
        _locate_on_paths(lanes, batch, count, ply)
        if batch.leaf_moves.shape[1]:
            _list_leaf_moves(tape, lanes, batch)
    if ply >= first_limit and not _cut_off(lanes, batch, count, ply):
        return False
    _choose_at_random(tape, lanes, dice)
    if not _retire(lanes, batch, ply, DEAD_END):
        return False
    if ply < deepest_leaf:
        _follow_paths(tape, lanes, batch, count, ply)
    if ply < batch.trails.shape[1]:
        _record_trail(tape, lanes, batch, ply)
    run_phase(tape, lanes.registers, NEXT_PHASE)
    _commit(tape, lanes)
    return True


@kernel
def play(tape: Tape, lanes: Lanes, dice: Dice, batch: Batch, count: int, first_ply: int, end_ply: int) -> bool:
    """Play some plies of the first `count` lanes. True once all have ended, and the batch holds their results."""
    if first_ply == 0:
        _begin(lanes, batch, count)
    deepest_leaf, first_limit = 0, MAX_PLIES
    for lane in range(count):
        deepest_leaf = max(deepest_leaf, batch.path_lengths[lane])
        first_limit = min(first_limit, batch.limits[lane])
    for ply in range(first_ply, end_ply):
        if not _play_ply(tape, lanes, dice, batch, count, ply, (deepest_leaf, first_limit)):
            read_goals(tape, lanes.registers, batch.goals, batch.goal_counts, count)
            return True
    return False
