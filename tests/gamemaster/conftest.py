import contextlib
import subprocess

import pytest

from tests.support.tournaments import spawn
from tests.support.wire import unused_port


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers on loopback, each in an empty folder of its own."""

    def start(name, *arguments):
        folder = tmp_path / name
        folder.mkdir()
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        process = spawn(*arguments, *local, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        stack.enter_context(process)
        stack.callback(process.kill)
        return process

    port = unused_port()
    address = f"tcp://127.0.0.1:{port}"
    with contextlib.ExitStack() as stack:
        start("scheduler", "distributed.cli.dask_scheduler", "--port", port)
        yield (
            address,
            [start(name, "distributed.cli.dask_worker", address, "--nthreads", 1, "--no-nanny") for name in "ab"],
        )
