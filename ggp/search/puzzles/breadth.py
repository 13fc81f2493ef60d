"""Breadth-first search, which finds shortest lines and proves what cannot be reached."""

from ggp.search.puzzles.puzzle import Puzzle, Steps
from ggp.search.puzzles.sweep import Coverage, Sweep


def breadth_first(puzzle: Puzzle, memory: int) -> Steps:
    """Setting counters aside shrinks the search by as much as the game is long, but proves nothing.

    A goal may ask for a certain step, or be paid only where time runs out. So a proof takes a sweep with them.
    """
    coverage = yield from Sweep(puzzle, "breadth", memory).run()
    if coverage is Coverage.ALL_BUT_DETOURS:
        puzzle.is_small = True
        coverage = yield from Sweep(puzzle, "breadth", memory, counters_aside=False).run()
    return coverage is Coverage.EVERYTHING
