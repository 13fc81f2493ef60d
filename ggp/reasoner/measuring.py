"""Measuring an engine: counting its paths (perft), and timing its random playouts."""

import itertools
import math
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from ggp.core.batch import CUT_OFF, new_batch
from ggp.core.engine import Engine, Facts
from ggp.runtime.limit import UNLIMITED

_MAX_FRONTIER = 100_000
_MAX_FRONTIER_BYTES = 256 << 20


def perft(engine: Engine, depth: int) -> list[int]:
    """The number of paths of each length.

    Paths that meet in a state are continued once. A frontier that grows too large is finished in parts.
    """
    most_states = min(_MAX_FRONTIER, 1 + _MAX_FRONTIER_BYTES // max(1, engine.state_bytes))
    counts = [0] * depth
    pending = [(0, Counter({engine.initial: 1}))] if depth else []
    while pending:
        ply, frontier = pending.pop()
        successors: Counter[Facts] = Counter()
        while frontier and len(successors) < most_states:
            state, paths = frontier.popitem()
            if engine.is_terminal(state):
                continue
            legal = engine.legal(state)
            counts[ply] += paths * math.prod(map(len, legal))
            for moves in itertools.product(*legal) if ply + 1 < depth else ():
                successors[engine.advance(state, moves)] += paths
        pending += [(level, states) for level, states in ((ply, frontier), (ply + 1, successors)) if states]
    return counts


class Throughput(NamedTuple):
    """What a timed run of random playouts came to."""

    playouts: int
    playouts_per_s: float
    mean_depth: float
    mean_goals: list[float] | None
    """The mean goals of the playouts that have ended, if any has."""
    cut_off: int


def time_playouts(engine: Engine, seconds: float, threads: int = 1, seed: int = 0) -> Throughput:
    """The speed of random playouts.

    They run in whole batches from the initial state, by the wall clock. The batch that passes the time is finished.
    """
    size = engine.playout_batch
    abandoned = threading.Event()
    limit = UNLIMITED.or_when(abandoned.is_set)

    def play(thread: int) -> tuple[int, float, int, list[int], int]:
        simulator = engine.simulator(seed + thread)
        batch = new_batch(size, len(engine.roles))
        simulator.start_from(engine.pack([engine.initial]))
        plies = np.zeros(batch.plies.shape, np.int64)
        goals = np.zeros(batch.goals.shape, np.int64)
        playouts = 0
        cut_off = 0
        elapsed = 0.0
        started = time.perf_counter()
        while elapsed < seconds and simulator.run(batch, size, limit) and not limit.is_up:
            plies += batch.plies
            is_cut = batch.endings == CUT_OFF
            if is_cut.any():
                batch.goals[is_cut] = 0
                cut_off += int(is_cut.sum())
            goals += batch.goals
            playouts += size
            elapsed = time.perf_counter() - started
        return playouts, elapsed, int(plies.sum()), goals.sum(axis=0).tolist(), cut_off

    with ThreadPoolExecutor(threads) as pool:
        try:
            playouts, elapsed, plies, goals, cut_off = zip(*pool.map(play, range(threads)), strict=True)
        finally:
            abandoned.set()
    total = sum(playouts)
    ended = total - sum(cut_off)
    mean_goals = (np.sum(goals, axis=0) / ended).tolist() if ended else None
    return Throughput(total, total / max(elapsed), sum(plies) / total, mean_goals, sum(cut_off))
