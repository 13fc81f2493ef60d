"""Recognising a game that comes with other names, and its rules in another order.

The sentences become a graph in which names are blank nodes. Two rulesheets are the same game if their graphs are
isomorphic, and the isomorphism says which name stands for which.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable

import numpy as np

from ggp.evaluation.graphs import GraphBuilder, guess_isomorphism, is_isomorphism
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.scramble import keeps_its_name
from ggp.gdl.terms import Expr, is_variable
from ggp.runtime.arrays import Longs

_FIRST_UNORDERED = {"<=": 2, "or": 1, "and": 1, "distinct": 1}  # From this place on, the order of the parts is free.
_TRIES = 4
_MOST_COMPARED = 12


def renaming(sheet: Rulesheet, known: Rulesheet) -> dict[str, str] | None:
    """For each symbol of a rulesheet, that of a known one. None unless that is proven to give the same rules."""
    if sheet.digest == known.digest:
        return {}
    ours, theirs = (_graph_of(_without_repeats(own), _colour_if_meaningful) for own in (sheet, known))
    images = _isomorphism(ours, theirs)
    if images is None:
        return None
    symbols = {number: key for key, number in theirs.numbers.items()}
    return {key: str(symbols[images[number]]) for key, number in ours.numbers.items() if isinstance(key, str)}


def _colour_if_meaningful(symbol: str) -> str:
    return symbol if keeps_its_name(symbol) else ""


def _isomorphism(ours: GraphBuilder, theirs: GraphBuilder) -> Longs | None:
    one = ours.graph()
    other = theirs.graph()
    if len(one.colours) != len(other.colours):
        return None
    rng = np.random.default_rng(0)
    for _ in range(_TRIES):
        images = guess_isomorphism(one, other, rng, most_choices=len(one.colours))
        if images is not None and is_isomorphism(one, other, images):
            return images
    return None


def _graph_of(sentences: Iterable[Expr], colour_of: Callable[[str], str]) -> GraphBuilder:
    builder = GraphBuilder()

    def add(expr: Expr, sentence: int) -> int:
        if is_variable(expr):
            return builder.node("?", (sentence, expr))
        if isinstance(expr, str):
            return builder.node(colour_of(expr), expr)
        node = builder.node("(")
        first_unordered = _FIRST_UNORDERED.get(str(expr[0]), len(expr))
        for place, part in enumerate(expr):
            builder.edge(node, add(part, sentence), min(place, first_unordered))
        return node

    for number, sentence in enumerate(sentences):
        builder.edge(builder.node("sentence ("), add(sentence, number), 0)
    return builder


def _without_repeats(sheet: Rulesheet) -> list[Expr]:
    """A sheet's sentences, each once, even if it comes again with other variables or in another order."""
    alike: dict[object, list[Expr]] = defaultdict(list)
    for sentence in dict.fromkeys(node.to_expr() for node in sheet.sentences):
        kept = alike[_outline(sentence)]
        if not any(_are_the_same(sentence, other) for other in kept[:_MOST_COMPARED]):
            kept.append(sentence)
    return [sentence for kept in alike.values() for sentence in kept]


def _outline(expr: Expr) -> str:
    """An expression's text without the names of variables, and sorted where the order is free."""
    if isinstance(expr, str):
        return "?" if is_variable(expr) else expr
    parts = list(map(_outline, expr))
    first = _FIRST_UNORDERED.get(str(expr[0]), len(expr))
    return f"({' '.join(parts[:first] + sorted(parts[first:]))})"


def _are_the_same(one: Expr, other: Expr) -> bool:
    """Whether two sentences with the same outline differ only in the names of variables and in free order."""
    return _isomorphism(_graph_of([one], str), _graph_of([other], str)) is not None
