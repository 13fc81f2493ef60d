"""A little random play, to see what a game's states look like and what its moves do."""

import contextlib
import random
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ggp.boards.shapes import Row, flatten
from ggp.core.engine import Engine, Facts
from ggp.errors import LimitError

_STEPS = 300
_STEPS_OF_A_PLAYOUT = 120
PROCESSOR_SECONDS = 0.6
_SNAPSHOTS = 40


class Step(NamedTuple):
    before: Facts
    legal: tuple[tuple[str, ...], ...]
    moves: tuple[str, ...]
    after: Facts


class FactSample:
    """The states and the moves that random play has met."""

    def __init__(self, initial: Facts, steps: list[Step]) -> None:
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


def random_steps(engine: Engine, seconds: float) -> list[Step]:
    """Steps from random games. They are the same every time, but fewer in a slow game."""
    steps = []
    rng = random.Random(0)
    deadline = time.thread_time() + seconds
    with contextlib.suppress(LimitError):
        for _ in range(_STEPS):
            for step in _playout(engine, rng):
                steps.append(step)
                if len(steps) == _STEPS or time.thread_time() > deadline:
                    return steps
    return steps


def _playout(engine: Engine, rng: random.Random) -> Iterator[Step]:
    state = engine.initial
    for _ in range(_STEPS_OF_A_PLAYOUT):
        if engine.is_terminal(state) or not all(legal := engine.legal(state)):
            return
        moves = tuple(rng.choice(own) for own in legal)
        yield Step(state, legal, moves, state := engine.advance(state, moves))
