"""Clingo's constants, intervals and pools, by which one sentence stands for many."""

import itertools
from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from ggp.gdl.infix import CONSTANT, INTERVAL, POOL, InfixFault, InfixLimit
from ggp.gdl.nodes import Node, list_of
from ggp.gdl.numbers.built_ins import Unsupported
from ggp.gdl.numbers.operators import clingo_number, clingo_values
from ggp.gdl.rules import CONNECTIVES
from ggp.gdl.shape import keyword

# These two limits are for all the intervals, pools and constants of a sheet together.
_MOST_COPIES = 200_000
_MOST_ADDED_CHARACTERS = 2_000_000
_MOST_PARTS = 100  # The value of one constant may have this many.


class _ExpandedSize(NamedTuple):
    """The size of all the trees that one with intervals and pools stands for."""

    copies: int
    characters: int
    """The length of all their symbols, with a space after each."""


def spelt_out(sentences: tuple[Node, ...]) -> tuple[Node, ...]:
    """The sentences without constants and pools, and without the intervals whose ends are known."""
    constants = _constants([sentence for sentence in sentences if keyword(sentence) == CONSTANT])
    written = tuple(sentence for sentence in sentences if keyword(sentence) != CONSTANT)
    respelt = tuple(_with_values(x, constants, is_term=False) for x in written) if constants else written
    _check_growth(written, respelt)
    return tuple(alternative for sentence in respelt for alternative in _alternatives(sentence))


def _constants(definitions: list[Node]) -> dict[str, Node]:
    """The value of each constant. One may use another, wherever that is defined."""
    written: dict[str, Node] = {}
    for _, name, value in (definition.items for definition in definitions):
        if name.spelling in written or name.is_variable or value.variables:
            raise InfixFault(name.position, "a constant is defined once, and without variables")
        written[name.spelling] = value
    uses = {name: _symbols_in(value) & written.keys() for name, value in written.items()}
    try:
        order = list(TopologicalSorter(uses).static_order())
    except CycleError as cycle:
        looped = cycle.args[1][0]
        raise InfixFault(written[looped].position, f"the constant {looped} is defined by itself") from None
    values: dict[str, Node] = {}
    for symbol in order:
        values[symbol] = _with_values(written[symbol], values, is_term=True)
        if len(list(values[symbol].walk())) > _MOST_PARTS:
            raise InfixLimit(written[symbol].position, f"this constant has more than the limit of {_MOST_PARTS} parts")
    return values


def _symbols_in(term: Node) -> set[str]:
    return {term.spelling}.union(*map(_symbols_in, term.items[1:]))


def _with_values(node: Node, constants: Mapping[str, Node], is_term: bool) -> Node:
    """A tree with values in place of its constants. A relation or a function of the same name stays as it is."""
    if not node.items:
        is_constant = is_term and node.spelling in constants
        return constants[node.spelling]._replace(position=node.position) if is_constant else node
    has_terms = is_term or keyword(node) not in (*CONNECTIVES, POOL)
    return list_of(node.position, [node.items[0], *(_with_values(x, constants, has_terms) for x in node.items[1:])])


def _check_growth(written: tuple[Node, ...], respelt: tuple[Node, ...]) -> None:
    """Raises `InfixLimit` at the sentence with which spelling out would make too much."""
    copies = 0
    added_characters = 0
    for original, sentence in zip(written, respelt, strict=True):
        size = _expanded_size(sentence)
        if size.copies > 1:
            copies += size.copies
        added_characters += size.characters - sum(len(node.spelling) + 1 for node in original.walk() if node.spelling)
        if copies > _MOST_COPIES:
            cause = f"the intervals and pools up to here stand for more than the limit of {_MOST_COPIES:,} sentences"
            raise InfixLimit(sentence.position, cause)
        if added_characters > _MOST_ADDED_CHARACTERS:
            limit = f"the limit of {_MOST_ADDED_CHARACTERS:,} characters"
            raise InfixLimit(sentence.position, f"the intervals, pools and constants up to here add more than {limit}")


def _choices(node: Node) -> range | tuple[Node, ...] | None:
    """What a pool stands for, or an interval whose ends are known."""
    if not node.items:
        return None
    if keyword(node) == POOL:
        return node.items[1:]
    if keyword(node) != INTERVAL or node.variables or any(keyword(x) == POOL for x in node.walk()):
        return None
    try:
        ends = [list(map(clingo_number, itertools.islice(clingo_values(end.to_expr()), 2))) for end in node.items[1:]]
    except Unsupported as failure:
        raise InfixFault(node.position, str(failure)) from None
    if any(len(values) != 1 for values in ends):
        return None
    (low,), (high,) = ends
    if low is None or high is None:
        raise InfixFault(node.position, "the ends of an interval must be whole numbers")
    return range(low, high + 1)


def _expanded_size(node: Node) -> _ExpandedSize:
    """How large a tree becomes. An empty interval counts as one number, as those beside it are still spelt out."""
    if not node.items:
        return _ExpandedSize(1, len(node.spelling) + 1)
    choices = _choices(node)
    if isinstance(choices, range):
        copies = max(1, len(choices))
        return _ExpandedSize(copies, copies * (1 + max(len(str(end)) for end in (choices.start, choices.stop - 1))))
    parts = list(map(_expanded_size, choices or node.items))
    if choices:
        return _ExpandedSize(sum(part.copies for part in parts), sum(part.characters for part in parts))
    copies = 1
    for part in parts:
        copies = min(copies * part.copies, _MOST_COPIES + 1)  # Or the product itself could take minutes.
    return _ExpandedSize(copies, sum(part.characters * (copies // part.copies) for part in parts))


def _alternatives(node: Node) -> list[Node]:
    choices = _choices(node)
    if isinstance(choices, range):
        return [Node(node.position, str(number)) for number in choices]
    if choices:
        return [alternative for choice in choices for alternative in _alternatives(choice)]
    return [node._replace(items=items) for items in itertools.product(*map(_alternatives, node.items))]
