"""The bounds of states, from those of their children.

Bounds hold what each role can expect in any subgame-perfect equilibrium. They are wider than a point where the outcome
hangs on how a role breaks a tie, or on which equilibrium is played. Tables are as in `matrices`.
"""

import functools
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ggp.reasoner.proving.endings import Endings
from ggp.search.exact.matrices import ROUNDING, Values, along, choosers_in, safest, secured

Mask: TypeAlias = NDArray[np.bool_]

_SINGLE_PRECISION = 2e-5  # What a tree's rounding may do to a goal of 100.


class Ranges(NamedTuple):
    """The bounds of some states, and the moves that may be made in them."""

    low: Values  # [state, role]
    high: Values
    moves: list[Mask]  # For each role, [state, move]: no other move is sure to be better.

    def cells(self, but_for: int | None = None) -> Mask:
        """The joint moves that may be made, as a table without its last axis. One role may be left free."""
        masks = (along(own | (role == but_for), role, len(self.moves)) for role, own in enumerate(self.moves))
        return functools.reduce(np.logical_and, masks)


def ranges_from(low: Values, high: Values, endings: Endings) -> Ranges:
    """The bounds of some states, from tables of their children's.

    A role expects what it can make sure of, and at most its best outcome. It makes no move that is dominated.
    """
    choosers = choosers_in(low)
    ranges = Ranges(low, high, [np.ones((len(low), count), bool) for count in low.shape[1:-1]])
    if len(choosers) > 1:
        _strike_out_dominated(ranges, choosers)
    floors = {role: least_by_move(low[..., role], ranges, role).max(axis=1) for role in choosers}
    if len(choosers) == 1:
        ((role, floor),) = floors.items()
        ranges.moves[role] = high[..., role].reshape(len(high), -1) >= floor[:, None] - ROUNDING
    elif endings.is_duel:
        floors = {role: np.maximum(floor, secured(low, safest(low, role), role)) for role, floor in floors.items()}
    is_open = ranges.cells()[..., None]
    axes = tuple(range(1, low.ndim - 1))
    low = np.where(is_open, low, np.inf).min(axis=axes)
    high = np.where(is_open, high, -np.inf).max(axis=axes)
    for role, floor in floors.items():
        low[:, role] = floor
    share_the_sum(low, high, endings)
    return ranges._replace(low=low, high=high)


def share_the_sum(low: Values, high: Values, endings: Endings) -> None:
    """Lower the highs `[state, role]`: a player gets no more than the others leave."""
    sure = low[:, endings.players]
    unclaimed = np.maximum(endings.most_in_all - sure.sum(axis=1, keepdims=True), 0)
    high[:, endings.players] = np.minimum(high[:, endings.players], sure + unclaimed)


def least_by_move(goals: Values, ranges: Ranges, role: int) -> Values:
    """`[state, move]`: the least of some goals that the other roles may leave each of a role's moves."""
    others = tuple(1 + other for other in range(len(ranges.moves)) if other != role)
    return np.asarray(np.where(ranges.cells(but_for=role), goals, np.inf).min(axis=others))


def have_met(bounds: Values) -> bool:
    """Whether all the pairs `[..., low or high]` are one value, but for rounding."""
    return bool((np.diff(bounds) <= _SINGLE_PRECISION).all())


def _strike_out_dominated(ranges: Ranges, choosers: list[int]) -> None:
    """Iterated elimination of strictly dominated moves."""
    count = -1
    while count != sum(map(np.count_nonzero, ranges.moves)):
        count = sum(map(np.count_nonzero, ranges.moves))
        for role in choosers:
            low = ranges.low[..., role]
            high = ranges.high[..., role]
            for move in range(low.shape[1 + role]):
                ranges.moves[role] &= least_by_move(low.take([move], axis=1 + role) - high, ranges, role) <= ROUNDING


class Outcomes:
    """For each state, the endings that best play may come to.

    They tell what the bounds of each role by itself cannot: that a role's best case is only one kind of ending, say.
    """

    MOST_KINDS = 63

    def __init__(self, kinds: NDArray[np.int32], goals: NDArray[np.int32], players: list[int]) -> None:
        """`kinds` is `[ending, player]`, and `goals` is `[state, role]`."""
        self._kinds = kinds
        self._players = players
        self._bits = 1 << np.arange(len(kinds), dtype=np.int64)
        self.sets = np.zeros(len(goals), np.int64)  # [state]: a bit for each kind
        for bit, kind in zip(self._bits, kinds, strict=True):
            self.sets[(goals[:, players] == kind).all(axis=1)] = bit

    def narrow(self, ranges: Ranges, children: NDArray[np.int64]) -> NDArray[np.int64]:
        """Narrow some states' bounds by their children's sets, in a table without its last axis. Returns their own.

        If the best of a child's endings give a lone chooser just what it is sure of, the others cannot come about.
        """
        flat = np.where(ranges.cells(), children, 0).reshape(len(children), -1)
        choosers = [role for role, own in enumerate(ranges.moves) if own.shape[1] > 1]
        if len(choosers) == 1:
            gains = self._kinds[:, self._players.index(choosers[0])] - ranges.low[:, choosers]
            better, as_good = ((gains > least) @ self._bits for least in (ROUNDING, -ROUNDING))
            flat = np.where(flat & better[:, None], flat, flat & as_good[:, None])
        sets: NDArray[np.int64] = np.bitwise_or.reduce(flat, axis=1)
        distinct, places = np.unique(sets, return_inverse=True)
        is_in = (distinct[:, None] & self._bits != 0)[..., None]
        least = np.where(is_in, self._kinds, np.inf).min(axis=1)[places]
        most = np.where(is_in, self._kinds, -np.inf).max(axis=1)[places]
        for bounds in (ranges.low, ranges.high):
            bounds[:, self._players] = bounds[:, self._players].clip(least, most)
        return sets
