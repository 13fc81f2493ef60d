import random

import numpy as np
import pytest

import ggp
from ggp.core.game import engine_of
from ggp.core.profile import profile_of
from ggp.core.sampling import random_steps
from ggp.evaluation.network import symmetry
from ggp.geometry.deriving import geometry_of
from ggp.reasoner.game import prover_of
from ggp.reasoner.proving import symmetries
from ggp.runtime.limit import UNLIMITED, Limit
from tests.support.board_games import HEX, SPINNING
from tests.support.rules import TIC_TAC_TOE, quietly
from tests.support.shared import SHARED, needs_shared


def symmetries_of(game, limit=UNLIMITED, with_geometry=True):
    engine = engine_of(game)
    geometry = geometry_of(game) if with_geometry else None
    return symmetry.find_symmetries(engine, geometry, profile_of(engine, 1).states, np.random.default_rng(1), limit)


def symmetry_count(game, limit=UNLIMITED, with_geometry=True):
    return len(np.unique(symmetries_of(game, limit, with_geometry).facts, axis=0))


def check_on_the_prover(game, found):
    """Play a random game on the rules as they are written, beside each of its images."""
    prover = prover_of(game)
    vocabulary = engine_of(game).vocabulary
    steps = list(random_steps(prover, random.Random(1)))
    for facts, moves, roles in zip(*found, strict=True):
        image_of = {fact: vocabulary.facts[image] for fact, image in zip(vocabulary.facts, facts, strict=True)}

        def turned(state, image_of=image_of):
            return frozenset(image_of[fact] for fact in state)

        def turned_move(role, move, moves=moves):
            return vocabulary.moves[moves[engine_of(game).move_number(role, move)]]

        sources = np.argsort(roles).tolist()
        for step in steps:
            state = turned(step.before)
            legal = [{turned_move(role, move) for move in step.legal[role]} for role in sources]
            assert not prover.is_terminal(state) and list(map(set, prover.legal(state))) == legal
            assert prover.advance(state, [turned_move(role, step.moves[role]) for role in sources]) == turned(
                step.after
            )
        end = steps[-1].after
        assert prover.is_terminal(turned(end))
        assert list(prover.goals(turned(end))) == [prover.goals(end)[role] for role in sources]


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


@pytest.mark.parametrize(("name", "count"), [("connect_four", 4), ("breakthrough", 4), ("reversi", 16)])
def test_the_symmetries_of_games_that_are_too_large_to_list_are_proven(name, count):
    game = ggp.load(name, "circuit")
    assert symmetry_count(game) == count
    assert symmetry_count(game, Limit.of(0), with_geometry=False) == 1


def test_the_board_alone_gives_the_images_of_facts_that_lie_off_it(monkeypatch):
    monkeypatch.setattr(symmetry, "alike_dependencies", lambda *_: [])
    game = quietly(HEX, "circuit")
    assert not any(fact.startswith("(group") for fact in geometry_of(game).board.things)
    found = symmetries_of(game)
    assert sorted(found.roles.tolist()) == [[0, 1], [0, 1], [1, 0], [1, 0]]
    check_on_the_prover(game, found)


@pytest.mark.parametrize("with_geometry", [True, False])
def test_a_mirror_swaps_the_two_ways_to_spin(with_geometry):
    game = quietly(SPINNING, "circuit")
    moves = engine_of(game).vocabulary.moves
    found = symmetries_of(game, with_geometry=with_geometry)
    assert sorted(moves[image] for image in found.moves[:, moves.index("spin")]) == ["spin"] * 8 + ["unspin"] * 8
    check_on_the_prover(game, found)


def test_without_a_clock_a_seed_fixes_the_symmetries():
    game = quietly(SPINNING, "circuit")
    first, second = (symmetries_of(game, with_geometry=False) for _ in range(2))
    assert all(map(np.array_equal, first, second))


@needs_shared
@pytest.mark.parametrize(("name", "count"), [("hex", 4), ("pentago", 16), ("gomoku_11x11", 16)])
def test_public_games_need_no_search(name, count, monkeypatch):
    monkeypatch.setattr(symmetries.SymmetryProver, "extent_by_search", lambda *_: symmetries.Extent.UNPROVEN)
    game = quietly((SHARED / "corpus" / "games" / f"{name}.kif").read_text(encoding="utf-8"), "circuit")
    assert symmetry_count(game) == count


@pytest.mark.parametrize("is_listed", [True, False])
@pytest.mark.parametrize(
    "at_a_prize",
    [
        "(<= (goal walker 100) rich)",
        "(<= (goal walker 070) rich) (<= (goal walker 70) (true (x 5)) (true (y 5)))",
        "(<= terminal rich)",
        "(<= (legal walker dig) rich)",
        "(<= (next lucky) rich) (<= (goal walker 100) (true lucky))",
    ],
)
def test_a_mirror_image_that_fails_where_random_play_never_comes_is_dropped(at_a_prize, is_listed, monkeypatch):
    if not is_listed:
        monkeypatch.setattr(symmetries, "edges_of_a_small_game", lambda _: 0)
    check_the_walk(f"(goal walker 10) {at_a_prize}")


def test_a_goal_of_0_counts_where_a_role_may_get_less():
    check_the_walk("(goal walker -10) (<= (goal walker 0) rich)")


def check_the_walk(more_rules):
    """The prizes are in the same rows as columns, so the rules depend on both axes alike."""
    walk = " ".join(f"(succ {n} {n + 1})" for n in range(19))
    for axis, move in (("x", "east"), ("y", "north")):
        walk += f""" (init ({axis} 0)) (<= (legal walker {move}) (true ({axis} ?a)) (succ ?a ?b))
        (<= (next ({axis} ?b)) (does walker {move}) (true ({axis} ?a)) (succ ?a ?b))
        (<= (next ({axis} ?a)) (not (does walker {move})) (true ({axis} ?a)))"""
    walk += f"""(role walker) (legal walker stop) (<= (next stopped) (does walker stop)) (<= terminal (true stopped))
    (<= rich (true (x ?a)) (true (y ?b)) (prize ?a ?b)) {more_rules} (prize 19 12) (prize 12 15) (prize 15 19)"""
    assert symmetry_count(quietly(walk, "circuit")) == 1
    assert symmetry_count(quietly(walk + "(prize 12 19) (prize 15 12) (prize 19 15)", "circuit")) == 2
