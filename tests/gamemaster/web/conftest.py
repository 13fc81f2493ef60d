import os

import pytest

from scripts.chromium import find_chromium
from tests.support.processes import PATIENCE
from tests.support.web import WebServer


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with WebServer(tmp_path_factory.mktemp("web")) as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    if not (chromium := find_chromium()):
        reason = "the browser tests need Chromium: scripts/chromium.py installs it, or GGP_CHROMIUM names it"
        (pytest.fail if os.environ.get("GGP_NEED_BROWSER") else pytest.skip)(reason)
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser, server):
    """No test may end with an error in a script, or with a request to another host."""
    page, faults = browser.new_page(base_url=server.url, reduced_motion="reduce"), []
    page.set_default_timeout(1000 * PATIENCE)
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.url.startswith(server.url) or faults.append(request.url))
    yield page
    page.close()
    assert faults == []
