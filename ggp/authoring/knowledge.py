"""Checking that a role can always work out its legal moves from its own moves and percepts, as GDL-II asks."""

import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ggp.core.engine import Engine
from ggp.core.game import JointMove
from ggp.core.terms import Term

History = list[JointMove]


class BlindSpot(NamedTuple):
    """Two lines that look the same to a role. The move is legal after the first, and not after the other."""

    role: Term
    move: Term
    line: History
    other: History


def find_blind_spots(
    engine: Engine, seats: Sequence[int], lines: Sequence[History], deadline: float
) -> Iterator[BlindSpot]:
    """Pairs of lines that look the same to a role, though its legal moves differ."""
    first_met: dict[int, tuple[set[Term], History]] = {}
    for line in lines:
        state = engine.initial
        views = {seat: seat for seat in seats}
        for ply, moves in enumerate(line):
            if time.perf_counter() > deadline:
                return
            legal = engine.legal(state)
            for seat, view in views.items():
                here = set(legal[seat])
                there, other = first_met.setdefault(view, (here, line))
                if here - there:
                    yield BlindSpot(engine.roles[seat], min(here - there), line[:ply], other[:ply])
                elif there - here:
                    yield BlindSpot(engine.roles[seat], min(there - here), other[:ply], line[:ply])
                views[seat] = hash((view, moves[seat], engine.percepts(state, moves, seat)))
            state = engine.advance(state, moves)
