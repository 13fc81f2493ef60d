"""What `auto` finds out about a game, and what it makes of it."""

import random
import re
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest

import gamemaster
import ggp
from ggp.core.batch import CUT_OFF, TERMINAL
from ggp.core.game import engine_of
from ggp.core.sampling import random_games
from ggp.gdl.scramble import scrambled_names, scrambled_text
from ggp.players.studious import Studious
from ggp.reasoner.game import rules_of
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.autoconfig.regression import families
from ggp.search.mcts.search import TreeSearch
from ggp.search.mcts.tree import fullness
from ggp.search.options import AutoOptions
from ggp.strategy import choosing
from ggp.strategy.amaf import amaf_correlation
from ggp.strategy.choosing import study
from tests.support.rules import DEAD_END, GAMBLE, SIMULTANEOUS

# Rock beats scissors by 50, scissors paper by 5, and paper rock by 25. Each is played as often as the others' margin.
UNEVEN_ROSHAMBO = """
(role a) (role b) (init fresh) (other a b) (other b a) (hand rock) (hand paper) (hand scissors)
(pays rock scissors 100) (pays scissors rock 0) (pays scissors paper 55) (pays paper scissors 45)
(pays paper rock 75) (pays rock paper 25) (<= (pays ?h ?h 50) (hand ?h))
(<= (legal ?r ?h) (role ?r) (hand ?h)) (<= (next (showed ?r ?h)) (does ?r ?h)) (<= terminal (not (true fresh)))
(<= (goal ?r ?g) (other ?r ?s) (true (showed ?r ?h)) (true (showed ?s ?i)) (pays ?h ?i ?g))
"""

# Each in turn claims one of 20 things, and whoever gets number 7 wins. Random games have it claimed at any time.
CLAIMS = """(role a) (role b) (init (turn a)) (other a b) (other b a)
    (<= (legal ?r (claim ?n)) (true (turn ?r)) (thing ?n) (not (taken ?n)))
    (<= (legal ?r wait) (role ?r) (not (true (turn ?r)))) (<= (taken ?n) (true (has ?r ?n)))
    (<= (next (turn ?s)) (true (turn ?r)) (other ?r ?s))
    (<= (next (has ?r ?n)) (or (true (has ?r ?n)) (does ?r (claim ?n))))
    (<= open (thing ?n) (not (taken ?n))) (<= terminal (not open))
    (<= (goal ?r 100) (true (has ?r 7))) (<= (goal ?r 0) (role ?r) (not (true (has ?r 7))))""" + " ".join(
    f"(thing {n})" for n in range(20)
)

# As CLAIMS, but at every other one of a role's turns, number 7 is a loss for whoever claims it.
BAIT = (
    re.sub(r"\(<= \(goal.*", "", CLAIMS.replace("(thing 0)", "\n(thing 0)"))
    + """
    (init (beat 0)) (then 0 1) (then 1 2) (then 2 3) (then 3 0) (lucky 0) (lucky 1)
    (<= (next (beat ?c)) (true (beat ?b)) (then ?b ?c)) (<= (next (won ?r)) (true (won ?r)))
    (<= (next (won ?r)) (does ?r (claim 7)) (true (beat ?b)) (lucky ?b))
    (<= (next (won ?s)) (does ?r (claim 7)) (true (beat ?b)) (not (lucky ?b)) (other ?r ?s))
    (<= (goal ?r 100) (true (won ?r))) (<= (goal ?r 0) (role ?r) (not (true (won ?r))))"""
)

# A role that drops its guard may be struck in the next turn. If nobody does, the game never ends.
STANDOFF = """(role a) (role b) (init (turn a)) (other a b) (other b a)
    (<= (legal ?r wait) (role ?r)) (<= (legal ?r relax) (true (turn ?r)))
    (<= (legal ?r strike) (true (turn ?r)) (true unguarded)) (<= (next unguarded) (does ?r relax))
    (<= (next (turn ?s)) (true (turn ?r)) (other ?r ?s)) (<= (next (won ?r)) (does ?r strike))
    (<= terminal (true (won ?r))) (<= (goal ?r 100) (true (won ?r))) (<= (goal ?r 0) (role ?r) (not (true (won ?r))))"""


def studied(game, games=4000, **options):
    return study(engine_of(game), AutoOptions(**options), 1, Limit(iterations=games))


def searched(game, iterations, seed=1, **options):
    engine = engine_of(game)
    options = {"iterations": iterations, **options}
    search = TreeSearch(engine, engine.initial, AutoOptions(**options), seed, config=studied(game, **options))
    search.run(iterations)
    return search


def disguised(game):
    sheet = rules_of(game)
    rng = random.Random(1)
    return ggp.loads(scrambled_text(sheet, scrambled_names(sheet, rng), rng))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("connect_four", {"tactics"}),
        ("breakthrough", {"tactics", "mast", "rave"}),
        ("checkers", {"value"}),
        ("goofspiel", set()),
    ],
)
def test_the_parts_follow_from_the_game_and_not_from_its_names(name, expected):
    for game in (ggp.load(name), disguised(ggp.load(name))):
        config = studied(game)
        assert {part for part in ("tactics", "mast", "rave", "value") if getattr(config, part)} == expected


def test_a_move_that_is_good_later_is_found_to_be_good_now_or_not():
    def measured(rules):
        return amaf_correlation(engine_of(ggp.loads(rules)), 20, random.Random(1), Limit(iterations=1))

    assert measured(CLAIMS) > 0.8 and measured(BAIT) < 0.2
    config = studied(ggp.loads(BAIT))
    assert not config.rave and not config.mast


@pytest.mark.parametrize(("measured", "gets_a_value"), [(0.1, True), (0.38, False)])
def test_among_few_moves_only_a_clear_disagreement_calls_for_a_rough_value(measured, gets_a_value, monkeypatch):
    monkeypatch.setattr(choosing, "amaf_correlation", lambda *_: measured)
    monkeypatch.setattr(choosing.ValueTrainer, "reliability", lambda *_: 0.55)
    assert bool(studied(ggp.load("checkers"), decisive=0).value) == gets_a_value


def test_what_the_options_settle_is_not_measured(monkeypatch):
    monkeypatch.setattr(choosing, "amaf_correlation", lambda *_: pytest.fail("the correlation was measured"))
    config = studied(ggp.load("breakthrough"), value=False, mast=0.5, rave=0)
    assert (config.value, config.mast, config.rave) == (None, 0.5, 0)


def test_agreement_is_not_claimed_without_time_to_measure_it():
    assert amaf_correlation(engine_of(ggp.loads(CLAIMS)), 20, random.Random(1), Limit.of(0)) is None


def test_tactics_do_not_see_so_far_that_playouts_never_end():
    game = ggp.loads(STANDOFF)
    engine = engine_of(game)

    def endings(**options):
        simulator = studied(game, **options).tactics.simulator(1)
        return set(random_games(engine, simulator, 1024, UNLIMITED).endings)

    assert endings(decisive=2) == {CUT_OFF} and endings() == {TERMINAL}


def test_a_study_that_had_no_time_is_made_again_once_there_is_some():
    game = ggp.load("connect_four")
    player = Studious(AutoOptions(threads=1), ["playouts"])

    def turn(seconds):
        clock = SimpleNamespace(time_left=seconds, has_run_out=False)
        role = game.roles[0]

        def on_proposal(move, value, iterations):
            clock.time_left *= not iterations

        position = {"state": game.initial, "legal": game.legal(game.initial, role), "percepts": (), "history": ()}
        return ggp.Turn(game=game, role=role, rng=random.Random(1), _clock=clock, _on_proposal=on_proposal, **position)

    player.ponder(turn(0))
    assert not player._search._shared.config.tactics
    player.choose(turn(60))
    search = player._search
    assert search._shared.config.tactics
    player.choose(turn(600))
    assert player._search is search


def test_rave_is_for_games_of_placing_and_finds_the_move_that_counts():
    game = ggp.loads(CLAIMS)
    assert studied(game).rave
    visits, _, move = searched(game, 300, mast=0).statistics(0)[0]
    assert move == "(claim 7)" and visits > 250


def test_move_statistics_learn_the_move_that_counts():
    game = ggp.loads(CLAIMS)
    search = searched(game, 5000, rave=0, mast=0.5, solver=False, c=1e6)
    engine = engine_of(game)
    ranking = search._shared.move_values.ranking
    assert [engine.move_text(ranking[first]) for first in engine.vocabulary.first_move[:2]] == ["(claim 7)"] * 2


def test_options_overrule_the_study():
    config = studied(ggp.load("connect_four"), decisive=0, mast=0.25, rave=10, value=True, cut=3, solver=False)
    assert (config.tactics, config.mast, config.rave, config.cut, config.solver) == (
        None,
        0.25,
        10,
        3,
        False,
    ) and config.value


def test_it_finds_material_in_checkers():
    game = ggp.load("checkers")
    weights = dict(zip(engine_of(game).compiled.facts, studied(game, 20_000).value.weights[0], strict=True))
    own, other = game.roles
    worth = {
        piece: np.mean([weight for fact, weight in weights.items() if fact.endswith(f" {piece})")])
        for piece in (f"{own}_king", f"{own}_man", f"{other}_man", f"{other}_king")
    }
    king, man, other_man, other_king = worth.values()
    assert king > man > 2 and other_king < other_man < -2


def test_facts_share_a_family_where_they_differ_in_some_arguments_only():
    facts = ["(at 1 x)", "(at 2 x)", "(at 2 o)", "over"]
    members = {}
    for fact, family in zip(*families(facts), strict=True):
        members.setdefault(family, []).append(int(fact))
    assert sorted(members.values()) == [[0], [0, 1], [0, 1, 2], [1], [1, 2], [2], [3]]


def test_a_study_without_time_still_gives_a_search():
    engine = engine_of(ggp.load("checkers"))
    config = study(engine, AutoOptions(), 1, Limit.of(0))
    assert TreeSearch(engine, engine.initial, AutoOptions(), 1, config=config).run(300) == 300 and not config.value


@pytest.mark.parametrize("role", [0, 1])
def test_simultaneous_moves_are_mixed_so_that_no_reply_gains(role, engine):
    search = searched(ggp.loads(UNEVEN_ROSHAMBO, engine), 20_000 if engine == "circuit" else 6000)
    rng = random.Random(1)
    played = Counter(search.best_move(role, rng).move for _ in range(1000))
    shares = [played[move] / 1000 for move in ("rock", "paper", "scissors")]
    assert shares == pytest.approx([1 / 16, 10 / 16, 5 / 16], abs=0.07)


def test_where_goals_do_not_conflict_each_plays_for_its_own(engine):
    search = searched(ggp.loads(SIMULTANEOUS, engine), 500)
    assert [search.best_move(role, random.Random()).move for role in (0, 1)] == ["best", "best"]


def test_of_moves_with_equal_visits_it_plays_the_best():
    search = searched(ggp.loads(SIMULTANEOUS, "prover"), 3)
    assert search.best_move(0, random.Random()).move == "best"


def test_a_node_knows_how_much_its_results_vary():
    tree = searched(ggp.loads(CLAIMS), 20_000, rave=0, mast=0, solver=False, c=1e6)._tree
    root = tree.header["root"][0]
    edges = tree.edges[tree.first_edge[root, 0] : tree.first_edge[root, 1]]
    lowest, *others = sorted(tree.nodes["variance"][edges["child"]])
    assert lowest == 0 and others == pytest.approx([100**2 * 9 / 19 * 10 / 19] * 19, rel=0.1)  # 7 is taken, or open.


def test_the_tree_spends_its_memory_ever_more_slowly():
    search = searched(ggp.load("breakthrough"), 150_000, memory=4)
    assert 0.5 < fullness(search._tree) < 1


@pytest.mark.parametrize("rules", [GAMBLE, DEAD_END])
def test_it_plays_odd_games(rules):
    game = ggp.loads(rules)
    players = ["auto:iterations=500"] * sum(role != "random" for role in game.roles)
    assert not gamemaster.match(game, players, seed=1).errors


def test_a_match_on_a_budget_repeats_and_is_won():
    one, again = (gamemaster.match("checkers", ["auto:iterations=600", "random"], seed=1) for _ in range(2))
    assert one.moves == again.moves and one.goals[0] > one.goals[1]
