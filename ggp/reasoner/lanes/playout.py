"""Playouts in the lanes: the kernel that plays a batch."""

from typing import NamedTuple

import numpy as np

from ggp.core.batch import CUT_OFF, DEAD_END, FORCED, MAX_PLIES, TERMINAL, UNRANKED, Batch
from ggp.reasoner.backends.tape import NEXT_PHASE, NO_SLOT, PLAY_PHASE, Slots, Tape, does_of, run_phase
from ggp.reasoner.backends.vectors import LANES, WORDS, Vector, any_set, load, splat, store
from ggp.reasoner.compiler.modes import ModeSchedule
from ggp.reasoner.lanes.goals import expect_the_usual
from ggp.reasoner.lanes.numbers import lanes_at_most
from ggp.reasoner.lanes.random_moves import MoveCounts, choose_moves
from ggp.reasoner.lanes.recording import extend_goal_trails, list_leaf_moves, move_leaves_on, note_played
from ggp.reasoner.lanes.rng import LaneRng, some_lanes
from ggp.reasoner.lanes.rows import clear, merge
from ggp.reasoner.lanes.state import (
    ADMITTED,
    ALIVE,
    AT_LEAF,
    DEADLINE,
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
    mark_ended,
    score_ended,
)
from ggp.reasoner.lanes.trails import note_moves
from ggp.runtime.arrays import IntCube, Ints, IntTable, WordTable
from ggp.runtime.intrinsics import fill, index, lowest_bit
from ggp.runtime.jit import frequent_kernel, helper, inlined
from ggp.runtime.words import word_of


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
    mark_ended(lanes, records, batch, ending, how)


@inlined
def _retire(context: PlayoutContext, batch: Batch, ending: Vector, how: int) -> None:
    """End the playouts in some lanes. Their registers go on being computed, but nothing reads them."""
    ending &= load(context.lanes.masks, ALIVE)
    if any_set(ending):
        _note_ends(context, batch, ending, how)


@inlined
def _retire_at_the_start(context: PlayoutContext, start: StartStates, batch: Batch, first: int) -> None:
    """End the playouts from `first` on that start in a terminal state, where a mode might not see that."""
    lanes = context.lanes
    started = min(lanes.progress[ADMITTED], len(start.states))
    if context.tape.skips_endings and start.live[0] < started:
        run_phase(context.tape.program, lanes.registers, 0, PLAY_PHASE, lanes.progress[ADMITTED])
        ending = load(lanes.registers, context.tape.places.terminal) & load(lanes.masks, ALIVE)
        _retire(context, batch, ending, TERMINAL)
        if not any_set(ending) and first <= start.live[0]:
            start.live[0] = started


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
def _take_the_best(slots: Slots, mode: int, ranking: Ints, legal: WordTable, does: WordTable, lanes: Vector) -> Vector:
    """In these lanes, make the first move of a ranking that is legal. Returns those that have none."""
    for move in ranking:
        slot = slots.of_move[mode, move]
        if slot != NO_SLOT:
            taken = load(legal, slot) & lanes
            merge(does, slots.parts[mode, move, 0], taken)
            merge(does, slots.parts[mode, move, 1], taken)
            lanes ^= taken
    return lanes


@inlined
def _make_in_word(parts: IntTable, does: WordTable, masks: WordTable, move: int, word: int, bits: int) -> None:
    if move == FORCED:
        masks[SELECTED, word] |= np.uint64(bits)
    else:
        does[index(parts[index(move), 0]), word] |= np.uint64(bits)
        does[index(parts[index(move), 1]), word] |= np.uint64(bits)


@helper
def _make_path_moves(parts: IntTable, does: WordTable, lanes: Lanes, paths: IntCube, role: int) -> Vector:
    """Set a role's move in each lane that is on its path. Returns the lanes whose path leaves that move to be found.

    Neighbours often make the same move, and are then set together.
    """
    ply = lanes.progress[PLY]
    store(lanes.masks, SELECTED, splat(0))
    for word in range(WORDS):
        bits = word_of(lanes.masks, GUIDED, word)
        unset = bits
        previous = FORCED
        while bits:
            lane = index(64 * word + lowest_bit(bits))
            move = paths[index(ply - lanes.began[lane]), index(role), index(lanes.playout[lane])]
            if move != previous:
                _make_in_word(parts, does, lanes.masks, previous, word, unset ^ bits)
                unset = bits
                previous = move
            bits &= bits - 1
        _make_in_word(parts, does, lanes.masks, previous, word, unset)
    return load(lanes.masks, SELECTED)


@inlined
def _choose_for(context: PlayoutContext, batch: Batch, mode: int, role: int, free: Vector) -> Vector:
    """Set a role's move in all the lanes, and return those in which it has none. Free lanes have left their paths."""
    slots = context.tape.slots
    lanes = context.lanes
    legal = lanes.registers[index(context.tape.places.legal) :]
    does = lanes.registers[index(context.tape.places.does) :]
    own = legal[index(slots.first[mode, role]) : index(slots.first[mode, role + 1])]
    first, end = does_of(slots, mode, role)
    clear(does, first, end)
    stuck = splat(0)
    ranking = batch.ranking[slots.first[0, role] : slots.first[0, role + 1]]
    if len(ranking) and ranking[0] != UNRANKED:
        greedy = free & some_lanes(context.rng.seed, batch.greed[0])
        stuck = _take_the_best(slots, mode, ranking, legal, does, greedy)
        free ^= greedy
    if any_set(load(lanes.masks, GUIDED)):
        free |= _make_path_moves(slots.parts[mode], does, lanes, batch.paths, role)
    if any_set(free):
        stuck |= free & ~choose_moves(own, does[index(first) : index(end)], context.rng, context.move_counts, free)
    return stuck


@inlined
def _choose(context: PlayoutContext, batch: Batch, mode: int) -> Vector:
    """Set a joint move in each lane, from its path or at random. Returns the lanes in which a role has no move."""
    lanes = context.lanes
    guided = load(lanes.masks, GUIDED) & load(lanes.masks, ALIVE)
    free = load(lanes.masks, ALIVE) ^ guided
    places = context.tape.places
    store(lanes.masks, GUIDED, guided)
    stuck = splat(0)
    for role in range(batch.goals.shape[1]):
        first = context.tape.slots.first[index(mode), role]
        if context.tape.slots.first[index(mode), role + 1] == first + 1:
            only_move = load(lanes.registers, places.legal + first)
            store(lanes.registers, places.does + first, only_move & load(lanes.masks, ALIVE))
            stuck |= free & ~only_move
        else:
            stuck |= _choose_for(context, batch, mode, role, free)
    if any_set(guided):
        arriving = guided & lanes_at_most(lanes.leaf_ply, lanes.progress[PLY] + 1, lanes.masks, SELECTED)
        merge(lanes.masks, AT_LEAF, arriving)
        store(lanes.masks, GUIDED, guided ^ arriving)
    return stuck


@inlined
def _play_ply(context: PlayoutContext, batch: Batch) -> None:
    """Play one ply in all the lanes: find the legal moves, retire what has ended, choose, record and advance."""
    tape = context.tape
    lanes = context.lanes
    mode = context.schedule.mode[lanes.progress[ENTRY]]
    does = lanes.registers[tape.places.does :]
    if batch.goal_trails.shape[1]:
        extend_goal_trails(tape, lanes, context.records, batch.goal_trails)
    run_phase(tape.program, lanes.registers, mode, PLAY_PHASE, lanes.progress[ADMITTED])
    _retire(context, batch, load(lanes.registers, tape.places.terminal), TERMINAL)
    if any_set(load(lanes.masks, AT_LEAF)):
        _visit_leaves(context, batch, mode)
    if lanes.progress[PLY] >= lanes.progress[DEADLINE]:
        _retire(context, batch, lanes_at_most(lanes.deadline, lanes.progress[PLY], lanes.masks, SELECTED), CUT_OFF)
    if not any_set(load(lanes.masks, ALIVE)):
        return
    _retire(context, batch, _choose(context, batch, mode), DEAD_END)
    if len(batch.made):
        note_moves(context.records.history, tape.slots, mode, does, lanes.progress[PLY])
    if batch.played.shape[1]:
        note_played(tape.slots, mode, does, context.records.played)
    run_phase(tape.program, lanes.registers, mode, NEXT_PHASE, lanes.progress[ADMITTED])
    lanes.progress[PLY] += 1
    lanes.progress[ENTRY] = context.schedule.following[lanes.progress[ENTRY]]


@inlined
def _begin(lanes: Lanes, records: LaneRecords, batch: Batch, count: int) -> None:
    clear(lanes.masks, 0, len(lanes.masks))
    clear(records.last_ply, 0, len(records.last_ply))
    expect_the_usual(batch.goals[:count], batch.goal_counts[:count])
    fill(batch.endings, 0, count, TERMINAL)
    lanes.progress[:] = 0
    lanes.progress[DEADLINE] = MAX_PLIES
    if batch.leaf_moves.shape[1]:
        fill(batch.leaf_counts, 0, count * batch.leaf_counts.shape[1], 0)


@frequent_kernel
def play(context: PlayoutContext, start: StartStates, batch: Batch, count: int, is_new: bool, plies: int) -> bool:
    """Play some plies of the first `count` playouts. True once all have ended, and the batch holds their results."""
    lanes = context.lanes
    if is_new:
        _begin(lanes, context.records, batch, count)
    for _ in range(plies):
        alive = lane_count(lanes.masks, ALIVE)
        waiting = count - lanes.progress[ADMITTED]
        may_join = len(start.states) == 1 and lanes.progress[ENTRY] == start.entry
        if alive == 0 or (waiting and may_join and LANES - alive >= context.least_refill):
            score_ended(context.tape, lanes, context.records, batch)
            if not waiting:
                return True
            admit(context.tape, lanes, context.records, start, batch, count)
            _retire_at_the_start(context, start, batch, count - waiting)
        _play_ply(context, batch)
    return False
