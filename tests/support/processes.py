"""Running the commands as a user does."""

import contextlib
import ctypes
import json
import os
import re
import signal
import subprocess
import sys
import time

import psutil
import pytest

from ggp.hosting.spec import Address
from tests.support.shared import ROOT

PATIENCE = 120

posix_only = pytest.mark.skipif(os.name != "posix", reason="it needs fork, signals or ulimit")

IS_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")
WINE_LACKS_TIMES = "Wine's GetProcessTimes gives the caller's own times for any process, which that of Windows does not"

KILL = getattr(signal, "SIGKILL", signal.SIGTERM)  # On Windows, SIGTERM from another process kills at once.
GENTLE_STOPS = [pytest.param(stop, marks=posix_only) for stop in (signal.SIGINT, signal.SIGTERM)]


def environment(**more):
    """The variables of a command under test. As for a user, its kernels do not check their arguments."""
    return {**os.environ, "PYTHONPATH": str(ROOT), "GGP_CHECK_KERNELS": "", **more}


def run(*arguments, cwd=None, **variables):
    """`run("ggp", "games")`."""
    return run_python("-m", *arguments, cwd=cwd, **variables)


def run_python(*arguments, cwd=None, input=None, **variables):
    command = [sys.executable, *map(str, arguments)]
    options = {"text": True, "encoding": variables.get("PYTHONIOENCODING"), "env": environment(**variables)}
    return subprocess.run(command, input=input, capture_output=True, cwd=cwd, timeout=300, **options)


def run_limited(limit, *arguments, **variables):
    """`run_limited("-f 50", "ggp", "games")`, under that `ulimit`."""
    command = ["sh", "-c", f'ulimit {limit} && exec "$@"', "sh", sys.executable, "-m", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=environment(**variables), timeout=300)


def run_json(*arguments, status=0, **options):
    result = run(*arguments, "--json", **options)
    assert result.returncode == status, result.stderr
    return json.loads(result.stdout)


def wait_until(condition, seconds=PATIENCE):
    deadline = time.perf_counter() + seconds
    while not (outcome := condition()):
        assert time.perf_counter() < deadline, "waited in vain"
        time.sleep(0.02)
    return outcome


def descendants(process):
    """All that a Python process has started. In a virtual environment on Windows, it is itself a launcher's child."""
    family = psutil.Process(process.pid).children(recursive=True)
    return family[1:] if os.name == "nt" and sys.prefix != sys.base_prefix else family


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Server:
    """`ggp serve` on a free port of loopback."""

    def __init__(self, folder, *arguments):
        self._log = folder / f"serve-{time.perf_counter_ns()}.log"
        with self._log.open("wb") as log:
            command = [sys.executable, "-m", "ggp", "serve", "--port", "0", *map(str, arguments)]
            self.process = subprocess.Popen(command, stderr=log, env=environment())
        wait_until(lambda: "listening" in self.log or self.process.poll() is not None)
        found = re.search(r"listening on 127\.0\.0\.1:(\d+)", self.log)
        assert found, self.log
        self.address = Address("127.0.0.1", int(found[1]))

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8", errors="replace")

    def children(self):
        return descendants(self.process)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(PATIENCE)
        self.process.kill()
        # A player's own exception is shown with its traceback, and the server has none.
        assert self.log.count("Traceback") == self.log.count("The player failed at step"), self.log
