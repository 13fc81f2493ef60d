import datetime
import logging
import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Set before any kernel is imported. Kernels stay compiled between runs, and the user's own cache is left alone.
os.environ.setdefault("GGP_CACHE_DIR", str(Path(__file__).parent.parent / ".pytest_cache" / "ggp"))
os.environ["GGP_NO_PLOTS"] = "1"  # They are most of the cost of a small tournament. See `with_plots`.
os.environ["GGP_CHECK_KERNELS"] = "1"
# Its idle threads would spin in each of the many processes that the tests start.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")
pytest.register_assert_rewrite("tests.support")

STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def pytest_collection_modifyitems(items):
    long = [item for item in items if item.get_closest_marker("long")] if os.environ.get("GGP_LONG_IN_TURN") else []
    for number, item in enumerate(long):
        if number != datetime.date.today().toordinal() % len(long):
            item.add_marker(pytest.mark.skip("the long tests take turns, one a day; scripts/test.py runs them all"))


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
