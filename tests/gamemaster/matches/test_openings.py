import json
from collections import Counter

import pytest

import gamemaster
import ggp
from gamemaster.cli.main import main
from gamemaster.matches.openings import random_opening
from tests.support.processes import Server
from tests.support.tournaments import records
from tests.support.wire import http_reply, stand_in

pytestmark = pytest.mark.usefixtures("without_match_processes")


class Witness(ggp.Player):
    def __init__(self):
        self.turns = []

    def choose(self, turn):
        self.turns.append(turn)
        return turn.legal[0]


def replayed(record):
    game = ggp.loads(record["rules"], "prover")
    state = game.initial
    for moves in record["moves"]:
        state = game.next(state, moves)
    return game.is_terminal(state) and list(game.goals(state)) == record["goals"]


def openings_in(folder):
    return [str(record["moves"][: record["opening"]]) for record in records(folder)]


@pytest.mark.parametrize("after", ["(mark 2 2) (MARK 1 1)", [["(mark 2 2)", "noop"], "(mark 1 1)"]])
@pytest.mark.parametrize("scramble", [False, True])
def test_a_match_starts_after_the_given_moves(after, scramble):
    witness = Witness()
    record = gamemaster.match("tic_tac_toe", [witness, "mcts:iterations=9"], after=after, scramble=scramble)
    assert (record.opening, record.moves[:2]) == (2, [["(mark 2 2)", "noop"], ["noop", "(mark 1 1)"]])
    assert record.errors == [] and replayed(record) and len(witness.turns[0].history) == 2
    assert record.times[:2] == [[None, None]] * 2 and len(record.times) == len(record.moves)


def test_a_worker_starts_after_them_too(capsys):
    call = ["match", "tic_tac_toe", "auto", "legal", "--startclock", "0.3", "--playclock", "0.3", "--json", "--after"]
    assert main([*call, "(mark 3 1) (mark 1 1) (mark 3 2) (mark 1 2)"]) == 0
    assert json.loads(capsys.readouterr().out)["moves"][4:] == [["(mark 3 3)", "noop"]]


@pytest.mark.parametrize(
    ("after", "cause"),
    [("(mark 1 1) (mark 1 1)", "move 2"), ("(mark 1 1) (mark 2 1) (mark 1 2) (mark 2 2) (mark 1 3)", "end the game")],
)
def test_moves_that_cannot_open_a_match_are_refused(after, cause):
    with pytest.raises(ggp.GGPError, match=cause):
        gamemaster.match("tic_tac_toe", ["legal", "legal"], after=after)


def test_random_openings_differ_while_there_are_others_and_each_is_as_likely():
    game = ggp.load("tic_tac_toe", "prover")
    assert len({random_opening(game, 2, "seed", index) for index in range(72)}) == 72
    counts = Counter(random_opening(game, 1, str(seed), 0) for seed in range(900))
    assert len(counts) == 9 and min(counts.values()) > 70


def test_the_seatings_of_a_block_share_an_opening_that_does_not_end_the_game(tmp_path):
    report = gamemaster.tournament("tic_tac_toe", ["legal", "legal"], 10, tmp_path, openings=8, seed=1, workers=1)
    openings = openings_in(tmp_path)
    assert openings[::2] == openings[1::2] and len(set(openings)) == 10 and report.distinct_matches == 20
    assert all(x["opening"] == 8 and len(x["moves"]) == 9 and replayed(x) for x in records(tmp_path))
    with pytest.raises(ggp.UsageError, match="tic_tac_toe is too short for an opening of 9 moves"):
        gamemaster.tournament("tic_tac_toe", ["legal", "legal"], 1, tmp_path / "long", openings=9)
    assert not (tmp_path / "long").exists()


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_each_game_takes_the_lines_of_a_file_that_fit_it(encoding, line_end, tmp_path):
    lines = ["# Corners", "(mark 1 1)", "", "(drop 4) (drop 3) ; the middle", "(mark 3 3)\xa0(mark 2 2)"]
    book = tmp_path / "book.txt"
    book.write_bytes(line_end.join(lines).encode(encoding))
    games = ["tic_tac_toe", "connect_four"]
    out = tmp_path / "out"
    gamemaster.tournament(games, ["legal", "random"], 3, out, openings=book, workers=1)
    firsts = [record["moves"][0][0] for record in records(out)[::2]]
    assert firsts == ["(mark 1 1)", "(drop 4)", "(mark 3 3)", "(drop 4)", "(mark 1 1)", "(drop 4)"]
    with pytest.raises(ggp.UsageError, match=r"book\.txt:4: in tic_tac_toe, move 1"):
        gamemaster.tournament("tic_tac_toe", ["legal", "random"], 1, tmp_path / "other", openings=book)
    with pytest.raises(ggp.UsageError, match="openings was"):
        gamemaster.tournament(games, ["legal", "random"], 3, out, openings=["(mark 1 1)", "(drop 1)"])


def test_where_the_state_is_hidden_a_player_gets_only_its_own_view_of_the_opening():
    opening = random_opening(ggp.load("kuhn_poker", "prover"), 2, "seed", 0)
    witness = Witness()
    record = gamemaster.match("kuhn_poker", ["mcts:iterations=20", witness], after=opening)
    turn = witness.turns[0]
    assert record.errors == [] and replayed(record) and turn.state is None
    assert list(turn.history) == [("?", moves[1], "?") for moves in opening]
    assert [list(seen) for seen in turn.all_percepts] == [step[1] for step in record.percepts[:2]]


def test_a_remote_player_is_asked_at_each_step_and_finds_its_move_replaced():
    def respond(message):
        return http_reply({"(PLAY": "(mark 3 3)", "(STOP": "done"}.get(message[:5], "ready"))

    with stand_in(respond) as (address, requests):
        record = gamemaster.match(
            "tic_tac_toe", [address, "legal"], after="(mark 3 1) (mark 1 1) (mark 3 2) (mark 1 2)"
        )
    told = [request.split(" ", 2)[2][:-1] for request in requests[1:]]
    assert told == ["NIL", *(f"({' '.join(moves)})" for moves in record.moves)]
    assert (record.errors, record.goals) == ([], [100, 0]) and requests[0].split()[1] == record.id


def test_the_server_follows_an_opening_and_does_not_take_it_for_lateness(tmp_path):
    with Server(tmp_path, "--player", "legal", "--out", tmp_path / "served") as server:
        games = ["tic_tac_toe", "kuhn_poker"]
        players = [f"remote={server.address}", "legal"]
        report = gamemaster.tournament(games, players, 2, tmp_path / "out", openings=2, seed=1)
        with pytest.raises(ggp.UsageError, match="older form"):
            gamemaster.tournament("kuhn_poker", [f"{server.address}:form=older", "legal"], 1, tmp_path, openings=1)
    assert [(row.mean_goal, row.errors) for row in report.standings] == [(50, 0)] * 2 and "margin" not in server.log
    assert {gamemaster.read_record(path).opening for path in (tmp_path / "served").iterdir()} == {2}
