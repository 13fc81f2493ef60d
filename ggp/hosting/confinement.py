"""Keeping a user's player from taking more than its share of the machine. This is no sandbox: it stops accidents."""

import contextlib
import os
import random
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from ggp.runtime.cache import cache_folder
from ggp.runtime.quotas import usable_core_numbers, usable_memory

_THREAD_SETTINGS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_LOOK_SECONDS = 0.1
_LOOKS_TO_A_CENSUS = 5  # Finding a process's children means reading the whole table of processes.
_SPARE_CORES = 0.3  # Processor time is coarse, and some of it is our own.


class Limits(NamedTuple):
    """What a user's player may take, with all the processes that it starts."""

    megabytes: int | None = None
    """None stands for half of the machine's memory."""
    threads: int = 1


def launch_options(limits: Limits, folder: Path | None) -> dict[str, Any]:
    """The arguments for `Popen` that start a player in its own folder, with its output in a pipe."""
    environment = {
        **os.environ,
        **dict.fromkeys(_THREAD_SETTINGS, str(limits.threads)),
        "GGP_CACHE_DIR": str(cache_folder().absolute()),
        "PYTHONIOENCODING": "utf-8",
    }
    options = {"cwd": folder, "env": environment, "stderr": subprocess.PIPE}
    if sys.platform != "win32":
        # The system ends a paused group whose parent has died, but only if they had one session.
        options |= {"start_new_session": False, "process_group": 0}
    return options


class Warden:
    """Holds a worker to its limits, and pauses it while it has not been asked for anything.

    `on_excess` is called with the cause when the worker has taken too much memory.
    """

    def __init__(self, process_id: int, limits: Limits, on_excess: Callable[[str], None]) -> None:
        self.is_excused = True
        """Whether the worker is busy with our own work, such as building a circuit, which others may be waiting for."""
        self._leader = process_id
        self._threads = limits.threads
        self._megabytes = limits.megabytes or usable_memory() >> 21
        self._on_excess = on_excess
        self._family: list[psutil.Process] = []
        self._cores: list[int] = []
        self._is_paused = False
        self._is_released = False
        self._has_run = threading.Event()
        self._has_run.set()
        threading.Thread(target=self._watch, daemon=True).start()

    def pause(self) -> None:
        if not (self.is_excused or self._is_released):
            self._set_paused(True)

    def resume(self) -> None:
        if self._is_paused:
            self._set_paused(False)
        self._has_run.set()

    def release(self) -> None:
        """Stop watching, and let the worker run so that it can exit."""
        self._is_released = True
        self.resume()

    def _set_paused(self, is_paused: bool) -> None:
        self._is_paused = is_paused
        if sys.platform == "win32":  # A suspended process would outlive its parent there, so it only gives way.
            for process in self._family:
                with contextlib.suppress(psutil.Error):
                    process.nice(psutil.IDLE_PRIORITY_CLASS if is_paused else psutil.NORMAL_PRIORITY_CLASS)
        else:
            with contextlib.suppress(OSError):
                os.killpg(self._leader, signal.SIGSTOP if is_paused else signal.SIGCONT)

    def _watch(self) -> None:
        while self._has_run.wait() and not self._is_released:
            self._has_run.clear()
            self._count_family()
            began = time.perf_counter()
            computed = self._processor_time()
            was_excused = self.is_excused
            for _ in range(_LOOKS_TO_A_CENSUS):
                time.sleep(_LOOK_SECONDS)
                if not (self.is_excused or self._is_released) and self._has_too_much_memory():
                    self._on_excess(f"it took more than its {self._megabytes:,} MB of memory")
                    return
            cores = (self._processor_time() - computed) / (time.perf_counter() - began)
            if cores > self._threads + _SPARE_CORES and not (was_excused or self.is_excused):
                self._pin()
            if not self._is_paused:
                self._has_run.set()

    def _count_family(self) -> None:
        with contextlib.suppress(psutil.Error):
            leader = psutil.Process(self._leader)
            self._family = [leader, *leader.children(recursive=True)]

    def _measures(self, measure: Callable[[psutil.Process], float]) -> Iterator[float]:
        for process in self._family:
            with contextlib.suppress(psutil.Error):
                yield measure(process)

    def _processor_time(self) -> float:
        return sum(self._measures(lambda process: sum(process.cpu_times()[:2])))

    def _has_too_much_memory(self) -> bool:
        measures = [_resident_memory, _own_memory]
        return all(sum(self._measures(measure)) > self._megabytes << 20 for measure in measures)

    def _pin(self) -> None:
        """Tie the family to as many cores as it may have threads. Others stay free, to move out of its way."""
        if sys.platform != "darwin":
            usable = usable_core_numbers()
            self._cores = self._cores or random.sample(usable, min(self._threads, len(usable)))
            for process in self._family:
                with contextlib.suppress(psutil.Error):
                    threads = [psutil.Process(x.id) for x in process.threads()] if sys.platform == "linux" else []
                    for each in [process, *threads]:
                        each.cpu_affinity(self._cores)


def _resident_memory(process: psutil.Process) -> float:
    """This is quick to read, but counts a page again for each fork that shares it."""
    return process.memory_info().rss


def _own_memory(process: psutil.Process) -> float:
    """Only Linux divides the shared pages, and macOS lets nobody but root look more closely."""
    if sys.platform == "linux":
        return process.memory_full_info().pss
    return _resident_memory(process)
