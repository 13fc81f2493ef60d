import json
import random
import re
import socket
import urllib.parse

import pytest

import ggp
from ggp.core.terms import split_items
from ggp.protocol.http_frontend import MAX_CONNECTIONS
from ggp.protocol.http_reader import MAX_MESSAGE_BYTES
from tests.support.rules import ONE_MOVE, TIC_TAC_TOE
from tests.support.shared import shared_files
from tests.support.wire import connect, post, read_to_the_close, say, send, start_message

AVAILABLE = b"((name A_name_) (status available))"

INFO_REQUESTS = {
    "bare line feeds": b"POST / HTTP/1.0\nContent-Length: 6\n\n(info)",
    "no host, keep-alive": b"POST / HTTP/1.1\r\nConnection: keep-alive\r\nContent-length: 8\r\n\r\n( INFO )",
    "bytes after the body": post("(info)") + b"\n junk )",
    "no length": b"POST / HTTP/1.0\r\n\r\n(info)",
    "too small a length": post("(info)", 3),
    "too large a length": post("(info)", 300),
    "an empty post": post(""),
    "an empty post with no length": b"POST / HTTP/1.0\r\n\r\n",
    "the get form": b"GET /%28+INFO+%29 HTTP/1.0\r\n\r\n\r\n",
    "chunks": b"POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n3\r\n(in\r\n3;x\r\nfo)\r\n0\r\n\r\n",
    "expect": b"POST / HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 6\r\n\r\n(info)",
}


@pytest.mark.parametrize("form", INFO_REQUESTS)
def test_each_form_of_request_whole_and_byte_by_byte(address, form):
    request = INFO_REQUESTS[form]
    for pieces in ([request], [bytes([byte]) for byte in request]):
        status, head, body = send(address, *pieces)
        assert (status, body) == (200, AVAILABLE)
        assert "access-control-allow-origin: *" in head and f"content-length: {len(body)}" in head


def test_a_client_may_shut_its_sending_side(address):
    connection = connect(address)
    connection.sendall(post(start_message()))
    connection.shutdown(socket.SHUT_WR)
    assert read_to_the_close(connection)[2] == b"ready"


def test_ping_and_preview_say_whether_it_is_busy(address):
    questions = ["( PING )", "(ping)", f"(PREVIEW ({TIC_TAC_TOE}) 5)"]
    assert [say(address, question) for question in questions] == ["available", "ready", "ready"]
    say(address, start_message())
    assert [say(address, question) for question in questions] == ["busy", "nil", "busy"]


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_a_length_in_characters_and_a_reply_in_the_spelling_of_start(address, encoding):
    start = start_message("M", "P", ONE_MOVE + "(legal p (Éclair Été)) (legal p (éCLAIR éTÉ))")
    request = post(start.encode(encoding), len(start))
    assert send(address, request[:-4], request[-4:])[2] == b"ready"
    assert send(address, post("(PLAY m NIL)"))[2] == "(Éclair Été)".encode(encoding)


@pytest.mark.parametrize("as_get", [False, True])
def test_a_large_rulesheet(address, as_get):
    start = start_message(rules=TIC_TAC_TOE + f"(padding {'x' * 2_000_000})", clocks="60 60")
    request = f"GET /{urllib.parse.quote_plus(start)} HTTP/1.0\r\n\r\n".encode() if as_get else post(start)
    assert send(address, request)[2] == b"ready"
    assert say(address, "(play m nil)") == "(mark 1 1)"


@pytest.mark.parametrize(
    ("request_bytes", "status"),
    [(post("(info)", MAX_MESSAGE_BYTES + 1), 413), (b"\x16\x03\x01\n\n", 400), (b"DELETE / HTTP/1.0\r\n\r\n", 405)],
)
def test_what_is_no_message_is_refused(address, request_bytes, status):
    assert send(address, request_bytes)[0] == status


def test_idle_and_slow_connections_block_nobody(address):
    idle = [connect(address) for _ in range(MAX_CONNECTIONS + 20)]
    idle[-1].sendall(b"POST / HTTP/1.0\r\nContent-Length: 6\r\n\r\n(in")
    assert say(address, "(info)").encode() == AVAILABLE
    idle[-1].sendall(b"fo)")
    assert read_to_the_close(idle[-1])[2] == AVAILABLE
    for connection in idle:
        connection.close()


def plain_captures():
    """Monty Hall has a test of its own, and the players' files hold replies."""
    return [case for case in shared_files("captures/*.jsonl") if not re.search("monty|replies", case.id or "")]


@pytest.mark.parametrize("in_pieces", [False, True])
@pytest.mark.parametrize("capture", plain_captures())
def test_a_captured_master_gets_right_replies(address, capture, in_pieces):
    rng = random.Random(1)
    for exchange in map(json.loads, capture.read_text("utf-8").splitlines()):
        request = exchange["request"].encode("latin-1")
        cuts = sorted(rng.sample(range(1, len(request)), 12)) if in_pieces else []
        status, _, body = send(address, *(request[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)))
        text = (
            urllib.parse.unquote_plus(request.split()[1][1:].decode())
            or re.split(r"\r?\n\r?\n", exchange["request"], maxsplit=1)[1]
        )
        (word, *fields) = split_items(text.strip()[1:-1])
        reply = body.decode()
        assert status == 200, reply
        if word == "START":
            role, rules = fields[1:3]
            game = ggp.loads(rules, "prover")
            state = game.initial
        if word == "PLAY":
            if fields[-1] != "NIL":
                told = split_items(fields[-1][1:-1])
                by_role = {
                    parts[1].lower(): parts[2] for x in told if "SEES" in rules and (parts := split_items(x[1:-1]))
                }
                state = game.next(state, [by_role[name] for name in game.roles] if by_role else told)
            assert reply.lower() == game.legal(state, role)[0] and set(re.findall(r"\w+", reply)) <= set(
                re.findall(r"\w+", rules)
            )
        elif word == "INFO":
            assert re.search(r"status (\w+)", reply)[1] == re.search(r"status (\w+)", exchange["reply"])[1]
        else:
            assert reply == exchange["reply"].lower()
    assert say(address, "(info)").encode() == AVAILABLE
