"""The moves of many states as terms, by way of an engine's `Stepper`."""

import itertools
from collections.abc import Sequence

import numpy as np

from ggp.core.engine import Engine, Facts
from ggp.core.stepper import States
from ggp.core.terms import Term


def legal_in_each(engine: Engine, states: States) -> list[tuple[tuple[Term, ...], ...]]:
    """The moves of each role in each state. No role has any in a terminal one."""
    if not len(states):
        return []
    counts, numbers = engine.stepper().legal_moves(states)
    terms = {number: engine.move_text(number) for number in np.unique(numbers).tolist()}
    moves = tuple(map(terms.__getitem__, numbers.tolist()))
    lists = tuple(moves[first:end] for first, end in itertools.pairwise([0, *counts.cumsum().tolist()]))
    roles = len(engine.roles)
    return [lists[first : first + roles] for first in range(0, len(lists), roles)]


def next_of_each(engine: Engine, states: States, joint_moves: Sequence[Sequence[str]]) -> list[Facts]:
    """The state after a legal joint move in each of some."""
    if not len(states):
        return []
    roles = range(len(engine.roles))
    numbers = np.array([list(map(engine.move_number, roles, moves)) for moves in joint_moves], np.int32)
    return engine.unpack(engine.stepper().advance(states, numbers))
