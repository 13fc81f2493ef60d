"""What the server gives out, and what it refuses."""

import json

import pytest

import gamemaster
from gamemaster.web.app import MAX_RUNNING
from gamemaster.web.catalogue import MAX_UPLOAD_BYTES, MAX_UPLOADS
from ggp.library import find_source
from tests.support.processes import posix_only, run
from tests.support.web import WebServer

SETUP = {"game": "tic_tac_toe", "players": ["legal", "legal"], "level": "easy"}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "evil.example"},
        {"Host": "localhost.evil.example:8147"},
        {"Origin": "http://evil.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site"},
    ],
)
def test_other_sites_are_refused(server, headers):
    assert server.ask("games", **headers)[0] == server.ask("matches", SETUP, **headers)[0] == 403


def test_the_page_itself_is_not_refused_but_a_plain_form_is(server):
    assert server.ask("games", Host="localhost:9000", Origin="http://localhost:9000")[0] == 200
    assert server.ask("matches", SETUP, Content_Type="text/plain")[0] == 403


def test_a_page_cannot_name_a_file_an_address_or_options(server, tmp_path):
    player = tmp_path / "mine.py"
    player.write_text(f"open({str(tmp_path / 'ran')!r}, 'w')", encoding="utf-8")
    game = tmp_path / "mine.kif"
    game.write_text(find_source("tic_tac_toe").text, encoding="utf-8")
    for name in (f"{player}:Mine", f"127.0.0.1:{server.port}", f"minimax:eval={game}", "x=legal", ["legal"]):
        status, answer = server.ask("matches", SETUP | {"players": [name, "legal"]})
        assert status == 400 and "a player is one of" in answer["error"]
    assert server.ask("matches", SETUP | {"game": str(game)})[0] == 404
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("body", [b"", b"[", b"[]", SETUP | {"players": []}, SETUP | {"level": "?"}, {"game": 1}])
def test_a_malformed_request_gets_a_reason(server, body):
    status, answer = server.ask("matches", body)
    assert status == 400 and answer["error"]


def test_uploads_are_limited_in_size_and_number(server):
    assert server.ask("games?name=large.kif", b";" * (MAX_UPLOAD_BYTES + 1))[0] == 413
    for number in range(MAX_UPLOADS + 1):
        server.get(f"games?name={number}.kif", "(role a) (goal a 0) terminal".encode("utf-16"))
    names = [game["name"] for game in server.get("games")["games"] if game["origin"] == "upload"]
    assert names == [str(number) for number in range(MAX_UPLOADS, 0, -1)]


def test_running_matches_are_limited(server):
    matches = [server.start("tic_tac_toe", "human", "legal") for _ in range(MAX_RUNNING)]
    assert server.ask("matches", SETUP)[0] == 429
    for match in matches:
        server.stop(match)
    assert server.await_turn(server.start("tic_tac_toe", "legal", "legal"))["goals"] == [100, 0]


def test_an_illegal_or_repeated_move_is_refused_and_costs_nothing(server):
    match = server.start("tic_tac_toe", "human", "legal")
    server.play(match, "(mark 3 1)")
    assert server.ask(f"{match}/move", {"seat": 0, "step": 0, "move": "(mark 3 2)"})[0] == 409
    assert server.ask(f"{match}/move", {"seat": 1, "step": 2, "move": "(mark 3 2)"})[0] == 409
    assert "not a legal move" in server.ask(f"{match}/move", {"seat": 0, "step": 2, "move": "(mark 3 1)"})[1]["error"]
    details = server.play(match, "(mark 3 2)", "(mark 3 3)")
    assert details["goals"] == [100, 0] and details["errors"] == []


def test_a_hint_finds_the_win(server):
    match = server.start("tic_tac_toe", "human", "legal")
    server.play(match, "(mark 3 1)", "(mark 3 2)")
    best = server.get(f"{match}/hint", {"seat": 0, "step": 4})["advice"][0]
    assert (best["move"], best["value"], best["cells"]) == ("(mark 3 3)", 100, ["0 3 3"])
    server.stop(match)


def test_an_opponent_searches_as_long_as_its_difficulty_says(server):
    match = server.start("connect_four", "mcts", "human", level="easy")
    assert server.await_turn(match)["iterations"] == [[20, None]]
    server.stop(match)


def test_nothing_hidden_is_given_out_until_the_match_is_over(server):
    match = server.start("kuhn_poker", "human", "legal")
    details = server.await_turn(match)
    (own,) = details["percepts"][0][0]
    shown = json.dumps(
        [details | {"about": ""}, server.get("records"), *(server.get(f"{match}/frames/{step}") for step in (0, 1))]
    )
    assert [card for card in ("jack", "queen", "king") if card in shown] == [own[:-1].split()[-1]]
    assert "seed" not in shown and not list(server.folder.glob("*kuhn*"))
    assert server.ask(f"{match}/record")[0] == server.ask(f"{match}/hint", {"seat": 0, "step": 1})[0] == 403
    assert server.play(match, "bet")["moves"][0][2].startswith("(deal ")
    assert server.ask("matches", SETUP | {"game": "kuhn_poker", "players": ["human", "human"]})[0] == 400


def test_a_match_of_ggp_base_needs_rules_that_fit(server):
    moves = [["( mark 1 1 )", "noop"], ["noop", "( MARK 2 2 )"]]
    errors = [["", "CE"], ["TO", ""], ["", "IL ( mark 1 1 )"]]
    file = json.dumps({"matchId": "m", "moves": moves, "errors": errors, "isCompleted": False}).encode()
    assert "choose its rulesheet" in server.ask("records", file)[1]["error"]
    assert "does not fit the rules of connect_four" in server.ask("records?game=connect_four", file)[1]["error"]
    details = server.get("matches/" + server.get("records?game=tic_tac_toe", file)["id"])
    assert details["moves"][1] == ["noop", "(mark 2 2)"] and details["status"] == "stopped"
    assert [(x["step"], x["kind"]) for x in details["errors"]] == [(0, "connection"), (1, "timeout"), (2, "illegal")]


def test_a_damaged_file_is_named_and_hides_no_other(server):
    (server.folder / "torn.json").write_text('{"format": 1, "ro', encoding="ascii")
    (server.folder / "later").mkdir()
    (server.folder / "later" / "tournament.json").write_text('{"format": 99}', encoding="ascii")
    gamemaster.match("maze", ["legal"], out=server.folder / "deeper" / "still")
    records = server.get("records")
    assert "maze" in [match["game"] for match in records["matches"]]
    torn, later = records["problems"]
    assert "torn.json is damaged" in torn and "upgrade ggp" in later


def test_a_port_in_use_is_named(tmp_path):
    with WebServer(tmp_path) as server:
        second = run("gamemaster", "web", "--port", server.port)
        assert second.returncode == 2 and f"cannot listen on 127.0.0.1:{server.port}" in second.stderr


@posix_only
def test_stopping_the_server_saves_its_matches(tmp_path):
    with WebServer(tmp_path) as server:
        server.play(server.start("tic_tac_toe", "human", "legal"), "(mark 2 2)")
    (path,) = server.folder.glob("*.json")
    assert len(gamemaster.read_record(path).moves) == 2
