import itertools

import pytest

import gamemaster
import ggp
from ggp.core.observation import Observation
from ggp.hosting.driver import PlayerDriver
from ggp.hosting.spec import parse_player
from ggp.players.registry import BUILT_IN
from ggp.reasoner.background import BackgroundBuild
from ggp.runtime.clock import Clock
from tests.search.test_sound_play import corridor
from tests.support.hidden import BOMB, DIALS
from tests.support.shared import shared_files


def answer_of(player, game, role, observations, seed=1):
    host = PlayerDriver(parse_player(player).source.create(), BackgroundBuild.finished(game), role, seed)
    host.follow(observations)
    answer = host.choose(Clock(), lambda _: None)
    assert answer.fault is None
    return answer


@pytest.mark.parametrize("player", ["auto:iterations=500", "mcts:iterations=500,threads=2", "bandit:iterations=500"])
def test_a_search_switches_doors(player, engine):
    observations = [Observation("(pick 1)", ()), Observation("wait", ("(goat 3)",))]
    answer = answer_of(player, ggp.load("monty_hall", engine), "contestant", observations)
    assert answer.move == "switch" and 0 < answer.iterations <= 500 and answer.value == pytest.approx(66.7, abs=7)


@pytest.mark.parametrize("player", ["auto:iterations=400", "mcts:iterations=1000,batch=20"])
def test_a_search_pays_to_find_something_out(player, engine):
    game = ggp.loads(BOMB, engine)
    assert answer_of(player, game, "agent", [Observation("idle", ())]).move == "ask"
    assert (
        answer_of(player, game, "agent", [Observation("idle", ()), Observation("ask", ("(hint 3)",))]).move == "(cut 3)"
    )


def test_a_search_of_one_drawn_state_does_not():
    assert answer_of("minimax:depth=4", ggp.loads(BOMB), "agent", [Observation("idle", ())]).move == "idle"


@pytest.mark.parametrize(("card", "move"), [("king", "call"), ("jack", "fold")])
def test_a_bet_is_called_with_the_best_card_and_not_with_the_worst(card, move):
    observations = [Observation("wait", (f"(holds second {card})",)), Observation("wait", ("(plays first bet)",))]
    assert answer_of("auto:iterations=200", ggp.load("kuhn_poker"), "second", observations).move == move


class Script(ggp.Player):
    """Plays the first of its moves that is legal."""

    def __init__(self, *moves):
        self.moves = moves

    def choose(self, turn):
        return next((move for move in self.moves if move in turn.legal), turn.legal[0])


@pytest.mark.parametrize("player", ["auto:iterations=300,batch=100", "minimax:depth=3", "random"])
def test_the_same_percepts_give_the_same_moves_whatever_is_hidden(player):
    def told_and_done(record, steps):
        return [(record.moves[n][0], record.values[n][0], n and record.percepts[n - 1][0]) for n in range(steps)]

    cells = [f"(mark {row} {column})" for row in "123" for column in "123"]
    records = [gamemaster.match("krieg_tic_tac_toe", [player, Script(*cells[n:])], seed=5) for n in range(9)]
    compared = 0
    for one, other in itertools.pairwise(records):
        pairs = zip(one.percepts, other.percepts, strict=False)
        alike = next((n for n, (a, b) in enumerate(pairs) if a[0] != b[0]), min(len(one.moves), len(other.moves)) - 1)
        assert told_and_done(one, alike + 1) == told_and_done(other, alike + 1)
        compared += alike >= 2 and one.moves[1][1] != other.moves[1][1]
    assert compared >= 3


def on_a_budget(name):
    return f"{name}:iterations=50" if BUILT_IN[name].searches else name


@pytest.mark.parametrize("name", [name for name in BUILT_IN if name != "human"])
def test_every_built_in_player_makes_legal_moves(name):
    player = on_a_budget(name)
    for game, seats in (("krieg_tic_tac_toe", 2), ("kuhn_poker", 2), ("monty_hall", 1), (ggp.loads(DIALS), 1)):
        record = gamemaster.match(game, [player] * seats, seed=2, scramble=game == "kuhn_poker")
        assert record.completed and record.errors == []


def test_a_clocked_search_plays_in_its_worker():
    record = gamemaster.match(ggp.loads(BOMB), ["auto:threads=2"], startclock=1, playclock=1, seed=1)
    assert record.goals == [90, 0] and record.errors == []


@pytest.mark.filterwarnings("ignore::ggp.RuleWarning")
@pytest.mark.parametrize("path", shared_files("corpus/gdl2/[gkm][uro]*.kif"))
def test_the_small_public_games(path):
    seats = [role for role in ggp.load(path, "prover").roles if role != "random"]
    record = gamemaster.match(path, ["auto:iterations=200", "random"][: len(seats)], seed=1)
    assert record.completed and record.errors == []


def test_forced_steps_cost_a_search_over_information_sets_no_depth():
    game = ggp.loads(corridor(300) + "(<= (sees p nothing) (does q nothing))")
    assert answer_of("mcts:iterations=640,batch=64,c=200", game, "p", []).move == "left"
