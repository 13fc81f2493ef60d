"""Beam search, ever wider."""

from ggp.search.puzzles.guides import Guide
from ggp.search.puzzles.puzzle import Puzzle, Steps
from ggp.search.puzzles.sweep import Coverage, Sweep, widest_layer

_FIRST_WIDTH = 4
_GROWTH = 3
_MOST_WIDTH = 1 << 17  # A wider one would take too long to cut.


class BeamSearch:
    def __init__(self, puzzle: Puzzle, guide: Guide, memory: int) -> None:
        self._puzzle = puzzle
        self._guide = guide
        self._memory = memory
        self._most_width = min(_MOST_WIDTH, widest_layer(puzzle, memory) // 2)
        self._width = 1

    def steps(self) -> Steps:
        """After a move it starts a little narrower than it was, since that sweep did not finish in time."""
        self._width = min(max(_FIRST_WIDTH, self._width // _GROWTH), self._most_width)
        counters_aside = True
        while True:
            self._guide.reset()
            coverage = yield from Sweep(
                self._puzzle,
                f"beam ({self._guide.name})",
                self._memory,
                guide=self._guide,
                width=self._width,
                counters_aside=counters_aside,
            ).run()
            if coverage is Coverage.EVERYTHING or (coverage is Coverage.OUT_OF_ROOM and self._width == 1):
                return coverage is Coverage.EVERYTHING
            if coverage is Coverage.OUT_OF_ROOM:
                self._width = self._most_width = self._width // 2
            elif coverage is Coverage.ALL_BUT_DETOURS:
                counters_aside = False
            else:
                self._width = min(_GROWTH * self._width, self._most_width)
