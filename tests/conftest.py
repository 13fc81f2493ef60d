import contextlib
import gc
import logging
import os
import signal
import subprocess
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Set before any kernel is imported. Kernels stay compiled between runs, and the user's own cache is left alone.
os.environ.setdefault("GGP_CACHE_DIR", str(Path(__file__).parent.parent / ".pytest_cache" / "ggp"))
os.environ["GGP_NO_PLOTS"] = "1"  # They are most of the cost of a small tournament. See `with_plots`.
os.environ["GGP_CHECK_KERNELS"] = "1"
# Its idle threads would spin in each of the many processes that the tests start.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
if os.environ.get("PYTEST_XDIST_WORKER"):
    os.environ.pop("PYTHONIOENCODING", None)  # See scripts/test.py. The commands under test get the locale's encoding.

settings.register_profile(
    "repeatable", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("repeatable")
pytest.register_assert_rewrite("tests.support")

STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def pytest_configure():
    """Under `nohup` or in a shell's background job, the commands under test would inherit ignored signals."""
    for number in STOP_SIGNALS:
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler if number == signal.SIGINT else signal.SIG_DFL)


def pytest_collection_modifyitems(items):
    """The files with long tests start first, so that no worker is left alone with one at the end."""
    long_files = {item.path for item in items if item.get_closest_marker("long")}
    items.sort(key=lambda item: item.path not in long_files)


def pytest_collection_finish():
    """The modules and the tests stay to the end, so the garbage collector need not walk them again and again."""
    gc.collect()
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """Where terms may grow, the grounder gets little processor time, and Wine says at once that it has had that."""
    from ggp.errors import CircuitError
    from tests.support.processes import IS_WINE, WINE_LACKS_TIMES

    try:
        return (yield)
    except CircuitError as failure:
        if IS_WINE and "nest without bound" in str(failure):
            pytest.skip(WINE_LACKS_TIMES)
        raise


@pytest.fixture(autouse=True)
def fresh_log_and_signals():
    """A command that is called in this process takes over the log and the signals. The next test gets them back."""
    logger = logging.getLogger("ggp")
    level = logger.level
    handlers = {number: signal.getsignal(number) for number in STOP_SIGNALS}
    yield
    logger.handlers = []
    logger.propagate = True
    logger.setLevel(level)
    for number, handler in handlers.items():
        signal.signal(number, handler)


@pytest.fixture(params=["prover", "circuit"])
def engine(request):
    return request.param


@pytest.fixture
def without_match_processes(monkeypatch):
    """Tournaments play their matches in this process. Starting another takes longer than a small tournament."""
    from tests.support.tournaments import InlinePool

    monkeypatch.setattr("gamemaster.tournaments.director.LocalPool", lambda workers: InlinePool())


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers on loopback, each in an empty folder of its own."""
    from tests.support.tournaments import spawn
    from tests.support.wire import unused_port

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


@pytest.fixture(scope="module")
def with_plots():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("GGP_NO_PLOTS")
        yield


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    from scripts.chromium import find_chromium
    from tests.support.processes import PATIENCE

    chromium = find_chromium()
    if not chromium:
        reason = "the browser tests need Chromium: scripts/chromium.py installs it, or GGP_CHROMIUM names it"
        (pytest.fail if os.environ.get("GGP_NEED_BROWSER") else pytest.skip)(reason)
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])
