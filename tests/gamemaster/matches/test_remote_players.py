import json
import re

import pytest

import gamemaster
import ggp
from tests.support.commands import call_json
from tests.support.processes import Server, run_json
from tests.support.rules import ONE_MOVE
from tests.support.shared import shared_files
from tests.support.wire import http_reply, stand_in, unused_port

RULES = ONE_MOVE + "(legal p Go) (legal p (Jump é)) ; a comment"


def answering(play_reply):
    return lambda message: {"(PLAY": play_reply, "(STOP": http_reply("done")}.get(message[:5], http_reply("ready"))


def match_against(address, rules=RULES, **options):
    return gamemaster.match(ggp.loads(rules, "prover"), [address], **{"startclock": 5, "playclock": 5, **options})


def test_a_whole_match_between_two_servers(tmp_path):
    with (
        Server(tmp_path, "--out", tmp_path / "one") as one,
        Server(tmp_path, "--player", "mcts:iterations=9000") as two,
    ):
        record = run_json(
            "gamemaster",
            "match",
            "tic_tac_toe",
            one.address,
            f"http://{two.address}",
            "--startclock",
            3,
            "--playclock",
            2,
        )
    assert (record["completed"], record["errors"], record["goals"]) == (True, [], [50, 50])
    (saved,) = (gamemaster.read_record(path) for path in (tmp_path / "one").iterdir())
    assert (saved.moves, saved.goals, saved.rules_hash) == (record["moves"], [50, 50], record["rules_hash"])
    assert len(re.findall(r"step [1357]: \(mark \d \d\), value [\d.]+, \d+ iterations, [\d.]+ s left", one.log)) == 4


def test_messages_are_ascii_without_comments_in_one_spelling_and_end_with_stop():
    with stand_in(answering(http_reply("( jump _Ue9_ )"))) as (address, requests):
        record = match_against(address)
    assert (record.moves, record.errors) == ([["(jump é)"]], [])
    assert [request.split()[0] for request in requests] == ["(START", "(PLAY", "(STOP"]
    assert all(request.isascii() and ";" not in request for request in requests)
    assert requests[2].endswith("((Jump _ue9_)))") and "(Jump _ue9_)" in requests[0]


@pytest.mark.parametrize(
    ("reply", "keep_open"),
    [
        (b"HTTP/1.0 200 OK\nContent-length: 2\n\ngo", True),
        (b"HTTP/1.1 200 OK\r\n\r\nGO\r\n", False),
        (b"HTTP/1.1 200 OK\r\n\r\ngo", True),
        (b"HTTP/1.0 200 OK\r\nContent-Length: 99\r\n\r\ngo", False),
        (b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\ng\r\n1\r\no\r\n0\r\n\r\n", True),
        (http_reply('go (explanation "it wins")'), False),
    ],
)
def test_odd_replies_are_understood(reply, keep_open):
    with stand_in(answering(reply), keep_open=keep_open) as (address, _):
        record = match_against(address)
    assert (record.moves, record.errors) == ([["go"]], [])


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        *((None, "timeout"), (http_reply("nil"), "illegal"), (http_reply(""), "illegal")),
        *((http_reply("(\x1b[2J"), "illegal"), (b"", "connection"), (b"go", "connection")),
    ],
)
def test_a_bad_reply_is_replaced_and_recorded(reply, kind):
    with stand_in(answering(reply)) as (address, requests):
        record = match_against(address, playclock=1)
    assert record.completed and [(error["step"], error["kind"]) for error in record.errors] == [(1, kind)]
    assert record.errors[0]["message"].isprintable() and requests[-1].startswith("(STOP")


def test_a_player_that_is_not_there():
    record = match_against(f"127.0.0.1:{unused_port()}")
    assert record.completed and [error["kind"] for error in record.errors] == ["connection"] * 2


class RecordedPlayer:
    """Behaves as ggp-base's player was seen to: its response head, its spacing, its silences, its care about case."""

    def __init__(self, capture):
        exchanges = [json.loads(line) for line in capture.read_text("utf-8").splitlines()]
        self._head = re.match(r"(?s).*?\r?\n\r?\n", exchanges[0]["raw_reply"])[0]
        self._match = None

    def __call__(self, message):
        body = self._reply(*message.strip("() ").split(None, 2), message)
        return body and (re.sub(r"(?i)(content-length: )\d+", rf"\g<1>{len(body)}", self._head) + body).encode()

    def _reply(self, word, *rest):
        if word == "INFO":
            return f"( ( name Random ) ( status {'busy' if self._match else 'available'} ) )"
        if word not in ("START", "PLAY", "STOP", "ABORT"):
            return None
        if (word == "START") == (self._match is not None) or (self._match and rest[0] != self._match):
            return "busy"
        if word == "START":
            self._match = rest[0]
            self._role = rest[1].split()[0]
            self._is_upper = self._role.isupper()
            self._game = ggp.loads(re.search(r"(?s)\(\(.*\)(?= \d+ \d+\))", rest[2])[0], "prover")
            self._state = self._game.initial
            return "ready"
        if word != "PLAY":
            self._match = None
            return "done" if word == "STOP" else "aborted"
        if not rest[1].startswith("NIL"):
            self._state = self._game.next(self._state, rest[2][rest[2].index("(", 1) : -1])
        move = self._game.legal(self._state, self._role)[0].replace("(", "( ").replace(")", " )")
        return move.upper() if self._is_upper else move


@pytest.fixture
def without_overtime(monkeypatch):
    """The recorded player never answers some messages, so the rehearsal need not wait to see how late it is."""
    monkeypatch.setattr("gamemaster.rehearsal.examiner._OVERTIME_SECONDS", 0)


@pytest.mark.parametrize("capture", shared_files("captures/*player-replies.jsonl"))
@pytest.mark.usefixtures("without_overtime")
def test_a_stand_in_for_the_recorded_player_plays_and_rehearses(capture):
    with stand_in(RecordedPlayer(capture)) as (address, _):
        records = [
            gamemaster.match("tic_tac_toe", [address, "random"], scramble=scramble) for scramble in (False, True)
        ]
        rehearsal = call_json("gamemaster", "rehearse", address)
    assert [(record.completed, record.errors) for record in records] == [(True, [])] * 2
    advice = {check["name"] for check in rehearsal["checks"] if not check["ok"]}
    assert rehearsal["ok"] and {"PING", "PREVIEW", "takes a win"} <= advice


class Forgetful:
    """It stays in a match until it hears of that match's end, and misses the first few messages that tell of one."""

    def __init__(self, misses):
        self._misses = misses
        self._match = None

    def __call__(self, message):
        word, match, *_ = *message.strip("()").split(), None
        if word in ("STOP", "ABORT") and self._misses:
            self._misses -= 1
            return b""
        if self._match not in (None, match):
            return http_reply("busy")
        self._match = match if word in ("START", "PLAY") else None
        return http_reply({"START": "ready", "STOP": "done", "ABORT": "aborted"}.get(word, "go"))


@pytest.mark.parametrize("misses", [1, 2])
def test_a_player_that_misses_a_stop_is_freed_for_the_next_match(misses, tmp_path):
    with stand_in(Forgetful(misses)) as (address, _):
        report = gamemaster.tournament([ggp.loads(RULES, "prover")], [address], 2, tmp_path, workers=1)
    assert (report.matches, report.standings[0].errors) == (2, 0)


@pytest.mark.parametrize("capture", shared_files("captures/*player-replies.jsonl"))
@pytest.mark.usefixtures("without_overtime")
def test_one_missed_stop_fails_one_check_of_a_rehearsal(capture):
    def respond(message):
        return misses.pop() if message.startswith("(STOP") and misses else player(message)

    player = RecordedPlayer(capture)
    misses = [b""]
    with stand_in(respond) as (address, _):
        checks = call_json("gamemaster", "rehearse", address, status=1)["checks"]
    assert [check["name"] for check in checks if check["required"] and not check["ok"]] == [
        "a whole match: START, PLAY, STOP"
    ]
