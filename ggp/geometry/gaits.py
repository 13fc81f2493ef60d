"""How the pieces of two roles get about, where each has one kind."""

import math
from collections import defaultdict

import numpy as np

from ggp.geometry.contents import occupancy
from ggp.geometry.games import SampleGames
from ggp.geometry.geometry import EMPTY, Board, Cells, Gait
from ggp.geometry.neighbours import Plane


def find_gaits(board: Board, plane: Plane, games: SampleGames) -> tuple[Gait, ...]:
    """One for each of two roles on a grid, or none. A move's first cell is where its piece comes from."""
    if len(games.engine.roles) != 2 or not board.points:
        return ()
    journeys = [_journeys(board, games, role) for role in range(2)]
    pieces = [_pieces_moved(board, games, role, own) for role, own in enumerate(journeys)]
    if any(len(own) != 1 or EMPTY in own for own in pieces) or pieces[0] == pieces[1]:
        return ()
    return tuple(Gait(own.pop(), _shortest_steps(board, plane, journeys[role])) for role, own in enumerate(pieces))


def _journeys(board: Board, games: SampleGames, role: int) -> dict[int, Cells]:
    """For each of a role's moves that names two cells or more, the first two."""
    vocabulary = games.engine.vocabulary
    assert vocabulary
    moves = range(*vocabulary.first_move[role : role + 2])
    touches = {move: board.touches.get(vocabulary.moves[move]) for move in moves}
    return {move: touch.cells[:2] for move, touch in touches.items() if touch and len(touch.cells) > 1}


def _pieces_moved(board: Board, games: SampleGames, role: int, journeys: dict[int, Cells]) -> set[int]:
    """The contents of the cells that a role's moves have come from in the sample."""
    assert games.engine.vocabulary
    moves = games.moves[:, role]
    steps = np.flatnonzero(np.isin(moves, list(journeys)))
    things = board.things_among(games.engine.vocabulary.facts)
    lying = occupancy(things, board.cells, board.kinds, games.before[steps])[:, :, : board.contents].argmax(axis=2)
    return {int(contents[journeys[move][0]]) for contents, move in zip(lying, moves[steps].tolist(), strict=True)}


def _shortest_steps(board: Board, plane: Plane, journeys: dict[int, Cells]) -> tuple[Cells, ...]:
    """Where a role's moves lead from each cell, without those that slide on past the end of another."""
    ends: dict[int, set[int]] = defaultdict(set)
    for start, end in journeys.values():
        ends[start].add(end)

    def is_shortest(start: int, end: int) -> bool:
        x, y = plane.step(start, end)
        times = math.gcd(x, y)
        return times == 1 or (times > 1 and plane.after(start, (x // times, y // times)) not in ends[start])

    return tuple(tuple(sorted(end for end in ends[cell] if is_shortest(cell, end))) for cell in range(board.cells))
