"""The symmetries of a game, such as mirroring its board or swapping its sides. Each multiplies the training data.

They are guessed from the graph of which facts and moves each rule depends on, and kept if they hold in random games.
"""

from collections.abc import Callable

import numpy as np

from ggp.gdl.rulesheet import CHANCE
from ggp.learning.graphs import Graph, guess_isomorphism
from ggp.learning.network.forward import BLOCKED, Wiring
from ggp.learning.network.optimiser import Symmetries
from ggp.reasoner.compiler.aig import FEEDBACK
from ggp.reasoner.compiler.propnet import FIRST_FACT, Propnet
from ggp.reasoner.engine import Engine, never
from ggp.reasoner.stepper import spread
from ggp.runtime.arrays import Longs, WordTable
from ggp.runtime.bits import pack_flags, set_bits, unpack_flags, words_for

_MOST_GATES, _MOST_INPUTS, _MOST_EDGES = 100_000, 8000, 300_000
_GUESSES, _MOST_CHOICES = 12, 12
_MOST_SYMMETRIES = 64
_FACT, _MOVE, _ROLE, _CHANCE, _PATTERN, _GOAL = range(6)


def find_symmetries(
    engine: Engine, wiring: Wiring, sample: WordTable, rng: np.random.Generator, should_stop: Callable[[], bool] = never
) -> Symmetries:
    """Those that hold in a sample of states, some of which should be terminal."""
    assert engine.propnet
    facts, moves, roles = len(engine.propnet.next), len(engine.propnet.legal), len(engine.roles)
    found = [np.arange(facts + moves + roles)]
    graph = None if should_stop() else _dependencies(engine, wiring)
    seen = np.flatnonzero(unpack_flags(sample, facts).any(axis=0))  # To swap facts that never hold is to do nothing.
    for _ in range(_GUESSES):
        if graph is None or should_stop():
            break
        if (guess := guess_isomorphism(graph, graph, rng, _MOST_CHOICES)) is not None:
            images = guess[: facts + moves + roles]
            if not any(np.array_equal(images[seen], known[seen]) for known in found) and _holds(
                engine, images, sample, rng
            ):
                found = _generated([*found, images], seen)
    table = np.array(found, np.int32)
    role_images = np.column_stack([table[:, facts + moves :] - facts - moves, np.full(len(table), roles, np.int32)])
    return Symmetries(table[:, :facts].copy(), role_images)


def _dependencies(engine: Engine, wiring: Wiring) -> Graph | None:
    """Its nodes are the facts, the moves, the roles, the goals and the patterns. None if it would be too large."""
    propnet, vocabulary = engine.propnet, engine.vocabulary
    assert propnet and vocabulary
    facts, inputs = len(propnet.next), propnet.input_count - FIRST_FACT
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
    wires, supports = np.concatenate([propnet.next, propnet.legal, propnet.goals]), _supports(propnet)
    edges = [
        (np.arange(facts, inputs), inputs + owners),
        (np.arange(first_goal, first_pattern), inputs + np.array([role for role, _ in vocabulary.goals], np.int64)),
    ]
    linked_facts, is_member = spread(np.diff(wiring.first_link))[0], wiring.links[:, 1] < BLOCKED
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
    for left, right in zip(
        *(wires[propnet.input_count :].tolist() for wires in (propnet.left, propnet.right)), strict=True
    ):
        supports += [0 if right == FEEDBACK else supports[left ^ flip] | supports[right ^ flip] for flip in (0, 1)]
    size = 8 * words_for(inputs)
    return np.frombuffer(b"".join(bits.to_bytes(size, "little") for bits in supports), np.uint64).reshape(
        len(supports), -1
    )


def _holds(engine: Engine, images: Longs, sample: WordTable, rng: np.random.Generator) -> bool:
    """Whether the images of some states have the images of their goals, moves and next states."""
    assert engine.propnet
    facts, moves = len(engine.propnet.next), len(engine.propnet.legal)
    move_images, sources = images[facts : facts + moves] - facts, np.argsort(images[facts + moves :])

    def image_of(states: WordTable) -> WordTable:
        return pack_flags(unpack_flags(states, facts)[:, np.argsort(images[:facts])])

    stepper, mirrored = engine.stepper(), image_of(sample)
    info, their_info = stepper.inspect(sample), stepper.inspect(mirrored)
    if not np.array_equal(info.legal_counts[:, sources], their_info.legal_counts):
        return False
    if not np.array_equal(info.goals[~info.is_live][:, sources], their_info.goals[~info.is_live]):
        return False
    made = stepper.legal_moves(sample).at_random(np.flatnonzero(info.is_live), rng)
    theirs = stepper.advance(mirrored[info.is_live], move_images[made][:, sources].astype(np.int32))
    return np.array_equal(image_of(stepper.advance(sample[info.is_live], made)), theirs)


def _generated(permutations: list[Longs], telling: Longs) -> list[Longs]:
    """Some permutations, and their products that differ in the `telling` places."""
    found, seen = list(permutations), {own[telling].tobytes() for own in permutations}
    for one in found:
        for other in permutations:
            if len(found) < _MOST_SYMMETRIES and (product := one[other])[telling].tobytes() not in seen:
                seen.add(product[telling].tobytes())
                found.append(product)
    return found
