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
    page, faults = browser.new_page(base_url=server.url, reduced_motion="reduce"), []
    page.set_default_timeout(1000 * PATIENCE)
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.url.startswith(server.url) or faults.append(request.url))
    yield page
    page.close()
    assert faults == []
