"""Breadth-first search, which finds shortest lines and proofs, and beam search, which grows ever wider.

With counters set aside a beam cannot go round in circles, but neither can it wait in a good state until time is up. So
each width is tried both ways, if they differ.
"""

from ggp.search.puzzles.guides import Guide
from ggp.search.puzzles.puzzle import Puzzle, Work
from ggp.search.puzzles.sweep import Coverage, Sweep, widest_layer

_FIRST_WIDTH = 4
_GROWTH = 3
_MOST_WIDTH = 1 << 17  # A wider one would take too long to cut.


def breadth_first(puzzle: Puzzle, memory: int) -> Work:
    """The part that searches breadth first.

    Setting counters aside shrinks the search by as much as the game is long, but proves nothing.

    A goal may ask for a certain step, or be paid only where time runs out. So a proof takes a sweep with them.
    """
    coverage = yield from Sweep(puzzle, "breadth", memory).run()
    if coverage is Coverage.ALL_BUT_DETOURS:
        puzzle.is_small = True
        coverage = yield from Sweep(puzzle, "breadth", memory, counters_aside=False).run()
    return coverage is Coverage.EVERYTHING


class BeamSearch:
    """The part that sweeps with a guide, ever wider."""

    def __init__(self, puzzle: Puzzle, guide: Guide, memory: int) -> None:
        self._puzzle = puzzle
        self._guide = guide
        self._memory = memory
        self._most_width = min(_MOST_WIDTH, widest_layer(puzzle, memory) // 2)
        self._width = 1

    def work(self) -> Work:
        """Sweep with ever wider beams.

        After a move it starts a little narrower, since the last sweep did not finish.
        """
        self._width = min(max(_FIRST_WIDTH, self._width // _GROWTH), self._most_width)
        while self._width:
            sweep = self._sweep(counters_aside=True)
            coverage = yield from sweep.run()
            if sweep.has_dropped_detours:
                coverage = yield from self._sweep(counters_aside=False).run()
            if coverage is Coverage.EVERYTHING:
                return True
            if coverage is Coverage.OUT_OF_ROOM:
                self._most_width = self._width // 2
            self._width = min(_GROWTH * self._width, self._most_width)
        return False

    def _sweep(self, counters_aside: bool) -> Sweep:
        self._guide.reset()
        finder = f"beam ({self._guide.name})"
        return Sweep(
            self._puzzle, finder, self._memory, guide=self._guide, width=self._width, counters_aside=counters_aside
        )
