import copy
import pickle
import random

import numpy as np
import pytest

import gamemaster
import ggp
from tests.support.processes import run_python
from tests.support.shared import ROOT
from tests.support.suites import GAMES

pyspiel = pytest.importorskip("pyspiel", reason="OpenSpiel has no wheel for this Python; .ci/run tests it on another")
cfr, expected_game_score, exploitability, mcts, minimax = (
    pytest.importorskip(f"open_spiel.python.algorithms.{name}")
    for name in ("cfr", "expected_game_score", "exploitability", "mcts", "minimax")
)


@pytest.mark.parametrize("name", GAMES)
def test_its_own_test_passes(name):
    pyspiel.random_sim_test(ggp.to_openspiel(ggp.load(name)), num_sims=1, serialize=True, verbose=False)


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("tic_tac_toe", "SEQUENTIAL DETERMINISTIC PERFECT_INFORMATION ZERO_SUM"),
        ("kuhn_poker", "SEQUENTIAL EXPLICIT_STOCHASTIC IMPERFECT_INFORMATION ZERO_SUM"),
        ("pig", "SEQUENTIAL EXPLICIT_STOCHASTIC PERFECT_INFORMATION ZERO_SUM"),
        ("maze", "SEQUENTIAL DETERMINISTIC PERFECT_INFORMATION GENERAL_SUM"),
    ],
)
def test_a_game_is_declared_as_what_it_is(name, kinds):
    kind = ggp.to_openspiel(ggp.load(name)).get_type()
    assert [x.name for x in (kind.dynamics, kind.chance_mode, kind.information, kind.utility)] == kinds.split()


def solved_by_cfr(game, rounds):
    solver = cfr.CFRPlusSolver(game)
    for _ in range(rounds):
        solver.evaluate_and_update_policy()
    return solver.average_policy()


def test_cfr_finds_the_value_of_kuhn_poker_and_its_policy_plays():
    game = ggp.to_openspiel(ggp.load("kuhn_poker"))
    policy = solved_by_cfr(game, 150)
    chips = 2 * expected_game_score.policy_value(game.new_initial_state(), [policy] * 2)[0]
    assert chips == pytest.approx(-1 / 18, abs=0.001) and exploitability.exploitability(game, policy) < 0.002
    assert len(policy.state_lookup) == 12

    class Bot:
        def step(self, state):
            chances = policy.action_probabilities(state)
            return max(chances, key=chances.get)

    for card, move in [("king", "call"), ("jack", "fold")]:
        turn = ggp.Turn.of(ggp.load("kuhn_poker"), "second", after=f"(deal queen {card}) bet")
        assert ggp.ask(ggp.OpenSpielPlayer(lambda *_: Bot()), turn).move == move


PENNIES = """(role a) (role b) (<= (legal ?p heads) (role ?p)) (<= (legal ?p tails) (role ?p))
(<= (next (won ?c)) (does a ?c) (does b ?c)) (next over) (<= terminal (true over))
(pays heads 100 0) (pays tails 75 25) (<= same (true (won ?c)))
(<= (goal a ?x) (true (won ?c)) (pays ?c ?x ?y)) (<= (goal b ?y) (true (won ?c)) (pays ?c ?x ?y))
(<= (goal a 0) (not same)) (<= (goal b 100) (not same))"""


def test_simultaneous_moves_are_solved_by_its_algorithms():
    """Heads on 3/7 of the plays leaves the other indifferent."""
    game = ggp.to_openspiel(ggp.loads(PENNIES))
    assert game.new_initial_state().is_simultaneous_node()
    in_turns = pyspiel.convert_to_turn_based(game)
    policy = solved_by_cfr(in_turns, 300)
    assert policy.action_probabilities(in_turns.new_initial_state())[0] == pytest.approx(3 / 7, abs=0.01)


def test_a_flat_joint_action_is_what_it_is_in_its_own_games():
    ours = ggp.to_openspiel(ggp.load("goofspiel")).new_initial_state()
    cards = len(ours.legal_actions(0))
    theirs = pyspiel.load_game("goofspiel", {"num_cards": cards, "points_order": "descending"}).new_initial_state()
    assert ours.legal_actions() == list(range(cards * cards))
    for flat in ours.legal_actions():
        actions = [ours.legal_actions(seat)[rank] for seat, rank in enumerate(theirs.child(flat).history())]
        texts = [ours.action_to_string(seat, action) for seat, action in enumerate(actions)]
        assert ours.child(flat).history() == actions and ours.action_to_string(flat) == f"[{', '.join(texts)}]"
        assert [ours.string_to_action(seat, text) for seat, text in enumerate(texts)] == actions
        from_cpp = ours.clone()
        pyspiel.State.apply_action(from_cpp, flat)
        assert str(from_cpp) == str(ours.child(flat))


def test_random_play_at_goofspiel_is_level():
    game = ggp.to_openspiel(ggp.load("goofspiel"))
    rng = random.Random(1)
    returns = []
    for _ in range(600):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))
        returns.append(state.returns()[0])
    assert np.mean(returns) == pytest.approx(0, abs=0.12)


@pytest.mark.parametrize("name", ["kuhn_poker", "goofspiel"])
def test_its_playthrough_describes_a_match(name):
    playthroughs = pytest.importorskip("open_spiel.python.algorithms.generate_playthrough")
    assert "IsTerminal() = True" in playthroughs.playthrough(str(ggp.to_openspiel(ggp.load(name))), None, seed=1)


def test_what_a_node_does_not_have_is_refused():
    joint = ggp.to_openspiel(ggp.loads(PENNIES)).new_initial_state()
    chance = ggp.to_openspiel(ggp.load("kuhn_poker")).new_initial_state()
    for wrong, text in [
        (lambda: joint.apply_action(4), "no joint action 4"),
        (lambda: joint.apply_action(-2), "no joint action -2"),
        (lambda: joint.apply_actions([0]), "each of the 2 seats"),
        (joint.legal_actions_mask, "name a player"),
        (joint.chance_outcomes, "only a chance node"),
        (lambda: joint.child(0).apply_actions([0, 0]), "is over"),
        (lambda: chance.apply_actions([0, 0]), "chance is to move"),
        (lambda: chance.resample_from_infostate(2, random.random), "no player 2"),
    ]:
        with pytest.raises(ggp.GGPError, match=text):
            wrong()
    assert (sum(chance.legal_actions_mask()), sum(chance.legal_actions_mask(0))) == (6, 0)


@pytest.mark.parametrize(("name", "most"), [("tic_tac_toe", (8, 0)), ("kuhn_poker", (3, 1)), ("goofspiel", (6, 0))])
def test_it_is_told_the_most_decisions_and_chance_nodes(name, most):
    game = ggp.to_openspiel(ggp.load(name))
    assert (game.max_game_length(), game.max_chance_nodes_in_history()) == most


def test_a_game_and_a_state_are_copied_and_open_in_another_process(tmp_path):
    game = ggp.to_openspiel(ggp.load("kuhn_poker"), general_sum=True)
    state = game.new_initial_state().child(3)
    for twin in (copy.copy(state), copy.deepcopy(state), pickle.loads(pickle.dumps(state))):
        twin.apply_action(twin.legal_actions()[0])
        assert (len(state.history()), len(twin.history())) == (1, 2) and copy.deepcopy(game) == twin.get_game()
    path = tmp_path / "state"
    path.write_bytes(pickle.dumps((game, state)))
    program = """import pathlib, pickle, sys
game, state = pickle.loads(pathlib.Path(sys.argv[1]).read_bytes())
print(game, state.child(state.legal_actions()[0]), state.history())"""
    result = run_python("-c", program, path)
    assert result.stdout == f"{game} {twin} [3]\n", result.stderr


def kind_of(game):
    return game.get_type().dynamics.name, game.get_type().utility.name


def test_what_random_games_would_miss_is_declared():
    steps = " ".join(f"(succ {n} {n + 1})" for n in range(40))
    rare = ggp.loads(f"""(role a) (role b) (init (at 0)) {steps} (legal a on) (legal a off) (legal b on)
    (<= (legal b off) (true (at 39))) (<= (next (at ?m)) (true (at ?n)) (succ ?n ?m) (does a on))
    (<= (next over) (does a off)) (<= terminal (or (true over) (true (at 40)))) (goal a 50) (goal b 50)
    (<= (goal b 90) (true (at 40)))""")
    game = ggp.to_openspiel(rare)
    state = game.new_initial_state()
    for _ in range(39):
        state.apply_action(game.encoding.action_of("on"))
    assert state.is_simultaneous_node()
    assert kind_of(game) == ("SIMULTANEOUS", "GENERAL_SUM")


def test_turns_and_a_fixed_sum_are_proven_and_can_be_withheld():
    game = ggp.load("connect_four")
    assert kind_of(ggp.to_openspiel(game)) == ("SEQUENTIAL", "ZERO_SUM")
    assert kind_of(ggp.to_openspiel(game, simultaneous=True)) == ("SIMULTANEOUS", "ZERO_SUM")
    assert kind_of(ggp.to_openspiel(game, general_sum=True)) == ("SEQUENTIAL", "GENERAL_SUM")


def test_alpha_beta_finds_a_win_and_a_state_pickles():
    game = ggp.to_openspiel(ggp.load("tic_tac_toe"))
    state = game.new_initial_state()
    for move in ["(mark 1 1)", "(mark 1 2)", "(mark 2 2)"]:
        state.apply_action(state.string_to_action(move))
    assert minimax.alpha_beta_search(game, state, maximizing_player_id=0)[0] == 1
    assert str(pickle.loads(pickle.dumps(state))) == str(state)


@pytest.mark.parametrize("name", ["tic_tac_toe", "pig"])
def test_a_bot_plays_a_match(name):
    def new_bot(game, _):
        rng = np.random.RandomState(1)
        return mcts.MCTSBot(
            game, 2, 100 if name == "tic_tac_toe" else 2, mcts.RandomRolloutEvaluator(1, rng), random_state=rng
        )

    record = gamemaster.match(name, ["legal", ggp.OpenSpielPlayer(new_bot)], seed=1, playclock=30)
    assert record.errors == [] and (record.goals[1] == 100 or name == "pig")


def test_the_example_beats_random(tmp_path):
    result = run_python(ROOT / "examples" / "q_learning.py", tmp_path / "results")
    winner, loser = gamemaster.report(tmp_path / "results").standings
    assert (winner.player, winner.errors) == ("q_learner", 0) and winner.low > loser.high, result.stderr
