"""The states from which play can go round in a circle, solved by iteration.

Their bounds start as wide as the goals allow, and each sweep narrows them, so they hold whenever it stops. That is
*interval iteration* (Haddad and Monmege). By itself it would stall where play can stay in a set of states for ever,
as each of them props up the others. Such an *end component* is worth no more than its ways out, or than endless play.
"""

from collections.abc import Callable, Iterator

import numpy as np
import scipy
from numpy.typing import NDArray

from ggp.runtime.limit import Limit
from ggp.search.exact.induction import Group, Induction
from ggp.search.exact.matrices import ROUNDING, Values
from ggp.search.exact.ranges import Mask, ranges_from

_LEAST_CHANGE = 1e-11
_MOST_SWEEPS = 5000  # Besides one for each state, which a long line may need.
_SWEEPS_BETWEEN_COMPONENTS = 64
_MOST_RESTARTS = 8


class Cycles:
    """Solves the states that backward induction has left, and writes the results into that induction."""

    def __init__(self, induction: Induction) -> None:
        self._induction = induction
        self._states = np.flatnonzero(~induction.is_solved)
        self._groups = list(induction.groups_of(self._states))
        self._most_sweeps = _MOST_SWEEPS + len(self._states)
        induction.low = induction.low.copy()
        induction.high = induction.high.copy()
        induction.low[self._states], induction.high[self._states] = induction.endings.ranges.T

    def narrow_bounds(self, limit: Limit) -> None:
        """Interval iteration: sweep and bound the end components by turns, until nothing changes."""
        for _ in range(0, self._most_sweeps, _SWEEPS_BETWEEN_COMPONENTS):
            has_settled = self._sweep(self._narrow, _SWEEPS_BETWEEN_COMPONENTS, limit)
            if limit.is_up or (not self._narrow_components() and has_settled):
                return

    def find_values(self, limit: Limit) -> None:
        """Find the values by value iteration. Endless play counts as an even share.

        A value may live on in a circle that has no line to an end. Such states are reset, and the iteration repeated.
        """
        induction = self._induction
        restarted = self._states
        for _ in range(_MOST_RESTARTS):
            if not len(restarted):
                return
            induction.values[restarted] = self._endless(restarted)
            induction.replies[restarted] = induction.values[restarted]
            self._sweep(self._evaluate, self._most_sweeps, limit)
            self._measure_lines()
            if limit.is_up:
                return
            endless = self._states[np.isinf(induction.plies[self._states])]
            restarted = endless[_differ(induction.values[endless], self._endless(endless), ROUNDING)]

    def _endless(self, states: NDArray[np.intp]) -> Values:
        """What endless play is worth in some states, held within their bounds."""
        induction = self._induction
        return np.asarray(induction.endings.endless[:, 1].clip(induction.low[states], induction.high[states]))

    def _sweep(self, update: Callable[[Group], Mask], most: int, limit: Limit) -> bool:
        """Update all the states, and then the parents of those that change. False if they still do at the end."""
        has_changed = np.ones(len(self._induction.values), bool)
        for _ in range(most):
            stale = list(self._parents_of(has_changed))
            if not stale:
                return True
            has_changed[:] = False
            for group in stale:
                if limit.is_up:
                    return False
                has_changed[group.states] = update(group)
        return False

    def _parents_of(self, is_child: Mask) -> Iterator[Group]:
        for group in self._groups:
            is_parent = np.asarray(is_child[group.children].reshape(len(group.states), -1).any(axis=1))
            if is_parent.any():
                yield group.only(is_parent)

    def _narrow(self, group: Group) -> Mask:
        induction = self._induction
        ranges = ranges_from(group.table(induction.low), group.table(induction.high), induction.endings)
        return self._keep_within(group.states, ranges.low, ranges.high)

    def _keep_within(self, states: NDArray[np.intp], low: Values, high: Values) -> Mask:
        """Narrow the bounds of some states. Returns which of the states have new bounds."""
        induction = self._induction
        old_low = induction.low[states]
        old_high = induction.high[states]
        low = low.clip(old_low, old_high)
        high = high.clip(low, old_high)
        induction.low[states] = low
        induction.high[states] = high
        return _differ(low, old_low) | _differ(high, old_high)

    def _evaluate(self, group: Group) -> Mask:
        induction = self._induction
        states = group.states
        values = induction.values[states]
        replies = induction.replies[states]
        induction.evaluate(group)
        induction.values[states] = induction.values[states].clip(induction.low[states], induction.high[states])
        return _differ(induction.values[states], values) | _differ(induction.replies[states], replies)

    def _measure_lines(self) -> None:
        """Find the length of each state's best line, which stays infinite if that never ends."""
        induction = self._induction
        induction.plies[self._states] = np.inf
        strategies = list(map(induction.strategies, self._groups))
        has_changed = True
        while has_changed:
            has_changed = False
            for group, own in zip(self._groups, strategies, strict=True):
                _, plies = induction.best_cells(group, own)
                has_changed |= bool((plies < induction.plies[group.states]).any())
                induction.plies[group.states] = plies

    def _narrow_components(self) -> bool:
        """Bound each end component by its ways out. Returns whether any bounds have changed."""
        induction = self._induction
        low = induction.low
        high = induction.high
        options = [self._options_in(group) for group in self._groups]
        components, stays = _end_components(options, len(low))
        least = np.full_like(low, np.inf)
        most = np.full_like(high, -np.inf)
        for option, does_stay in zip(options, stays, strict=True):
            ways_out = option.only(~does_stay)
            np.minimum.at(least, components[ways_out.states], ways_out.table(low))
            np.maximum.at(most, components[ways_out.states], ways_out.table(high))
        members = np.unique(np.concatenate([own.states[stay] for own, stay in zip(options, stays, strict=True)]))
        least = least[components[members]]
        most = most[components[members]]

        # Play cannot stay for ever where some player is sure of more than that would give it.
        endless = induction.endings.endless
        players = induction.endings.players
        sure = np.full_like(low, np.inf)
        np.minimum.at(sure, components[members], low[members])
        may_stay = (sure[components[members]] <= endless[:, 1] + ROUNDING)[:, players].all(axis=1)
        least[may_stay] = np.minimum(least[may_stay], endless[:, 0])
        most[may_stay] = np.maximum(most[may_stay], endless[:, 1])
        return bool(self._keep_within(members, least, most).any())

    def _options_in(self, group: Group) -> Group:
        """A row for each joint move that the players may make: its state, and its children by chance's moves."""
        induction = self._induction
        is_open = ranges_from(group.table(induction.low), group.table(induction.high), induction.endings).cells()
        return Group(group.states[np.nonzero(is_open)[0]], group.children[is_open])


def _end_components(options: list[Group], states: int) -> tuple[NDArray[np.int32], list[Mask]]:
    """A label for each state, and for each option whether it is sure to stay among the states with its label."""
    stays = [np.ones(len(own.states), bool) for own in options]
    while True:
        staying = [own.only(does_stay) for own, does_stay in zip(options, stays, strict=True)]
        parents = np.concatenate([own.states.repeat(own.children.shape[1]) for own in staying])
        children = np.concatenate([own.children.ravel() for own in staying])
        edges = scipy.sparse.csr_matrix((np.ones(len(parents), bool), (parents, children)), shape=(states, states))
        _, labels = scipy.sparse.csgraph.connected_components(edges, connection="strong")
        if (labels[parents] == labels[children]).all():
            return labels, stays
        for own, does_stay in zip(options, stays, strict=True):
            does_stay &= (labels[own.children] == labels[own.states, None]).all(axis=1)


def _differ(one: Values, other: Values, least: float = _LEAST_CHANGE) -> Mask:
    return np.asarray((abs(one - other) > least).any(axis=1))
