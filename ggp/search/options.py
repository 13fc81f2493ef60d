"""The options of tree search. They are apart from its kernels, so that reading them needs no numba."""

import math
import os
from dataclasses import dataclass

import psutil

from ggp.errors import UsageError
from ggp.reasoner.engine import Engine

MAX_BATCH = 1024
MAX_THREADS = 256
_ROUNDS_IN_A_BUDGET = 64


def usable_core_numbers() -> list[int]:
    process = psutil.Process()
    return (process.cpu_affinity() or [0]) if hasattr(process, "cpu_affinity") else list(range(os.cpu_count() or 1))


def usable_cores() -> int:
    return len(usable_core_numbers())


@dataclass(frozen=True)
class SearchOptions:
    c: float = 40.0
    urgency: bool = True
    iterations: int | None = None
    threads: int | None = None
    batch: int | None = None
    memory: int = 512
    """The most megabytes for the tree."""

    def __post_init__(self) -> None:
        ranges = {
            "c": (0, 1e6),
            "iterations": (1, math.inf),
            "threads": (1, MAX_THREADS),
            "batch": (1, MAX_BATCH),
            "memory": (1, psutil.virtual_memory().total >> 20),
        }
        for name, (low, high) in ranges.items():
            if (value := getattr(self, name)) is not None and not low <= value <= high:
                allowed = f"at least {low}" if high == math.inf else f"from {low} to {high:,.0f}"
                raise UsageError(f"{name} must be {allowed}, not {value}")

    def lanes(self, engine: Engine) -> int:
        """The lanes of a batch learn nothing from each other, so a small budget is spent in small batches."""
        if self.batch:
            return self.batch
        return min(engine.search_lanes, max(1, (self.iterations or 2**31) // _ROUNDS_IN_A_BUDGET))

    @property
    def most_threads(self) -> int:
        return self.threads or (1 if self.iterations else usable_cores())

    def thread_count(self, engine: Engine) -> int:
        """The prover holds the interpreter's lock, so it gets one."""
        return 1 if engine.search_lanes == 1 else self.most_threads
