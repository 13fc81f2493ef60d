import random

import gamemaster
import ggp
from ggp.players.player import Turn
from ggp.players.search_player import SearchPlayer
from ggp.runtime.clock import Clock
from ggp.search.puzzles.options import PuzzleOptions
from tests.support.puzzles import goals_after, lock, queens
from tests.support.rules import quietly


def play(player, games, seed=1, first_moves=()):
    """Each move is made on the next of the games, and the rest on the last."""
    game = games[0]
    role = game.roles[0]
    state = game.initial
    history = []
    rng = random.Random(seed)
    player.start(game, role, 1)
    while not game.is_terminal(state):
        game = games[min(len(history), len(games) - 1)]
        proposals = []
        turn = Turn(
            game=game,
            role=role,
            state=state,
            legal=game.legal(state, role),
            percepts=(),
            history=tuple(history),
            rng=rng,
            _clock=Clock(),
            _on_proposal=lambda *proposal, made=proposals: made.append(proposal),
        )
        player.choose(turn)
        move = first_moves[len(history)] if len(history) < len(first_moves) else proposals[-1][0]
        history.append((move,))
        state = game.next(state, [move])
    player.stop()
    return goals_after(game, history)[0], history


def test_it_solves_a_scrambled_puzzle_under_a_clock():
    record = gamemaster.match("maze", [SearchPlayer(PuzzleOptions())], startclock=10, playclock=10, scramble=True)
    assert record.goals == [100] and record.errors == []


def test_on_a_budget_a_seed_fixes_its_play():
    game = ggp.loads(queens(7))
    first, again, other = (play(SearchPlayer(PuzzleOptions(iterations=3000)), [game], seed) for seed in (1, 1, 2))
    assert first == again != other and first[0] == 100


def test_it_gains_from_move_to_move_what_one_budget_cannot_find():
    game = quietly(lock(10, graded=True), "circuit")
    assert play(SearchPlayer(PuzzleOptions(iterations=600, beam=False, planner=False)), [game])[0] == 100


def test_it_plans_again_when_another_move_was_made_for_it():
    goal, history = play(
        SearchPlayer(PuzzleOptions(iterations=10**6)), [ggp.loads(queens(5))], first_moves=["(put 2 2)"]
    )
    assert goal == 100 and history[0] == ("(put 2 2)",)


def test_it_moves_from_the_prover_to_the_circuit():
    games = [quietly(lock(6, graded=True), engine) for engine in ("prover", "circuit")]
    assert play(SearchPlayer(PuzzleOptions(iterations=100, breadth=False, nested=False)), games)[0] == 100
