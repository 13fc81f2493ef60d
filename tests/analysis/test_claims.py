"""No guess is called a proof: `solve`, `analyse` and `auto` against brute force, on games made to fool a sample.

On the circuit, tree search by a network with random weights is heard too.

By default each dress is tried on some of the kinds. With GGP_CLAIM_GAMES=N it is tried on N games of every kind.
"""

import contextlib
import os
import random
import traceback
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

import ggp
from ggp.core.game import facts_of
from ggp.runtime.limit import Limit
from tests.support import small_games
from tests.support.claims import check_analysis, check_move, check_solution, check_tree
from tests.support.dressed_games import DRESSES, KINDS, ROOT, dressed_game
from tests.support.equilibria import Oracle, choosers, reachable
from tests.support.guidance import BLEND, LEARNT, guided_search, random_network
from tests.support.rules import quietly
from tests.support.small_games import SmallGame

GAMES_OF_A_KIND = int(os.environ.get("GGP_CLAIM_GAMES", 0))
ONE_KIND_IN = {"circuit": 3, "prover": 7}
FAIR_BUDGET = {"circuit": 30_000, "prover": 400}
SHORT_BUDGET = 30
BUDGET_WITH_A_NETWORK = 5000
SECONDS = 1
SECONDS_IF_VAST = 0.25
LEAST_SHARE_EXACT = 0.5


def cases(dress, engine):
    """Pairs of a kind and a seed."""
    if GAMES_OF_A_KIND:
        return [(kind, seed) for seed in range(GAMES_OF_A_KIND) for kind in KINDS]
    step = ONE_KIND_IN[engine]
    return [(kind, int(engine == "prover")) for kind in list(KINDS)[list(DRESSES).index(dress) % step :: step]]


def state_in(game, graph, name):
    state = game.initial
    for numbers in reachable(graph, ROOT)[name]:
        state = game.next(state, [f"m{number}" for number in numbers])
    return state


def is_easy(oracle, name):
    """It has one outcome and few lines, and its equilibria need be mixed only if it is a duel."""
    if len(oracle.outcomes(name)) > 1 or name in oracle.unending or "branch0" in reachable(oracle.game, name):
        return False
    return oracle.is_in_turns(name) or oracle.is_duel(name)


class Hearing:
    """Questions about the games of one dress. It collects the false answers, so that one does not hide the others."""

    def __init__(self, dress, engine):
        self.dress = dress
        self.engine = engine
        self.faults = []
        self.exactness = []
        """For each answer that could well have been exact, whether it was."""

    def examine(self, kind, seed):
        rules, oracle, positions = dressed_game(kind, self.dress, seed)
        game = quietly(rules, self.engine)
        for name in positions:
            where = f"{name} of dressed_game({kind!r}, {self.dress!r}, {seed}) on the {self.engine}"
            state = state_in(game, oracle.game, name)
            self._ask(game, state, oracle, name, seed, where)
            if self.engine == "circuit":
                self._ask_with_a_network(game, state, oracle, name, seed, where)

    def _ask(self, game, state, oracle, name, seed, where):
        budget = FAIR_BUDGET[self.engine]
        branch = DRESSES[self.dress].branch
        exactness = self.exactness if is_easy(oracle, name) else []
        with self._noting(f"solve in {where}"):
            solution = ggp.solve(game, state, seconds=SECONDS_IF_VAST if branch == "vast" else SECONDS, seed=seed)
            exactness.append(solution.is_exact)
            check_solution(solution, oracle, name)
        for iterations in SHORT_BUDGET, budget:
            with self._noting(f"analyse with {iterations} iterations in {where}"):
                analysis = ggp.analyse(game, state, iterations=iterations, seed=seed)
                exactness += [analysis.is_exact] if iterations == budget else []
                check_analysis(analysis, oracle, name)
        # What the prover can afford is no fair budget for a game that its tree cannot hold.
        is_fair = self.engine == "circuit" or not branch
        for player in choosers(oracle.game, name) if is_fair and oracle.can_judge_moves(name) else ():
            with self._noting(f"auto as {game.roles[player]} in {where}"):
                turn = ggp.Turn.of(game, game.roles[player], state, seed=seed)
                check_move(ggp.ask(f"auto:iterations={budget},memory=32", turn).move, player, oracle, name)

    def _ask_with_a_network(self, game, state, oracle, name, seed, where):
        network = random_network(game)
        for settings in LEARNT, BLEND:
            search = guided_search(network, settings, facts_of(state), seed)
            for iterations in SHORT_BUDGET, BUDGET_WITH_A_NETWORK:
                with self._noting(f"{iterations} more iterations with {settings} in {where}"):
                    search.run(Limit(iterations=iterations))
                    check_tree(search, oracle, name)

    @contextlib.contextmanager
    def _noting(self, question):
        try:
            yield
        except Exception as fault:
            is_complaint = isinstance(fault, AssertionError) and str(fault)
            self.faults.append(f"{question}: {str(fault).splitlines()[0] if is_complaint else traceback.format_exc()}")


@pytest.mark.parametrize("dress", DRESSES)
def test_no_claim_is_false(dress, engine):
    hearing = Hearing(dress, engine)
    for kind, seed in cases(dress, engine):
        hearing.examine(kind, seed)
    if hearing.faults:
        pytest.fail("\n".join(hearing.faults), pytrace=False)
    assert sum(hearing.exactness) >= LEAST_SHARE_EXACT * len(hearing.exactness), "too few claims are made"


@pytest.mark.parametrize(
    ("kind", "dress", "seed"),
    [("duel", "broken_sum", 1), ("duel, simultaneous, chance", "broken_sum_and_vast_branch", 0)],
)
def test_a_sum_that_holds_in_random_play_does_not_decide_a_move(kind, dress, seed):
    hearing = Hearing(dress, "circuit")
    hearing.examine(kind, seed)
    assert hearing.faults == []


@pytest.mark.parametrize("kind", ["one role", "one role, dead ends", "duel", "duel, chance", "duel, simultaneous"])
def test_small_games_with_one_value_are_solved_exactly(kind, engine):
    rules, oracle, _ = dressed_game(kind, "plain", 100)
    game = quietly(rules, engine)
    solution = ggp.solve(game, seconds=60)
    analysis = ggp.analyse(game, iterations=5000)
    check_solution(solution, oracle, ROOT)
    check_analysis(analysis, oracle, ROOT)
    assert solution.is_exact
    assert KINDS[kind].together or KINDS[kind].chance or (solution.proven and analysis.is_exact)


def graph(roles, goals, **children):
    return SmallGame(roles.split(), goals, {state: np.array(own) for state, own in children.items()}, is_duel=False)


# Player a keeps 50 each, or trusts b, who gets 100 either way and may leave a with all or nothing.
TRUST = graph(
    "a b",
    {"kept": (50, 50), "shared": (100, 100), "betrayed": (20, 100)},
    start=[["kept"], ["trusted"]],
    trusted=[["shared", "betrayed"]],
)


def test_the_oracle_breaks_ties_in_every_way():
    oracle = Oracle(TRUST)
    assert oracle.outcomes("start") == [(50, 50), (60, 100), (100, 100)] and oracle.fair_outcome("start") == (60, 100)


def test_the_oracle_finds_mixed_equilibria():
    goals = {"opera": (100, 50), "match": (50, 100), "apart": (0, 0)}
    oracle = Oracle(graph("a b", goals, start=[["opera", "apart"], ["apart", "match"]]))
    third = Fraction(100, 3)
    assert oracle.outcomes("start") == [(third, third), (50, 100), (100, 50)]
    assert oracle.worths("start", 0, 0) == {0, third, 100}


def test_the_oracle_rolls_a_die_until_it_decides():
    goals = {"stopped": (40, 0), "won": (100, 0), "lost": (0, 0)}
    game = graph("a random", goals, start=[["stopped"], ["rolling"]], rolling=[["won", "won", "lost", "start"]])
    assert Oracle(game).outcomes("start") == [(Fraction(200, 3),)]


def test_the_oracle_counts_endless_play_as_nothing_or_a_share():
    goals = {"a_gave_in": (20, 80), "b_gave_in": (80, 20)}
    game = graph("a b", goals, start=[["a_gave_in"], ["held"]], held=[["b_gave_in", "start"]])
    assert Oracle(game).outcomes("start") == [(20, 80), (50, 50), (80, 20)]


@pytest.mark.parametrize("kind", [kind for kind in small_games.KINDS if kind != "simultaneous general sum"])
def test_the_oracle_agrees_with_the_solver_in_floats(kind):
    for seed in range(3):
        game = small_games.small_game(random.Random(seed), **small_games.KINDS[kind])
        expected = small_games.mean_values(game)(ROOT)[game.players]
        assert list(map(float, Oracle(game).fair_outcome(ROOT))) == pytest.approx(expected)


def rated(move, value, bounds, is_exact=False):
    return SimpleNamespace(role="a", move=move, value=value, bounds=bounds, is_exact=is_exact, line=[(move, "m0")])


KEEP = rated("m0", 50, (50, 50), is_exact=True)
RISK = rated("m1", 60, (20, 100))
TRUTH = {
    "goals": [100, 100],
    "proven": False,
    "moves": [("m1", "m0"), ("m0", "m0")],
    "method": "backward induction",
    "bounds": [(50, 100), (50, 100)],
    "values": [60, 100],
    "is_exact": False,
    "choices": [RISK, KEEP],
}


@pytest.mark.parametrize(
    ("lie", "complaint"),
    [
        ({"bounds": [(60, 100), (50, 100)]}, "is bound to"),
        ({"is_exact": True}, "is called exactly"),
        ({"is_exact": True, "values": None}, "do not meet"),
        ({"proven": True}, "a proof is not exact"),
        ({"values": [40, 100]}, "outside"),
        ({"values": [100, 100]}, "fair ties"),
        ({"values": [20, 50], "bounds": None}, "no one outcome"),
        ({"goals": [20, 100]}, "other goals"),
        ({"moves": [("m1", "m0")]}, "does not end"),
        ({"moves": [("m2", "m0")]}, "not legal"),
        ({"moves": [("m0", "m0")], "goals": [50, 50]}, "is rated higher"),
        ({"choices": [rated("m1", 60, (60, 60), is_exact=True), KEEP]}, "is called exactly"),
        ({"choices": [rated("m1", 60, (50, 100)), KEEP]}, "is bound to"),
    ],
)
def test_a_false_claim_is_caught(lie, complaint):
    check_solution(SimpleNamespace(**TRUTH), Oracle(TRUST), "start")
    with pytest.raises(AssertionError, match=complaint):
        check_solution(SimpleNamespace(**TRUTH | lie), Oracle(TRUST), "start")


def test_a_move_is_wrong_only_if_no_way_to_break_ties_makes_it_best():
    for move in "m0", "m1":
        check_move(move, 0, Oracle(TRUST), "start")
    loyal = TRUST._replace(goals=TRUST.goals | {"betrayed": (20, 90)})
    with pytest.raises(AssertionError, match="better than m0 by 50"):
        check_move("m0", 0, Oracle(loyal), "start")
