import pytest

from tests.support.processes import Server
from tests.support.wire import say


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), "--player", "legal", "--name", "A (name)") as server:
        yield server


@pytest.fixture
def address(shared_server):
    """Of a server with the player `legal`. A test's match must be called `m`, or be ended by the test."""
    yield shared_server.address
    say(shared_server.address, "(abort m)")
