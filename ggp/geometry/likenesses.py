"""Ways to turn or flip a board, with or without swapping its two roles, under which random games replay alike.

A likeness is no proven symmetry, and need not be one. It only decides which weights are shared.
"""

import itertools
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np

from ggp.geometry.contents import occupancy
from ggp.geometry.games import SampleGames
from ggp.geometry.geometry import EMPTY, Board, Cells, Mirror, Turn
from ggp.geometry.shapes import flatten
from ggp.runtime.arrays import IntTable, WordTable

_LEAST_AGREEMENT = 0.5


class Replay(NamedTuple):
    """The steps of the sample that could be made on a turned board."""

    agreement: float
    """The share of the games that went the same way to their end."""
    ours: WordTable
    theirs: WordTable
    """The states after each of those steps, and after its image."""


def find_mirror(board: Board, turns: tuple[Turn, ...], games: SampleGames) -> Mirror | None:
    """The way to turn the board that makes the second of two roles look like the first, if there is one."""
    if len(turns) != 2:
        return None
    engine = games.engine
    first, second = turns if set(turns[0].facts) & engine.initial else turns[::-1]
    start = engine.pack([engine.initial.difference(first.facts).union(second.opening)])
    for cells in turnings(board):
        replayed = replay(board, games, cells, (1, 0), start)
        if replayed.agreement >= _LEAST_AGREEMENT:
            return Mirror(cells, _images_of_kinds(board, games, cells, replayed))
    return None


def has_alike_axes(board: Board, games: SampleGames) -> bool:
    """Whether the game is much the same with its rows and columns swapped."""
    roles = tuple(range(len(games.engine.roles)))
    replays = (replay(board, games, cells, roles, games.before[:1]) for cells in turnings(board, swaps=[True]))
    return any(replayed.agreement >= _LEAST_AGREEMENT for replayed in replays)


def turnings(board: Board, swaps: list[bool] | None = None) -> Iterator[Cells]:
    """The image of each cell, for each way to flip the board and to swap its axes that maps it onto itself."""
    if not board.points:
        yield from [] if swaps else [tuple(range(board.cells))]
        return
    points = np.array(board.points) - np.min(board.points, axis=0)
    number_of = {(x, y): cell for cell, (x, y) in enumerate(points.tolist())}
    for is_swapped, *flips in itertools.product(swaps or [False, True], [False, True], [False, True]):
        images = np.where(flips, points.max(axis=0) - points, points)[:, :: -1 if is_swapped else 1].tolist()
        if all((x, y) in number_of for x, y in images):
            yield tuple(number_of[x, y] for x, y in images)


def replay(board: Board, games: SampleGames, cells: Cells, roles: tuple[int, ...], start: WordTable) -> Replay:
    """Play the sample again from a state, with each move made by the image of its role on the images of its cells."""
    stepper = games.engine.stepper()
    images = _MoveImages(board, games, cells, roles)
    states = start.repeat(len(games.last_states), axis=0)
    is_alike = np.ones(len(states), bool)
    ours = [states[:0]]
    theirs = [states[:0]]
    for ply in games.plies:
        steps = np.flatnonzero(is_alike[ply.games])
        moves = images.among_the_legal(states[ply.games[steps]], ply.moves[steps])
        fits = (moves >= 0).all(axis=1)
        is_alike[ply.games[steps]] = fits
        if is_alike.mean() < _LEAST_AGREEMENT:
            break
        going = ply.games[steps[fits]]
        states[going] = stepper.advance(states[going], moves[fits])
        ours.append(ply.after[steps[fits]])
        theirs.append(states[going])
    our_ends = stepper.inspect(games.last_states)
    their_ends = stepper.inspect(states)
    is_alike &= our_ends.is_live == their_ends.is_live
    is_alike &= our_ends.is_live | (our_ends.goals == their_ends.goals[:, roles]).all(axis=1)
    return Replay(float(is_alike.mean()), np.concatenate(ours), np.concatenate(theirs))


class _MoveImages:
    """The moves that may stand for each move on the turned board."""

    def __init__(self, board: Board, games: SampleGames, cells: Cells, roles: tuple[int, ...]) -> None:
        assert games.engine.vocabulary
        self._touches = board.touches
        self._cells = cells
        self._roles = roles
        self._texts = games.engine.vocabulary.moves
        self._makers = Counter(self._texts)
        self._stepper = games.engine.stepper()
        self._alike: dict[Hashable, list[int]] = defaultdict(list)
        self._candidates: dict[int, list[int]] = {}
        for role, (first, end) in enumerate(itertools.pairwise(games.engine.vocabulary.first_move)):
            for move, text in enumerate(self._texts[first:end], first):
                self._alike[role, flatten(text).shape, self._places(text)].append(move)

    def among_the_legal(self, states: WordTable, moves: IntTable) -> IntTable:
        """The image of a joint move in each state, with -1 for a role that has none."""
        legal = self._stepper.legal_moves(states)
        images = np.empty_like(moves)
        ends = legal.counts.sum(axis=1).cumsum().tolist()
        for step, (first, end) in enumerate(itertools.pairwise([0, *ends])):
            allowed = legal.moves[first:end].tolist()
            for role, move in zip(self._roles, moves[step].tolist(), strict=True):
                images[step, role] = next((image for image in self._images(move, role) if image in allowed), -1)
        return images

    def _images(self, move: int, role: int) -> list[int]:
        """A role's moves of the same shape on the turned places, the likeliest first."""
        if move not in self._candidates:
            text = self._texts[move]
            places = tuple(tuple(sorted(self._cells[cell] for cell in place)) for place in self._places(text))
            alike = self._alike[role, flatten(text).shape, places]
            self._candidates[move] = sorted(alike, key=lambda image: self._difference(text, self._texts[image]))
        return self._candidates[move]

    def _difference(self, move: str, image: str) -> tuple[int, int]:
        """How many arguments differ. In a tie, a piece stands for the rival's, and not for one that both have."""
        return sum(map(str.__ne__, flatten(move).args, flatten(image).args)), self._makers[image]

    def _places(self, move: str) -> tuple[Cells, ...]:
        return self._touches[move].places if move in self._touches else ()


def _images_of_kinds(board: Board, games: SampleGames, cells: Cells, replayed: Replay) -> tuple[int, ...]:
    """For each kind, the one that most often lay on the image of its cell. Contents stay contents."""
    assert games.engine.vocabulary
    things = board.things_among(games.engine.vocabulary.facts)
    ours = occupancy(things, board.cells, board.kinds, replayed.ours)
    theirs = occupancy(things, board.cells, board.kinds, replayed.theirs)
    states, places, kinds = np.unravel_index(np.flatnonzero(ours), ours.shape)
    pairs, their_kinds = np.nonzero(theirs[states, np.array(cells)[places]])
    together = np.zeros((board.kinds, board.kinds))
    np.add.at(together, (kinds[pairs], their_kinds), 1)
    is_mark = np.arange(board.kinds) >= board.contents
    together *= is_mark[:, None] == is_mark
    return (EMPTY, *(int(row.argmax()) if row.any() else kind for kind, row in enumerate(together) if kind != EMPTY))
