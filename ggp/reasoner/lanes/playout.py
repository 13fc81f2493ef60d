"""Playouts in the lanes: the kernel that plays a batch."""

from typing import NamedTuple

import numpy as np

from ggp.core.batch import CUT_OFF, DEAD_END, FORCED, MAX_PLIES, TERMINAL, UNRANKED, Batch
from ggp.reasoner.backends.tape import LEGAL_PHASE, NEXT_PHASE, NO_SLOT, Slots, Tape, run_phase
from ggp.reasoner.backends.vectors import LANES, WORDS, Vector, any_set, load, splat, store
from ggp.reasoner.compiler.modes import ModeSchedule
from ggp.reasoner.lanes.numbers import at_most, set_where
from ggp.reasoner.lanes.random_moves import MoveCounts, choose_moves
from ggp.reasoner.lanes.recording import extend_goal_trails, extend_trails, list_leaf_moves, move_leaves_on, note_played
from ggp.reasoner.lanes.rng import LaneRng, some_lanes
from ggp.reasoner.lanes.rows import clear, merge
from ggp.reasoner.lanes.state import (
    ADMITTED,
    ALIVE,
    AT_LEAF,
    DEADLINE,
    ENDED,
    ENTRY,
    GUIDED,
    PLY,
    SELECTED,
    LaneRecords,
    Lanes,
    StartStates,
    admit,
    keep,
    lane_count,
    score_ended,
)
from ggp.runtime.arrays import IntCube, Ints, WordTable
from ggp.runtime.intrinsics import index, lowest_bit
from ggp.runtime.jit import frequent_kernel, helper, inlined
from ggp.runtime.words import has_bit, set_bit, word_of


class PlayoutContext(NamedTuple):
    """All that one thread plays with."""

    tape: Tape
    schedule: ModeSchedule
    lanes: Lanes
    records: LaneRecords
    rng: LaneRng
    move_counts: MoveCounts
    least_refill: int
    """How many lanes must be idle before they are given new playouts."""


@helper
def _note_ends(context: PlayoutContext, batch: Batch, ending: Vector, how: int) -> None:
    """Keep what is needed to score the lanes that end now, and mark them as ended."""
    lanes = context.lanes
    places = context.tape.places
    records = context.records
    facts = slice(places.facts, places.terminal)
    goals = slice(places.goals, places.probes)
    if context.tape.scores_each_ply:
        keep(lanes.registers[goals], records.ends[goals], ending)
    if batch.end_states.shape[1] or not context.tape.scores_each_ply:
        keep(lanes.registers[facts], records.ends[facts], ending)
    store(lanes.masks, ALIVE, load(lanes.masks, ALIVE) ^ ending)
    merge(lanes.masks, ENDED, ending)
    store(lanes.masks, SELECTED, ending)
    set_where(records.last_ply, lanes.masks, SELECTED, lanes.progress[PLY])
    set_where(records.endings, lanes.masks, SELECTED, how)


@inlined
def _retire(context: PlayoutContext, batch: Batch, ending: Vector, how: int) -> None:
    """End the playouts in some lanes. Their registers go on being computed, but nothing reads them."""
    ending &= load(context.lanes.masks, ALIVE)
    if any_set(ending):
        _note_ends(context, batch, ending, how)


@helper
def _past_their_limits(lanes: Lanes, limits: Ints) -> Vector:
    """The lanes that have played as many plies as they may. This also finds the next deadline."""
    store(lanes.masks, SELECTED, splat(0))
    lanes.progress[DEADLINE] = lanes.progress[PLY] + MAX_PLIES
    for lane in range(LANES):
        if has_bit(lanes.masks, ALIVE, lane):
            deadline = lanes.began[lane] + limits[lanes.playout[lane]]
            if deadline <= lanes.progress[PLY]:
                set_bit(lanes.masks, SELECTED, lane)
            else:
                lanes.progress[DEADLINE] = min(lanes.progress[DEADLINE], deadline)
    return load(lanes.masks, SELECTED)


@inlined
def _visit_leaves(context: PlayoutContext, batch: Batch, mode: int) -> None:
    """Record the states and the legal moves of the lanes that have just reached the ends of their paths."""
    lanes = context.lanes
    places = context.tape.places
    at_leaf = load(lanes.masks, AT_LEAF)
    if batch.leaf_states.shape[1]:
        keep(lanes.registers[places.facts : places.terminal], context.records.leaves, at_leaf)
    if batch.leaf_moves.shape[1]:
        store(lanes.masks, AT_LEAF, at_leaf & load(lanes.masks, ALIVE))
        listed = lanes.registers[context.tape.listed :]
        list_leaf_moves(context.tape.slots, mode, listed, lanes, context.records.numbers, batch)
        move_leaves_on(lanes, batch)
    else:
        store(lanes.masks, AT_LEAF, splat(0))


@inlined
def _take_the_best(ranking: Ints, slot_of_move: Ints, legal: WordTable, does: WordTable, lanes: Vector) -> None:
    """In these lanes, make the first move of a ranking that is legal."""
    for move in ranking:
        slot = slot_of_move[move]
        if slot != NO_SLOT:
            taken = load(legal, slot) & lanes
            merge(does, slot, taken)
            lanes ^= taken


@inlined
def _choose(context: PlayoutContext, batch: Batch, mode: int) -> Vector:
    """Choose moves for the lanes that have left their paths, and return the lanes in which a role has no move."""
    slots = context.tape.slots
    places = context.tape.places
    masks = context.lanes.masks
    legal = context.lanes.registers[places.legal :]
    does = context.lanes.registers[places.does :]
    free = load(masks, ALIVE) & ~load(masks, GUIDED)
    stuck = splat(0)
    for role in range(slots.first.shape[1] - 1):
        first = slots.first[mode, role]
        end = slots.first[mode, role + 1]
        if end - first == 1:
            store(does, first, load(legal, first) & load(masks, ALIVE))
            stuck |= free & ~load(legal, first)
            continue
        ranking = batch.ranking[slots.first[0, role] : slots.first[0, role + 1]]
        stuck |= free & ~choose_moves(legal[first:end], does[first:end], context.rng, context.move_counts, free)
        if len(ranking) and ranking[0] != UNRANKED:
            greedy = free & some_lanes(context.rng.seed, batch.greed[0])
            for slot in range(first, end):
                store(does, slot, load(does, slot) & ~greedy)
            _take_the_best(ranking, slots.of_move[mode], legal, does, greedy)
    return stuck


@inlined
def _make_path_moves(slot_of_move: Ints, does: WordTable, lanes: Lanes, paths: IntCube, role: int) -> None:
    """Set a role's move in each lane that is on its path. Lanes whose move is forced go into `SELECTED` instead."""
    ply = lanes.progress[PLY]
    for word in range(WORDS):
        bits = word_of(lanes.masks, GUIDED, word)
        forced = 0
        while bits:
            lane = index(64 * word + lowest_bit(bits))
            move = paths[index(ply - lanes.began[lane]), index(role), index(lanes.playout[lane])]
            if move == FORCED:
                forced |= bits & -bits
            else:
                does[index(slot_of_move[index(move)]), word] |= np.uint64(bits & -bits)
            bits &= bits - 1
        lanes.masks[SELECTED, word] = forced


@helper
def _follow_paths(slots: Slots, mode: int, legal: WordTable, does: WordTable, lanes: Lanes, paths: IntCube) -> None:
    """Make the next joint move of each lane's path. A role with one slot has made its move already."""
    store(lanes.masks, GUIDED, load(lanes.masks, GUIDED) & load(lanes.masks, ALIVE))
    for role in range(paths.shape[1]):
        if slots.first[mode, role + 1] - slots.first[mode, role] > 1:
            _make_path_moves(slots.of_move[mode], does, lanes, paths, role)
            forced = load(lanes.masks, SELECTED)
            if any_set(forced):
                for slot in range(slots.first[mode, role], slots.first[mode, role + 1]):
                    merge(does, slot, load(legal, slot) & forced)
    for word in range(WORDS):
        arriving = at_most(lanes.leaf_ply, word, lanes.progress[PLY] + 1)
        lanes.masks[AT_LEAF, word] |= np.uint64(arriving & word_of(lanes.masks, GUIDED, word))
    store(lanes.masks, GUIDED, load(lanes.masks, GUIDED) & ~load(lanes.masks, AT_LEAF))


@inlined
def _play_ply(context: PlayoutContext, batch: Batch) -> None:
    """Play one ply in all the lanes: find the legal moves, retire what has ended, choose, record and advance."""
    tape = context.tape
    lanes = context.lanes
    mode = context.schedule.mode[lanes.progress[ENTRY]]
    does = lanes.registers[tape.places.does :]
    if batch.goal_trails.shape[1]:
        extend_goal_trails(tape, lanes, context.records.scores, batch.goal_trails)
    run_phase(tape.program, lanes.registers, mode, LEGAL_PHASE, lanes.progress[ADMITTED])
    _retire(context, batch, load(lanes.registers, tape.places.terminal), TERMINAL)
    if any_set(load(lanes.masks, AT_LEAF)):
        _visit_leaves(context, batch, mode)
    if lanes.progress[PLY] >= lanes.progress[DEADLINE]:
        _retire(context, batch, _past_their_limits(lanes, batch.limits), CUT_OFF)
    if not any_set(load(lanes.masks, ALIVE)):
        return
    _retire(context, batch, _choose(context, batch, mode), DEAD_END)
    if any_set(load(lanes.masks, GUIDED)):
        _follow_paths(tape.slots, mode, lanes.registers[tape.places.legal :], does, lanes, batch.paths)
    if batch.trails.shape[1]:
        extend_trails(tape.slots, mode, does, lanes, context.records, batch.trails)
    if batch.played.shape[1]:
        note_played(tape.slots.move[mode, : tape.slots.first[mode, -1]], does, context.records.played)
    run_phase(tape.program, lanes.registers, mode, NEXT_PHASE, lanes.progress[ADMITTED])
    lanes.progress[PLY] += 1
    lanes.progress[ENTRY] = context.schedule.following[lanes.progress[ENTRY]]


@inlined
def _begin(lanes: Lanes, batch: Batch, count: int) -> None:
    clear(lanes.masks, 0, len(lanes.masks))
    lanes.progress[:] = 0
    if batch.leaf_moves.shape[1]:
        batch.leaf_counts[:count] = 0


@frequent_kernel
def play(context: PlayoutContext, start: StartStates, batch: Batch, count: int, is_new: bool, plies: int) -> bool:
    """Play some plies of the first `count` playouts. True once all have ended, and the batch holds their results."""
    lanes = context.lanes
    if is_new:
        _begin(lanes, batch, count)
    for _ in range(plies):
        alive = lane_count(lanes.masks, ALIVE)
        waiting = count - lanes.progress[ADMITTED]
        may_join = len(start.states) == 1 and lanes.progress[ENTRY] == start.entry
        if alive == 0 or (waiting and may_join and LANES - alive >= context.least_refill):
            score_ended(context.tape, lanes, context.records, batch)
            if not waiting:
                return True
            admit(context.tape, lanes, context.records, start, batch, count)
        _play_ply(context, batch)
    return False
