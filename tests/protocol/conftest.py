import pytest

from tests.support.processes import Server
from tests.support.wire import say


@pytest.fixture(scope="module")
def module_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), "--player", "legal", "--name", "A (name)") as server:
        yield server


@pytest.fixture
def address(module_server):
    """Of a server with the player `legal`. A test's match must be called `m`, or be ended by the test."""
    yield module_server.address
    say(module_server.address, "(abort m)")
