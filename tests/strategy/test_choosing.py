"""What `auto` finds out about a game, and what it makes of it."""

import random
import re
from collections import Counter

import pytest

import gamemaster
import ggp
from ggp.core.batch import CUT_OFF, TERMINAL
from ggp.core.game import engine_of
from ggp.core.profile import profile_of
from ggp.core.sampling import random_games
from ggp.gdl.scramble import scrambled_names, scrambled_text
from ggp.reasoner.game import rules_of
from ggp.runtime.clock import Clock
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.mcts.tree import fullness
from ggp.strategy.amaf import amaf_correlation
from ggp.strategy.building import new_search
from ggp.strategy.strategy import Evaluation
from ggp.strategy.study import Study
from tests.support import searches
from tests.support.rules import DEAD_END, GAMBLE, SIMULTANEOUS
from tests.support.searches import CountingClock, driver_of, root_of, studied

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


def tree_of(game, **options):
    return studied(game, **options).strategy.tree


def searched(game, iterations, **options):
    return searches.searched(game, iterations, games=4000, **options)[0]


def parts_of(strategy):
    used = {part for part in ("decisive", "mast", "rave") if getattr(strategy.tree, part)}
    return used | {"value"} if strategy.evaluation else used


def disguised(game):
    sheet = rules_of(game)
    rng = random.Random(1)
    return ggp.loads(scrambled_text(sheet, scrambled_names(sheet, rng), rng))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("connect_four", {"decisive"}),
        ("breakthrough", {"decisive", "mast", "rave"}),
        ("checkers", {"value"}),
        ("goofspiel", set()),
    ],
)
def test_the_parts_follow_from_the_game_and_not_from_its_names(name, expected):
    for game in (ggp.load(name), disguised(ggp.load(name))):
        assert parts_of(studied(game).strategy) == expected


def test_a_move_that_is_good_later_is_found_to_be_good_now_or_not():
    def measured(rules):
        return amaf_correlation(engine_of(ggp.loads(rules)), 20, random.Random(1), Limit(iterations=1))

    assert measured(CLAIMS) > 0.8 and measured(BAIT) < 0.2
    assert not parts_of(studied(ggp.loads(BAIT)).strategy) & {"mast", "rave"}


@pytest.mark.parametrize(("reliability", "gets_a_value"), [(0.9, True), (0.55, False)])
def test_a_value_is_used_only_if_it_proves_reliable(reliability, gets_a_value, monkeypatch):
    monkeypatch.setattr(Study, "reliability", lambda *_: reliability)
    assert bool(studied(ggp.load("checkers"), decisive=0).strategy.evaluation) == gets_a_value


def test_what_the_options_settle_is_not_measured(monkeypatch):
    monkeypatch.setattr(Study, "amaf_correlation", lambda *_: pytest.fail("the correlation was measured"))
    assert parts_of(studied(ggp.load("breakthrough"), value=False, mast=0.5, rave=0).strategy) == {"decisive", "mast"}


def test_agreement_is_not_claimed_without_time_to_measure_it():
    assert amaf_correlation(engine_of(ggp.loads(CLAIMS)), 20, random.Random(1), Limit.of(0)) is None


def test_tactics_do_not_see_so_far_that_playouts_never_end():
    game = ggp.loads(STANDOFF)
    engine = engine_of(game)

    def endings(**options):
        plan = studied(game, **options)
        simulator = plan.findings.tactics[plan.strategy.tree.decisive].simulator(1)
        return set(random_games(engine, simulator, 1024, UNLIMITED).endings)

    assert endings(decisive=2) == {CUT_OFF} and endings() == {TERMINAL}


@pytest.mark.parametrize("options", ["learn=false", "iterations=1000"])
def test_a_study_that_had_no_time_is_made_again_once_there_is_some(options, monkeypatch):
    looks = []
    monkeypatch.setattr(Study, "look", lambda *given, look=Study.look: looks.append(1) or look(*given))
    driver = driver_of(f"auto:threads=1,{options}", ggp.load("connect_four"))
    assert (
        driver.start(CountingClock(0.1, looks=4)).strategy == "tree search, because there was no time to study the game"
    )
    for seconds in (60, 600):
        said = driver.choose(CountingClock(seconds, looks=600), lambda _: None).strategy
        assert said.startswith("tree search with playouts that take wins and avoid losses, because taking wins makes")
    assert len(looks) == 2


@pytest.mark.parametrize(
    ("name", "player", "said"),
    [
        ("maze", "auto", "the puzzle solvers, because no other role ever has a choice"),
        ("kuhn_poker", "auto", "an equilibrium, because the state is hidden, and the game is small enough to solve"),
        ("krieg_tic_tac_toe", "auto", "tree search over information sets, because the state is hidden, and no eq"),
        ("frogs", "auto", "plans made with hindsight, because one player faces chance"),
        ("tic_tac_toe", "learner", "with a network learnt by self-play, because what was learnt was asked for"),
    ],
)
def test_it_says_what_it_chose_and_why(name, player, said):
    assert said in driver_of(f"{player}:iterations=100", ggp.load(name)).start(Clock()).strategy


def test_rave_is_for_games_of_placing_and_finds_the_move_that_counts():
    game = ggp.loads(CLAIMS)
    assert tree_of(game).rave
    visits, _, move = searched(game, 300, mast=0).statistics(0)[0]
    assert move == "(claim 7)" and visits > 250


def test_move_statistics_learn_the_move_that_counts():
    game = ggp.loads(CLAIMS)
    search = searched(game, 5000, rave=0, mast=0.5, solver=False, c=1e6)
    engine = engine_of(game)
    ranking = search._shared.move_values.ranking
    assert [engine.move_text(ranking[first]) for first in engine.vocabulary.first_move[:2]] == ["(claim 7)"] * 2


def test_options_overrule_the_study():
    strategy = studied(
        ggp.load("connect_four"), decisive=0, mast=0.25, rave=10, value=True, cut=3, solver=False
    ).strategy
    tree = strategy.tree
    assert (tree.decisive, tree.mast, tree.rave, tree.cut, tree.solver) == (0, 0.25, 10, 3, False)
    assert strategy.evaluation == Evaluation.PLAYOUT_VALUE


def test_it_finds_material_in_checkers():
    game = ggp.load("checkers")
    engine = engine_of(game)
    plan = studied(game, 20_000)
    evaluator = plan.findings.evaluators[plan.strategy.evaluation]
    states = engine.unpack(profile_of(engine, 1).middles)

    def mean_value(states):
        packed = engine.pack(states)
        return evaluator.values_for(0, packed, evaluator.stepper.inspect(packed)).mean()

    def worths(role):
        """What the first role loses with one of a role's kings, and with a man, in the states that have both."""
        kinds = [f" {role}_king)", f" {role}_man)"]
        both = [state for state in states if all(any(x.endswith(kind) for x in state) for kind in kinds)]
        without = [[state - {min(x for x in state if x.endswith(kind))} for state in both] for kind in kinds]
        return [mean_value(both) - mean_value(own) for own in without]

    (king, man), (other_king, other_man) = map(worths, game.roles)
    assert king > man > 2 and other_king < other_man < -2


def test_a_study_without_time_still_gives_a_search():
    game = ggp.load("checkers")
    plan = studied(game, limit=Limit.of(0))
    assert new_search(plan, root_of(game), UNLIMITED).run(Limit(iterations=300)) == 300 and not plan.strategy.evaluation


@pytest.mark.parametrize("role", [0, 1])
def test_simultaneous_moves_are_mixed_so_that_no_reply_gains(role, engine):
    search = searched(ggp.loads(UNEVEN_ROSHAMBO, engine), 20_000 if engine == "circuit" else 6000)
    rng = random.Random(1)
    played = Counter(search.result(role, rng).move for _ in range(1000))
    shares = [played[move] / 1000 for move in ("rock", "paper", "scissors")]
    assert shares == pytest.approx([1 / 16, 10 / 16, 5 / 16], abs=0.07)


def test_where_goals_do_not_conflict_each_plays_for_its_own(engine):
    search = searched(ggp.loads(SIMULTANEOUS, engine), 500)
    assert [search.result(role, random.Random()).move for role in (0, 1)] == ["best", "best"]


def test_of_moves_with_equal_visits_it_plays_the_best():
    search = searched(ggp.loads(SIMULTANEOUS, "prover"), 3)
    assert search.result(0, random.Random()).move == "best"


def test_a_node_knows_how_much_its_results_vary():
    tree = searched(ggp.loads(CLAIMS), 20_000, rave=0, mast=0, solver=False, c=1e6)._tree
    root = tree.header["root"][0]
    edges = tree.edges[tree.first_edge[root, 0] : tree.first_edge[root, 1]]
    lowest, *others = sorted(tree.nodes["variance"][edges["child"]])
    assert lowest == 0 and others == pytest.approx([100**2 * 9 / 19 * 10 / 19] * 19, rel=0.1)  # 7 is taken, or open.


def test_the_tree_spends_its_memory_ever_more_slowly():
    search = searched(ggp.load("breakthrough"), 150_000, memory=4)
    assert 0.5 < fullness(search._tree) < 1


@pytest.mark.parametrize(("rules", "move"), [(GAMBLE, "bold"), (DEAD_END, "trap")])
def test_it_finds_the_best_move_of_odd_games(rules, move):
    record = gamemaster.match(ggp.loads(rules), ["auto:iterations=500"], seed=1)
    assert record.moves[0][0] == move and not record.errors


def test_a_match_on_a_budget_repeats_and_is_won():
    one, again = (gamemaster.match("checkers", ["auto:iterations=600", "random"], seed=1) for _ in range(2))
    assert one.moves == again.moves and one.goals[0] > one.goals[1]
