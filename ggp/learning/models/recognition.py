"""Recognising a game that comes with other names, and its rules in another order.

The sentences become a graph in which names are blank nodes. Two rulesheets are the same game if their graphs are
isomorphic, and the isomorphism says which name stands for which.
"""

import re

import numpy as np

from ggp.gdl.rules import CONNECTIVES, KEYWORDS
from ggp.gdl.rulesheet import CHANCE, Rulesheet
from ggp.gdl.terms import Expr, is_variable, to_text
from ggp.learning.graphs import GraphBuilder, guess_isomorphism, is_isomorphism

_MEANINGFUL = {*KEYWORDS, *CONNECTIVES, CHANCE}
_FIRST_UNORDERED = {"<=": 2, "or": 1, "and": 1, "distinct": 1}
_TRIES = 4


def renaming(sheet: Rulesheet, known: Rulesheet) -> dict[str, str] | None:
    """For each symbol of a rulesheet, that of a known one. None unless that is proven to give the same rules."""
    if sheet.digest == known.digest:
        return {}
    ours, theirs = _graph_of(sheet), _graph_of(known)
    one, other, rng = ours.graph(), theirs.graph(), np.random.default_rng(0)
    for _ in range(_TRIES if len(one.colours) == len(other.colours) else 0):
        images = guess_isomorphism(one, other, rng, most_choices=len(one.colours))
        if images is not None and is_isomorphism(one, other, images):
            symbols = {number: key for key, number in theirs.numbers.items()}
            return {key: str(symbols[images[number]]) for key, number in ours.numbers.items() if isinstance(key, str)}
    return None


def _graph_of(sheet: Rulesheet) -> GraphBuilder:
    builder = GraphBuilder()

    def add(expr: Expr, sentence: int) -> int:
        if is_variable(expr):
            return builder.node("?", (sentence, expr))
        if isinstance(expr, str):
            return builder.node(expr if expr in _MEANINGFUL or re.fullmatch("-?[0-9]+", expr) else "", expr)
        node = builder.node("(")
        for place, part in enumerate(expr):
            builder.edge(node, add(part, sentence), min(place, _first_unordered(expr)))
        return node

    for number, sentence in enumerate(dict.fromkeys(_in_order(node.to_expr()) for node in sheet.sentences)):
        builder.edge(builder.node("sentence ("), add(sentence, number), 0)
    return builder


def _first_unordered(expr: tuple[Expr, ...]) -> int:
    """From this place on, the order of a list's parts means nothing."""
    return _FIRST_UNORDERED.get(str(expr[0]), len(expr))


def _in_order(expr: Expr) -> Expr:
    """With its conditions sorted, so that a sentence that stands twice counts once."""
    if isinstance(expr, str):
        return expr
    parts, first = tuple(map(_in_order, expr)), _first_unordered(expr)
    return (*parts[:first], *sorted(parts[first:], key=to_text))
