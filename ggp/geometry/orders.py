"""The order that the rules give to coordinates, in facts such as `(next_file a b)`."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from ggp.gdl.rules import Rule
from ggp.gdl.terms import is_numeral, is_variable
from ggp.geometry.shapes import Row, natural
from ggp.geometry.wiring import RuleWiring, Slot, subject_of

_LEAST_COVER = 0.7  # The share of the values that a chain must have. The rest name no place, as `none` does.
_MOST_ARGUMENTS = 6

Edge = tuple[str, str]


@dataclass(frozen=True)
class Order:
    """Coordinates from the first to the last."""

    chain: Row
    is_stated: bool
    """Whether the rules step along it. Otherwise it is the values that were seen, sorted."""
    is_ring: bool = False
    """Whether the rules step from its last value to its first, as on a torus."""

    def span(self, values: Collection[str]) -> Row:
        """The stretch from the first of these values to the last."""
        if not self.is_stated:
            return tuple(sorted(values, key=natural))
        places = [place for place, value in enumerate(self.chain) if value in values]
        return self.chain[places[0] : places[-1] + 1] if places else ()

    def admits(self, value: str) -> bool:
        return value in self.chain or (not self.is_stated and is_numeral(value))

    @property
    def is_meaningful(self) -> bool:
        return self.is_stated or all(map(is_numeral, self.chain))


class Orders:
    """Finds the order of an argument's values."""

    def __init__(self, rules: Iterable[Rule], wiring: RuleWiring) -> None:
        self._wiring = wiring
        edges: dict[tuple[Slot, Slot], set[Edge]] = defaultdict(set)
        for space, shape, args in (subject_of(rule.head) for rule in rules):
            if space == "relation" and len(args) <= _MOST_ARGUMENTS:
                for (i, first), (j, second) in itertools.combinations(enumerate(args), 2):
                    if first != second and not is_variable(first) and not is_variable(second):
                        edges[Slot(space, shape, i), Slot(space, shape, j)].add((first, second))
        self._chains = [(slots, chain) for slots, own in edges.items() for chain in _chains(own)]
        self._rings = {chain for slots, chain in self._chains if _is_ring(chain, edges[slots])}

    def of(self, slot: Slot, values: Collection[str]) -> Order:
        """The order of a slot's values: the chain in the rules that covers most of them, or else their sorted order.

        Names only break ties, between a relation and its converse, and over where to cut a ring.
        """
        fitting = [
            chain
            for slots, chain in self._chains
            if any(self._wiring.share_values(slot, other) for other in slots)
            and _cover(chain, values) >= max(2, _LEAST_COVER * len(values))
        ]
        if not fitting:
            return Order(tuple(sorted(values, key=natural)), is_stated=False)
        best = max(sorted(fitting), key=lambda chain: (_cover(chain, values), abs(_rise(chain)), _rise(chain)))
        falls = _rise(best) == -1 and all(map(is_numeral, best))
        return Order(best[::-1] if falls else best, is_stated=True, is_ring=best in self._rings)


def _is_ring(chain: Row, edges: set[Edge]) -> bool:
    return len(chain) > 3 and (chain[-1], chain[0]) in edges


def _cover(chain: Row, values: Collection[str]) -> int:
    return sum(value in values for value in chain)


def _rise(chain: Row) -> int:
    """1 if the names rise all along it, -1 if they fall, and otherwise 0."""
    rising = tuple(sorted(chain, key=natural))
    return (chain == rising) - (chain == rising[::-1])


def _chains(edges: set[Edge]) -> Iterator[Row]:
    """The values in the order that a successor, neighbour or less-than relation gives. Any other gives none."""
    neighbours = defaultdict(set)
    for first, second in edges:
        neighbours[first].add(second)
        neighbours[second].add(first)
    later = Counter(first for first, _ in edges)
    if sorted(later[value] for value in neighbours) == list(range(len(neighbours))):
        yield tuple(sorted(neighbours, key=lambda value: -later[value]))
    elif all(len(near) <= 2 for near in neighbours.values()):
        visited: set[str] = set()
        for start in sorted(neighbours, key=lambda value: (len(neighbours[value]), natural(value))):
            chain = []
            step = {start}
            while step := step - visited:
                value = min(step, key=natural)
                chain.append(value)
                visited.add(value)
                step = neighbours[value]
            if chain:
                yield tuple(chain if (chain[0], chain[1]) in edges else reversed(chain))
