"""EnHiC's heuristic, against values worked out on paper from its Figure 2 and formula 1."""

import math
import random

import pytest

import ggp
from ggp.core.game import facts_of
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.scramble import scrambled_names, scrambled_text
from ggp.library import find_source
from ggp.reasoner.game import rules_of
from ggp.runtime.limit import UNLIMITED
from ggp.search.climbing.features import by_path, declared, euclidean, with_feature_probes
from ggp.search.climbing.heuristic import Heuristic, Preservation
from ggp.search.climbing.idle import find_idle_move
from ggp.search.climbing.model import ForwardModel
from ggp.search.climbing.options import EnhicOptions
from tests.support.arcade import level, play

# Each track is a story of what happens to a player that waits: its score at each step, and then how it ends.
TRACKS = {
    "ghost": ([0, 0, 0, 0], 0),
    "rescue": ([0, 0], 100),
    "far": ([0, 0, 0, 0, 0, 0], 0),
    "coins": ([0, 20, 20, 10, 10, 10, 50], 0),
    "bait": ([0, 20, 20], 0),
    "draw": ([0], 75),
}
STORIES = """
(role p) (init (at ghost 0)) (legal p wait) (legal p run)
(<= (next (at ?track ?m)) (does p wait) (true (at ?track ?n)) (succ ?n ?m))
(<= (next (at ?track 0)) (does p run) (ends ?track ?n ?goal))
(<= terminal (true (at ?track ?n)) (ends ?track ?n ?goal))
(<= (goal p ?goal) (true (at ?track ?n)) (or (ends ?track ?n ?goal) (worth ?track ?n ?goal)))
(succ 0 1) (succ 1 2) (succ 2 3) (succ 3 4) (succ 4 5) (succ 5 6) (succ 6 7) (arcade_idle wait)
""" + " ".join(
    " ".join([f"(ends {track} {len(scores)} {goal})", *(f"(worth {track} {n} {x})" for n, x in enumerate(scores))])
    for track, (scores, goal) in TRACKS.items()
)
SCORE = "(<= (arcade_score ?points) (true (at ?track ?n)) (worth ?track ?n ?points))"


def heuristic_of(game, engine, role=0, distance=euclidean):
    probed = ggp.loads(with_feature_probes(rules_of(game), game.roles[role]).kif, engine)
    model = ForwardModel(probed, role, find_idle_move(game, role, UNLIMITED))
    options = EnhicOptions()
    return Heuristic(model, options, distance, Preservation(options.horizon, options.beta, options.epsilon))


def preservation(rules, engine):
    heuristic = heuristic_of(ggp.loads(rules, "prover"), engine)
    frames = heuristic.model.frames_of(*(frozenset([f"(at {track} 0)"]) for track in TRACKS))
    return dict(zip(TRACKS, heuristic.preservation(frames), strict=True))


def values(heuristic, *states):
    return heuristic.costs(heuristic.model.frames_of(*map(facts_of, states))).tolist()


def test_preservation_with_a_score(engine):
    assert preservation(STORIES + SCORE, engine) == pytest.approx(
        {
            "ghost": -13_122_000,  # The paper's Figure 1: -2e7 * 0.9^4
            "rescue": 16_200_000,  # 2e7 * 0.9^2
            "far": 0,  # The sixth step is beyond the horizon.
            "coins": 10_710_000,  # 20e6 * 0.9 - 10e6 * 0.9^3
            "bait": -14_580_000,  # -2e7 * 0.9^3, and the points before it do not count
            "draw": -18_000_000,  # Anything short of 100 is a loss.
        }
    )


def test_preservation_from_goals_alone(engine):
    found = preservation(STORIES, engine)
    assert found["coins"] == pytest.approx(1_071_000) and found["ghost"] == pytest.approx(-13_122_000)
    assert found["draw"] == pytest.approx(9_000_000)  # Half a win: 1e7 * 0.9


def test_the_whole_heuristic(engine):
    game = level("zelda", "A..K ###. M#D.")
    routes = ["", "right right right", "right right right down down left"]
    states = [play(game, route, "(spin 1)") for route in routes]
    # The door, the key and a monster. Then the door, the monster, the key in hand and a point. Then a win.
    expected = [math.sqrt(8) + 3 + 5000, math.sqrt(5) + 5000 - 1000 - 1, -2e7]
    assert values(heuristic_of(game, engine), *states) == pytest.approx(expected, abs=1e-6)
    path = by_path(declared(game, "arcade_link", "player"))
    assert values(heuristic_of(game, engine, distance=path), *states) == [6 + 3 + 5000, 3 + 5000 - 1000 - 1, -2e7]


def test_distances_are_averaged_and_a_loss_is_alpha():
    game = level("frogs", "H..H .... ...~ ...A")
    drowned = play(game, "up", "(spin 1)")
    assert values(heuristic_of(game, "prover"), game.initial, drowned) == pytest.approx([(math.sqrt(18) + 3) / 2, 2e7])


def test_preservation_is_taken_off_the_heuristic():
    game = level("zelda", "A..K ###. M#D.", steps=3)  # Running out of time is a loss.
    assert values(heuristic_of(game, "prover"), game.initial) == pytest.approx([math.sqrt(8) + 5003 + 14_580_000])


def test_a_path_takes_one_way_links_and_has_a_length_where_there_is_none():
    distance = by_path([("a", "1", "b", "1"), ("b", "1", "z", "9")])
    assert [distance(("a", "1"), ("z", "9")), distance(("z", "9"), ("a", "1"))] == [2, 3]


def test_a_relation_may_name_the_role():
    rules = """(role a) (role b) (init on) (legal a x) (legal b x) (<= (next on) (true on))
    (goal a 0) (goal b 0) (arcade_avatar a 0 0) (arcade_avatar b 3 3) (arcade_portal 3 4)"""
    game = ggp.loads(rules, "prover")
    assert [values(heuristic_of(game, "prover", role), game.initial) for role in (0, 1)] == [[5], [1]]


@pytest.mark.parametrize("name", ["aliens", "frogs", "sokoban"])
def test_the_idle_move_is_found_in_scrambled_rules(name):
    sheet = Rulesheet.read(find_source(name))
    rng = random.Random(1)
    names = scrambled_names(sheet, rng)
    game = ggp.loads(scrambled_text(sheet, names, rng), "prover")
    assert find_idle_move(game, game.roles.index(names["player"]), UNLIMITED) == names["wait"]


@pytest.mark.parametrize("name", ["tic_tac_toe", "connect_four", "snake"])
def test_no_move_is_taken_for_idle_where_each_changes_something(name):
    assert find_idle_move(ggp.load(name, "prover"), 0, UNLIMITED) is None
