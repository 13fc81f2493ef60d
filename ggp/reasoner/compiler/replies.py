"""Replies as gates. The circuit gets one more fact for each place, which says that the last move was made there."""

from collections import defaultdict

import numpy as np

from ggp.core.propnet import FALSE, FEEDBACK, FIRST_FACT, TRUE, UNKNOWN, Propnet, TernaryTrace
from ggp.core.replies import NOWHERE, Replies, Reply
from ggp.reasoner.compiler.builder import AigBuilder
from ggp.runtime.arrays import Ints
from ggp.runtime.bits import words_for


def possible_replies(replies: Replies) -> Replies | None:
    """The replies for which there are moves at both places, or None if there are none."""
    places = set(replies.places.tolist()) - {NOWHERE}
    possible = [reply for reply in replies.replies if {reply.place, reply.after} <= places]
    return Replies(replies.places, possible) if possible else None


def with_a_memory(propnet: Propnet, trace: TernaryTrace, replies: Replies) -> tuple[Propnet, TernaryTrace]:
    """A game with the further facts, which nothing sets yet. They start a word of their own, which states omit."""
    facts = len(propnet.next)
    added = 64 * words_for(facts) - facts + int(replies.places.max()) + 1
    first_moved = 2 * propnet.fact_nodes.stop

    def moved(wires: Ints) -> Ints:
        return np.where((wires >= first_moved) & (wires != FEEDBACK), wires + 2 * added, wires).astype(np.int32)

    def with_inputs(wires: Ints) -> Ints:
        return np.insert(moved(wires), propnet.fact_nodes.stop, np.zeros(added, np.int32))

    staying = 2 * (FIRST_FACT + facts + np.arange(added, dtype=np.int32))
    outputs = {name: moved(getattr(propnet, name)) for name in ("terminal", "legal", "goals", "probes", "percepts")}
    wider = propnet._replace(
        left=with_inputs(propnet.left),
        right=with_inputs(propnet.right),
        loops=propnet.loops + np.int32(added),
        next=np.concatenate([moved(propnet.next), staying]),
        **outputs,
    )
    return wider, trace._replace(facts=np.pad(trace.facts, [(0, 0), (0, added)], constant_values=UNKNOWN))


def remembering(builder: AigBuilder, successors: Ints, possible: Ints, replies: Replies) -> Ints:
    """The wires of the next state, in which the further facts tell where one of the possible moves was made."""
    places = np.where(possible == FALSE, NOWHERE, replies.places)
    made = [builder.or_all(builder.moves[places == place]) for place in range(replies.places.max() + 1)]
    return np.concatenate([successors[: -len(made)], np.array(made, np.int32)])


def replying(builder: AigBuilder, role: int, moves: Ints, allowed: Ints, replies: Replies) -> Ints:
    """Of a role's allowed moves, the urgent replies, or else any replies, or else all."""
    chosen = allowed
    for is_urgent in (False, True):
        own = [reply for reply in replies.replies if reply.role == role and reply.is_urgent == is_urgent]
        if own:
            is_wanted = _wanted_places(builder, own, int(replies.places.max()) + 1)
            chosen = builder.preferring(builder.and2(allowed, is_wanted[replies.places[moves]]), chosen)
    return chosen


def _wanted_places(builder: AigBuilder, replies: list[Reply], places: int) -> Ints:
    """For each place, the wire that says that one of these replies goes there. One more, for NOWHERE, is false."""
    facts = builder.facts
    literals = np.full((len(replies), max(len(own.holding) + len(own.failing) for own in replies) + 1), TRUE, np.int32)
    for row, reply in zip(literals, replies, strict=True):
        wires = [*sorted([*facts[list(reply.holding)], *facts[list(reply.failing)] ^ 1]), facts[reply.after - places]]
        row[: len(wires)] = wires
    applies = literals[:, 0]
    for column in literals.T[1:]:
        applies = builder.and2(applies, column)
    at_place: dict[int, list[int]] = defaultdict(list)
    for number, reply in enumerate(replies):
        at_place[reply.place].append(number)
    return np.array([builder.or_all(applies[at_place[place]]) for place in [*range(places), NOWHERE]], np.int32)
