"""What is proven must hold in a plain list of a game's states, which the prover makes."""

import itertools
import math
import random
import subprocess
import sys

import numpy as np
import pytest

import ggp
from ggp.core.game import engine_of
from ggp.core.graph import small_graph
from ggp.reasoner.proving import endings, outline, turns
from ggp.reasoner.proving.diagram import diagram_of
from ggp.reasoner.proving.endings import prove_endings
from ggp.reasoner.proving.formula import Undecided
from ggp.reasoner.proving.reachable import Reachable
from ggp.reasoner.proving.turns import takes_turns
from ggp.runtime.bits import pack_flags
from ggp.runtime.limit import UNLIMITED, Limit
from tests.support.generated import random_game, random_graph_game
from tests.support.rules import TIC_TAC_TOE, quietly
from tests.support.small_games import KINDS, small_game


def chain(relation, length):
    return " ".join(f"({relation} {n} {n + 1})" for n in range(length))


# Random play never opens the lock, which takes `turn` 30 times in a row. The lamps make the game too large to list.
LOCK = f"""(role a) (role b) (init (tumbler 0)) {chain("succ", 30)} {chain("lamp", 20)}
(legal a turn) (legal a leave) (<= (legal a (light ?n)) (lamp ?n ?m)) (legal b wait)
(<= (next (tumbler ?m)) (does a turn) (true (tumbler ?n)) (succ ?n ?m))
(<= (next (tumbler 0)) (not (does a turn))) (<= (next left) (does a leave))
(<= (next (lit ?n)) (does a (light ?n))) (<= (next (lit ?n)) (true (lit ?n)))
(<= open (true (tumbler 30))) (<= terminal (true left)) (<= (goal a 40) (true left)) (<= (goal b 60) (true left))
"""

# They take turns to build roads, and the first wins if those lead from 0 to 3. A ring of roads is no way there.
ROADS = """(role a) (role b) (other a b) (other b a) (init (control a)) (init (step 0)) (succ 0 1) (succ 1 2) (succ 2 3)
(link 0 1) (link 1 2) (link 2 1) (link 2 3) (link 3 2) (link 3 1)
(<= (legal ?p (build ?x ?y)) (true (control ?p)) (link ?x ?y) (not (true (road ?x ?y))))
(<= (legal ?p wait) (other ?p ?q) (true (control ?q))) (<= (next (control ?p)) (other ?p ?q) (true (control ?q)))
(<= (next (road ?x ?y)) (does ?p (build ?x ?y))) (<= (next (road ?x ?y)) (true (road ?x ?y)))
(<= (next (step ?n)) (true (step ?m)) (succ ?m ?n)) (<= terminal (true (step 3)))
(reached 0) (<= (reached ?y) (reached ?x) (true (road ?x ?y)))
(<= (goal a 100) (reached 3)) (<= (goal b 100) (not (reached 3)))
(<= (goal b 70) (reached 1) (not (true (road 0 1))) (reached 3))
"""


@pytest.fixture
def without_lists(monkeypatch):
    """No game counts as small."""
    for module in (endings, turns):
        monkeypatch.setattr(module, "small_graph", lambda *_: None)


@pytest.fixture
def by_induction(monkeypatch, without_lists):
    """Nor does an outline prove anything, which would spare a duel the induction."""
    monkeypatch.setattr(endings, "_in_outline", lambda engine, _: endings.unproven_endings(engine))


def circuit(rules):
    return engine_of(quietly(rules, "circuit"))


def listed(prover, start):
    """The legal moves of each state that can be reached, or None where the game is over."""
    states = {}
    waiting = [start]
    while waiting:
        state = waiting.pop()
        if state not in states:
            is_over = prover.is_terminal(state) or not all(prover.legal(state))
            states[state] = None if is_over else prover.legal(state)
            waiting += [prover.advance(state, moves) for moves in itertools.product(*states[state] or [()])]
    return states


def check_against_a_list(engine, rules):
    """Returns whether the proofs tell all that the list does."""
    prover = engine_of(quietly(rules))
    players = engine.traits.seats
    states = listed(prover, engine.initial)
    ends = {tuple(np.take(prover.goals(state), players).tolist()) for state, legal in states.items() if not legal}
    in_turns = all(sum(len(legal[player]) > 1 for player in players) < 2 for legal in states.values() if legal)
    proven = prove_endings(engine)
    is_proven_in_turns = takes_turns(engine)
    possible = None if proven.possible is None else set(map(tuple, proven.possible.tolist()))
    assert possible is None or ends <= possible
    assert all(proven.sums[0] <= sum(goals) <= proven.sums[1] for goals in ends)
    assert in_turns or not is_proven_in_turns
    return ends == possible and in_turns == is_proven_in_turns


@pytest.mark.parametrize("kind", KINDS)
def test_a_small_game_is_proven_exactly(kind):
    rules = small_game(random.Random(kind), **KINDS[kind]).rules
    assert check_against_a_list(circuit(rules), rules)
    assert check_against_a_list(engine_of(quietly(rules)), rules)


@pytest.mark.parametrize("generate", [random_game, random_graph_game])
@pytest.mark.parametrize("least_gates_of_a_count", [0, math.inf])
@pytest.mark.usefixtures("by_induction")
def test_induction_misses_nothing_from_any_start(generate, least_gates_of_a_count, monkeypatch):
    monkeypatch.setattr(endings, "_LEAST_GATES_OF_A_COUNT", least_gates_of_a_count)
    exact = 0
    for seed in range(5):
        rng = random.Random(seed)
        rules = generate(rng)
        engine = circuit(rules)
        facts = engine.vocabulary.facts
        others = [engine.initial ^ {rng.choice(facts)}, engine.initial | {rng.choice(facts), rng.choice(facts)}]
        exact += sum(check_against_a_list(engine.starting_from(state), rules) for state in [engine.initial, *others])
    assert exact


@pytest.mark.parametrize(
    ("behind_the_lock", "rare_ending"),
    [
        pytest.param("(<= terminal open) (<= (goal a 100) open) (<= (goal b 90) open)", (100, 90), id="another sum"),
        pytest.param("(<= terminal open) (<= (goal a 70) open)", (70, 0), id="a role without a goal"),
        pytest.param("(<= terminal open)", (0, 0), id="no goals"),
        pytest.param("(<= terminal open) (<= (goal a -20) open) (<= (goal b -5) open)", (-20, -5), id="negative"),
        pytest.param("(<= terminal open) (<= (goal a 9) open) (<= (goal a 3) open)", (9, 0), id="two goals"),
    ],
)
def test_an_ending_behind_a_lock_is_found(behind_the_lock, rare_ending):
    engine = circuit(LOCK + behind_the_lock)
    assert not small_graph(engine)
    assert rare_ending in map(tuple, prove_endings(engine).possible.tolist())
    assert prove_endings(engine).fixed_sum is None


@pytest.fixture
def in_outline(monkeypatch, without_lists):
    """No game is small enough for an induction either."""
    monkeypatch.setattr("ggp.reasoner.proving.reachable._MOST_GATES", -1)


@pytest.mark.parametrize("generate", [random_game, random_graph_game])
@pytest.mark.parametrize("most_gates", [0, 3, 12, 300])
@pytest.mark.usefixtures("in_outline")
def test_an_outline_misses_nothing_wherever_it_ends(generate, most_gates, monkeypatch):
    monkeypatch.setattr(outline, "_MOST_GATES", most_gates)
    for seed in range(5):
        rng = random.Random(seed)
        for rules in generate(rng), ROADS:
            engine = circuit(rules)
            for state in engine.initial, engine.initial ^ {rng.choice(engine.vocabulary.facts)}:
                check_against_a_list(engine.starting_from(state), rules)


@pytest.mark.usefixtures("in_outline")
def test_an_outline_shows_that_whoever_has_moved_last_is_the_only_winner():
    rules = ROADS[: ROADS.index("(<= (goal")] + "(<= (goal ?p 100) (reached 3) (other ?p ?q) (true (control ?q)))"
    proven = prove_endings(circuit(rules))
    assert proven.possible.tolist() == [[0, 0], [0, 100], [100, 0]] and proven.wins[0, 1].tolist() == [0, 0]


def test_a_dead_end_behind_a_lock_is_an_ending():
    engine = circuit(LOCK.replace("(legal b wait)", "(<= (legal b wait) (not open)) (<= (goal a 30) open)"))
    assert [30, 0] in prove_endings(engine).possible.tolist()


def test_a_lock_that_hides_the_same_sum_is_no_obstacle():
    proven = prove_endings(circuit(LOCK + "(<= terminal open) (<= (goal a 110) open) (<= (goal b -10) open)"))
    assert (proven.fixed_sum, proven.is_duel) == (100, True)


def test_a_choice_at_once_behind_a_lock_is_found():
    assert takes_turns(circuit(LOCK))
    assert not takes_turns(circuit(LOCK + "(<= (legal b shout) open)"))
    assert takes_turns(circuit(LOCK + "(<= (legal b shout) open) (<= terminal open)"))
    assert takes_turns(circuit(LOCK + "(role random) (legal random heads) (legal random tails)"))


@pytest.mark.usefixtures("by_induction")
def test_a_cycle_of_the_rules_does_not_hold_itself_up():
    engine = circuit(ROADS)
    assert len(engine.propnet.loops)
    assert check_against_a_list(engine, ROADS)


@pytest.mark.parametrize(
    "extra", [["(control oplayer)"], ["(cell 1 1 o)", "(cell 1 2 o)", "(cell 1 2 x)"], ["(cell 3 3 x)"]]
)
@pytest.mark.usefixtures("by_induction")
def test_a_start_that_the_game_cannot_reach_has_its_own_proofs(extra):
    engine = circuit(TIC_TAC_TOE)
    assert (prove_endings(engine).fixed_sum, takes_turns(engine)) == (100, True)
    state = engine.advance(engine.advance(engine.initial, ["(mark 2 2)", "noop"]), ["noop", "(mark 2 1)"])
    other = engine.starting_from(state.union(extra))
    check_against_a_list(other, TIC_TAC_TOE)
    assert takes_turns(other) == ("(control oplayer)" not in extra)


def test_reachable_rules_out_only_what_no_state_has():
    engine = circuit(ROADS)
    reachable = Reachable(engine, UNLIMITED)
    states = listed(engine_of(quietly(ROADS)), engine.initial)
    literals = dict(zip(engine.vocabulary.facts, reachable.state.facts, strict=True))
    reachable.formula.effort = math.inf
    ruled_out = [
        pair for pair in itertools.combinations(literals, 2) if reachable.example([literals[x] for x in pair]) is None
    ]
    assert ("(control a)", "(control b)") in ruled_out
    assert not any(state.issuperset(pair) for pair in ruled_out for state in states)


def test_without_time_effort_or_a_circuit_nothing_is_proven_or_kept():
    engine = circuit(LOCK + "(<= terminal open) (<= (goal a 100) open)")
    assert (prove_endings(engine, Limit.of(0)).fixed_sum, takes_turns(engine, Limit.of(0))) == (None, False)
    assert prove_endings(engine).fixed_sum == 100
    assert prove_endings(engine, Limit.of(0)).fixed_sum == 100
    assert not takes_turns(engine_of(quietly(LOCK)))
    with pytest.raises(Undecided):
        Reachable(engine, UNLIMITED, effort=0).example([])


@pytest.mark.usefixtures("by_induction")
def test_a_proof_is_not_kept_if_a_list_ran_out_of_time(monkeypatch):
    engine = circuit(TIC_TAC_TOE)
    seconds_left = 1000

    def list_slowly(*_):
        nonlocal seconds_left
        seconds_left = 100

    monkeypatch.setattr(endings, "small_graph", list_slowly)
    hurried = prove_endings(engine, Limit(lambda: seconds_left))
    assert hurried.fixed_sum == 100
    assert prove_endings(engine) is not hurried


def test_a_count_of_the_whole_board_has_a_fixed_sum():
    assert prove_endings(engine_of(ggp.load("reversi", "circuit"))).fixed_sum == 100


def test_a_diagram_gives_the_goals_of_any_state_and_tells_which_renamings_keep_them():
    engine = circuit(TIC_TAC_TOE)
    facts = engine.vocabulary.facts
    goals = engine.vocabulary.goals
    diagram = diagram_of(engine.propnet, engine.propnet.goals, UNLIMITED)
    flags = np.random.default_rng(1).random((200, len(facts))) < 0.4
    for row, state in zip(flags, engine.unpack(pack_flags(flags)), strict=True):
        node = 0
        for fact, level in zip(diagram.inputs, diagram.levels, strict=True):
            node = level[node, int(row[fact])]
        assert diagram.leaves[node].tolist() == [value in engine.goal_values(state)[role] for role, value in goals]

    def keeps_the_goals(rows):
        images = [f"(cell {rows[int(fact[6]) - 1]}{fact[7:]}" if "cell" in fact else fact for fact in facts]
        places = np.arange(len(goals))
        return diagram.equals_its_copy(np.array(list(map(facts.index, images))), places, places, UNLIMITED)

    assert [rows for rows in itertools.permutations("123") if keeps_the_goals(rows)] == [tuple("123"), tuple("321")]


def test_the_planners_process_needs_no_numba():
    script = "import sys, ggp.search.puzzles.planning.clingo_child; print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
