"""Pits in a ring, as in mancala."""

import itertools
from collections import defaultdict
from collections.abc import Iterator

from ggp.core.game import Game
from ggp.geometry.links import ring_through
from ggp.geometry.relations import fixed_relations, instances
from ggp.geometry.sample import FactSample
from ggp.geometry.shapes import Row, flatten, natural

_MOST_ARGUMENTS = 3


def ring_of_pits(game: Game, sample: FactSample, shape: str, *, is_asked_for: bool) -> list[list[str]]:
    """The pits of a table of counts in two rows, so that play goes round anticlockwise. Empty if they are no ring.

    Two opposite pits that alone start empty are the stores. They stand at the ends, in both rows.
    """
    pits = {row[:1] for row in sample.rows[shape]}
    found = next(filter(None, (ring_through(pits, following) for following in _successors(game, pits))), None)
    if not (found or is_asked_for):
        return []
    ring = [name for (name,) in found or sorted(pits, key=lambda pit: natural(pit[0]))]
    half = (len(ring) + 1) // 2
    amounts = {row[0]: row[1] for row in sample.tables(shape)[0]}
    for start, store in enumerate(ring[half:], half):
        stores = (store, ring[start - half])
        is_apart = {amounts.get(pit) for pit in stores}.isdisjoint(amounts.get(x) for x in ring if x not in stores)
        if is_apart and len(ring) % 2 == 0:
            turned = ring[start:] + ring[:start]
            return [[store, *turned[: half - 1 : -1]], turned[: half + 1]]
    return [ring[: half - 1 : -1], ring[:half]]


def _successors(game: Game, pits: set[Row]) -> Iterator[dict[Row, set[Row]]]:
    """For each fixed relation between pits, those that follow each."""
    for relation in fixed_relations(game):
        if 2 <= relation[1] <= _MOST_ARGUMENTS:
            rows = [flatten(sentence).args for sentence in instances(game, relation, frozenset())]
            for first, second in itertools.combinations(range(relation[1]), 2):
                following: dict[Row, set[Row]] = defaultdict(set)
                for row in (row for row in rows if {(row[first],), (row[second],)} <= pits):
                    following[row[first],].add((row[second],))
                if following.keys() == pits and max(map(len, following.values())) <= 2:
                    yield following
