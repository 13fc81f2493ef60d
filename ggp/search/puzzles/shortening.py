"""Cutting the detours out of a line."""

from collections.abc import Iterator

from ggp.reasoner.engine import Facts
from ggp.search.puzzles.puzzle import Puzzle


def shorten_best_line(puzzle: Puzzle) -> Iterator[int]:
    """Drop the moves between two states that differ only in their counters, unless that costs some of the goal."""

    def place_of(state: Facts) -> Facts:
        return frozenset(fact for fact in state if fact not in puzzle.counters)

    engine, state = puzzle.engine, puzzle.root
    places, numbers = [place_of(state)], list[int]()
    for move in puzzle.best.moves[:-1]:
        state = engine.advance(state, puzzle.joint(move))
        if (place := place_of(state)) in places:
            del numbers[places.index(place) :], places[places.index(place) + 1 :]
        else:
            places.append(place)
            numbers.append(engine.move_number(puzzle.role, move))
        yield 0
    numbers += [engine.move_number(puzzle.role, move) for move in puzzle.best.moves[-1:]]
    if len(numbers) < len(puzzle.best.moves):
        yield from puzzle.offer(numbers, puzzle.best.finder)
