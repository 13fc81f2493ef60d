"""The options of the searches. They are apart from the kernels, so that reading them needs no numba."""

import math
from dataclasses import dataclass, field

import psutil

from ggp.errors import UsageError
from ggp.gdl.source import Source
from ggp.reasoner.engine import Engine
from ggp.runtime.quotas import default_megabytes, usable_cores

MAX_BATCH = 1024
MAX_DEPTH = 200
MAX_THREADS = 256
_ROUNDS_IN_A_BUDGET = 64
_WIDE_BATCH, _VISITS_TO_EXPAND_IF_WIDE = 256, 3


def check_ranges(options: object, **ranges: tuple[float, float]) -> None:
    for name, (low, high) in ranges.items():
        if (value := getattr(options, name)) is not None and not low <= value <= high:
            allowed = f"at least {low}" if high == math.inf else f"from {low} to {high:,.0f}"
            raise UsageError(f"{name} must be {allowed}, not {value}")


def memory_range() -> tuple[int, int]:
    return 1, psutil.virtual_memory().total >> 20


@dataclass(frozen=True, kw_only=True)
class BanditOptions:
    c: float = 40.0
    iterations: int | None = None
    threads: int | None = None
    batch: int | None = None

    def __post_init__(self) -> None:
        check_ranges(self, c=(0, 1e6), iterations=(1, math.inf), threads=(1, MAX_THREADS), batch=(1, MAX_BATCH))

    def batch_size(self, engine: Engine) -> int:
        """The playouts of a batch learn nothing from each other, so a small budget is spent in small batches."""
        if self.batch:
            return self.batch
        return min(engine.search_batch, max(1, (self.iterations or 2**31) // _ROUNDS_IN_A_BUDGET))

    def widest_batch(self, engine: Engine) -> int:
        """What a batch may widen to."""
        playouts = self.batch_size(engine)
        return playouts if self.batch or playouts < engine.search_batch else min(MAX_BATCH, engine.playout_batch)

    @property
    def most_threads(self) -> int:
        return self.threads or (1 if self.iterations else usable_cores())

    def thread_count(self, engine: Engine) -> int:
        """The prover holds the interpreter's lock, so it gets one."""
        return 1 if engine.search_batch == 1 else self.most_threads


@dataclass(frozen=True, kw_only=True)
class TreeOptions(BanditOptions):
    urgency: bool = True
    goal_stability: bool = False
    terminal_interval: bool = False
    expand_after: float | None = None
    prune: float | None = None
    prune_after: int = 10
    memory: int = field(default_factory=default_megabytes)
    """The most megabytes for the tree."""

    def __post_init__(self) -> None:
        super().__post_init__()
        check_ranges(self, expand_after=(1, math.inf), prune=(0, 100), prune_after=(1, 10**9), memory=memory_range())

    def visits_to_expand(self, engine: Engine) -> float:
        """In wide batches a playout costs less than a new node, and most leaves are never visited again."""
        return self.expand_after or (_VISITS_TO_EXPAND_IF_WIDE if self.batch_size(engine) >= _WIDE_BATCH else 1)


@dataclass(frozen=True, kw_only=True)
class AutoOptions(TreeOptions):
    """None leaves a choice to the study of the game."""

    urgency: bool = False
    puzzles: bool = True
    scaled: bool = True
    solver: bool = True
    transpositions: bool = True
    mixed: bool | None = None
    decisive: int | None = None
    mast: float | None = None
    rave: int | None = None
    value: bool | None = None
    cut: int = 6

    def __post_init__(self) -> None:
        super().__post_init__()
        check_ranges(self, decisive=(0, 2), mast=(0, 0.875), rave=(0, 10**9), cut=(0, 5000))


@dataclass(frozen=True, kw_only=True)
class MinimaxOptions:
    depth: int | None = None
    iterations: int | None = None
    """The most states to visit."""
    pruning: bool = True
    table: bool = True
    ordering: bool = True
    eval: Source | None = None
    threads: int | None = None
    """Taken as by every search, but alpha-beta is sequential."""
    memory: int = field(default_factory=default_megabytes)
    """The most megabytes for the transposition table."""

    def __post_init__(self) -> None:
        check_ranges(
            self, depth=(1, MAX_DEPTH), iterations=(1, math.inf), threads=(1, MAX_THREADS), memory=memory_range()
        )
