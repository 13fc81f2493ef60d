import pytest

from tests.support.processes import PATIENCE
from tests.support.web import WebServer


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with WebServer(tmp_path_factory.mktemp("web")) as server:
        yield server


@pytest.fixture
def page(browser, server):
    """No test may end with an error in a script, or with a request to another host."""
    page = browser.new_page(base_url=server.url, reduced_motion="reduce")
    faults = []
    page.set_default_timeout(1000 * PATIENCE)
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url))
    yield page
    page.close()
    for match in server.get("records?result=live")["matches"]:
        if match.get("is_hosted"):
            server.stop(f"matches/{match['id']}")
    assert faults == []
