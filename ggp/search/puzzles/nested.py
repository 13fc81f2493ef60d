"""Nested Monte Carlo search (Cazenave, 2009), with a whole batch of playouts as its lowest level."""

import itertools
import math
from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from ggp.core.batch import CUT_OFF, MAX_PLIES, new_batch
from ggp.search.puzzles.puzzle import Puzzle, Work

_LEVELS = (1, 1, 2, 2, 2, 3)  # The nesting level of one search after another.
_MOST_TRIED_MOVES = 8
_MOST_LISTED_MOVES = 1024


class _Trial(NamedTuple):
    merit: float
    moves: list[int]


class NestedSearch:
    """The part that searches by playouts."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._width = puzzle.engine.search_batch
        idle_moves = enumerate(puzzle.only_moves)
        self._idle_moves = [puzzle.engine.move_number(role, move) if move else 0 for role, move in idle_moves]
        self._simulator = puzzle.engine.simulator(int(puzzle.rng.integers(1 << 63)))
        self._batch = new_batch(
            self._width,
            len(puzzle.engine.roles),
            path_plies=MAX_PLIES,
            leaf_moves=_MOST_LISTED_MOVES,
            trail_plies=MAX_PLIES,
        )

    def work(self) -> Work:
        self._simulator.start_from(self._puzzle.engine.pack([self._puzzle.root]))
        for level in itertools.cycle(_LEVELS):
            yield from self._search(level, [])
        return False

    def _search(self, level: int, path: list[int]) -> Generator[int, None, _Trial]:
        """Follow the best line so far one move at a time, and before each, try the moves with the level below.

        At level 1 that is one batch, whose playouts spread over the moves by themselves.
        """
        best = _Trial(-math.inf, path)
        while True:
            best = _better(best, (yield from self._sample(path)))
            for move in self._moves_to_try() if level > 1 else ():
                best = _better(best, (yield from self._search(level - 1, [*path, move])))
            if len(best.moves) <= len(path) + 1:
                return best
            path = best.moves[: len(path) + 1]

    def _sample(self, path: list[int]) -> Generator[int, None, _Trial]:
        """The best of a batch of playouts that begin with the path."""
        puzzle = self._puzzle
        batch = self._batch
        batch.paths[: len(path)] = np.reshape(self._idle_moves, (-1, 1))
        batch.path_lengths[:] = len(path)
        batch.paths[: len(path), puzzle.role] = np.reshape(path, (-1, 1))
        while not self._simulator.run(batch, self._width, puzzle.limit):
            yield 0
        goals = batch.goals[:, puzzle.role]
        ended = batch.endings != CUT_OFF
        lengths = np.where(goals >= puzzle.highest_goal, MAX_PLIES - batch.plies, batch.plies)
        merits = np.where(ended, goals + lengths / (MAX_PLIES + 1), -math.inf)
        playout = int(merits.argmax())
        moves = batch.trails[playout, : batch.plies[playout], puzzle.role].tolist()
        if ended[playout] and puzzle.would_gain(goals[playout], len(moves)):
            yield from puzzle.offer(moves, "nested")
        yield self._width
        return _Trial(merits[playout], moves if ended[playout] else path)

    def _moves_to_try(self) -> list[int]:
        """Some of the legal moves at the end of the path that was last sampled."""
        role = self._puzzle.role
        counts = self._batch.leaf_counts[0]
        if not counts.all():
            return []
        legal = self._batch.leaf_moves[0, counts[:role].sum() :][: counts[role]]
        moves: list[int] = self._puzzle.rng.permutation(legal)[:_MOST_TRIED_MOVES].tolist()
        return moves


def _better(old: _Trial, new: _Trial) -> _Trial:
    """The better of two lines. A tie goes to the new line, so that the search drifts over a plateau."""
    return new if new.merit >= old.merit else old
