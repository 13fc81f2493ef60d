"""Making many sets with few unions, by sharing what they have in common."""

from typing import NamedTuple

import numpy as np

from ggp.runtime.arrays import Flags, FlagTable, Longs

_MOST_SHARED_ITEMS = 1200  # Comparing all their pairs takes a few milliseconds.
_NEAR_THE_BEST = 0.5


class UnionPlan(NamedTuple):
    """Unions of *items*. The members of the sets are the first items, and each union is the next one."""

    layers: list[list[list[int]]]
    """The items of each union. Those of a layer take only items from before it."""
    results: Longs  # [set]: its item


def plan_unions(sets: FlagTable) -> UnionPlan:
    """A plan for the sets in `[set, member]`."""
    members = sets.shape[1]
    distinct = list({row.tobytes(): row for row in sets}.values())
    if not distinct:
        return UnionPlan([], np.zeros(0, np.int64))
    distinct.sort(key=np.count_nonzero)
    takes, pairs = _with_shared_pairs(_with_subsets(np.array(distinct)))
    unions = [*(np.flatnonzero(row).tolist() for row in takes), *pairs]
    layers, items = _in_layers(unions, members)
    item_of = {row.tobytes(): items[members + number] for number, row in enumerate(distinct)}
    return UnionPlan(layers, np.array([item_of[row.tobytes()] for row in sets]))


def _with_subsets(sets: FlagTable) -> FlagTable:
    """`[set, item]`: what each set is made of, where the sets are items too. They come by rising size."""
    weights = sets.astype(np.float32)
    sizes = weights.sum(axis=1)
    is_subset = np.tril((weights @ weights.T == sizes) & (sizes > 1), -1)
    rest = sets.copy()
    for number in np.flatnonzero(is_subset.any(axis=1)):
        for subset in np.flatnonzero(is_subset[number])[::-1]:
            is_subset[number, subset] = np.count_nonzero(rest[number] & sets[subset]) > 1
            if is_subset[number, subset]:
                rest[number] &= ~sets[subset]
    return np.hstack([rest, is_subset])


def _with_shared_pairs(takes: FlagTable) -> tuple[FlagTable, list[list[int]]]:
    """Make a further item of each pair that several sets take, the commonest first. This is Paar's algorithm.

    Returns what the sets take then, and the pairs.
    """
    columns = list(takes.T.copy())
    pairs = []
    shared = [item for item, column in enumerate(columns) if np.count_nonzero(column) > 1]
    while 1 < len(shared) <= _MOST_SHARED_ITEMS and (best := _best_pairs([columns[item] for item in shared])):
        for one, other in [(shared[one], shared[other]) for one, other in best]:
            both = columns[one] & columns[other]
            columns[one] ^= both
            columns[other] ^= both
            shared.append(len(columns))
            columns.append(both)
            pairs.append([one, other])
        shared = [item for item in shared if np.count_nonzero(columns[item]) > 1]
    return np.array(columns).T, pairs


def _best_pairs(columns: list[Flags]) -> list[tuple[int, int]]:
    """Pairs of columns with many sets in common. No column is in two of them."""
    weights = np.array(columns, np.float32)
    together = weights @ weights.T
    np.fill_diagonal(together, 0)
    most = together.max(axis=1)
    least = max(2, _NEAR_THE_BEST * most.max())
    is_free = most >= least
    pairs = []
    for one in np.argsort(-most, kind="stable")[: np.count_nonzero(is_free)].tolist():
        other = int((together[one] * is_free).argmax())
        if is_free[one] and is_free[other] and together[one, other] == most[one]:
            is_free[[one, other]] = False
            pairs.append((one, other))
    return pairs


def _in_layers(unions: list[list[int]], members: int) -> tuple[list[list[list[int]]], dict[int, int]]:
    """The unions in layers, with their items numbered anew, and the new number of each item."""
    items = {member: member for member in range(members)}
    waiting = dict(enumerate(unions, members))
    layers = []
    while waiting:
        ready = [item for item, union in waiting.items() if all(own in items for own in union)]
        layers.append([[items[own] for own in waiting.pop(item)] for item in ready])
        items.update({item: number for number, item in enumerate(ready, len(items))})
    return layers, items
