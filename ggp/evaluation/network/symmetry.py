"""The symmetries of a game, such as mirroring its board or swapping its sides. Each multiplies the training data.

They are guessed from the graph of which facts and moves each rule depends on, and kept only if they are proven.
"""

import numpy as np

from ggp.core.engine import Engine
from ggp.core.propnet import FEEDBACK, FIRST_FACT, Propnet
from ggp.core.stepper import spread
from ggp.core.traits import CHANCE
from ggp.evaluation.graphs import Graph, guess_isomorphism
from ggp.evaluation.network.design import Design
from ggp.evaluation.network.facts import BLOCKED, FactWiring, wire_facts
from ggp.evaluation.network.patterns import find_patterns
from ggp.evaluation.network.samples import Symmetries
from ggp.geometry.geometry import Geometry
from ggp.reasoner.proving.symmetries import (
    Extent,
    Renaming,
    SymmetryProver,
    Transitions,
    holds_in_states,
    holds_in_steps,
)
from ggp.runtime.arrays import Longs, WordTable
from ggp.runtime.bits import set_bits, unpack_flags, words_for
from ggp.runtime.limit import UNLIMITED, Limit

_MOST_GATES = 100_000
_MOST_INPUTS = 8000
_MOST_EDGES = 300_000
_GUESSES = 12
_MOST_CHOICES = 12
_MOST_SYMMETRIES = 64
_GUESSING_SHARE = 0.5
_FACT, _MOVE, _ROLE, _CHANCE, _PATTERN, _GOAL = range(6)


def find_symmetries(
    engine: Engine,
    geometry: Geometry | None,
    sample: WordTable,
    rng: np.random.Generator,
    limit: Limit = UNLIMITED,
) -> Symmetries:
    """The symmetries that are proven in time.

    A sample of states, some of which should be terminal, weeds out wrong guesses.
    """
    assert engine.propnet
    # To swap facts that never hold is to do nothing.
    seen = np.flatnonzero(unpack_flags(sample, len(engine.propnet.next)).any(axis=0))
    assert engine.vocabulary
    facts = engine.vocabulary.facts
    wiring = wire_facts(Design((), tuple(facts), tuple(find_patterns(engine.propnet, facts, sample))), facts)
    likely = _likely(engine, wiring, sample, seen, rng, limit.share(_GUESSING_SHARE))
    proven = _proven(engine, likely, seen, limit)
    return Symmetries(*(np.array(images, np.int32) for images in zip(*proven, strict=True)))


def _likely(
    engine: Engine,
    wiring: FactWiring,
    sample: WordTable,
    seen: Longs,
    rng: np.random.Generator,
    limit: Limit,
) -> list[Renaming]:
    """The identity, the guesses that hold in the sample, and their products."""
    assert engine.propnet
    facts = len(engine.propnet.next)
    moves = len(engine.propnet.legal)
    roles = len(engine.roles)
    found = [Renaming(np.arange(facts), np.arange(moves), np.arange(roles))]
    graph = None if limit.is_up else _dependencies(engine, wiring)
    legal = engine.stepper().legal_moves(sample)
    live = np.flatnonzero(legal.is_live)
    for _ in range(_GUESSES):
        if graph is None or limit.is_up:
            break
        images = guess_isomorphism(graph, graph, rng, _MOST_CHOICES)
        if images is None:
            continue
        guess = Renaming(
            images[:facts], images[facts:][:moves] - facts, images[facts + moves :][:roles] - facts - moves
        )
        is_new = all(_key(guess, seen) != _key(known, seen) for known in found)
        if not (is_new and holds_in_states(engine, guess, sample)):
            continue
        if holds_in_steps(engine, guess, Transitions(sample, live, legal.at_random(live, rng))):
            found = _generated([*found, guess], [*found, guess], seen)
    return found


def _proven(engine: Engine, likely: list[Renaming], seen: Longs, limit: Limit) -> list[Renaming]:
    """The likely renamings that are proven to be symmetries. The first is the identity.

    An image of a reachable state may not be reachable. So a product needs a proof of its own, unless its factors hold
    in all states, or the first to be made keeps the initial state, and so takes reachable states to reachable ones.
    """
    initial = engine.pack([engine.initial])
    prover = SymmetryProver(engine, limit)

    def moves_the_start(renaming: Renaming) -> bool:
        return not np.array_equal(renaming.image_of(initial), initial)

    proven = {_key(likely[0], seen): likely[0]}
    universal: list[Renaming] = []
    keeping_the_start: list[Renaming] = []
    for guess in sorted(likely, key=moves_the_start):
        if _key(guess, seen) in proven:
            continue
        extent = prover.extent_of(guess)
        if extent is Extent.UNPROVEN:
            continue
        if extent is Extent.ALL_STATES:
            universal.append(guess)
        if not moves_the_start(guess):
            keeping_the_start.append(guess)
        products = [*proven.values(), guess, *_generated(universal, universal, seen)]
        proven = {_key(own, seen): own for own in products}
        proven = {_key(own, seen): own for own in _generated([*proven.values()], keeping_the_start, seen)}
    return [proven[key] for own in likely if (key := _key(own, seen)) in proven]


def _dependencies(engine: Engine, wiring: FactWiring) -> Graph | None:
    """The graph of what depends on what, among facts, moves, roles, goals and patterns. None if it is too large."""
    propnet = engine.propnet
    vocabulary = engine.vocabulary
    assert propnet and vocabulary
    facts = len(propnet.next)
    inputs = propnet.input_count - FIRST_FACT
    if propnet.gate_count > _MOST_GATES or inputs > _MOST_INPUTS:
        return None
    first_goal = inputs + len(engine.roles)
    first_pattern = first_goal + len(vocabulary.goals)
    colours = (
        [_FACT] * facts + [_MOVE] * (inputs - facts) + [_CHANCE if role == CHANCE else _ROLE for role in engine.roles]
    )
    colours += [_GOAL + abs(value) for _, value in vocabulary.goals] + [_PATTERN] * len(wiring.pattern_rows)
    owners = np.repeat(np.arange(len(engine.roles)), np.diff(propnet.first_move))
    sources = np.concatenate([np.arange(inputs), np.arange(first_goal, first_pattern)])
    wires = np.concatenate([propnet.next, propnet.legal, propnet.goals])
    supports = _supports(propnet)
    edges = [
        (np.arange(facts, inputs), inputs + owners),
        (np.arange(first_goal, first_pattern), inputs + np.array([role for role, _ in vocabulary.goals], np.int64)),
    ]
    linked_facts = spread(np.diff(wiring.first_link))[0]
    is_member = wiring.links[:, 1] < BLOCKED
    edges.append((first_pattern + wiring.links[is_member, 0].astype(np.int64), linked_facts[is_member]))
    for negated in (0, 1):
        rows, targets = set_bits(supports[wires ^ negated])
        edges.append((sources[rows], targets))
    labels = np.repeat(np.arange(len(edges)), [len(own) for own, _ in edges])
    if len(labels) > _MOST_EDGES:
        return None
    starts, ends = map(np.concatenate, zip(*edges, strict=True))
    return Graph(np.array(colours, np.uint64), starts, ends, labels)


def _supports(propnet: Propnet) -> WordTable:
    """For each wire, the facts and moves that can help it to hold, as packed bits."""
    inputs = propnet.input_count - FIRST_FACT
    supports = [0, 0, *(bits for number in range(inputs) for bits in (1 << number, 0))]
    for left, right in np.column_stack([propnet.left, propnet.right])[propnet.input_count :].tolist():
        supports += [0 if right == FEEDBACK else supports[left ^ flip] | supports[right ^ flip] for flip in (0, 1)]
    size = 8 * words_for(inputs)
    packed = b"".join(bits.to_bytes(size, "little") for bits in supports)
    return np.frombuffer(packed, np.uint64).reshape(len(supports), -1)


def _generated(renamings: list[Renaming], factors: list[Renaming], seen: Longs) -> list[Renaming]:
    """Some renamings, and their products with the factors, up to the most symmetries that are kept."""
    found = list(renamings)
    keys = {_key(own, seen) for own in renamings}
    for one in found:
        for factor in factors:
            if len(found) >= _MOST_SYMMETRIES:
                return found
            product = one.after(factor)
            key = _key(product, seen)
            if key not in keys:
                keys.add(key)
                found.append(product)
    return found


def _key(renaming: Renaming, seen: Longs) -> bytes:
    """What tells renamings apart: their images of the facts that were seen to hold."""
    return renaming.facts[seen].tobytes()
