"""A server with no `--allow-origin`, and the ways in which a page can reach it."""

import pytest

from tests.support.wire import say, send, start_message

PAGES = {
    "a script's post": ("POST", "Origin: http://other.test"),
    "a page on this machine": ("POST", "Origin: http://localhost:8000"),
    "a sandbox or a file": ("POST", "Origin: null"),
    "an image": ("GET", "Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: image"),
    "a link from another program": ("GET", "Sec-Fetch-Site: none", "Sec-Fetch-Mode: navigate"),
    "an image over a network": ("GET", "Referer: http://other.test/"),
    "the same with no referrer": ("GET", "Host: 192.0.2.1:9147", "User-Agent: Mozilla/5.0"),
    "a rebound name": ("POST", "Host: other.test:9147", "Origin: http://other.test:9147"),
    "a rebound name in disguise": ("GET", "Host: other.test:9147", "User-Agent: Java", "Accept-Encoding: gzip"),
    "a socket": ("GET", "Upgrade: websocket", "Origin: http://other.test"),
}
MASTERS = {
    "by any name": ("POST", "Host: player.test:9147", "Accept-Encoding: gzip"),
    "the get form by any name": ("GET", "Host: player.test", "Accept: text/delim"),
    "a library's get": ("GET", "Host: 127.0.0.1:9147", "Accept-Encoding: identity"),
    "node": ("POST", "Sec-Fetch-Mode: cors", "Accept-Language: *", "User-Agent: node"),
}


def abort(method, *headers):
    path, body = ("(abort+m)", "") if method == "GET" else ("", "(abort m)")
    return "\r\n".join([f"{method} /{path} HTTP/1.1", *headers, "", body]).encode()


@pytest.mark.parametrize("way", PAGES)
def test_a_page_cannot_abort_a_match(address, way):
    say(address, start_message())
    status, _, body = send(address, abort(*PAGES[way]))
    assert status == 403 and b"--allow-origin" in body
    assert say(address, "( PING )") == "busy"


@pytest.mark.parametrize("way", MASTERS)
def test_a_master_can(address, way):
    say(address, start_message())
    assert send(address, abort(*MASTERS[way]))[2] == b"aborted"


def test_a_preflight_gets_no_leave(address):
    status, head, body = send(address, b"OPTIONS / HTTP/1.1\r\nOrigin: http://other.test\r\n\r\n")
    assert status == 403 and "access-control" not in head and b"--allow-origin http://other.test" in body


def test_a_real_browser_cannot_abort_a_match(address, browser):
    say(address, start_message())
    context = browser.new_context()
    page = context.new_page()
    with page.expect_response(lambda response: True) as caught:
        page.set_content(f'<iframe referrerpolicy="no-referrer" src="http://{address}/(abort+m)"></iframe>')
    assert caught.value.status == 403 and say(address, "( PING )") == "busy"
    context.close()
