import collections
import itertools
import random

import numpy as np
import pytest

import gamemaster
import ggp
from ggp.environments import resampling

pyspiel = pytest.importorskip("pyspiel", reason="OpenSpiel has no wheel for this Python; .ci/run tests it on another")
ismcts, mcts = (pytest.importorskip(f"open_spiel.python.algorithms.{name}") for name in ("ismcts", "mcts"))

# The cook sees whether the soup is thin or thick, and has more ways to hide a thin one. The guest tastes only salt,
# while chance stirs the pot. The state forgets how the cook went about it.
SOUP = """(role cook) (role guest) (role random) (init (at 0)) (succ 0 1) (succ 1 2) (succ 2 3)
(<= (next (at ?n)) (true (at ?m)) (succ ?m ?n)) (<= terminal (true (at 3))) (goal cook 50) (goal guest 50)
(may 0 random thin) (may 0 random thick) (may 0 cook wait) (may 0 guest wait)
(may 1 random wait) (may 1 cook salt) (may 1 cook brine) (may 1 cook nothing) (may 1 guest wait)
(may 2 random left) (may 2 random right) (may 2 cook smile) (may 2 cook frown) (may 2 guest eat) (may 2 guest leave)
(<= (legal ?r ?m) (true (at ?n)) (may ?n ?r ?m))
(<= (legal cook flour) (true (at 1)) (true watery)) (<= (legal cook cream) (true (at 1)) (true watery))
(<= (next watery) (does random thin)) (<= (next watery) (true watery)) (<= (sees cook thin) (does random thin))
(<= (sees guest salty) (or (does cook salt) (does cook brine)))"""


def after(game, *moves):
    state = game.new_initial_state()
    for move in moves:
        state.apply_action(state.string_to_action(move))
    return state


def all_states(state, chance=1.0):
    """With the chance of each under random play."""
    yield state, chance
    for action in state.legal_actions():
        yield from all_states(state.child(action), chance / len(state.legal_actions()))


def view(state, seat):
    return state.information_state_string(seat), state.is_chance_node(), state.is_terminal()


def shares(state, seat, draws):
    lot = random.Random(1).random
    counts = collections.Counter(state.resample_from_infostate(seat, lot).history_str() for _ in range(draws))
    return {history: count / draws for history, count in counts.items()}


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("plies", range(5))
def test_histories_come_as_often_as_they_are_likely(plies, seat):
    game = ggp.to_openspiel(ggp.loads(SOUP))
    state = after(game, *["thin", "salt", "[smile, eat]", "left"][:plies])
    alike = {
        other.history_str(): chance
        for other, chance in all_states(game.new_initial_state())
        if view(other, seat) == view(state, seat)
    }
    expected = {history: chance / sum(alike.values()) for history, chance in alike.items()}
    assert shares(state, seat, 600) == pytest.approx(expected, abs=0.06)


def test_a_sample_of_the_joint_moves_is_fair(monkeypatch):
    """Thin has 2 salty ways in 5 and thick has 2 in 3, so salt makes it thin with a chance of 3/8."""
    monkeypatch.setattr(resampling, "_EFFORTS", [400])
    padding = " ".join(f"(may 1 random (pause {n}))" for n in range(300))
    state = after(ggp.to_openspiel(ggp.loads(SOUP + padding)), "thick", "brine", "wait")
    lot = random.Random(1).random
    thin = ["watery" in str(state.resample_from_infostate(1, lot)) for _ in range(400)]
    assert np.mean(thin) == pytest.approx(3 / 8, abs=0.1)


def test_the_same_lots_give_the_same_history_whatever_is_hidden():
    game = ggp.to_openspiel(ggp.loads(SOUP))
    states = [after(game, *line) for line in itertools.product(["thin", "thick"], ["salt", "brine"])]
    assert all(shares(state, 1, 20) == shares(states[0], 1, 20) for state in states)
    assert len(set(map(str, states))) == 4


@pytest.mark.parametrize("name", ["leduc_poker", "liars_dice", "krieg_tic_tac_toe", "memory", "monty_hall", "pig"])
def test_a_seat_cannot_tell_it_from_the_true_state(name):
    state = ggp.to_openspiel(ggp.load(name)).new_initial_state()
    rng = random.Random(1)
    while not state.is_terminal():
        state.apply_action(rng.choice(state.legal_actions()))
        for seat in range(state.num_players()):
            other = state.resample_from_infostate(seat, pyspiel.UniformProbabilitySampler(1, 0.0, 1.0))
            assert view(other, seat) == view(state, seat)
            assert other.observation_tensor(seat) == state.observation_tensor(seat)
            assert other.observation_string(seat) == state.observation_string(seat)


def test_the_true_history_is_not_given_away_when_no_other_is_found(monkeypatch):
    monkeypatch.setattr(resampling, "_EFFORTS", [2])
    pins = " ".join(f"(pin {n})" for n in range(500))
    rules = ggp.loads(f"""(role p) (role random) {pins} (<= (legal random (set ?n)) (pin ?n)) (legal p wait) (next over)
    (<= (sees p ?n) (does random (set ?n))) (<= terminal (true over)) (goal p 50)""")
    with pytest.raises(ggp.LimitError, match="no history was found that fits what p has seen"):
        after(ggp.to_openspiel(rules), "(set 7)").resample_from_infostate(0, random.random)


def new_bot(game, _):
    rng = np.random.RandomState(1)
    return ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, rng), 2.0, 100, random_state=rng)


@pytest.mark.parametrize(("card", "move"), [("king", "call"), ("jack", "fold")])
def test_is_mcts_plays_kuhn_poker(card, move):
    rules = ggp.load("kuhn_poker")
    game = ggp.to_openspiel(rules)
    state = after(game, f"(deal queen {card})", "bet")
    assert state.action_to_string(new_bot(game, 1).step(state)) == move
    turn = ggp.Turn.of(rules, "second", after=f"(deal queen {card}) bet", seconds=60)
    assert ggp.ask(ggp.OpenSpielPlayer(new_bot), turn).move == move


def test_is_mcts_plays_a_match():
    assert gamemaster.match("kuhn_poker", [ggp.OpenSpielPlayer(new_bot), "random"], seed=1, playclock=60).errors == []
