import itertools
import random
from collections import Counter

import pytest

import ggp
from ggp.core.game import facts_of, legal_moves
from ggp.core.observation import UNKNOWN, Observation
from ggp.runtime.limit import Limit
from ggp.search.hidden.belief import Belief
from tests.support.hidden import DIALS


def chances(belief):
    return dict(zip(belief.engine.unpack(belief.particles.states), belief.particles.weights, strict=True))


def chance_of(belief, fact):
    return sum(weight for facts, weight in chances(belief).items() if fact in facts)


def by_enumeration(game, states, seat, observation):
    following = Counter()
    for state, weight in states.items():
        legal = [[observation.move] if role == seat else own for role, own in enumerate(legal_moves(game, state))]
        joint_moves = list(itertools.product(*legal))
        for moves in joint_moves:
            if game.sees(state, moves, game.roles[seat]) == observation.percepts:
                following[game.next(state, moves)] += weight / len(joint_moves)
    live = {state: weight for state, weight in following.items() if not game.is_terminal(state)}
    return {state: weight / sum(live.values()) for state, weight in live.items()}


@pytest.mark.parametrize(("name", "seat"), [("krieg_tic_tac_toe", 0), ("krieg_tic_tac_toe", 1), ("kuhn_poker", 1)])
def test_the_bag_has_the_states_and_chances_that_enumeration_gives(name, seat, engine):
    game = ggp.load(name, engine)
    judge = ggp.load(name, "prover")
    rng = random.Random(seat)
    belief = Belief(game, seat, seed=1, effort=2**16)
    observations = []
    state = game.initial
    expected = {game.initial: 1.0}
    while not game.is_terminal(following := game.next(state, moves := list(map(rng.choice, legal_moves(game, state))))):
        observations.append(Observation(moves[seat], game.sees(state, moves, game.roles[seat])))
        belief.update(observations)
        state = following
        expected = by_enumeration(judge, expected, seat, observations[-1])
        assert chances(belief) == pytest.approx({facts_of(x): weight for x, weight in expected.items()})
        assert belief.particles.is_exact and belief.legal() == game.legal(state, game.roles[seat])
    assert observations


def test_the_car_is_behind_the_other_door_two_times_in_three(engine):
    belief = Belief(ggp.load("monty_hall", engine), 0, seed=1)
    belief.update([Observation("(pick 1)", ()), Observation("wait", ("(goat 3)",))])
    assert [chance_of(belief, f"(car {door})") for door in "123"] == pytest.approx([1 / 3, 2 / 3, 0])
    assert sum("(car 2)" in facts for facts in belief.draw(300, random.Random(1))) == 200


def test_a_bag_that_runs_dry_is_rebuilt(engine):
    game = ggp.loads(DIALS, engine)
    belief = Belief(game, 0, seed=1, effort=32 if engine == "circuit" else 1024)
    observations = [Observation("idle", ())] * 3
    belief.update(observations)
    assert not belief.particles.is_exact
    held = set(chances(belief))
    settings = ([f"(dial 1 {a})", f"(dial 2 {b})", "(dial 3 7)"] for a in range(12) for b in range(12))
    dials = next(x for x in settings if frozenset([*x, "(step 4)"]) not in held)
    belief.update([*observations, Observation("idle", tuple(dials))])
    assert not belief.is_guess and list(chances(belief)) == [frozenset([*dials, "(step 5)"])]


def test_a_rebuild_that_is_stopped_leaves_a_guess_and_goes_on_at_the_next_step():
    belief = Belief(ggp.load("krieg_tic_tac_toe", "prover"), 1, seed=3)
    observations = [
        Observation("noop", ("(control oplayer)",)),
        Observation("(mark 1 1)", ("(control oplayer)", "(theirs 1 1)")),
    ]
    belief.update(observations[:1], Limit.of(0))
    missing = next(f"{r} {c}" for r in "123" for c in "123" if not chance_of(belief, f"(cell {r} {c} x)"))
    observations[1] = Observation(f"(mark {missing})", ("(control oplayer)", f"(theirs {missing})"))
    belief.update(observations, Limit.of(0))
    assert belief.is_guess and belief.legal()
    cell = "1 2" if missing == "1 1" else "1 1"
    belief.update([*observations, Observation(f"(mark {cell})", ("(control xplayer)", f"(mine {cell})"))])
    assert not belief.is_guess and chance_of(belief, f"(cell {missing} x)") == 1


def test_a_move_that_the_master_may_have_replaced_is_doubted_once_nothing_else_fits(engine):
    belief = Belief(ggp.load("monty_hall", engine), 0, seed=1)
    observations = [Observation("(pick 1)", (), is_move_assumed=True)]
    belief.update(observations)
    assert chance_of(belief, "(picked 1)") == pytest.approx(1)
    belief.update([*observations, Observation("wait", ("(goat 1)",), is_move_assumed=True)])
    assert not belief.is_guess and chance_of(belief, "(picked 2)") == pytest.approx(1 / 2)


def test_a_step_that_was_missed_may_have_been_anything(engine):
    belief = Belief(ggp.load("kuhn_poker", engine), 1, seed=1)
    belief.update([Observation(UNKNOWN, None), Observation("wait", ("(plays first bet)",))])
    assert len(chances(belief)) == 6 and belief.legal() == ("call", "fold")


@pytest.mark.parametrize("observation", [Observation("(pick 1)", ("nonsense",)), Observation("(pick 9)", ())])
def test_a_sight_that_cannot_be_still_leaves_a_move(observation, engine):
    belief = Belief(ggp.load("monty_hall", engine), 0, seed=1)
    belief.update([observation])
    assert belief.is_guess and belief.legal() == ("wait",)


def test_a_move_that_a_percept_names_is_found_among_far_more_than_are_tried(engine):
    cards = " ".join(f"(card {number})" for number in range(30))
    rules = f"""{cards} (role p) (role random) (init begin) (legal p wait) (goal p 100) (<= terminal (true over))
    (<= (legal random (deal ?a ?b)) (card ?a) (card ?b)) (<= (next (hands ?a ?b)) (does random (deal ?a ?b)))
    (<= (next over) (not (true begin))) (<= (sees p (mine ?a)) (does random (deal ?a ?b)))"""
    belief = Belief(ggp.loads(rules, engine), 0, seed=1, effort=32 if engine == "circuit" else 1024)
    belief.update([Observation("wait", ("(mine 7)",))])
    assert belief.particles.is_exact and set(chances(belief)) == {frozenset([f"(hands 7 {n})"]) for n in range(30)}


def test_a_percept_with_two_causes_rules_out_neither(engine):
    rules = """(role p) (role random) (init begin) (legal p wait) (goal p 100) (<= terminal (true over))
    (legal random a) (legal random b) (legal random c) (<= (next (made ?m)) (does random ?m))
    (<= (next over) (not (true begin)))
    (<= loud (does random b)) (<= (sees p bang) (does random a)) (<= (sees p bang) loud)"""
    belief = Belief(ggp.loads(rules, engine), 0, seed=1)
    belief.update([Observation("wait", ("bang",))])
    assert chances(belief) == {frozenset(["(made a)"]): 0.5, frozenset(["(made b)"]): 0.5}
