"""Search one ply at a time, with duplicates removed. Breadth-first search and beam search are both such sweeps."""

from collections.abc import Generator
from enum import Enum, auto

import numpy as np

from ggp.core.batch import MAX_PLIES
from ggp.core.state_table import StateTable, first_sightings
from ggp.core.stepper import Children, States, TooManyFacts
from ggp.runtime.arrays import Ints
from ggp.search.puzzles.frontier import Frontier
from ggp.search.puzzles.guides import Guide
from ggp.search.puzzles.puzzle import Puzzle

_TIE_BREAK = 1e-3
_FEW_STATES = 1 << 16
_MOST_OVERFLOWS = 3


class Coverage(Enum):
    """What a sweep has seen."""

    EVERYTHING = auto()
    ALL_BUT_DETOURS = auto()
    """It dropped states that it had met at an earlier ply, when their counters were lower."""
    SOME = auto()
    OUT_OF_ROOM = auto()


def widest_layer(puzzle: Puzzle, memory: int) -> int:
    """The most states of a ply. Two plies get half of the bytes, and the table and the way back a quarter each."""
    return max(2, memory // 4 // Frontier.bytes_per_state(puzzle.engine))


class Sweep:
    """One search from the root. It keeps a guide's `width` best states of each ply, or without one those that fit."""

    def __init__(
        self,
        puzzle: Puzzle,
        finder: str,
        memory: int,
        *,
        guide: Guide | None = None,
        width: int = 0,
        counters_aside: bool = True,
    ) -> None:
        self._puzzle = puzzle
        self._finder = finder
        self._guide = guide
        self._counters_aside = counters_aside
        room = min(widest_layer(puzzle, memory), max(4 * width, 4096) if guide else 1 << 22)
        self._width = min(width, room // 2)
        self._frontier = Frontier(room, puzzle.engine)
        self._next = Frontier(room, puzzle.engine)
        self._seen = StateTable(puzzle.stepper.words, memory // 4)
        self._seen_at_earlier_plies = 0
        self._links: list[tuple[Ints, Ints]] = []  # For each ply, each state's parent and the move from there.
        self._room_for_links = memory // 4 // 8
        self._overflows: set[int] = set()  # The plies that had more states than fit.
        self._has_cut = False
        self.has_dropped_detours = False

    def run(self, allowed: Ints | None = None, plies: int = MAX_PLIES) -> Generator[int, None, Coverage]:
        """Sweep for up to so many plies, and offer the best endings.

        Only the `allowed` moves are made, if they are given.
        """
        try:
            states = self._puzzle.engine.pack([self._puzzle.root])
            while len(states) and len(self._links) < plies:
                if self._room_for_links < 0 or len(self._overflows) > _MOST_OVERFLOWS:
                    return Coverage.OUT_OF_ROOM
                yield from self._make_layer(states, allowed)
                self._frontier, self._next = self._next, self._frontier
                states = self._frontier.states[: self._frontier.size]
                self._links.append(self._frontier.links())
                self._room_for_links -= len(states)
        except TooManyFacts:
            return Coverage.OUT_OF_ROOM
        if self._has_cut or self._overflows or len(states) or allowed is not None:
            return Coverage.SOME
        return Coverage.ALL_BUT_DETOURS if self.has_dropped_detours else Coverage.EVERYTHING

    def _make_layer(self, states: States, allowed: Ints | None) -> Generator[int, None, None]:
        self._next.clear()
        if not self._counters_aside and self._seen.size > _FEW_STATES:
            self._seen.clear()  # With their counters, its states are unlikely to come again.
        self._seen_at_earlier_plies = self._seen.size
        expanded = 0
        for children in self._puzzle.stepper.expand(states):
            reached = int(children.parents[-1]) + 1
            if allowed is not None:
                children = children.take(np.flatnonzero(np.isin(children.moves[:, self._puzzle.role], allowed)))
            yield from self._offer_best_ending(children)
            unseen = yield from self._unseen(children.take(np.flatnonzero(children.info.is_live)))
            yield from self._keep(unseen)
            yield reached - expanded
            expanded = reached
        yield from self._cut()

    def _offer_best_ending(self, children: Children) -> Generator[int, None, None]:
        endings = np.flatnonzero(~children.info.is_live)
        if not len(endings):
            return
        child = endings[children.info.goals[endings, self._puzzle.role].argmax()]
        if self._puzzle.would_gain(children.info.goals[child, self._puzzle.role], len(self._links) + 1):
            state = children.parents[child]
            line = [int(children.moves[child, self._puzzle.role])]
            for parents, moves in reversed(self._links):
                line.append(int(moves[state]))
                state = parents[state]
            yield from self._puzzle.offer(line[::-1], self._finder)

    def _unseen(self, children: Children) -> Generator[int, None, Children]:
        """The children whose states the sweep has not met before."""
        seen = self._seen
        keys = self._puzzle.stepper.bits(children.states)
        if not seen.fits(len(keys)):
            seen.clear()  # Forgetting costs only repeated work.
            self._seen_at_earlier_plies = 0
        if not seen.fits(len(keys)):
            return children
        sets_aside = self._counters_aside and self._puzzle.counter_bits.any()
        if sets_aside:
            keys = keys & ~self._puzzle.counter_bits
        yield from seen.make_room(len(keys))
        size = seen.size
        numbers = seen.add(keys)
        self.has_dropped_detours |= bool(sets_aside and (numbers < self._seen_at_earlier_plies).any())
        return children.take(first_sightings(numbers, size))

    def _keep(self, children: Children) -> Generator[int, None, None]:
        if self._guide is None:
            if not self._next.add(children, self._puzzle.role):
                self._overflows.add(len(self._links))
            return
        step = min(self._guide.states_at_once, self._next.room - self._width)
        for first in range(0, len(children.parents), step):
            some = children.take(np.arange(len(children.parents))[first : first + step])
            ranks = self._guide.rank(some) + _TIE_BREAK * self._puzzle.rng.random(len(some.parents))
            if self._next.size + len(ranks) > self._next.room:
                yield from self._cut()
            self._next.add(some, self._puzzle.role, ranks)
            yield 0

    def _cut(self) -> Generator[int, None, None]:
        if self._guide and self._next.size > self._width:
            self._has_cut = True
            yield from self._next.cut_to(self._width)
