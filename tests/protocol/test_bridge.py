"""Stanford's current protocol, through the bridge page in a real browser."""

import functools
import http.server
import re
import shutil
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect

import gamemaster
from tests.support.processes import Server, run, wait_until
from tests.support.stanford import STICKS
from tests.support.wire import send

RULESET = "ruleset(" + re.sub(r"\n|(?<=\)) (?=\w)", ",", STICKS.strip()) + ")"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The manager's origin, the folder of its pages, and a player that it may drive."""
    folder = tmp_path_factory.mktemp("site")
    shutil.copy(Path(__file__).with_name("manager.html"), folder)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as pages:
        threading.Thread(target=pages.serve_forever, args=[0.01], daemon=True).start()
        origin = f"http://127.0.0.1:{pages.server_port}"
        options = [
            "--allow-origin",
            f"{origin}/manager.html",
            "--bridge",
            folder / "bridge.html",
            "--out",
            folder / "out",
        ]
        with Server(folder, "--player", "minimax:depth=6", "--name", "zoe", *map(str, options)) as server:
            yield origin, folder, server
        pages.shutdown()


def test_a_whole_match_with_a_real_noop_and_a_second_start(browser, site):
    origin, folder, _ = site
    context = browser.new_context()
    bridge = context.new_page()
    manager = context.new_page()
    bridge.goto(f"{origin}/bridge.html"), manager.goto(f"{origin}/manager.html")

    def ask(number, content):
        manager.evaluate("([id, content]) => send(id, 'zoe', content)", [number, content])
        wait_until(lambda: any(reply.startswith(f"message({number},") for reply in manager.evaluate("replies")))
        return re.fullmatch(rf"message\({number},zoe,manager,(.*)\)", manager.evaluate("replies")[-1])[1]

    assert [ask(1, "ping()"), *(ask(n, f"start(bob,{RULESET},5,5)") for n in (2, 3))] == ["ready"] * 3
    with bridge.expect_response(lambda response: True):
        manager.evaluate("send(4, 'zoe', 'play([])')")
    assert ask(5, "play(take(1))") == "take(2)" and len(manager.evaluate("replies")) == 4
    manager.evaluate("send(6, 'zoe', 'stop(take(2))')")
    wait_until(lambda: len(list(folder.glob("out/*.json"))) == 2)
    records = [gamemaster.read_record(path) for path in folder.glob("out/*.json")]
    assert [(record.goals, record.errors) for record in records if record.completed] == [([0, 100], [])]
    only_a_pass = RULESET.replace("legal(take(K))", "unused(take(K))")
    assert [ask(7, f"start(ann,{only_a_pass},5,5)"), ask(8, "play([])")] == ["ready", "noop"]
    context.close()


def test_a_page_of_another_origin_is_refused(browser, site):
    elsewhere = site[0].replace("127.0.0.1", "localhost")
    context = browser.new_context()
    bridge = context.new_page()
    manager = context.new_page()
    bridge.goto(f"{elsewhere}/bridge.html"), manager.goto(f"{elsewhere}/manager.html")
    manager.evaluate("send(1, 'zoe', 'ping()')")
    expect(bridge.get_by_role("status")).to_contain_text(f"pages from {elsewhere} may not drive")
    assert manager.evaluate("replies") == []
    context.close()


@pytest.mark.parametrize(
    ("header", "body", "status"),
    [
        ("Origin: http://other.test", "(info)", 403),
        ("Sec-Fetch-Site: cross-site", "(info)", 403),
        ("Accept: */*", "(info)", 200),
        ("Accept: */*", "message(1,manager,zoe,ping())", 403),
        ("Origin: {origin}", "message(1,manager,zoe,dance())", 400),
        ("Origin: {origin}", "message(1,manager,zoe,start(ann,ruleset(role(ann),legal(X)),5,5))", 400),
    ],
)
def test_who_may_send_what(site, header, body, status):
    request = f"POST / HTTP/1.0\r\n{header.format(origin=site[0])}\r\nContent-Length: {len(body)}\r\n\r\n{body}"
    assert send(site[2].address, request.encode())[0] == status


def test_an_allowed_page_passes_its_preflight_and_may_send_classic_messages(site):
    origin, _, server = site
    status, head, body = send(server.address, f"OPTIONS / HTTP/1.1\r\nOrigin: {origin}\r\n\r\n".encode())
    assert (status, body) == (200, b"") and "post, get, options" in head and "sender, receiver" in head
    assert send(server.address, f"POST / HTTP/1.1\r\nOrigin: {origin}\r\n\r\n(info)".encode())[0] == 200


def test_a_bridge_needs_an_origin(tmp_path):
    assert "--allow-origin" in run("ggp", "serve", "--bridge", tmp_path / "page.html").stderr
