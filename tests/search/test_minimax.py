import functools
import itertools
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ggp
from ggp.core.game import engine_of, facts_of
from ggp.evaluation.standing import StandingEvaluator
from ggp.search.alphabeta.search import MinimaxSearch
from ggp.search.options import MinimaxOptions
from tests.support.generated import random_game, random_graph_game, seeds
from tests.support.rules import DEAD_END, ONE_MOVE, THREE_ROLES, after, with_state

PLAIN = {"pruning": False, "table": False, "ordering": False}


def new_search(game, role=0, **options):
    return MinimaxSearch(StandingEvaluator(engine_of(game)), role, MinimaxOptions(**options), facts_of(game.initial))


def findings(game, role=0, state=None, **options):
    return list(new_search(game, role, **options).deepen(facts_of(state or game.initial)))


def paranoid_value(game, role, state):
    """By the definition, through the public interface."""

    @functools.cache
    def value(state):
        if game.is_terminal(state):
            return game.goals(state)[role]
        joint_moves = list(itertools.product(*(game.legal(state, name) for name in game.roles)))
        own_moves = {moves[role] for moves in joint_moves}
        return max(min(value(game.next(state, x)) for x in joint_moves if x[role] == own) for own in own_moves)

    return value(state)


@settings(max_examples=60)
@given(seeds, st.integers(1, 6))
def test_alpha_beta_gives_the_value_of_plain_minimax_at_every_depth(seed, depth):
    rng = random.Random(seed)
    game = ggp.loads(random_graph_game(rng), rng.choice(["prover", "circuit"]))
    role = rng.randrange(len(game.roles))
    wanted = findings(game, role, depth=depth, **PLAIN)[-1].value
    for switches in itertools.product([True, False], repeat=3):
        assert findings(game, role, depth=depth, **dict(zip(PLAIN, switches, strict=True)))[-1].value == wanted


@settings(max_examples=40)
@given(seeds, st.sampled_from([random_game, random_graph_game]))
def test_a_full_search_gives_the_paranoid_value_with_a_table_kept_from_move_to_move(seed, generate):
    rng = random.Random(seed)
    game = ggp.loads(generate(rng), "circuit")
    search = new_search(game)
    state = game.initial
    while not game.is_terminal(state):
        *_, last = search.deepen(facts_of(state))
        assert last.is_exact and last.value == paranoid_value(game, 0, state)
        state = game.next(state, [rng.choice(game.legal(state, role)) for role in game.roles])


@functools.cache
def tic_tac_toe_value(board, mover):
    """For the mover. The board is nine letters."""
    lines = [board[0:3], board[3:6], board[6:9], board[0::3], board[1::3], board[2::3], board[0::4], board[2:7:2]]
    other = "o" if mover == "x" else "x"
    if other * 3 in lines:
        return 0
    boards = [board[:at] + mover + board[at + 1 :] for at in range(9) if board[at] == "."]
    return max((100 - tic_tac_toe_value(following, other) for following in boards), default=50)


def test_tic_tac_toe_has_the_values_of_an_exhaustive_solver():
    game = ggp.load("tic_tac_toe")
    assert findings(game)[-1].value == tic_tac_toe_value("." * 9, "x") == 50
    for x, o in itertools.permutations(range(9), 2):
        board = "".join("x" if at == x else "o" if at == o else "." for at in range(9))
        state = after(game, *(f"(mark {at // 3 + 1} {at % 3 + 1})" for at in (x, o)))
        assert findings(game, 0, state)[-1].value == tic_tac_toe_value(board, "x")


@functools.cache
def dodgem_value(own, theirs, steps_left):
    """For the mover, who drives towards higher x. The board is turned over after each move."""
    if not theirs:
        return 0
    following = []
    for x, y in own:
        free = {(x + 1, y), (x, y + 1), (x, y - 1)} - own - theirs
        following += [own - {(x, y)} | ({(a, b)} if a <= 3 else set()) for a, b in free if 1 <= b <= 3]
    if following and not steps_left:
        return 50

    def turned(cars):
        return frozenset((y, x) for x, y in cars)

    return max((100 - dodgem_value(turned(theirs), turned(cars), steps_left - 1) for cars in following), default=0)


def test_dodgem_has_the_values_of_an_exhaustive_solver():
    black = frozenset([(1, 2), (1, 3)])
    white = frozenset([(2, 1), (3, 1)])
    assert findings(ggp.load("dodgem"))[-1].value == dodgem_value(black, white, 40)
    rng = random.Random(1)
    cells = list(itertools.product((1, 2, 3), repeat=2))
    values = set()
    for _ in range(25):
        cars = rng.sample(cells, 4)
        step = rng.choice([0, 30, 34])
        facts = [f"(cell {x} {y} {'black' if n < 2 else 'white'})" for n, (x, y) in enumerate(cars)]
        game = with_state("dodgem", [*facts, "(control black)", f"(step {step})"])
        if not game.is_terminal(game.initial):
            value = findings(game)[-1].value
            values.add(value)
            assert value == dodgem_value(frozenset(cars[:2]), frozenset(cars[2:]), 40 - step)
    assert values == {0, 50, 100}


def test_plain_minimax_visits_every_path_and_each_option_saves_nodes():
    def nodes(**options):
        search = new_search(ggp.load("tic_tac_toe"), depth=6, **PLAIN | options)
        list(search.deepen(search.engine.initial))
        return search.nodes

    assert nodes() == sum(itertools.accumulate([9, 72, 504, 3024, 15120, 54720]))
    assert nodes() > nodes(table=True) and nodes() > 5 * nodes(pruning=True)
    assert nodes(pruning=True) > nodes(pruning=True, ordering=True) > nodes(pruning=True, ordering=True, table=True)


def test_it_takes_the_quickest_win_and_resists_a_loss(engine):
    game = ggp.load("tic_tac_toe", engine)
    assert findings(game, 0, after(game, "(mark 3 1)", "(mark 1 1)", "(mark 3 3)", "(mark 1 2)")) == [
        ("(mark 3 2)", 100, 1, True)
    ]
    lost = findings(game, 1, after(game, "(mark 1 1)", "(mark 1 2)", "(mark 2 2)"))[-1]
    assert (lost.move, lost.value) == ("(mark 3 3)", 0)


def test_the_other_roles_are_taken_to_conspire(engine):
    assert findings(ggp.loads(THREE_ROLES, engine))[-1].value == 0


def test_a_dead_end_is_scored_where_it_stands(engine):
    assert findings(ggp.loads(DEAD_END, engine))[-1].value == 30


def test_more_joint_moves_than_lanes_or_than_are_sorted():
    numbers = " ".join(f"(n {number})" for number in range(70))
    rules = ONE_MOVE.replace("(goal p 100)", f"(role q) (goal q 0) {numbers} (<= (legal ?r ?n) (role ?r) (n ?n))")
    rules += "(<= (next safe) (does p 68)) (<= (next safe) (not (does q 9)))"
    rules += "(<= (goal p 70) (true safe)) (<= (goal p 0) (not (true safe)))"
    assert findings(ggp.loads(rules, "circuit"))[-1][:2] == ("68", 70)


@pytest.mark.parametrize(("depth", "value"), [(1, 0.9 * 50 + 10 * 1 / 8), (2, 0.9 * 50 + 10 * 7 / 8)])
def test_the_general_evaluation_is_goals_and_mobility(depth, value, engine):
    assert findings(ggp.load("connect_four", engine), depth=depth)[-1].value == pytest.approx(value)


def test_speculation_the_joint_kernel_and_a_tree_that_is_often_full_change_nothing(monkeypatch):
    def outcome():
        search = new_search(ggp.load("breakthrough"), depth=5)
        return list(search.deepen(search.engine.initial)), search.nodes

    usual = outcome()
    monkeypatch.setattr("ggp.search.alphabeta.search.new_buffers", lambda *_: None)
    assert outcome() == usual
    monkeypatch.setattr("ggp.search.alphabeta.search._PASSES_AT_ONCE", 0)
    assert outcome() == usual
    monkeypatch.undo()
    monkeypatch.setattr("ggp.search.alphabeta.search._TREE_BYTES", 0)
    monkeypatch.setattr("ggp.search.alphabeta.search._LEAST_NODES", 8200)
    assert outcome() == usual


def test_wide_states_below_each_other():
    """Only the last of our moves is safe from one answer, in each of two rounds."""
    numbers = " ".join(f"(n {number})" for number in range(100))
    rules = f"""(role p) (role q) (init (round 0)) (succ 0 1) (succ 1 2) {numbers} (goal q 0)
    (<= (legal p ?n) (n ?n)) (<= (legal q ?n) (n ?n)) (<= (next (round ?b)) (true (round ?a)) (succ ?a ?b))
    (<= (next lost) (true lost)) (<= (next lost) (does q 0) (not (does p 9))) (<= terminal (true (round 2)))
    (<= (goal p 70) (not (true lost))) (<= (goal p 0) (true lost))"""
    assert findings(ggp.loads(rules, "circuit"))[-1] == ("9", 70, 2, True)


def test_a_full_table_changes_no_value():
    game = ggp.load("connect_four")
    assert findings(game, depth=11, memory=1)[-1][:2] == findings(game, depth=11)[-1][:2]
