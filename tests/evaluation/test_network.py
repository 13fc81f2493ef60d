import itertools

import numpy as np
import pytest

import ggp
from ggp.core.game import engine_of
from ggp.evaluation.movers import movers_of
from ggp.evaluation.network.optimiser import Optimiser, Samples
from ggp.evaluation.network.symmetry import find_symmetries
from ggp.reasoner.proving import symmetries
from ggp.runtime.limit import UNLIMITED, Limit
from tests.support.learning import untrained, values_of_packed
from tests.support.rules import TIC_TAC_TOE, quietly


def from_scratch(knowledge, facts, mover):
    """The network as its description has it, on sets and with no increments."""
    design = knowledge.design
    weights = knowledge.weights.astype(float)
    true = {number for number, fact in enumerate(design.facts) if fact in facts}
    rows = [*true, design.bias_row]
    for row, (number, code) in enumerate(design.pattern_states, len(design.facts)):
        pattern = design.patterns[number]
        fits = all((fact in true) == bool(code >> place & 1) for place, fact in enumerate(pattern.facts))
        rows += [row] if fits and true.isdisjoint(pattern.blockers) else []
    sums = weights[rows].sum(axis=0)
    totals = weights[design.bias_row + 1 :].reshape(3, 2, -1)[mover] @ np.maximum(sums, 0.02 * sums)
    return 0.99 * totals / np.sqrt(1 + totals**2)


@pytest.mark.parametrize("name", ["connect_four", "breakthrough"])
def test_following_the_changes_gives_the_values_from_scratch(name):
    game = ggp.load(name)
    knowledge, network, profile = untrained(game)
    engine = engine_of(game)
    states = profile.middles[:60]
    movers = movers_of(engine, engine.stepper().inspect(states))
    values = values_of_packed(engine, network, states)
    expected = [
        from_scratch(knowledge, facts, mover) for facts, mover in zip(engine.unpack(states), movers, strict=True)
    ]
    assert set(movers) == {0, 1} and values == pytest.approx(np.array(expected), abs=1e-4)


def test_the_patterns_of_tic_tac_toe_are_its_lines_and_the_other_mark_blocks_them():
    design = untrained(ggp.load("tic_tac_toe"))[0].design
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
    assert len(untrained(ggp.load("connect_four"))[0].design.patterns) == 2 * 69


@pytest.mark.parametrize(
    ("rules", "count"),
    [
        pytest.param(TIC_TAC_TOE, 8 * 2, id="a square, and swapping sides"),
        pytest.param(TIC_TAC_TOE + "(<= terminal (true (cell 1 1 x)) (true (cell 2 2 o)))", 2, id="one diagonal"),
        pytest.param(TIC_TAC_TOE + "(<= terminal (true (cell 1 2 x)) (true (cell 1 1 o)))", 1, id="none"),
    ],
)
def test_symmetries_are_found_and_no_false_ones(rules, count):
    assert symmetry_count(ggp.loads(rules)) == count


def symmetry_count(game, limit=UNLIMITED):
    _, network, profile = untrained(game)
    found = find_symmetries(engine_of(game), network.wiring, profile.states, np.random.default_rng(1), limit)
    return len(np.unique(found.facts, axis=0))


@pytest.mark.parametrize(("name", "count"), [("connect_four", 4), ("breakthrough", 4), ("reversi", 16)])
def test_the_symmetries_of_games_that_are_too_large_to_list_are_proven(name, count):
    assert symmetry_count(ggp.load(name, "circuit")) == count
    assert symmetry_count(ggp.load(name, "circuit"), Limit.of(0)) == 1


@pytest.mark.parametrize("is_listed", [True, False])
@pytest.mark.parametrize(
    "at_a_prize",
    [
        "(<= (goal walker 100) rich)",
        "(<= terminal rich)",
        "(<= (legal walker dig) rich)",
        "(<= (next lucky) rich) (<= (goal walker 100) (true lucky))",
    ],
)
def test_a_mirror_image_that_fails_where_random_play_never_comes_is_dropped(at_a_prize, is_listed, monkeypatch):
    """The prizes are in the same rows as columns, so the rules depend on both axes alike."""
    if not is_listed:
        monkeypatch.setattr(symmetries, "edges_of_a_small_game", lambda _: 0)
    walk = " ".join(f"(succ {n} {n + 1})" for n in range(19))
    for axis, move in (("x", "east"), ("y", "north")):
        walk += f""" (init ({axis} 0)) (<= (legal walker {move}) (true ({axis} ?a)) (succ ?a ?b))
        (<= (next ({axis} ?b)) (does walker {move}) (true ({axis} ?a)) (succ ?a ?b))
        (<= (next ({axis} ?a)) (not (does walker {move})) (true ({axis} ?a)))"""
    walk += f"""(role walker) (legal walker stop) (<= (next stopped) (does walker stop)) (<= terminal (true stopped))
    (goal walker 10) (<= rich (true (x ?a)) (true (y ?b)) (prize ?a ?b)) {at_a_prize}
    (prize 19 12) (prize 12 15) (prize 15 19)"""
    assert symmetry_count(quietly(walk, "circuit")) == 1
    assert symmetry_count(quietly(walk + "(prize 12 19) (prize 15 12) (prize 19 15)", "circuit")) == 2


def test_what_is_fitted_holds_for_the_images_too():
    game = ggp.load("tic_tac_toe")
    knowledge, network, profile = untrained(game)
    engine = engine_of(game)
    rng = np.random.default_rng(1)

    def after_x_marks(*cells):
        return engine.pack([engine.advance(engine.initial, [f"(mark {cell})", "noop"]) for cell in cells])

    targets = np.array([[0.6, -0.2], [-0.5, 0.1]], np.float32)
    samples = Samples(
        np.tile(after_x_marks("1 1", "1 2"), (256, 1)), np.ones(512, np.int32), np.tile(targets, (256, 1))
    )
    optimiser = Optimiser(
        network, knowledge.design.families(), find_symmetries(engine, network.wiring, profile.states, rng)
    )
    for _ in range(150):
        optimiser.fit(samples, 0.003, rng)
    unseen = after_x_marks("3 3", "2 1")
    assert values_of_packed(engine, network, unseen) == pytest.approx(targets, abs=0.05)
