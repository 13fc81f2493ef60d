"""From what is known of a position's children to the worth of each of its moves."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ggp.analysis.solution import Analysis, MoveValue
from ggp.core.game import JointMove
from ggp.core.terms import Term
from ggp.reasoner.proving.endings import Endings
from ggp.search.exact.induction import LEAST_SHARE
from ggp.search.exact.matrices import Values, choosers_in, worths
from ggp.search.exact.ranges import have_met, least_by_move, ranges_from

_MOST_LINES = 40


class Tables(NamedTuple):
    """The children of one position, in tables of `matrices` for one state."""

    values: Values
    low: Values
    high: Values


def move_bounds(tables: Tables, strategies: list[Values], bounds: Values, endings: Endings) -> dict[int, Values]:
    """For each player that has a choice, the bounds `[move, low or high]` on its goal, given those of the position.

    In a duel, a move of one's own best strategy is worth the value against any best strategy of the other.
    """
    ranges = ranges_from(tables.low, tables.high, endings)
    is_known = endings.is_duel and have_met(np.stack([tables.low, tables.high], axis=-1)[..., endings.players, :])
    found = {}
    for role in choosers_in(tables.values):
        low = least_by_move(tables.low[..., role], ranges, role)[0]
        high = -least_by_move(-tables.high[..., role], ranges, role)[0]
        if is_known:
            low = np.where(strategies[role][0] > LEAST_SHARE, bounds[role, 0], low)
        found[role] = np.column_stack([low, high]).clip(endings.ranges[role, 0], bounds[role, 1])
    return found


def move_worths(tables: Tables, strategies: list[Values]) -> dict[int, Values]:
    """For each player that has a choice, what each of its moves gives it against the others' strategies."""
    return {role: worths(tables.values, strategies, role)[0] for role in choosers_in(tables.values)}


def move_value(
    role: Term, move: Term, value: float, bounds: Values, line: list[JointMove], visits: int = 0, margin: float = 0
) -> MoveValue:
    """A `MoveValue` that is rounded, within its bounds, and exact where those meet. The value may be NaN, for none."""
    ((low, high),) = rounded_bounds(bounds[None])
    if low == high:
        return MoveValue(role, move, low, visits, True, line, (low, high), 0.0)
    if np.isnan(value):
        return MoveValue(role, move, None, visits, False, line, (low, high), high - low)
    value = min(max(round(float(value), 3), low), high)
    margin = round(min(float(margin), max(value - low, high - value)), 1)
    return MoveValue(role, move, value, visits, False, line, (low, high), margin)


def rounded_bounds(bounds: Values) -> list[tuple[float, float]]:
    """Round pairs `[row, low or high]` to six places. Those that have met become equal."""
    pairs = [pair.mean().repeat(2) if have_met(pair) else pair for pair in bounds.astype(np.float64)]
    return [(round(float(low), 6) + 0.0, round(float(high), 6) + 0.0) for low, high in pairs]


def rounded_values(values: Values, bounds: Sequence[tuple[float, float]]) -> list[float]:
    """Round values to three places, but keep them within their bounds."""
    return [min(max(round(float(value), 3), low), high) for value, (low, high) in zip(values, bounds, strict=True)]


def ranked(choices: Sequence[MoveValue], favourite: Term | None) -> list[MoveValue]:
    """One role's moves, the best first. Of equals the favourite leads, and then the one that is surer."""

    def merit(choice: MoveValue) -> tuple[float, ...]:
        return -np.inf if choice.value is None else choice.value, choice.move == favourite, choice.bounds[0]

    return sorted(choices, key=merit, reverse=True)


def led_by(choices: Sequence[MoveValue], leader: Term | None) -> list[MoveValue]:
    """One role's ranked moves, but with this one first whatever its value."""
    return sorted(ranked(choices, leader), key=lambda choice: choice.move != leader)


def with_lines(choices: list[MoveValue], line_after: Callable[[Term], list[JointMove]]) -> list[MoveValue]:
    """One role's ranked moves, the best of them with their whole lines. Thousands of those would take minutes."""
    return [own._replace(line=line_after(own.move)) for own in choices[:_MOST_LINES]] + choices[_MOST_LINES:]


def with_proof(
    analysis: Analysis, roles: Sequence[Term], players: list[int], bounds: Values, line: list[JointMove]
) -> Analysis:
    """An analysis with what another search has proven: bounds, and a line whose first moves make sure of their lows."""
    known = np.array(analysis.bounds)
    bounds = bounds.clip(known[:, :1], known[:, 1:])
    choices: list[MoveValue] = []
    for role in players:
        first = line[0][role] if line else None
        own = []
        for old in (choice for choice in analysis.choices if choice.role == roles[role]):
            limits = np.clip(old.bounds, bounds[role, 0] if old.move == first else -np.inf, bounds[role, 1])
            value = np.nan if old.value is None else old.value
            way = line if old.move == first else old.line
            if old.move == first:
                value = np.fmax(value, limits[0])
            own.append(move_value(old.role, old.move, value, limits, way, old.visits, old.margin))
        choices += led_by(own, first)
    pairs = rounded_bounds(bounds)
    values = rounded_values(np.array(analysis.values), pairs)
    return analysis._replace(
        values=values, is_exact=have_met(bounds[players]), choices=choices, line=line, bounds=pairs
    )
