"""Whether each tree has the shape of a fact or a rule."""

from collections.abc import Iterator

from ggp.core.source import Problem, error
from ggp.gdl.nodes import Node
from ggp.gdl.rules import CONNECTIVES, KEYWORDS
from ggp.wording import counted

_GIVEN = {"true": "use init or next", "does": "use legal", "distinct": "it is built in"}


def keyword(node: Node) -> str:
    """The symbol that a tree starts with."""
    return node.items[0].symbol if node.items else node.symbol


def head_and_body(sentence: Node) -> tuple[Node, tuple[Node, ...]]:
    """The head of a sentence, and its conditions. A fact has none."""
    return (sentence.items[1], sentence.items[2:]) if keyword(sentence) == "<=" else (sentence, ())


def shape_errors(sentence: Node) -> list[Problem]:
    """Why a sentence cannot be put in normal form; empty if it can."""
    problems = list(_malformed_lists(sentence))
    if problems:
        return problems
    if keyword(sentence) == "<=" and len(sentence.items) < 2:
        return [error(sentence.position, "a rule needs a head")]
    head, body = head_and_body(sentence)
    return [*_head_errors(head, bool(body)), *(problem for literal in body for problem in _literal_errors(literal))]


def query_errors(literal: Node) -> list[Problem]:
    """Why a tree is no literal to ask about; empty if it is one."""
    return list(_malformed_lists(literal)) or list(_literal_errors(literal))


def _malformed_lists(sentence: Node) -> Iterator[Problem]:
    for node in sentence.walk():
        if node.spelling:
            continue
        if not node.items:
            yield error(node.position, "empty parentheses")
        elif not node.items[0].spelling:
            yield error(node.position, "a list must start with a name: there is one pair of parentheses too many")
        elif keyword(node).startswith("?") and len(node.items) > 1:
            yield error(node.items[0].position, f"the variable {keyword(node)} cannot name a relation or a function")
        elif keyword(node) == "<=" and node is not sentence and _ends_a_line_short(node, sentence):
            yield error(node.position, "a rule inside another sentence: a ) is missing before this")


def _ends_a_line_short(node: Node, sentence: Node) -> bool:
    """Whether an inner `<=` shows a missing `)`. A fact may have it as a name, but hardly at the start of a line."""
    return keyword(sentence) == "<=" or node.position.column <= sentence.position.column


def _head_errors(head: Node, has_body: bool) -> Iterator[Problem]:
    name = keyword(head)
    if name.startswith("?"):
        yield error(head.position, f"the variable {name} cannot be a fact or the head of a rule")
    elif name in CONNECTIVES:
        yield error(head.position, f"{name} cannot be a fact or the head of a rule")
    elif name in _GIVEN:
        yield error(head.position, f"{name} cannot be a fact or the head of a rule: {_GIVEN[name]}")
    elif name == "role" and len(head.items) == 2 and (has_body or any(n.symbol.startswith("?") for n in head.walk())):
        yield error(head.position, "a role must be a plain fact, without variables or conditions")


def _literal_errors(literal: Node) -> Iterator[Problem]:
    name = keyword(literal)
    args = literal.items[1:]
    if name.startswith("?"):
        yield error(literal.position, f"the variable {name} cannot be a condition")
    elif name == "<=":
        yield error(literal.position, "<= cannot be a condition")
    elif name == "not" and len(args) != 1:
        yield error(literal.position, f"not takes 1 argument, but has {len(args)}")
    elif name in CONNECTIVES:
        for operand in args:
            yield from _literal_errors(operand)
    elif name in _GIVEN and len(args) != KEYWORDS[name]:
        yield error(literal.position, f"{name} takes {counted(KEYWORDS[name], 'argument')}, but has {len(args)}")
