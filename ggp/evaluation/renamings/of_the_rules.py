"""Renamings that keep the graph of which facts and moves each rule depends on. They need no board."""

from collections.abc import Iterator

import numpy as np

from ggp.core.engine import Engine
from ggp.core.propnet import FEEDBACK, FIRST_FACT, Propnet
from ggp.core.stepper import spread
from ggp.core.traits import CHANCE
from ggp.evaluation.graphs import Graph, guess_isomorphism, refined
from ggp.geometry.conjunctions import facts_tested_together
from ggp.reasoner.proving.symmetries import Renaming, telling_goals
from ggp.runtime.arrays import Ints, WordTable
from ggp.runtime.bits import set_bits, words_for
from ggp.runtime.limit import Limit

_MOST_GATES = 100_000
_GATES_PER_SECOND = 100_000  # The graph is made in one go.
_MOST_GATES_TIMES_INPUTS = 300_000_000
_MOST_INPUTS = 8000
_MOST_EDGES = 300_000
_LARGEST_PATTERN = 6
_GUESSES = 12
_MOST_CHOICES = 12
_FACT, _MOVE, _ROLE, _CHANCE, _PATTERN, _GOAL = range(6)


def alike_dependencies(engine: Engine, rng: np.random.Generator, limit: Limit) -> Iterator[Renaming]:
    """A few such renamings, drawn at random. There are none if the game is too large for the time."""
    propnet = engine.propnet
    assert propnet
    graph = _dependencies(engine) if _is_affordable(propnet, limit) else None
    if graph is None:
        return
    graph = graph._replace(colours=refined(graph, graph.colours, limit))
    facts = len(propnet.next)
    inputs = facts + len(propnet.legal)
    for _ in range(_GUESSES):
        images = guess_isomorphism(graph, graph, rng, _MOST_CHOICES, limit)
        if images is not None:
            yield Renaming(images[:facts], images[facts:inputs] - facts, images[inputs:][: len(engine.roles)] - inputs)


def _is_affordable(propnet: Propnet, limit: Limit) -> bool:
    return (
        propnet.gate_count < min(_MOST_GATES, _GATES_PER_SECOND * limit.seconds)
        and propnet.input_count <= _MOST_INPUTS
        and propnet.gate_count * propnet.input_count <= _MOST_GATES_TIMES_INPUTS
    )


def _dependencies(engine: Engine) -> Graph | None:
    """The graph of what depends on what, among facts, moves, roles, goals and patterns. None if it is too large."""
    propnet = engine.propnet
    assert propnet and engine.vocabulary
    goals = telling_goals(engine.vocabulary.goals)
    patterns = facts_tested_together(propnet, _LARGEST_PATTERN)  # Or the end would depend on all cells alike.
    facts = len(propnet.next)
    inputs = propnet.input_count - FIRST_FACT
    first_goal = inputs + len(engine.roles)
    first_pattern = first_goal + len(goals)
    colours = [_FACT] * facts + [_MOVE] * (inputs - facts)
    colours += [_CHANCE if role == CHANCE else _ROLE for role in engine.roles]
    colours += [_GOAL + abs(goal.value) for goal in goals] + [_PATTERN] * len(patterns)
    members = np.array([(node, fact) for node, own in enumerate(patterns, first_pattern) for fact in own], np.int64)
    edges = [
        (np.arange(facts, inputs), inputs + spread(np.diff(propnet.first_move))[0]),
        (np.arange(first_goal, first_pattern), inputs + np.array([goal.role for goal in goals], np.int64)),
        (members.ravel()[::2], members.ravel()[1::2]),
    ]
    sources = np.concatenate([np.arange(inputs), np.arange(first_goal, first_pattern)])
    wires = np.concatenate([propnet.next, propnet.legal, propnet.goals[list(goals.values())]])
    supports = _supports(propnet, np.concatenate([wires, wires ^ 1]))
    if np.count_nonzero(supports) > _MOST_EDGES:
        return None
    for half in np.split(supports, 2):
        rows, targets = set_bits(half)
        edges.append((sources[rows], targets))
    labels = np.repeat(np.arange(len(edges)), [len(own) for own, _ in edges])
    if len(labels) > _MOST_EDGES:
        return None
    starts, ends = map(np.concatenate, zip(*edges, strict=True))
    return Graph(np.array(colours, np.uint64), starts, ends, labels)


def _supports(propnet: Propnet, wires: Ints) -> WordTable:
    """For each of some wires, the facts and moves that can help it to hold, as packed bits."""
    inputs = propnet.input_count - FIRST_FACT
    supports = [0, 0, *(bits for number in range(inputs) for bits in (1 << number, 0))]
    for left, right in np.column_stack([propnet.left, propnet.right])[propnet.input_count :].tolist():
        supports += [0 if right == FEEDBACK else supports[left ^ flip] | supports[right ^ flip] for flip in (0, 1)]
    size = 8 * words_for(inputs)
    packed = b"".join(supports[wire].to_bytes(size, "little") for wire in wires.tolist())
    return np.frombuffer(packed, np.uint64).reshape(-1, words_for(inputs))
