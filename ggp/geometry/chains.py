"""Whether a game's stones form chains that matter, and which borders of the board those have to join."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ggp.geometry.contents import occupancy
from ggp.geometry.games import SampleGames
from ggp.geometry.geometry import MOST_BORDERS, STONES, Board, Cells, Chains
from ggp.runtime.arrays import Flags, WordTable

_SHORTEST_BORDER = 3
_LEAST_ENDINGS = 3
_LEAST_SHARE = 0.6  # Other games may end in a draw, or at a limit of steps.


class _Ending(NamedTuple):
    """The cells with one kind of stone, around the last step of a game in which one was added."""

    before: frozenset[int]
    after: frozenset[int]


class _Aim(NamedTuple):
    """Some borders, and how many games have ended as they were joined."""

    borders: tuple[Cells, ...]
    endings: int


def find_chains(board: Board, games: SampleGames, neighbourhoods: Sequence[tuple[Cells, ...]]) -> Chains | None:
    """The chains of a game in which two kinds of stone are placed.

    Of the ways in which cells may be neighbours, the first counts, unless games end by joining borders in another.
    """
    is_about_placing = {len(touch.places) for touch in board.touches.values() if touch.cells} == {1}
    if not (neighbourhoods and is_about_placing and board.has_stones):
        return None
    borders = list(_borders(board))
    is_last = ~games.engine.stepper().inspect(games.after).is_live
    endings = [_endings(board, games, is_last, stone) for stone in STONES]
    aims = [[_likeliest_aim(borders, neighbours, own) for own in endings] for neighbours in neighbourhoods]
    neighbours, best = max(zip(neighbourhoods, aims, strict=True), key=lambda own: sum(aim.endings for aim in own[1]))
    if all(aim.endings >= max(_LEAST_ENDINGS, _LEAST_SHARE * len(own)) for aim, own in zip(best, endings, strict=True)):
        return Chains(neighbours, tuple(aim.borders for aim in best))
    return Chains(neighbourhoods[0], ())


def _borders(board: Board) -> Iterator[Cells]:
    """The straight sides of the board: four of a square or a rhombus, three of a triangle, six of a hexagon."""
    for direction in itertools.product((-1, 0, 1), repeat=2):
        if board.points and any(direction):
            heights = np.array(board.points) @ direction
            outermost = np.flatnonzero(heights == heights.max()).tolist()
            if len(outermost) >= _SHORTEST_BORDER:
                yield tuple(outermost)


def _endings(board: Board, games: SampleGames, is_last: Flags, stone: int) -> list[_Ending]:
    assert games.engine.vocabulary
    things = board.things_among(games.engine.vocabulary.facts)

    def stones_in(states: WordTable) -> list[frozenset[int]]:
        lies = occupancy(things, board.cells, board.kinds, states[is_last])[:, :, stone]
        return [frozenset(np.flatnonzero(own).tolist()) for own in lies]

    steps = map(_Ending, stones_in(games.before), stones_in(games.after))
    return [step for step in steps if step.after - step.before]


def _likeliest_aim(borders: list[Cells], neighbours: tuple[Cells, ...], endings: list[_Ending]) -> _Aim:
    """The borders that the last stone of a game has most often been the first to join."""
    touched = [[_borders_of_chains(stones, borders, neighbours) for stones in ending] for ending in endings]

    def aim_at(chosen: tuple[Cells, ...]) -> _Aim:
        joined = ([any(own.issuperset(chosen) for own in chains) for chains in ending] for ending in touched)
        return _Aim(chosen, sum(after and not before for before, after in joined))

    choices = (chosen for count in range(2, MOST_BORDERS + 1) for chosen in itertools.combinations(borders, count))
    return max(map(aim_at, choices), key=lambda aim: aim.endings, default=_Aim((), 0))


def _borders_of_chains(stones: frozenset[int], borders: list[Cells], neighbours: tuple[Cells, ...]) -> list[set[Cells]]:
    """For each chain of some stones, the borders that it touches."""
    left = set(stones)
    touched = []
    while left:
        chain = [left.pop()]
        for cell in chain:
            chain += left.intersection(neighbours[cell])
            left.difference_update(neighbours[cell])
        touched.append(set(itertools.filterfalse(set(chain).isdisjoint, borders)))
    return touched
