"""Counting the paths of each length: the standard test of a move generator."""

import itertools
import math
from collections import Counter

from ggp.reasoner.engine import Engine, Facts

_MAX_FRONTIER = 100_000


def perft(engine: Engine, depth: int) -> list[int]:
    """Paths that meet in a state are continued once. A frontier that grows too large is finished in parts."""
    counts = [0] * depth
    pending = [(0, Counter({engine.initial: 1}))] if depth else []
    while pending:
        ply, frontier = pending.pop()
        successors: Counter[Facts] = Counter()
        while frontier and len(successors) < _MAX_FRONTIER:
            state, paths = frontier.popitem()
            if engine.is_terminal(state):
                continue
            legal = engine.legal(state)
            counts[ply] += paths * math.prod(map(len, legal))
            for moves in itertools.product(*legal) if ply + 1 < depth else ():
                successors[engine.advance(state, moves)] += paths
        pending += [(level, states) for level, states in ((ply, frontier), (ply + 1, successors)) if states]
    return counts
