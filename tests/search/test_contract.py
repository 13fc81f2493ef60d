"""What every `Search` promises, whichever player it is built for."""

import functools
import itertools
import random

import pytest

import ggp
from ggp.core.game import engine_of, traits_of
from ggp.core.observation import Observation
from ggp.hosting.spec import parse_player
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.hidden.belief import Belief
from ggp.strategy.building import new_search
from ggp.strategy.choosing import choose_strategy
from ggp.strategy.plan import Root
from ggp.strategy.strategy import Algorithm

BUDGET = 200

# Each in turn may move a token along a line of four places, or leave it. Whoever moves it to the last place wins.
SHUFFLE = """(role a) (role b) (init (turn a)) (init (at 0)) (other a b) (other b a) (succ 0 1) (succ 1 2) (succ 2 3)
(<= (legal ?r stay) (role ?r)) (<= (legal ?r push) (true (turn ?r)))
(<= (next (at ?m)) (does ?r push) (true (at ?n)) (succ ?n ?m)) (<= pushed (does ?r push))
(<= (next (at ?n)) (true (at ?n)) (not pushed)) (<= (next (turn ?s)) (true (turn ?r)) (other ?r ?s))
(<= terminal (true (at 3))) (<= (goal ?r 0) (true (turn ?r))) (<= (goal ?r 100) (other ?r ?s) (true (turn ?s)))"""

CASES = [
    (Algorithm.TREE, "tic_tac_toe", "mcts"),
    (Algorithm.TREE, "tic_tac_toe", "auto"),
    (Algorithm.TREE, "tic_tac_toe", "learner:method=learnt"),
    (Algorithm.TREE, "tic_tac_toe", "learner:method=blend"),
    (Algorithm.TREE, "maze", "learner:method=learnt"),
    (Algorithm.TREE, "goofspiel", "learner:method=learnt"),
    (Algorithm.TREE, "maze", "mcts"),
    (Algorithm.TREE, "frogs", "auto"),
    (Algorithm.ALPHA_BETA, "tic_tac_toe", "minimax"),
    (Algorithm.ALPHA_BETA, "kuhn_poker", "minimax"),
    (Algorithm.PUZZLE, "maze", "auto"),
    (Algorithm.EXACT, SHUFFLE, "auto"),
    (Algorithm.INFORMATION_SETS, "kuhn_poker", "mcts"),
    (Algorithm.EQUILIBRIUM, "kuhn_poker", "auto"),
    (Algorithm.ENHIC, "tic_tac_toe", "enhic"),
    (Algorithm.EHC, "blocks_world", "ehc"),
    (Algorithm.LOOKAHEAD, "tic_tac_toe", "lookahead"),
    (Algorithm.GENETIC, "tic_tac_toe", "genetic"),
    (Algorithm.ENHIC, "beekeeper", "enhic:horizon=1"),
    (Algorithm.EHC, "crates", "ehc"),
    (Algorithm.LOOKAHEAD, "beekeeper", "lookahead"),
    (Algorithm.GENETIC, "beekeeper", "genetic"),
    (Algorithm.SHORT_TREE, "beekeeper", "mcts:horizon=10"),
    (Algorithm.NOVELTY, "beekeeper", "auto"),
]
every_search = pytest.mark.parametrize(
    ("algorithm", "name", "player"), CASES, ids=[f"{name[:12]}-{player}" for _, name, player in CASES]
)


@functools.cache
def best_goal(engine, state):
    """The first role's goal with best play, in a game of turns in which any other role is against it."""
    if engine.is_terminal(state):
        return engine.goals(state)[0]
    legal = engine.legal(state)
    goals = [best_goal(engine, engine.advance(state, moves)) for moves in itertools.product(*legal)]
    return max(goals) if len(legal[0]) > 1 else min(goals)


def choices(algorithm, name, player, seed=1):
    """Play the first role against random moves. Yields the search, its state and its legal moves at each choice."""
    game = ggp.loads(name) if "(" in name else ggp.load(name)
    engine = engine_of(game)
    rng = random.Random(seed)
    state = engine.initial
    belief = Belief(game, 0, seed) if traits_of(game).has_hidden_information else None
    root = Root(game, 0, belief or state, 0, seed)
    options = parse_player(f"{player}{',' if ':' in player else ':'}iterations={BUDGET}").source.options
    plan = choose_strategy(options, root, Limit(iterations=BUDGET))
    assert plan.strategy.algorithm == algorithm
    search = new_search(plan, root, UNLIMITED)
    observations = []
    while not engine.is_terminal(state) and len(observations) < 12:
        legal = engine.legal(state)
        moves = [rng.choice(own) for own in legal]
        if len(legal[0]) > 1:
            yield search, state, legal[0]
            result = search.result(0, rng)
            moves[0] = result.move if result else moves[0]
        observations.append(Observation(moves[0], engine.percepts(state, moves, 0)))
        state = engine.advance(state, moves)
        if belief and not engine.is_terminal(state):
            belief.update(observations)
        if not engine.is_terminal(state):
            search.advance([moves], belief or state)
    search.close()


def test_every_algorithm_is_covered():
    assert {algorithm for algorithm, _, _ in CASES} == set(Algorithm)


@every_search
def test_it_keeps_to_its_budget_and_gives_a_legal_move_with_sound_bounds(algorithm, name, player):
    moves_given = 0
    for search, state, legal in choices(algorithm, name, player):
        progress = []
        done = search.run(Limit(iterations=BUDGET), progress.append)
        assert progress == sorted(progress) and max(progress, default=0) <= done
        assert done <= BUDGET or algorithm in (Algorithm.PUZZLE, Algorithm.NOVELTY)  # They count a batch at a time.
        result = search.result(0, random.Random(1))
        assert result == search.result(0, random.Random(1))
        if result:
            moves_given += 1
            assert result.move in legal and (not result.line or result.line[0] == result.move)
        if result and result.bounds and name in ("tic_tac_toe", "maze"):
            assert result.bounds[0] <= best_goal(search.engine, state) <= result.bounds[1]
    assert moves_given


@every_search
def test_a_seed_and_a_budget_fix_its_play(algorithm, name, player):
    def play():
        return [
            (search.run(Limit(iterations=BUDGET)), repr(search.result(0, random.Random(1))))
            for search, _, _ in choices(algorithm, name, player)
        ]

    assert play() == play() != []


@every_search
def test_it_returns_without_any_time_and_gives_no_illegal_move(algorithm, name, player):
    for search, _, legal in choices(algorithm, name, player):
        search.ponder(Limit.of(0))
        assert search.run(Limit.of(0)) <= search.engine.playout_batch
        result = search.result(0, random.Random(1))
        assert result is None or result.move in legal
