"""Tree search beyond two roles that take turns: ties, simultaneous moves, chance, and long forced stretches."""

import random
from collections import Counter

import numpy as np
import pytest

import gamemaster
import ggp
from ggp.core.game import engine_of
from ggp.reasoner.proving.endings import prove_endings
from ggp.runtime.limit import Limit
from ggp.search.mcts.planting import TreeParts
from ggp.search.mcts.search import TreeSearch
from ggp.search.mcts.settings import TreeSettings
from ggp.search.options import TreeOptions
from tests.support import searches
from tests.support.guidance import Indifferent
from tests.support.small_games import KINDS, mean_values, outcomes, small_game, some_values


def searched(game, iterations, seed=1, **options):
    return searches.searched(game, iterations, seed, memory=32, **options)


def values_of(search, role=0):
    return {row.move: row.mean for row in search.statistics(role)}


@pytest.mark.parametrize("kind", KINDS)
def test_values_and_proofs_agree_with_brute_force(kind):
    proofs = 0
    for seed in range(12):
        rng = random.Random(f"{kind} {seed}")
        game = small_game(rng, **KINDS[kind])
        search, done = searched(ggp.loads(game.rules, "circuit" if seed else "prover"), 100_000 if seed else 5000, seed)
        bounds = search._tree.bounds[search._root].reshape(-1, 2)[game.players]
        for _ in range(10):
            goals = some_values(game, rng)("s0_0")[game.players]
            assert not ((goals < bounds[:, 0] - 1e-4) | (goals > bounds[:, 1] + 1e-4)).any()
        proofs += (is_solved := search._tree.nodes["is_solved"][search._root])
        if kind != "simultaneous general sum":
            worths = outcomes(game, mean_values(game), "s0_0")[..., 0].ravel()
            best = search.result(0, rng)
            slack = 0.1 if is_solved or done < 5000 else 3
            assert best.value == pytest.approx(worths.max(), abs=slack)
            assert worths[int(best.move[1:])] == pytest.approx(worths.max(), abs=slack)
    assert proofs >= 6


def with_noise(rules, steps=12):
    """After what the rules call `decided`, chance tosses coins that change nothing, so the search can prove nothing."""
    counting = " ".join(f"(succ {n} {n + 1})" for n in range(steps))
    return f"""{rules} (role random) (goal random 0) (init (tossed 0)) {counting} (side 1) (side 2) (side 3) (side 4)
    (<= (legal random (toss ?side)) decided (side ?side)) (<= (legal random wait) (not decided))
    (<= (legal ?role wait) decided (role ?role) (distinct ?role random))
    (<= (next (fell ?n ?side)) (true (tossed ?n)) (does random (toss ?side)))
    (<= (next (fell ?n ?s)) (true (fell ?n ?s)))
    (<= (next (tossed ?n)) (true (tossed ?n)) (not decided))
    (<= (next (tossed ?m)) (true (tossed ?n)) decided (succ ?n ?m))
    (<= (next (did ?role ?move)) (does ?role ?move) (distinct ?move wait) (not decided))
    (<= (next (did ?role ?move)) (true (did ?role ?move))) (<= terminal (true (tossed {steps})))"""


# Ann may keep 60, or let Bob draw one of four lots, which are all the same to him. She wins with one.
LOTS = """(role ann) (role bob) (init fresh) (lot 1) (lot 2) (lot 3) (lot 4) (goal bob 30)
(<= (legal ann keep) (true fresh)) (<= (legal ann risk) (true fresh)) (<= (legal bob wait) (true fresh))
(<= drawing (true (did ann risk)) (not decided)) (<= (legal ann wait) drawing)
(<= (legal bob (draw ?n)) drawing (lot ?n))
(<= decided (or (true (did ann keep)) (true (did bob (draw ?n))))) (<= (goal ann 60) (true (did ann keep)))
(<= (goal ann 100) (true (did bob (draw 3)))) (<= (goal ann 0) (true (did bob (draw ?n))) (distinct ?n 3))"""

# Ann may keep 60, or hide in one of three boxes while Bob looks into one. She is safe in the first with chance 1/2.
BOXES = """(role ann) (role bob) (init fresh) (box 1) (box 2) (box 3)
(<= (legal ann keep) (true fresh)) (<= (legal ann risk) (true fresh)) (<= (legal bob wait) (true fresh))
(<= hiding (true (did ann risk)) (not decided)) (<= (legal ?role (go ?n)) hiding (box ?n) (side_of ?role))
(side_of ann) (side_of bob) (<= decided (or (true (did ann keep)) (true (did bob (go ?n)))))
(<= (goal ann 60) (true (did ann keep))) (<= (goal bob BOB_KEEPS) (true (did ann keep)))
(<= found (true (did ann (go ?n))) (true (did bob (go ?n)))) (<= found (true (did ann (go 3))))
(<= (goal ann 0) found) (<= (goal bob 100) found)
(<= (goal ann 100) (true (did ann risk)) (not found)) (<= (goal bob 0) (true (did ann risk)) (not found))"""

# All move at once. Bob and Cat each have a move that is best whatever happens, and Ann wins by betting on that pair.
BET = """(role ann) (role bob) (role cat) (init fresh) (<= decided (not (true fresh)))
(offer ann keep) (offer ann bet) (offer bob 1) (offer bob 2) (offer bob 3) (offer cat 1) (offer cat 2) (offer cat 3)
(offer cat 4) (<= (legal ?role ?move) (true fresh) (offer ?role ?move)) (wants bob 2) (wants cat 3)
(<= (pleased ?role) (wants ?role ?move) (true (did ?role ?move))) (<= (goal ?role 80) (pleased ?role))
(<= (goal ?role 10) (wants ?role ?move) (not (pleased ?role))) (<= (goal ann 60) (true (did ann keep)))
(<= hit (pleased bob) (pleased cat)) (<= (goal ann 100) (true (did ann bet)) hit)
(<= (goal ann 0) (true (did ann bet)) (not hit))"""


@pytest.mark.parametrize(("steps", "slack"), [(1, 0.1), (12, 2)])
@pytest.mark.parametrize(
    ("rules", "worth", "has_fixed_sum"),
    [(LOTS, 25, False), (BOXES, 50, True), (BOXES, 50, False)],
    ids=["indifferent rival", "guessing duel", "guessing round"],
)
def test_a_gamble_is_valued_by_what_the_rival_may_really_do(rules, worth, has_fixed_sum, steps, slack):
    for sure, move in (worth + 10, "keep"), (worth - 10, "risk"):
        text = rules.replace("ann 60", f"ann {sure}").replace("BOB_KEEPS", str(100 - sure if has_fixed_sum else 70))
        for seed in range(5):
            best = searched(ggp.loads(with_noise(text, steps)), 50_000, seed)[0].result(0, random.Random(seed))
            assert best.move == move and best.value == pytest.approx(max(sure, worth), abs=slack)


@pytest.mark.parametrize("batch", [7, 64, 512])
@pytest.mark.parametrize("config", [TreeSettings(), TreeSettings(solver=True, mixed=True)], ids=["mcts", "auto"])
def test_roles_that_move_at_once_do_not_fall_into_step(config, batch):
    engine = engine_of(ggp.loads(with_noise(BET)))
    for seed in range(10):
        options = TreeOptions(iterations=1, batch=batch, memory=32)
        search = TreeSearch(engine, engine.initial, options, seed, TreeParts(config))
        search.run(Limit(iterations=20_000))
        assert search.result(0, random.Random(seed)).move == "bet"


def test_a_solved_guessing_round_is_played_by_its_equilibrium():
    game = ggp.loads(with_noise(BOXES.replace("BOB_KEEPS", "40"), 1))
    (search, _) = searched(game, 20_000)
    moves = ("risk", "wait", "wait")
    search.advance([moves], engine_of(game).advance(engine_of(game).initial, moves))
    search.run(Limit(iterations=20_000))
    counts = Counter(search.result(0, random.Random(seed)).move for seed in range(200))
    assert set(counts) == {"(go 1)", "(go 2)"} and 75 < counts["(go 1)"] < 125


def test_proofs_through_simultaneous_moves_share_states_and_survive_compaction():
    engine = engine_of(ggp.load("goofspiel"))
    config = TreeSettings(solver=True, mixed=True, transpositions=True)
    rng = random.Random(1)
    options = TreeOptions(iterations=1, batch=64, memory=1)
    search = TreeSearch(engine, engine.initial, options, 1, TreeParts(config, prove_endings(engine)))
    state = engine.initial
    while not engine.is_terminal(state):
        search.run(Limit(iterations=20_000))
        moves = [search.result(role, rng).move for role in range(len(engine.roles))]
        assert all(move in own for move, own in zip(moves, engine.legal(state), strict=True))
        solved = search._tree.nodes["is_solved"][search._root]
        state = engine.advance(state, moves)
        search.advance([moves], state)
    assert solved


@pytest.mark.parametrize(("reward", "is_solved"), [(60, True), (90, False)])
def test_a_win_needs_no_search_of_other_moves_if_all_wins_are_proven_alike(reward, is_solved):
    """The first move wins at once. The second leads into a game that is far too large, where a win may pay c more."""
    digits = " ".join(f"(succ {n} {n + 1}) (digit {n})" for n in range(20))
    game = ggp.loads(f"""(role a) (role b) (role c) (init (at 0)) {digits} (legal b wait) (legal c wait)
    (<= (legal a win) (true (at 0))) (<= (legal a (say ?d)) (digit ?d)) (<= (next won) (does a win))
    (<= (next (said ?n ?d)) (or (true (said ?n ?d)) (and (true (at ?n)) (does a (say ?d)))))
    (<= (next (at ?m)) (true (at ?n)) (succ ?n ?m)) (<= terminal (or (true won) (true (at 20))))
    (<= wrong (true (said ?n ?d)) (distinct ?n ?d)) (<= found (true (at 20)) (not wrong))
    (<= (goal a 100) (or (true won) found)) (<= (goal a 0) (not (true won)) (not found))
    (goal b 30) (goal c 60) (<= (goal c {reward}) found)""")
    search, _ = searched(game, 2000)
    assert search.is_solved == is_solved and search.reading().bounds[2].tolist() == [60, reward]


def corridor(steps):
    """Behind the left door, after many forced steps, one of eight keys wins. Behind the right one there is 40."""
    counting = " ".join(f"(succ {n} {n + 1})" for n in range(steps))
    keys = " ".join(f"(key {n})" for n in range(8))
    return f"""(role p) (role q) (init (at 0)) {counting} {keys} (legal q wait) (goal q 0)
    (<= (legal p left) (true (at 0))) (<= (legal p right) (true (at 0)))
    (<= (legal p (try ?k)) (true (at {steps})) (key ?k))
    (<= (legal p (walk ?side)) (true (at ?n)) (distinct ?n 0) (distinct ?n {steps}) (true (side ?side)))
    (<= (next (side ?side)) (or (true (side ?side)) (and (does p ?side) (door ?side)))) (door left) (door right)
    (<= (next (at ?m)) (true (at ?n)) (succ ?n ?m)) (<= (next (tried ?k)) (does p (try ?k)))
    (<= terminal (true (tried ?k)))
    (<= (goal p 40) (true (side right))) (<= opened (true (side left)) (true (tried 7))) (<= (goal p 100) opened)
    (<= (goal p 0) (true (side left)) (not opened))"""


@pytest.mark.parametrize("player", ["mcts", "auto"])
@pytest.mark.parametrize(("steps", "engine", "iterations"), [(700, "circuit", 3000), (10, "prover", 600)])
def test_forced_steps_cost_no_depth(player, steps, engine, iterations):
    game = ggp.loads(corridor(steps), engine)
    options = f"iterations={iterations},c=200,memory=16" + ",puzzles=false" * (player == "auto")
    record = gamemaster.match(game, [f"{player}:{options}", "legal"], seed=1)
    assert record.goals[0] == 100 and not record.errors


@pytest.mark.parametrize("has_priors", [False, True])
def test_a_tree_is_kept_through_forced_steps(has_priors):
    engine = engine_of(ggp.loads(corridor(30)))
    parts = TreeParts(TreeSettings(puct=True), evaluator=Indifferent(engine)) if has_priors else TreeParts()
    search = TreeSearch(engine, engine.initial, TreeOptions(iterations=3000, c=200, memory=16), 1, parts)
    state = engine.initial
    search.run(Limit(iterations=3000))
    for _ in range(30):
        moves = [search.result(role, random.Random()).move for role in range(2)]
        assert moves[0] in engine.legal(state)[0]
        state = engine.advance(state, moves)
        search.advance([moves], state)
    assert search.statistics(0)[0].move == "(try 7)" and np.sum([row.visits for row in search.statistics(0)]) > 1000


# Bob is beaten unless Ann keeps 60. He may resign in three ways, so that Ann wins, or hold out, so that Cat does.
KINGMAKER = """(role ann) (role bob) (role cat) (init (at start))
(<= (legal ?role wait) (role ?role) (not (acts ?role)))
(way start ann keep kept) (way start ann risk beaten) (way beaten bob hold held) (way held cat finish lost)
(way beaten bob quit1 won) (way beaten bob quit2 won) (way beaten bob quit3 won)
(<= (acts ?role) (true (at ?s)) (way ?s ?role ?move ?t))
(<= (legal ?role ?move) (true (at ?s)) (way ?s ?role ?move ?t))
(<= (next (at ?t)) (true (at ?s)) (way ?s ?role ?move ?t) (does ?role ?move))
(pays kept 60 40 0) (pays won 100 0 0) (pays lost 0 0 100) (<= terminal (true (at ?s)) (pays ?s ?a ?b ?c))
(<= (goal ann ?a) (true (at ?s)) (pays ?s ?a ?b ?c)) (<= (goal bob ?b) (true (at ?s)) (pays ?s ?a ?b ?c))
(<= (goal cat ?c) (true (at ?s)) (pays ?s ?a ?b ?c))"""


@pytest.mark.parametrize(
    ("rules", "risk"),
    [(KINGMAKER, 75), (KINGMAKER.replace("finish lost", "finish won").replace("quit1 won", "quit1 lost"), 75)],
    ids=["against us", "for us"],
)
def test_a_beaten_rival_takes_any_of_its_defeats(rules, risk):
    assert values_of(searched(ggp.loads(rules), 2000)[0]) == {"keep": 60, "risk": risk}


@pytest.mark.parametrize(
    ("players", "rounds", "option", "is_mixed"),
    [(2, 40, None, True), (3, 2, None, True), (3, 40, None, False), (3, 40, True, True), (2, 2, False, False)],
)
def test_only_a_large_game_of_many_players_does_without_equilibria(players, rounds, option, is_mixed):
    rules = "".join(f"(role p{seat})" for seat in range(players))
    rules += "".join(f"(then {step} {step + 1})" for step in range(rounds))
    rules += f"""(init (step 0)) (side heads) (side tails) (<= (legal ?p ?side) (role ?p) (side ?side))
    (<= (next (step ?b)) (true (step ?a)) (then ?a ?b)) (<= (next (lucky ?p)) (does ?p heads))
    (<= terminal (true (step {rounds})))
    (<= (goal ?p 100) (true (lucky ?p))) (<= (goal ?p 0) (role ?p) (not (true (lucky ?p))))"""
    assert searches.studied(ggp.loads(rules), 1000, iterations=1000, mixed=option).strategy.tree.mixed == is_mixed
