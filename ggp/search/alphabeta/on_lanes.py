"""Alpha-beta and the circuit in one kernel. On a small circuit, a return to Python costs as much as a pass."""

from typing import NamedTuple

import numpy as np

from ggp.core.stepper import StateInfo
from ggp.evaluation.evaluator import Evaluator
from ggp.evaluation.standing import StandingEvaluator, evaluate, rivals_of
from ggp.reasoner.backends.vectors import LANES
from ggp.reasoner.lanes import steps
from ggp.reasoner.lanes.stepper import LaneStepper
from ggp.runtime.arrays import Ints, IntTable, WordTable
from ggp.runtime.intrinsics import index
from ggp.runtime.jit import as_helper, frequent_kernel, inlined
from ggp.search.alphabeta.speculation import Speculation, new_speculation, speculate
from ggp.search.alphabeta.table import Table
from ggp.search.alphabeta.tree import SIZE, WIDE, GameTree, NewNodes, add_nodes, rank_children
from ggp.search.alphabeta.walk import FRAMES_AT_ONCE, NEEDS_CHILDREN, PAUSED, Switches, walk

_MOST_PASS_COST = 250_000  # Beyond it Python's share is small, and one node's children could outlast a clock.
_GATES_AT_ONCE = 1_000_000  # About a millisecond.
_GATES_A_GUESS = 20  # The more a pass costs, the more guessed children are worth adding to it.

_walk = as_helper(walk)
_speculate = as_helper(speculate)
_evaluate = as_helper(evaluate)
_add_nodes = as_helper(add_nodes)
_rank_children = as_helper(rank_children)
_find_legal_moves = as_helper(steps.find_legal_moves)
_expand = as_helper(steps.expand)
_hash_states = as_helper(steps.hash_states)


class ExpansionBuffers(NamedTuple):
    """What `walk_on_lanes` needs to expand nodes without returning to Python."""

    context: steps.StepContext
    speculation: Speculation
    role: int
    rivals: Ints
    passes_at_once: int
    parents: steps.Parents  # This field and the later ones are scratch space.
    moves: IntTable
    info: StateInfo
    new: NewNodes


def new_buffers(evaluator: Evaluator, role: int) -> ExpansionBuffers | None:
    """The buffers, if the kernel can do the work: on a circuit of moderate size, with the general evaluation."""
    stepper = evaluator.stepper
    if not isinstance(evaluator, StandingEvaluator) or not isinstance(stepper, LaneStepper):
        return None
    if stepper.pass_cost > _MOST_PASS_COST:
        return None
    speculation = new_speculation(min(LANES, stepper.pass_cost // _GATES_A_GUESS))
    parents = stepper.new_parents(np.empty((len(speculation.wanted), stepper.words), np.uint64))
    origins, moves, _, info = stepper.new_children(LANES)
    new = NewNodes(origins, np.empty(LANES, np.int32), info.legal_counts, np.empty(LANES, np.int64), np.empty(LANES))
    passes = 1 + _GATES_AT_ONCE // stepper.pass_cost
    return ExpansionBuffers(
        stepper.context, speculation, role, rivals_of(evaluator.engine, role), passes, parents, moves, info, new
    )


@inlined
def _parents_of(buffers: ExpansionBuffers, states: WordTable, wanted: Ints) -> steps.Parents:
    """Copy the states of the wanted nodes into the buffers."""
    room = buffers.parents
    count = len(wanted)
    for parent in range(count):
        for word in range(states.shape[1]):
            room.states[parent, word] = states[index(wanted[parent]), word]
    room.cursor[:] = 0
    return steps.Parents(room.states[:count], room.legal[:count], room.modes, room.cursor)


@inlined
def _add_children(tree: GameTree, states: WordTable, buffers: ExpansionBuffers, wanted: Ints) -> None:
    """Make, evaluate and add all the children of the wanted nodes."""
    parents = _parents_of(buffers, states, wanted)
    new = buffers.new
    count = LANES
    _find_legal_moves(buffers.context, parents)
    while count == LANES:
        after = states[tree.counts[SIZE] :]
        count = _expand(buffers.context, parents, buffers.role, new.parents, buffers.moves, after, buffers.info)
        for child in range(count):
            new.parents[child] = wanted[index(new.parents[child])]
            new.moves[child] = buffers.moves[child, buffers.role]
        _hash_states(after[:count], new.keys)
        _evaluate(buffers.info, buffers.role, buffers.rivals, new.values[:count])
        _add_nodes(tree, NewNodes(new.parents[:count], new.moves, new.legal_counts, new.keys, new.values), buffers.role)


@frequent_kernel
def walk_on_lanes(
    tree: GameTree, table: Table, switches: Switches, states: WordTable, buffers: ExpansionBuffers
) -> int:
    """As `walk`, but it makes children while the tree has room. It adds at most twice as many entries to the table."""
    most_entries = table.size[0] + FRAMES_AT_ONCE
    for _ in range(buffers.passes_at_once):
        reason = _walk(tree, table, switches)
        if reason != NEEDS_CHILDREN or tree.counts[SIZE] + WIDE > len(tree.nodes):
            return reason
        wanted = buffers.speculation.wanted[: _speculate(tree, table, switches, buffers.speculation)]
        _add_children(tree, states, buffers, wanted)
        _rank_children(tree.nodes, wanted, switches.ordering)
        if table.size[0] > most_entries:
            break
    return PAUSED
