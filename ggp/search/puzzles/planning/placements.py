"""A puzzle read as the choice of a set of moves, as in sudoku or queens.

Planning one step after another drowns in the orders in which the same moves can be made. Here each move that is legal
now is taken to change the same facts whenever it is made, and two moves clash if one makes the other illegal. That is
a guess, measured two plies deep. So a solution has to be replayed, and the lack of one proves nothing.
"""

from collections import defaultdict
from collections.abc import Generator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ggp.core.engine import Facts
from ggp.core.terms import Term
from ggp.runtime.arrays import Ints
from ggp.runtime.bits import unpack_flags
from ggp.search.puzzles.puzzle import Puzzle

_MOST_MOVES = 2500


class Placements(NamedTuple):
    """The moves that are legal now, what each changes, and which exclude each other."""

    moves: Ints  # The engine's numbers. Elsewhere a move is its place in this list.
    changes: dict[str, list[int]]  # For each fact, the moves that change it.
    clashes: NDArray[np.bool_]  # [move, move]
    counters: list[Facts]  # The counters after 0, 1, 2... moves, until they repeat.


def measure_placements(puzzle: Puzzle) -> Generator[int, None, Placements | None]:
    """Try each move, and each pair. None if there are too many, or none."""
    stepper = puzzle.stepper
    engine = puzzle.engine
    if len(engine.legal(puzzle.root)[puzzle.role]) > _MOST_MOVES:
        return None
    root = engine.pack([puzzle.root])
    moves = list[int]()
    changes = defaultdict(list)
    states = []
    for children in stepper.expand(root):
        goes_on = ~children.info.is_terminal
        for move, state in zip(children.moves[goes_on, puzzle.role].tolist(), children.states[goes_on], strict=True):
            for fact in np.flatnonzero(unpack_flags((state ^ root) & ~puzzle.counter_bits)).tolist():
                changes[stepper.facts[fact]].append(len(moves))
            moves.append(move)
            states.append(state)
        yield 0
    if not moves:
        return None
    clashes = np.ones((len(moves), len(moves)), bool)
    for children in stepper.expand(np.array(states)):
        known = np.isin(children.moves[:, puzzle.role], moves)
        clashes[children.parents[known], np.searchsorted(moves, children.moves[known, puzzle.role])] = False
        yield 0
    counters = yield from _count_on(puzzle, engine.move_text(moves[0]), len(moves))
    return Placements(np.array(moves, np.int32), dict(changes), clashes | clashes.T, counters)


def _count_on(puzzle: Puzzle, any_move: Term, most_moves: int) -> Generator[int, None, list[Facts]]:
    """The counters after 0, 1, 2... moves, until they repeat."""
    counters = frozenset(fact for fact in puzzle.root if fact in puzzle.counters)
    rest = puzzle.root - counters
    sequence = list[Facts]()
    while counters not in sequence and len(sequence) <= most_moves:
        sequence.append(counters)
        following = puzzle.engine.advance(rest | counters, puzzle.joint(any_move))
        counters = frozenset(fact for fact in following if fact in puzzle.counters)
        yield 0
    return sequence
