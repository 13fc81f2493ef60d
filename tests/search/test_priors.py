"""Tree search by PUCT. An evaluator may say where to look, but whatever it says, the proofs have to be right."""

import dataclasses
import functools
import random

import numpy as np
import pytest

import ggp
from ggp.core.game import engine_of
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.mcts.planting import TreeParts
from ggp.search.mcts.search import TreeSearch
from ggp.search.mcts.settings import TreeSettings
from ggp.search.mcts.tree import REST, fullness
from ggp.search.options import TreeOptions
from tests.support.claims import check_tree
from tests.support.equilibria import Oracle
from tests.support.guidance import (
    BLEND,
    LEARNT,
    Biased,
    Indifferent,
    Liar,
    after_choosing,
    best_goals,
    chooser_in,
    guided_search,
    random_network,
)
from tests.support.rules import DEAD_END, ENDLESS, GAMBLE, ONE_MOVE, SIMULTANEOUS, combination, quietly
from tests.support.small_games import KINDS, SmallGame, mean_values, small_game

WIDTH = 30
both_methods = pytest.mark.parametrize("settings", [LEARNT, BLEND], ids=["learnt", "blend"])


def best(search, role=0):
    return search.result(role, random.Random(1))


def shares(search, role):
    rows = search.statistics(role)
    return {row.move: row.visits / sum(row.visits for row in rows) for row in rows}


def is_split(search):
    return REST in search._tree.edges["move"]


def by_the_priors_alone(evaluator, **options):
    return guided_search(evaluator, TreeSettings(puct=True), batch=1, c=1e6, **options)


def test_without_a_policy_the_priors_are_uniform():
    search = by_the_priors_alone(Indifferent(engine_of(ggp.load("connect_four"))))
    search.run(Limit(iterations=700))
    assert list(shares(search, 0).values()) == pytest.approx([1 / 7] * 7, abs=0.01)


def test_where_values_count_for_little_the_visits_follow_the_priors_at_every_depth():
    engine = engine_of(ggp.load("connect_four"))
    search = by_the_priors_alone(Biased(engine, lambda move: 14 if move == "(drop 2)" else 1), memory=1)
    state = engine.initial
    for role in (0, 1, 0):
        search.run(Limit(iterations=3000))  # That fills the tree, so it is compacted after each move.
        assert shares(search, role)["(drop 2)"] == pytest.approx(14 / 20, abs=0.02)
        moves, state = after_choosing(engine, state, "(drop 2)")
        search.advance([moves], state)


@pytest.mark.parametrize("engine_name", ["prover", "circuit"])
def test_priors_need_an_evaluator_and_the_circuit(engine_name):
    engine = engine_of(ggp.load("tic_tac_toe", engine_name))
    parts = TreeParts(LEARNT, evaluator=Indifferent(engine) if engine_name == "prover" else None)
    with pytest.raises(ValueError, match="priors needs an evaluator and the circuit"):
        TreeSearch(engine, engine.initial, TreeOptions(memory=1), 1, parts)


@both_methods
@pytest.mark.parametrize(("threads", "memory", "tactics"), [(1, 16, 0), (2, 16, 2), (1, 1, 1)])
def test_a_liar_does_not_keep_it_from_perfect_play_at_tic_tac_toe(settings, threads, memory, tactics):
    engine = engine_of(ggp.load("tic_tac_toe"))
    policy = engine.without_blunders([0, 1], tactics, 1e8) if tactics else None
    liar = Liar(engine, functools.partial(best_goals, engine))
    rng = random.Random(threads + memory)
    for _ in range(3):
        state = engine.initial
        for _ in range(3):
            state = after_choosing(engine, state, rng.choice(engine.legal(state)[chooser_in(engine, state)]))[1]
        search = guided_search(liar, settings, state, policy=policy, threads=threads, memory=memory)
        while not engine.is_terminal(state):
            role = chooser_in(engine, state)
            search.run(Limit(iterations=20_000))
            result = best(search, role)
            goal = best_goals(engine, state)[role]
            assert result.bounds == (goal, goal)
            assert best_goals(engine, after_choosing(engine, state, result.move)[1])[role] == goal
            moves, state = after_choosing(engine, state, rng.choice(engine.legal(state)[role]))
            search.advance([moves], state)


@pytest.mark.parametrize("kind", ["general sum", "three roles", "chance"])
def test_wide_games_are_solved_with_the_values_of_random_ties(kind):
    splits = 0
    for seed in range(3):
        graph = small_game(random.Random(f"{kind} {seed}"), **KINDS[kind], widths=(14, 24))
        values = mean_values(graph)
        liar = Liar(engine_of(ggp.loads(graph.rules)), lambda state, values=values: values(min(state)))
        for settings in LEARNT, BLEND:
            search = guided_search(liar, settings)
            search.run(Limit(iterations=50_000))
            check_tree(search, Oracle(graph), "s0_0")
            splits += is_split(search)
            assert search.is_solved
            assert search.reading().values[graph.players] == pytest.approx(values("s0_0")[graph.players], abs=0.1)
    assert splits


def doors():
    """Role a keeps 50, or goes on. Then b, a and b again each open one of many doors, of which the last is best."""

    def choice(role, wrong, right):
        return np.array([wrong] * (WIDTH - 1) + [right]).reshape((1, -1) if role else (-1, 1))

    children = {
        "s0_0": np.array([["kept"], ["hall"]]),
        "hall": choice(1, "room", "room"),
        "room": choice(0, "slow", "cellar"),
        "slow": np.array([["level"], ["level"]]),
        "level": np.array([["kept", "lost"]]),
        "cellar": choice(1, "won", "nearly"),
    }
    goals = {"kept": (50, 50), "won": (100, 0), "nearly": (80, 20), "lost": (0, 100)}
    return SmallGame(["a", "b"], goals, children, is_duel=True)


def fond_of_the_first_doors(graph):
    return Biased(engine_of(ggp.loads(graph.rules)), lambda move: 1 if int(move[1:]) < 4 else 1e-6)


@both_methods
@pytest.mark.parametrize("transpositions", [False, True])
def test_the_only_good_move_is_found_in_the_rest_of_a_split_node(settings, transpositions):
    graph = doors()
    settings = dataclasses.replace(settings, transpositions=transpositions)
    search = guided_search(fond_of_the_first_doors(graph), settings)
    search.run(Limit(iterations=400_000))
    check_tree(search, Oracle(graph), "s0_0")
    assert is_split(search) and best(search)[:3] == ("m1", 80, (80, 80))
    assert search.reading().line({})[2:] == [(f"m{WIDTH - 1}", "m0"), ("m0", f"m{WIDTH - 1}")]


@pytest.mark.parametrize("at_once", [False, True])
def test_a_proof_is_kept_when_play_goes_through_the_rest(at_once):
    graph = doors()
    evaluator = fond_of_the_first_doors(graph)
    search = guided_search(evaluator, dataclasses.replace(LEARNT, transpositions=False))
    search.run(Limit(iterations=100_000))
    line = [("m1", "m0"), ("m0", "m20"), (f"m{WIDTH - 1}", "m0")]
    steps = [(line, "cellar")] if at_once else [(line[:1], "hall"), (line[1:2], "room"), (line[2:], "cellar")]
    for moves, state in steps:
        search.advance(moves, frozenset([state]))
        check_tree(search, Oracle(graph), state)
        assert search.reading().bounds[0, 0] == 80
    assert best(search, 1)[:3] == (f"m{WIDTH - 1}", 20, (20, 20)) and len(search.statistics(1)) == WIDTH


def test_a_uniform_root_and_an_assumed_move_work_with_priors():
    graph = doors()
    search = guided_search(fond_of_the_first_doors(graph), state=frozenset(["room"]))
    search.assume(("m2", "m0"), (0, 100), [(0, 0), (100, 100)])
    search.search_uniformly()
    search.run(Limit(iterations=20_000))
    check_tree(search, Oracle(graph), "room")
    assert search.reading().are_solved().all() and best(search).move == f"m{WIDTH - 1}"


def test_a_rival_to_whom_all_moves_are_alike_takes_those_of_the_rest_as_often_as_any():
    children = {"s0_0": np.array([["kept"], ["hall"]]), "hall": np.array([["won"] * 6 + ["lost"] * (WIDTH - 6)])}
    graph = SmallGame(["a", "b"], {"kept": (10, 30), "won": (100, 30), "lost": (0, 30)}, children, is_duel=False)
    search = guided_search(fond_of_the_first_doors(graph))
    search.run(Limit(iterations=5000))
    assert is_split(search) and best(search)[:2] == ("m1", pytest.approx(100 * 6 / WIDTH))


WORDS = " ".join(f"(word {number})" for number in range(WIDTH)) + " ".join(f"(succ {n} {n + 1})" for n in range(8))

# In turn each says one of many words, and all are remembered. The last to say word 0 wins.
CHATTER = f"""(role a) (role b) (init (turn a)) (init (at 0)) (init (leads b)) (other a b) (other b a) {WORDS}
(<= (legal ?r (say ?w)) (true (turn ?r)) (word ?w)) (<= (legal ?r wait) (other ?r ?s) (true (turn ?s)))
(<= (next (said ?w)) (or (true (said ?w)) (does ?r (say ?w)))) (<= (next (leads ?r)) (does ?r (say 0)))
(<= (next (leads ?r)) (true (leads ?r)) (other ?r ?s) (not (does ?s (say 0))))
(<= (next (turn ?s)) (true (turn ?r)) (other ?r ?s)) (<= (next (at ?m)) (true (at ?n)) (succ ?n ?m))
(<= terminal (true (at 8))) (<= (goal ?r 100) (true (leads ?r))) (<= (goal ?r 0) (other ?r ?s) (true (leads ?s)))"""


def test_a_win_that_the_policy_has_no_hope_for_is_still_taken():
    """Where tactics take the wins in self-play, a policy never learns them. Nor does a tree keep an edge for them."""
    engine = engine_of(ggp.loads(CHATTER.replace("(say 0)", "(say 9)") + "(<= terminal (true (said 9)))"))
    evaluator = Biased(engine, lambda move: 1e-6 if move == "(say 9)" else 1)
    search = guided_search(evaluator, batch=1)
    search.run(Limit(iterations=10))
    assert best(search)[:3] == ("(say 9)", 100, (100, 100))


@both_methods
@pytest.mark.parametrize("threads", [1, 2])
def test_a_full_tree_of_split_nodes_is_compacted_and_kept(settings, threads):
    engine = engine_of(ggp.loads(CHATTER))
    search = guided_search(Indifferent(engine), settings, memory=1, threads=threads)
    state = engine.initial
    for ply in range(8):
        role = ply % 2
        calls = iter(range(600))
        search.run(Limit(iterations=20_000) if threads == 1 else UNLIMITED.or_when(lambda c=calls: next(c, -1) < 0))
        assert ply or (fullness(search._tree) == 1 and is_split(search))
        assert best(search, role).bounds[role] == 100 * role  # The second role can always win.
        visits, _, move = search.statistics(role)[0]
        moves, state = after_choosing(engine, state, move)
        search.advance([moves], state)
        if ply < 3:
            assert sum(row.visits for row in search.statistics(1 - role)) > visits / 4


@both_methods
@pytest.mark.parametrize(
    "changes", [{}, {"solver": False, "mixed": False}, {"expand_after": 8}, {"expand_after": np.inf}], ids=str
)
def test_chance_moves_at_once_and_dead_ends_get_their_true_values(settings, changes):
    options = {name: value for name, value in changes.items() if name == "expand_after"}
    settings = settings if options else dataclasses.replace(settings, **changes)
    for rules, move, value in [(GAMBLE, "bold", 75), (SIMULTANEOUS, "best", 90), (DEAD_END, "trap", 30)]:
        search = guided_search(random_network(ggp.loads(rules)), settings, **options)
        search.run(Limit(iterations=3000))
        assert best(search)[:2] == (move, pytest.approx(value, abs=3))


@both_methods
def test_in_an_endless_game_the_evaluator_has_the_last_word(settings):
    search = guided_search(Indifferent(engine_of(quietly(ENDLESS + "(legal p rest)", "circuit"))), settings)
    assert search.run(Limit(iterations=40)) == 40
    assert best(search).value == 7  # That is the highest goal, to which the evaluator's 50 is cut down.


def test_a_state_with_more_moves_than_fit_is_judged_but_gets_no_node():
    digits = " ".join(f"(digit {number})" for number in range(91))
    rules = f"""(role p) (init start) {digits} (<= (legal p on) (true start)) (<= (legal p off) (true start))
    (<= (next wide) (does p on)) (<= (legal p (pick ?a ?b)) (true wide) (digit ?a) (digit ?b))
    (<= (next done) (not (does p on))) (<= (next lucky) (does p (pick 90 90))) (<= terminal (true done))
    (<= (goal p 100) (true lucky)) (<= (goal p 10) (not (true lucky)))"""
    search = guided_search(Indifferent(engine_of(ggp.loads(rules))))
    search.run(Limit(iterations=200))
    assert best(search)[:3] == ("on", pytest.approx(50, abs=1), (10, 100))
    search.advance([["on"]], frozenset(["wide"]))
    search.run(Limit(iterations=20_000))
    assert best(search)[:2] == ("(pick 90 90)", 100)


@pytest.mark.parametrize(("at_once", "later"), [(100, 200), (-50, -10), (4999, 5000)])
def test_goals_outside_0_to_100_keep_their_order(at_once, later):
    rules = f"""(role a) (init start) (<= (legal a now) (true start)) (legal a on) (<= (next early) (does a now))
    (<= (next middle) (true start) (does a on)) (<= (next late) (true middle))
    (<= terminal (or (true early) (true late)))
    (<= (goal a {at_once}) (true early)) (<= (goal a {later}) (true late))"""
    search = guided_search(random_network(quietly(rules, "circuit")))
    search.run(Limit(iterations=100))
    assert best(search)[:3] == ("on", later, (later, later))


def test_a_poor_ending_that_was_seen_does_not_outweigh_what_the_evaluator_expects():
    rules = combination(12) + "(legal p quit) (<= (next gone) (does p quit)) (<= terminal (true gone))"
    rules = rules.replace("terminal (not wrong)", "(true (at 12)) (not wrong)") + "(<= (goal p 10) (true gone))"
    search = guided_search(Indifferent(engine_of(quietly(rules, "circuit"))), keeps_best_line=True)
    search.run(Limit(iterations=300))
    assert search._shared.best_line.moves == ["quit"] and best(search).move != "quit"


def test_a_line_that_is_as_good_as_the_evaluator_expects_is_played():
    engine = engine_of(ggp.loads(ONE_MOVE + "(legal p a)"))
    search = guided_search(Indifferent(engine), keeps_best_line=True)
    search.run(Limit(iterations=10))
    assert best(search).line == ("a",)


def test_a_proven_leaf_counts_with_its_value_where_its_playout_is_cut_off():
    """Chance comes to the proven side again and again. All results are 50, so none may seem to vary."""
    rules = f"""(role a) (role random) (init (at 0)) {WORDS} (<= (legal a (say ?w)) (true long) (word ?w))
    (<= (legal a wait) (not (true long))) (<= (legal random (go ?w)) (true (at 0)) (succ ?w ?v))
    (<= (legal random wait) (not (true (at 0)))) (<= (next long) (or (true long) (does random (go 0))))
    (<= (next (said ?n ?w)) (or (true (said ?n ?w)) (and (true (at ?n)) (does a (say ?w)))))
    (<= (next (at ?m)) (true (at ?n)) (succ ?n ?m)) (<= terminal (true (at 8)))
    (<= (goal a 50) terminal) (<= (goal a 100) (true (said 1 0)) (true (said 1 1))) (goal random 0)"""
    search = guided_search(Indifferent(engine_of(quietly(rules, "circuit"))))
    done = search.run(Limit(iterations=2000))
    count, total, _ = search._shared.tally[:, 0]
    assert count == done == 2000 and total / count == pytest.approx(50)
