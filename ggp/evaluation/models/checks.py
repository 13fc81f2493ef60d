"""Checking what a model's file says. Kernels check no bounds, so all that they index by is checked here."""

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence

from ggp.evaluation.models.methods import ReplyRule, Trial
from ggp.evaluation.network.design import MOST_FACTS_IN_A_PATTERN, MOST_PATTERNS, Design
from ggp.geometry.geometry import (
    EMPTY,
    MOST_BORDERS,
    MOST_CELLS,
    MOST_KINDS,
    MOST_LINES_THROUGH_A_CELL,
    MOST_ROWS_IN_A_TABLE,
    STONES,
    Board,
    Cells,
    Chains,
    Gait,
    Geometry,
    Lines,
    Mirror,
)

MAX_FACTS = 50_000
_MOST_IN_A_TUPLE = 16
_MOST_STEPS = 64
_MOST_REPLIES = 256
_MOST_CONDITIONS = 16


def check_design(design: Design) -> None:
    """Raise `ValueError` unless a network can be wired to this design."""
    for name, count, most in (
        ("facts", len(design.facts), MAX_FACTS),
        ("patterns", len(design.patterns), MOST_PATTERNS),
    ):
        if count > most:
            raise ValueError(f"it has {count:,} {name}, and the limit is {most:,}")
    if not design.roles or not all(design.facts) or len(set(design.facts)) < len(design.facts):
        raise ValueError("its roles or facts are not those of a game")
    for pattern in design.patterns:
        facts = pattern.facts + pattern.blockers
        is_known = len(set(facts)) == len(facts) and _are_below(facts, len(design.facts))
        if not is_known or len(pattern.facts) > MOST_FACTS_IN_A_PATTERN:
            raise ValueError("a pattern does not fit its facts")
    has_sound_moves = all(0 < len(own) == len(set(own)) for own in design.moves)
    if len(design.moves) not in (0, len(design.roles)) or not has_sound_moves or not 0 <= design.leak <= 1:
        raise ValueError("its moves or its hidden layer are not those of a network")
    geometry = design.geometry
    if geometry and not (_is_sound(geometry.board) and _fits_its_board(geometry, len(design.roles))):
        raise ValueError("its geometry does not fit its board")
    if geometry and not (design.moves and geometry.board.touches.keys() <= set[str]().union(*design.moves)):
        raise ValueError("its geometry does not fit its moves")


def check_trials(trials: Sequence[Trial]) -> None:
    """Raise `ValueError` unless each trial is one that could have been held."""
    if not all(own.method != own.rival and own.pairs > 0 and 0 <= own.points <= own.pairs for own in trials):
        raise ValueError("its trials do not add up")


def check_replies(replies: Sequence[ReplyRule], geometry: Geometry | None) -> None:
    """Raise `ValueError` unless the replies can be laid on the board."""
    if not replies:
        return
    if len(replies) > _MOST_REPLIES:
        raise ValueError(f"it has {len(replies):,} replies, and the limit is {_MOST_REPLIES}")
    if not (geometry and _takes_replies(geometry) and all(_fits_as_a_reply(own, geometry.board) for own in replies)):
        raise ValueError("its replies do not fit its board")


def _is_sound(board: Board) -> bool:
    places = [place for touch in board.touches.values() for place in touch.places]
    return (
        0 < board.cells <= MOST_CELLS
        and len(board.points) in (0, board.cells)
        and _are_below((abs(coordinate) for point in board.points for coordinate in point), 2**30)
        and 0 < board.contents <= board.kinds <= MOST_KINDS
        and _are_below(board.sides + board.settled, board.contents)
        and _are_below((thing.cell for thing in board.things.values()), board.cells)
        and _are_below((thing.kind for thing in board.things.values()), board.kinds)
        and all(places)
        and _are_sets_of_cells(places, board)
    )


def _fits_its_board(geometry: Geometry, roles: int) -> bool:
    board = geometry.board
    tables = geometry.tables
    return (
        all(0 < table.cells <= _MOST_IN_A_TUPLE and table.rows(board) <= MOST_ROWS_IN_A_TABLE for table in tables)
        and board.sides[0] == 0
        and _are_below((own.table for own in geometry.tuples), len(tables))
        and all(len(own.members) == tables[own.table].cells for own in geometry.tuples)
        and all(_are_below((own.cell, *own.members), board.cells) for own in geometry.tuples)
        and list(geometry.tuples) == sorted(geometry.tuples)
        and len(geometry.turns) in (0, roles)
        and (not geometry.mirror or (roles == 2 and _fits_as_a_mirror(geometry.mirror, board)))
        and (not geometry.chains or _fit_as_chains(geometry.chains, board))
        and (not geometry.lines or _fit_as_lines(geometry.lines, board))
        and len(geometry.gaits) in (0, 2)
        and all(_fits_as_a_gait(gait, board) for gait in geometry.gaits)
    )


def _fit_as_chains(chains: Chains, board: Board) -> bool:
    return (
        board.has_stones
        and len(chains.neighbours) == board.cells
        and len(chains.to_join) in (0, len(STONES))
        and all(0 < len(borders) <= MOST_BORDERS for borders in chains.to_join)
        and _are_sets_of_cells(itertools.chain(chains.neighbours, *chains.to_join), board)
    )


def _fit_as_lines(lines: Lines, board: Board) -> bool:
    lengths = set(map(len, lines.members))
    return (
        board.has_stones
        and len(lengths) == 1
        and 0 < lengths.pop() <= _MOST_IN_A_TUPLE
        and _are_sets_of_cells(lines.members, board)
        and max(Counter(itertools.chain(*lines.members)).values()) <= MOST_LINES_THROUGH_A_CELL
        and len(lines.in_sight) == board.cells
        and all(len(ends) == len(lines.in_sight[0]) <= _MOST_STEPS for ends in lines.in_sight)
        and _are_below(itertools.chain(*lines.in_sight), board.cells + 1)
    )


def _fits_as_a_gait(gait: Gait, board: Board) -> bool:
    return (
        EMPTY < gait.piece < board.contents and len(gait.steps) == board.cells and _are_sets_of_cells(gait.steps, board)
    )


def _are_sets_of_cells(lists: Iterable[Cells], board: Board) -> bool:
    return all(len(cells) == len(set(cells)) and _are_below(cells, board.cells) for cells in lists)


def _fits_as_a_mirror(mirror: Mirror, board: Board) -> bool:
    return (
        sorted(mirror.cells) == list(range(board.cells))
        and len(mirror.kinds) == board.kinds
        and _are_below(mirror.kinds, board.kinds)
        and _are_below(mirror.kinds[: board.contents], board.contents)
    )


def _takes_replies(geometry: Geometry) -> bool:
    board = geometry.board
    return bool(geometry.mirror and board.points) and any(touch.cells for touch in board.touches.values())


def _fits_as_a_reply(reply: ReplyRule, board: Board) -> bool:
    return (
        len(reply.conditions) <= _MOST_CONDITIONS
        and _are_below([reply.last_move, *(step for step, _ in reply.conditions)], MOST_CELLS)
        and _are_below((content for _, content in reply.conditions), board.contents + 1)
    )


def _are_below(numbers: Iterable[int], end: int) -> bool:
    return all(0 <= number < end for number in numbers)
