import json
import re

import pytest

import gamemaster
import ggp
from ggp.library import bundled_games
from tests.support.processes import Server, wait_until
from tests.support.rules import GAMBLE
from tests.support.shared import shared_files
from tests.support.wire import http_reply, say, send, stand_in, start_message

MONTY_HALL, KUHN_POKER = (bundled_games()[name].read_text("utf-8") for name in ("monty_hall", "kuhn_poker"))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    with Server(folder, "--player", "auto:iterations=500", "--out", folder / "records") as server:
        server.records = folder / "records"
        yield server


def converse(server, name, role, rules, *news):
    """The replies to each PLAY. The last of the news comes with STOP."""
    assert say(server.address, start_message(name, role, rules, "60 60")) == "ready"
    replies = [say(server.address, f"(PLAY {name} {told})") for told in news[:-1]]
    assert say(server.address, f"(STOP {name} {news[-1]})") == "done"
    return replies, gamemaster.read_record(wait_until(lambda: list(server.records.glob(f"*-{name}-*.json")))[0])


@pytest.mark.parametrize("capture", shared_files("captures/*gdl2-montyhall.jsonl"))
def test_a_captured_master_gets_right_replies(server, capture):
    requests = [json.loads(line)["request"].encode("latin-1") for line in capture.read_text("utf-8").splitlines()]
    ready, first, *rest = (send(server.address, request)[2].decode() for request in requests)
    assert (ready, rest) == ("ready", ["NOOP", "SWITCH", "done"]) and re.fullmatch(r"\(CHOOSE [123]\)", first)


@pytest.mark.parametrize("form", ["", ":form=older"])
def test_our_master_and_our_player(server, form):
    players = [f"{server.address}{form}", "random"]
    record = gamemaster.match("krieg_tic_tac_toe", players, startclock=60, playclock=60, seed=1, scramble=bool(form))
    assert record.completed and record.errors == []


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("", ["PLAY 0 NIL NIL", "PLAY 1 (pick 1) ()", "PLAY 2 wait ((goat {goat}))", "STOP 3 keep ((car {car}))"]),
        (":form=older", ["PLAY NIL", "PLAY ()", "PLAY ((goat {goat}))", "STOP ((car {car}))"]),
    ],
)
def test_the_master_sends_percepts_and_nothing_else(form, expected):
    replies = iter(["ready", "(PICK 1)", "wait", "keep", "done"])
    with stand_in(lambda _: http_reply(next(replies))) as (address, requests):
        record = gamemaster.match("monty_hall", [address + form], seed=1)
    car, goat = (ggp.Term(moves[1]).args[0] for moves in record.moves[:2])
    assert [x[1:-1].replace(f" {record.id}", "") for x in requests[1:]] == [
        x.format(car=car, goat=goat) for x in expected
    ]


def test_an_unknown_form_is_refused():
    with pytest.raises(ggp.UsageError, match="older or later, not newest"):
        gamemaster.match("monty_hall", ["127.0.0.1:9147:form=newest"])


def test_the_later_form_tells_of_a_replaced_move_and_may_be_repeated(server):
    news = ["0 NIL NIL", "1 (PICK 3) ()", "1 (PICK 3) ()", "2 WAIT ((GOAT 1))", "3 KEEP ((CAR 3))"]
    replies, record = converse(server, "later", "contestant", MONTY_HALL, *news)
    assert replies[1:] == ["wait", "wait", "switch"]
    assert record.moves == [["(pick 3)", "?"], ["wait", "?"], ["keep", "?"]]
    assert record.percepts[1] == [["(goat 1)"], []] and record.completed and record.goals == [100, 0]


def test_a_missed_message_is_bridged(server):
    news = ["0 NIL NIL", "2 wait ((plays first bet))", "3 call ((holds first king))"]
    replies, record = converse(server, "missed", "second", KUHN_POKER, *news)
    assert replies[1] in ("call", "fold") and record.goals == [100, 0, 0]


def test_a_master_that_sends_joint_moves_gives_the_player_no_more(server):
    news = ["NIL", "((pick 1) (park 1))", "(wait (reveal 2))", "(switch wait)"]
    replies, record = converse(server, "joint", "contestant", MONTY_HALL, *news)
    assert replies[2] == "switch" and record.moves[0] == ["(pick 1)", "(park 1)"] and record.goals == [0, 0]


def test_goals_that_the_percepts_do_not_tell_are_not_made_up(server):
    replies, record = converse(server, "blind", "gambler", GAMBLE, "NIL", "()")
    assert replies == ["bold"] and not record.completed and record.warnings == ["the percepts do not tell the goals"]
    assert any("one player's view" in note for note in gamemaster.report(server.records).notes)
