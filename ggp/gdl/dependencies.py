"""Which relations depend on which."""

from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum

from ggp.gdl.rules import DISTINCT, DOES, TRUE, Relation, Rule


class Level(IntEnum):
    """What has to be known before a relation can be evaluated."""

    STATIC = 0
    STATE = 1
    MOVES = 2


class Dependencies:
    """The graph of which relation uses which.

    `components` groups the relations that are defined through each other, each group after those it uses.
    """

    def __init__(self, rules: Iterable[Rule]) -> None:
        # Dictionaries stand in for sets, so that the order does not change from run to run.
        self.uses: dict[Relation, dict[Relation, None]] = {}
        for rule in rules:
            self.uses.setdefault(rule.relation, {}).update(dict.fromkeys(literal.relation for literal in rule.body))
        self.components = list(_strong_components(self.uses))
        self._component_of = {relation: i for i, group in enumerate(self.components) for relation in group}
        self._recursive = {head for head, uses in self.uses.items() if any(self.in_cycle(head, used) for used in uses)}
        self._levels = {TRUE: Level.STATE, DOES: Level.MOVES, DISTINCT: Level.STATIC}
        for group in self.components:
            inputs = [used for relation in group for used in (relation, *self.uses.get(relation, ()))]
            self._levels.update(dict.fromkeys(group, max(map(self.level, inputs))))

    def level(self, relation: Relation) -> Level:
        return self._levels.get(relation, Level.STATIC)

    def in_cycle(self, head: Relation, used: Relation) -> bool:
        """Whether a relation in the body of a rule depends on the rule's head in turn."""
        return self._component_of.get(head, -1) == self._component_of.get(used)

    def is_recursive(self, relation: Relation) -> bool:
        return relation in self._recursive

    def needed_for(self, relations: Iterable[Relation]) -> set[Relation]:
        """The given relations, and all that they use, directly or not."""
        needed = set()
        pending = list(relations)
        while pending:
            relation = pending.pop()
            if relation not in needed:
                needed.add(relation)
                pending += self.uses.get(relation, ())
        return needed


def _strong_components(edges: Mapping[Relation, Iterable[Relation]]) -> Iterator[list[Relation]]:
    """Tarjan's algorithm, with a stack of its own, since chains of rules can be long."""
    lowest: dict[Relation, float] = {}
    unfinished: list[Relation] = []  # A relation's number is its place in this stack.
    for root in edges:
        if root in lowest:
            continue
        lowest[root] = 0
        unfinished.append(root)
        path = [(root, 0, iter(edges[root]))]
        while path:
            node, number, successors = path[-1]
            successor = next(successors, None)
            if successor is None:
                path.pop()
                if lowest[node] == number:
                    component = unfinished[number:]
                    yield component
                    del unfinished[number:]
                    lowest.update(dict.fromkeys(component, float("inf")))
                elif path:
                    lowest[path[-1][0]] = min(lowest[path[-1][0]], lowest[node])
            elif successor in lowest:
                lowest[node] = min(lowest[node], lowest[successor])
            else:
                lowest[successor] = len(unfinished)
                path.append((successor, len(unfinished), iter(edges.get(successor, ()))))
                unfinished.append(successor)
