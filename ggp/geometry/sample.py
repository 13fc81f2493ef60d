"""A little random play, to see what a game's states look like and what its moves do."""

import contextlib
import itertools
import random
import time
from collections import defaultdict
from collections.abc import Iterable

from ggp.core.engine import Engine, Facts
from ggp.core.sampling import RandomStep, random_steps
from ggp.errors import LimitError
from ggp.geometry.shapes import Row, flatten

_STEPS = 300
_STEPS_OF_A_PLAYOUT = 120
PROCESSOR_SECONDS = 0.6
_SNAPSHOTS = 40


class FactSample:
    """The states and the moves that random play has met."""

    def __init__(self, initial: Facts, steps: list[RandomStep]) -> None:
        self.initial = initial
        self.steps = steps
        states = list(dict.fromkeys([initial, *(step.after for step in steps)]))
        self.snapshots = list(dict.fromkeys([*states[:: 1 + len(states) // _SNAPSHOTS], max(states, key=len)]))
        """A few of the states, the initial one first."""
        self.rows = by_shape(frozenset().union(*states))
        """Every fact that was seen."""
        self._tables = list(map(by_shape, self.snapshots))
        self._changes = [by_shape(step.before ^ step.after) for step in steps]

    def changes(self, shape: str) -> list[frozenset[Row]]:
        """The facts of one shape that came or went, in each step that had any."""
        return [changed[shape] for changed in self._changes if shape in changed]

    def tables(self, shape: str) -> list[frozenset[Row]]:
        """The facts of one shape in each snapshot."""
        return [table.get(shape, frozenset()) for table in self._tables]


def by_shape(terms: Iterable[str]) -> dict[str, frozenset[Row]]:
    """The arguments of some terms, grouped by shape."""
    rows = defaultdict(set)
    for shape, args in map(flatten, terms):
        rows[shape].add(args)
    return {shape: frozenset(rows[shape]) for shape in sorted(rows)}


def sample_steps(engine: Engine, seconds: float) -> list[RandomStep]:
    """Steps from random games. They are the same every time, but fewer in a slow game."""
    steps = []
    rng = random.Random(0)
    deadline = time.thread_time() + seconds
    with contextlib.suppress(LimitError):
        for _ in range(_STEPS):
            for step in itertools.islice(random_steps(engine, rng), _STEPS_OF_A_PLAYOUT):
                steps.append(step)
                if len(steps) == _STEPS or time.thread_time() > deadline:
                    return steps
    return steps
