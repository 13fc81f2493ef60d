"""Matches of games that have no rulesheet."""

import functools
import operator
import threading

import pytest

import gamemaster
import ggp
from ggp.core.game import engine_of, facts_of, steps_along
from tests.support.engines import PLAIN_GAMES, Nim
from tests.support.wire import unused_port


def nim():
    return PLAIN_GAMES["nim"]()


def played(game, players, **options):
    record = gamemaster.match(game, players, **{"seed": 1, **options})
    assert (record.completed, record.errors, record.warnings) == (True, [], [])
    return record


def assert_perfect_nim(game, record):
    """By Bouton's theorem, the winning moves are those after which the exclusive or of the heaps is 0."""
    after_own_moves = [state for _, state in steps_along(game, record.moves)][::2]
    for state in after_own_moves:
        assert functools.reduce(operator.xor, engine_of(game).heaps(facts_of(state)).values()) == 0
    assert record.goals == [100, 0]


@pytest.mark.parametrize("opponent", ["random", "minimax:depth=8"])
def test_auto_plays_nim_perfectly_and_the_record_reads_back(opponent, tmp_path):
    game = nim()
    record = played(game, ["auto:iterations=2000", opponent], out=tmp_path)
    assert_perfect_nim(game, record)
    assert (record.game, record.roles, record.rules) == ("nim", ["first", "second"], "")
    (path,) = tmp_path.iterdir()
    assert gamemaster.read_record(path) == record


def test_on_a_clock_a_worker_gets_even_an_engine_that_it_cannot_import():
    class Local(Nim):
        pass

    game = ggp.Game("nim", Local(a=1, b=3))
    assert_perfect_nim(game, played(game, ["auto", "random"], startclock=2, playclock=2))


@pytest.mark.parametrize(("name", "best"), [("jugs", 100), ("gamble", 20), ("high_or_low", 100)])
def test_auto_gets_the_best_goal_of_a_puzzle_a_gamble_and_a_guessing_game(name, best):
    for seed in range(3):
        players = ["auto:iterations=2000", "legal"] if name == "jugs" else ["auto:iterations=2000"]
        assert played(PLAIN_GAMES[name](), players, seed=seed).goals[0] == best


@pytest.mark.parametrize("player", ["mcts:iterations=500", "bandit:iterations=500", "minimax:depth=3"])
def test_the_other_searches_play_too(player):
    game = ggp.Game("nim", Nim(a=1, b=2))
    assert_perfect_nim(game, played(game, [player, "legal"]))


def test_hidden_information_is_kept_from_the_player_and_recorded():
    told = []

    class Guesser(ggp.Player):
        def choose(self, turn):
            told.append((turn.state, turn.percepts))
            return turn.legal[0]

    record = played(PLAIN_GAMES["high_or_low"](), [Guesser()], after="(wait 3)")
    assert told == [(None, ()), (None, ("low",))]
    assert record.percepts == [[[], []], [["low"], []], [["low"], []]]


def test_a_tournament_tells_two_games_of_one_engine_apart(tmp_path):
    games = [ggp.Game("nim", Nim(a=1)), ggp.Game("nim", Nim(a=1, b=1))]
    gamemaster.tournament(games, ["legal", "random"], out=tmp_path, rounds=1)
    records = map(gamemaster.read_record, sorted(tmp_path.glob("matches/*.json")))
    assert sorted(len(record.moves) for record in records) == [1, 1, 2, 2]


def test_what_needs_gdl_says_so():
    with pytest.raises(ggp.UsageError, match="a remote player is sent the rules in GDL, and nim has none"):
        gamemaster.match(nim(), ["legal", f"127.0.0.1:{unused_port()}"])
    with pytest.raises(ggp.UsageError, match="only rules in GDL can be scrambled"):
        gamemaster.match(nim(), ["legal", "legal"], scramble=True)
    with pytest.raises(ggp.RecordError, match="cannot be replayed: nim has no rules in GDL"):
        ggp.analyse_match(played(nim(), ["legal", "legal"]))


def test_an_engine_that_cannot_be_copied_is_refused_before_the_match():
    engine = Nim(a=1)
    engine.lock = threading.Lock()
    with pytest.raises(ggp.UsageError, match="its engine cannot be pickled"):
        gamemaster.match(ggp.Game("nim", engine), ["legal", "legal"])
