"""The network's kernels, against a plain version of it that works on sets and keeps nothing between states."""

import dataclasses
import functools
import itertools
from collections import Counter

import numpy as np
import pytest

import ggp
from ggp.core.game import engine_of
from ggp.core.profile import profile_of
from ggp.core.terms import parts_of
from ggp.evaluation.network import optimiser
from ggp.evaluation.network.design import Weights
from ggp.evaluation.network.evaluator import NetworkEvaluator
from ggp.evaluation.network.optimiser import Optimiser, Rates
from ggp.evaluation.network.samples import NO_MOVE, Samples, Symmetries
from ggp.evaluation.network.sharing import POOLS
from ggp.geometry.deriving import geometry_of
from ggp.geometry.geometry import Board, CellTuple, Geometry, Mirror, Table, Thing, Touch, Turn
from ggp.learning.designing import new_knowledge
from ggp.learning.trainer import network_for
from tests.support.plain_network import PlainNetwork
from tests.support.rules import GAMBLE, SIMULTANEOUS, SKIRMISH, THREE_ROLES


def skirmish_geometry(game):
    """One with all that a geometry can have: marks, signals, a mirror, and tables of each sort."""
    vocabulary = engine_of(game).vocabulary
    points = tuple(itertools.product(range(1, 5), repeat=2))
    kinds = ["empty", "wp", "wt", "bp", "bt", "rock", "trace"]

    def cell(x, y):
        return points.index((int(x), int(y)))

    things = {}
    for fact in vocabulary.facts:
        name, *args = parts_of(fact)
        if name in ("cell", "trace"):
            things[fact] = Thing(cell(*args[:2]), kinds.index(args[2] if name == "cell" else name))
    steps = {move: parts_of(move)[1:] for move in vocabulary.moves if move != "wait"}
    touches = {move: Touch(((cell(*args[:2]),), (cell(*args[2:]),)), 0) for move, args in steps.items()}
    board = Board(len(points), points, len(kinds), (0, 1, 1, 2, 2, 3), (5,), things, touches)
    tables = (Table(2, True, False), Table(4, True, True), Table(4, False, False))
    tuples = []
    for x, y in points:
        tuples += [CellTuple(cell(x, y), 0, (cell(x, y), cell(x, y + 1)))] if y < 4 else []
        tuples.append(CellTuple(cell(x, y), 1, tuple(cell(x, row) for row in range(1, 5))))
        tuples.append(CellTuple(cell(x, y), 2, tuple(cell(column, y) for column in range(1, 5))))
    turns = tuple(Turn((f"(turn {role})",), (f"(turn {role})",)) for role in game.roles)
    mirror = Mirror(tuple(cell(x, 5 - y) for x, y in points), (0, 3, 4, 1, 2, 5, 6))
    return Geometry(board, tables, tuple(tuples), turns, mirror, has_lines=False, shows_moves=True)


def without_borders(game):
    geometry = geometry_of(game)
    return dataclasses.replace(geometry, chains=geometry.chains._replace(to_join=()))


CASES = {
    "skirmish": (SKIRMISH, skirmish_geometry),
    "no mirror": (SKIRMISH, lambda game: dataclasses.replace(skirmish_geometry(game), mirror=None, turns=())),
    "lines": ("tic_tac_toe", geometry_of),
    "columns": ("connect_four", geometry_of),
    "borders": ("hex", geometry_of),
    "liberties": ("hex", without_borders),
    "territory": ("breakthrough", geometry_of),
    "patterns": ("connect_four", lambda _: None),
    "three roles": (THREE_ROLES, lambda _: None),
    "chance": (GAMBLE, lambda _: None),
    "at once": (SIMULTANEOUS, lambda _: None),
}


@functools.cache
def case(name):
    """An engine, knowledge with random weights in all its rows, and some states."""
    rules, find_geometry = CASES[name]
    game = ggp.loads(rules) if "(" in rules else ggp.load(rules)
    engine = engine_of(game)
    rng = np.random.default_rng(1)
    profile = profile_of(engine, 1)
    knowledge = new_knowledge(engine, find_geometry(game), profile, rng)
    for table in knowledge.weights:
        table[:] = rng.normal(0, 0.1, table.shape)
    return engine, knowledge, profile.middles[:24]


def evaluator_of(engine, knowledge):
    return NetworkEvaluator(engine, network_for(engine, knowledge, {}))


def judged(evaluator, states):
    return evaluator.judge(states, evaluator.stepper.legal_moves(states))


@pytest.mark.parametrize("name", CASES)
def test_values_and_priors_are_those_of_the_plain_network(name):
    engine, knowledge, states = case(name)
    evaluator = evaluator_of(engine, knowledge)
    plain = [PlainNetwork(engine, knowledge.design, state) for state in engine.unpack(states)]
    totals, logits = zip(*(own.outputs(knowledge.weights) for own in plain), strict=True)
    expected = 50 + 50 * 0.99 * np.array(totals) / np.sqrt(1 + np.square(totals))
    values, priors = judged(evaluator, states)
    assert values == pytest.approx(expected, abs=0.01)
    assert evaluator.values(states, evaluator.stepper.inspect(states)) == pytest.approx(expected, abs=0.01)
    # The kernel's exponential is rough.
    assert priors == pytest.approx(np.concatenate([np.exp(own) for state in logits for own in state]), abs=0.005)


def test_where_play_is_over_the_values_are_the_goals():
    engine, knowledge, states = case("skirmish")
    evaluator = evaluator_of(engine, knowledge)
    states = np.concatenate([states, profile_of(engine, 1).endings])
    info = evaluator.stepper.inspect(states)
    values = evaluator.values(states, info)[~info.is_live]
    assert values.tolist() == info.goals[~info.is_live].tolist() and set(values.flat) == {0, 50, 100}


@pytest.mark.parametrize("name", ["skirmish", "no mirror", "columns", "borders", "territory", "patterns"])
def test_following_the_changes_gives_what_a_fresh_start_does_even_with_new_weights(name):
    engine, knowledge, states = case(name)
    knowledge = knowledge.copy()
    evaluator = evaluator_of(engine, knowledge)
    for _ in range(2):
        fresh = [judged(evaluator.for_another_thread(), state[None]) for state in states]
        for whole, parts in zip(judged(evaluator, states), zip(*fresh, strict=True), strict=True):
            assert whole == pytest.approx(np.concatenate(parts), rel=1e-3)
        for table in knowledge.weights:
            table *= -1
        states = states[::-1].copy()


def gradient_of(engine, knowledge, samples):
    """What the optimiser has worked out, as its moments and the direction of its first step show it."""
    stepped = knowledge.copy()
    fitter = Optimiser(engine, network_for(engine, stepped, {}), stepped.design.families())
    fitter.fit(samples, Rates(1.0, 1.0, 1.0))
    signs = np.sign((1 - optimiser._DECAY) * knowledge.weights.shared - stepped.weights.shared)
    shared = signs * np.sqrt(fitter._memory.shared_squares / optimiser._SHARED_SQUARE_RATE)
    return Weights(fitter._memory.of_rows.mean / optimiser._MEAN_RATE, shared)


def kinds_of_rows(design):
    """For each kind of row, its table and its numbers."""
    sharing = design.sharing
    dense = {
        "facts": range(len(design.facts)),
        "patterns": range(len(design.facts), design.bias_row),
        "biases": [design.bias_row],
        "heads": range(design.bias_row + 1, design.first_pool_row),
        "pools": range(design.first_pool_row, design.rows),
    }
    shared = {"readings": range(POOLS if design.geometry else 0, sharing.first_kind)}
    if design.geometry:
        signals = min((entry.row for own in sharing.signals.values() for entry in own), default=sharing.first_kind)
        marks = sharing.first_kind + design.geometry.board.contents
        ends = [POOLS, signals, sharing.first_kind, marks, sharing.first_place, sharing.first_of_table[0]]
        ends += [sharing.first_of_chains, sharing.first_of_territory, sharing.first_of_threats, sharing.size]
        names = ["readings", "signals", "contents", "marks", "places", "tuples", "chains", "territory", "threats"]
        shared = dict(zip(names, itertools.starmap(range, itertools.pairwise(ends)), strict=True))
    return {name: (table, list(rows)) for table, own in enumerate((dense, shared)) for name, rows in own.items()}


@pytest.mark.parametrize("has_policy", [False, True])
@pytest.mark.parametrize("name", ["skirmish", "no mirror", "columns", "borders", "territory", "patterns", "at once"])
def test_the_gradients_are_those_of_finite_differences(name, has_policy):
    engine, knowledge, states = case(name)
    rng = np.random.default_rng(1)
    kinds = {kind: own for kind, own in kinds_of_rows(knowledge.design).items() if own[1]}
    with_a_slope = Counter()
    for state in states[:6, None]:
        plain = PlainNetwork(engine, knowledge.design, engine.unpack(state)[0])
        samples = Samples.of_values(state, rng.uniform(-1, 1, (1, len(engine.roles))).astype(np.float32))
        if has_policy:
            legal = engine.stepper().legal_moves(state)
            shares = legal.normalised(rng.random(len(legal.moves)) ** 4)
            samples = samples._replace(counts=legal.counts, moves=legal.moves, shares=shares)
        gradient = gradient_of(engine, knowledge, samples)
        for kind, (table, rows) in kinds.items():
            direction = [np.zeros(own.shape) for own in knowledge.weights]
            direction[table][rows] = rng.normal(0, 1e-7, direction[table][rows].shape)
            higher, lower = (
                plain.loss(Weights(*map(change, knowledge.weights, direction)), samples.values[0], samples.shares)
                for change in (np.add, np.subtract)
            )
            size = float(np.linalg.norm(gradient[table][rows]))
            slope = (gradient[table] * direction[table]).sum() / 1e-7
            assert slope == pytest.approx((higher - lower) / 2e-7, abs=0.03 * size + 1e-4), kind
            with_a_slope[kind] += size > 0.001
    assert set(+with_a_slope) == set(kinds) - (set() if has_policy else {"readings"})


def mirrored(text):
    """A fact or a move of the skirmish, with the sides swapped."""
    swaps = {"white": "black", "wp": "bp", "wt": "bt"}
    swaps |= {other: one for one, other in swaps.items()}
    name, *args = parts_of(text)
    args = [str(5 - int(arg)) if place % 2 else swaps.get(arg, arg) for place, arg in enumerate(args)]
    return f"({name} {' '.join(args)})" if args else name


def test_the_mirror_gives_both_roles_the_same_policy():
    engine, knowledge, states = case("skirmish")
    knowledge = knowledge.copy()
    knowledge.weights.dense[: len(knowledge.design.facts)] = 0  # Those beside the board may tell the roles apart.
    evaluator = evaluator_of(engine, knowledge)

    def policy(state):
        priors = judged(evaluator, engine.pack([state])).priors
        return dict(zip(itertools.chain(*engine.legal(state)), priors, strict=True))

    for state in engine.unpack(states):
        ours, theirs = policy(state), policy(frozenset(map(mirrored, state)))
        assert len(set(ours.values())) > 2
        for move in ours.keys() - {"wait"}:
            assert theirs[mirrored(move)] == pytest.approx(ours[move], rel=1e-3)


def test_a_sample_is_turned_with_its_values_its_moves_and_the_move_before():
    engine, _, states = case("skirmish")
    vocabulary = engine.vocabulary
    owners = np.repeat([0, 1], np.diff(vocabulary.first_move))
    moves = [engine.move_number(1 - role, mirrored(move)) for role, move in zip(owners, vocabulary.moves, strict=True)]
    facts = [vocabulary.facts.index(mirrored(fact)) for fact in vocabulary.facts]
    symmetries = Symmetries(*(np.array([range(len(own)), own], np.int32) for own in (facts, moves, [1, 0])))
    legal = engine.stepper().legal_moves(states)
    values = np.tile(np.array([0.25, -0.5], np.float32), (len(states), 1))
    previous = np.resize(np.array([0, NO_MOVE], np.int32), len(states))
    samples = Samples(states, values, previous, *legal, np.ones(len(legal.moves), np.float32))
    turned = samples.turned(symmetries, np.random.default_rng(1))
    is_turned = turned.values[:, 0] == -0.5
    assert 0 < is_turned.sum() < len(states)
    for number, state in enumerate(engine.unpack(states)):
        own = turned.take(np.array([number]))
        (image,) = engine.unpack(own.states)
        assert image == (frozenset(map(mirrored, state)) if is_turned[number] else state)
        assert sorted(own.moves) == engine.stepper().legal_moves(own.states).moves.tolist()
        assert own.previous[0] == (moves[0] if is_turned[number] and previous[number] == 0 else previous[number])


def chances_to_take_a_tower(engine, role):
    """Samples of the states in which a role can do that, with all the shares on those moves."""
    states = engine.unpack(np.concatenate([profile_of(engine, seed).middles for seed in range(8)]))
    tower = ("bt", "wt")[role]
    samples = []
    for state in states:
        moves = engine.legal(state)[role]
        takes = np.array([f"(cell {' '.join(parts_of(move)[3:])} {tower})" in state for move in moves], np.float32)
        if takes.any():
            numbers = np.array([engine.move_number(role, move) for move in moves], np.int32)
            counts = np.array([np.eye(2)[role] * len(moves)], np.int32)
            blank = Samples.of_values(engine.pack([state]), np.zeros((1, 2), np.float32))
            samples.append(blank._replace(counts=counts, moves=numbers, shares=takes / takes.sum()))
    return Samples.joined(samples)


def test_what_one_role_is_taught_the_other_knows_too():
    engine, knowledge, _ = case("skirmish")
    knowledge = dataclasses.replace(knowledge, weights=knowledge.design.new_weights(32, np.random.default_rng(1)))
    evaluator = evaluator_of(engine, knowledge)
    whites, blacks = (chances_to_take_a_tower(engine, role) for role in (0, 1))

    def share_of_the_wins():
        return evaluator.judge(blacks.states, blacks.legal).priors[blacks.shares > 0].sum() / len(blacks.states)

    before = share_of_the_wins()
    fitter = Optimiser(engine, evaluator.network, knowledge.design.families())
    for _ in range(30):
        fitter.fit(whites, Rates(0.001, 0.003, 0.003))
    assert before < 0.4 and share_of_the_wins() > 0.9


def design_without_cells(name):
    engine = engine_of(ggp.load(name))
    return new_knowledge(engine, None, profile_of(engine, 1), np.random.default_rng(1)).design


def test_the_patterns_of_tic_tac_toe_are_its_lines_and_the_other_mark_blocks_them():
    design = design_without_cells("tic_tac_toe")
    found = {tuple(frozenset(design.facts[fact] for fact in part) for part in pattern) for pattern in design.patterns}
    lines = [
        own
        for own in itertools.combinations(itertools.product((1, 2, 3), repeat=2), 3)
        if np.array_equal(np.add(own[0], own[2]), np.multiply(2, own[1]))
    ]
    assert found == {
        tuple(frozenset(f"(cell {row} {column} {mark})" for row, column in line) for mark in marks)
        for line in lines
        for marks in ("xo", "ox")
    }
    assert len(found) == 16


def test_connect_four_has_its_69_lines_in_each_colour():
    assert len(design_without_cells("connect_four").patterns) == 2 * 69
