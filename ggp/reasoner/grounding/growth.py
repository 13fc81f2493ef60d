"""Spotting terms that may nest ever deeper, such as a counter `(s (s 0))`. Such a game has no finite grounding."""

from collections import defaultdict
from collections.abc import Iterator

from ggp.gdl.rules import Rule
from ggp.gdl.terms import Expr, args_of, is_variable, name_of

Place = tuple[str, int]
"""An argument of a relation."""

_FEEDS = {"init": "true", "next": "true", "legal": "does"}
_ROUNDS = 50


def may_grow_for_ever(rules: list[Rule]) -> bool:
    """Whether terms may nest without end.

    It bounds the depth of each argument, round by round. The answer may be wrong either way, so it only sets a limit
    on time.
    """
    depths: dict[Place, int] = defaultdict(int)
    flows = []
    for rule in rules:
        sources = defaultdict(list)
        for literal in (literal for literal in rule.body if literal.binds):
            for place, leaf, depth in _leaves(literal.atom):
                sources[leaf].append((place, depth))
        for (name, index), leaf, depth in _leaves(rule.head):
            for place in {(name, index), (_FEEDS.get(name, name), index)}:
                depths[place] = max(depths[place], depth)
                if is_variable(leaf) and sources[leaf]:
                    flows.append((place, depth, sources[leaf]))
    ceiling = 2 * max(depths.values(), default=0) + 8
    for _ in range(_ROUNDS):
        grew = False
        for place, depth, origins in flows:
            reached = depth + min(depths[origin] - inside for origin, inside in origins)
            if reached > depths[place]:
                depths[place] = reached
                grew = True
        if not grew:
            break
    return max(depths.values(), default=0) > ceiling


def _leaves(atom: Expr) -> Iterator[tuple[Place, str, int]]:
    """Each symbol or variable of an atom, with its argument and its depth in that argument."""
    for index, arg in enumerate(args_of(atom)):
        pending = [(arg, 0)]
        while pending:
            term, depth = pending.pop()
            if isinstance(term, str):
                yield (name_of(atom), index), term, depth
            pending += [(inner, depth + 1) for inner in args_of(term)]
