"""Reading infix rules into the same trees as prefix KIF gives."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple, cast

from lark import Token, Transformer

from ggp.gdl.nodes import Node, form, list_of
from ggp.gdl.source import TOP, Position, Source
from ggp.gdl.terms import is_numeral

OPERATION, TRANSITION = "::", "==>"
_MOST_COPIES, _MOST_ADDED_CHARACTERS = 200_000, 2_000_000  # From all the intervals, pools and constants together.

_POOL, _LESS = "; pool", "is_less_than"
_COMMENT = r"/\*.*?\*/|%\*.*?\*%|%[^\n]*"
_PROSE = r";;|;\s*(?!not )\w+ +\w"
_DIRECTIVE = (
    r"^[ \t]*#(?:show|defined|program)\b[^.]*\.|(?:\A|(?<=\.))\s*:-\s*(?:dynamic|discontiguous|use_module)\b[^.]*\."
)
_SIGNS_OF_PROLOG, _SIGNS_OF_CLINGO = r"\\[+=]|/\*|:-\s*d\w+ \w+/", r"#show|#const|!=|\d\.\.\w|%\*"
_UNSUPPORTED = {
    r"#\w+": "{} is clingo's own, and no part of GDL",
    r"[{}]": "choice rules and aggregates are no part of GDL",
    r"[\[\]]": "lists are no part of GDL: use a term, such as pair(X,Y)",
    r"\b[A-Z]\w*\s*[+*]\s*\w|\b[A-Z]\w*\s*-\s*\d|\b[A-Z]\w*\s+is\s": "GDL has no arithmetic: list the sums as facts",
}


class InfixFault(Exception):
    """Its arguments are a position and a message."""


class InfixLimit(InfixFault):
    """An `InfixFault` for a limit."""


class _Extent(NamedTuple):
    """The trees that one with intervals and pools stands for."""

    copies: int
    characters: int
    """Of all their symbols, with a space after each."""


def is_infix(text: str) -> bool:
    """Whether a text is in infix syntax, as opposed to prefix KIF."""
    code = re.sub(r"\A\s*/\*(?s:.*?)\*/|[;%].*|[\u200b\ufeff]", "", text).lstrip()
    if code.startswith("(") or re.search(r"\(\s*role\s+[^\s,]", code, re.IGNORECASE):
        return False
    return re.search(r"\w\s*\(|:-", code) is not None


def position_of(token: Token) -> Position:
    """Where a token starts."""
    return Position(token.line, token.column) if token.line and token.column else TOP


def code_of(source: Source) -> str:
    """The text with blanks in place of its comments and directives, so that all else keeps its position."""
    code = (
        _blanked(_COMMENT, source.text) if _ends_rules_with_stops(source.text) else _blanked("[%;][^\n]*", source.text)
    )
    code = _blanked(r"#const[^.]*\.", _blanked(_DIRECTIVE, _with_semicolons_read(source, code)))
    for pattern, complaint in _UNSUPPORTED.items():
        if found := re.search(pattern, code):
            raise source.fault(source.position_at(found.start()), complaint.format(found[0]))
    return code


def _blanked(pattern: str, text: str) -> str:
    return re.sub(f"(?sm){pattern}", lambda found: re.sub(".", " ", found[0]), text)


def _ends_rules_with_stops(text: str) -> bool:
    code = re.sub(";.*", "", _blanked(_COMMENT, text))
    return 2 * len(re.findall(r"\.(?:\s|$)", code)) > code.count(":-")


def _with_semicolons_read(source: Source, code: str) -> str:
    """`;` starts a comment in GDL. Within a sentence it means "or" in Prolog, but "and" in clingo."""
    pieces, last, depth = [], ".", 0
    for found in re.finditer(r"[^;]+|;[^\n]*", code):
        if (piece := found[0])[0] == ";" and (re.match(_PROSE, piece) or not re.match(r"[\w)'\"]", last)):
            piece = " " * len(piece)
        else:
            piece = _blanked(r"(?<=\.)\s*;.*", piece)
            for at, sign in ((sign.start(), sign[0]) for sign in re.finditer("[();]", piece)):
                depth += (sign == "(") - (sign == ")")
                if sign == ";" and not depth:
                    piece = piece[:at] + _outer_semicolon(source, found.start() + at) + piece[at + 1 :]
        pieces.append(piece)
        last = piece.rstrip()[-1:] or last
    return "".join(pieces)


def _outer_semicolon(source: Source, offset: int) -> str:
    is_prolog, is_clingo = (bool(re.search(signs, source.text)) for signs in (_SIGNS_OF_PROLOG, _SIGNS_OF_CLINGO))
    if is_prolog == is_clingo:
        message = "this ; means 'or' in Prolog, but 'and' in clingo: write | or a comma, or % for a comment"
        raise source.fault(source.position_at(offset), message)
    return "|" if is_prolog else ","


class InfixNodes(Transformer[Token, tuple[Node, ...]]):
    """The steps that build the trees, by the names in `infix.lark`."""

    def start(self, sentences: list[Node]) -> tuple[Node, ...]:
        return tuple(sentences)

    def term(self, children: list[Token | list[Node]]) -> Node:
        name = cast(Token, children[0])
        position, pool = position_of(name), cast(list[list[Node]], children[2:])
        if not pool:
            return _symbol(name)
        terms = [list_of(position, [Node(position, name.value), *arguments]) for arguments in pool]
        return terms[0] if len(terms) == 1 else form(position, _POOL, *terms)

    def arguments(self, children: list[Node]) -> list[Node]:
        return children

    def interval(self, ends: list[Token]) -> Node:
        return form(position_of(ends[0]), "..", *map(_symbol, ends))

    def negation(self, children: list[Token | Node]) -> Node:
        return _operation("not", [cast(Node, children[1])])

    def comparison(self, children: list[Token | Node]) -> Node:
        left, sign, right = cast(tuple[Node, Token, Node], children)
        if sign in ("=", "==", "\\=", "\\==", "!=", "<>"):
            test = _operation("distinct", [left, right])
            return _operation("not", [test]) if sign in ("=", "==") else test
        test = _operation(_LESS, [left, right] if sign in ("<", ">=") else [right, left])
        return test if sign in ("<", ">") else _operation("not", [test])

    def both(self, children: list[Node]) -> Node:
        return _operation("and", children)

    def stray(self, children: list[Node]) -> Node:
        """Conditions without a head, which Stanford's reader lets pass."""
        return _operation("and", children)

    def either(self, children: list[Node]) -> Node:
        return _operation("or", children)

    def transition(self, children: list[Node]) -> Node:
        return _operation(TRANSITION, children)

    def operation(self, children: list[Node]) -> Node:
        return _operation(OPERATION, children)

    def rule(self, children: list[Node]) -> Node:
        head, body = children[0], children[-1]
        conditions = body.items[1:] if body.items and body.items[0].spelling == "and" else [body]
        conditions = [condition for condition in conditions if condition.symbol != "true"]
        return _operation("<=", [head, *conditions]) if conditions else head


def _symbol(name: Token) -> Node:
    position = position_of(name)
    if name == "_":
        return Node(position, f"?_{position.line}_{position.column}", written="_")
    if name[0].isupper() or name[0] == "_":
        # Case tells infix variables apart, so it has to survive folding.
        return Node(
            position, "?" + name[0] + re.sub("([a-z])", r"_\1", name[1:].replace("_", "__")), written=name.value
        )
    return Node(position, name.value.strip("'\""))


def _operation(operator: str, operands: list[Node]) -> Node:
    return form(operands[0].position, operator, *operands)


def spelt_out(sentences: tuple[Node, ...], text: str) -> tuple[Node, ...]:
    """The sentences without clingo's constants, intervals and pools, and with an order of numbers if they need one."""
    constants = dict(re.findall(r"#const\s+(\w+)\s*=\s*([\w-]+)\s*\.", _blanked(_COMMENT, text)))
    respelt = tuple(sentence.respelt(constants) for sentence in sentences) if constants else sentences
    _check_growth(sentences, respelt)
    plain = [alternative for sentence in respelt for alternative in _alternatives(sentence)]
    return (*plain, *_order_of_numbers(plain))


def _check_growth(written: tuple[Node, ...], respelt: tuple[Node, ...]) -> None:
    """Raises `InfixLimit` at the sentence with which spelling out would make too much."""
    copies = added_characters = 0
    for original, sentence in zip(written, respelt, strict=True):
        extent = _extent(sentence)
        copies += extent.copies if extent.copies > 1 else 0
        added_characters += extent.characters - sum(len(node.spelling) + 1 for node in original.walk() if node.spelling)
        if copies > _MOST_COPIES:
            cause = f"the intervals and pools up to here stand for more than the limit of {_MOST_COPIES:,} sentences"
            raise InfixLimit(sentence.position, cause)
        if added_characters > _MOST_ADDED_CHARACTERS:
            limit = f"the limit of {_MOST_ADDED_CHARACTERS:,} characters"
            raise InfixLimit(sentence.position, f"the intervals, pools and constants up to here add more than {limit}")


def _choices(node: Node) -> range | tuple[Node, ...] | None:
    """What an interval or a pool stands for."""
    if not node.items or node.items[0].spelling not in ("..", _POOL):
        return None
    if node.items[0].spelling == _POOL:
        return node.items[1:]
    if not all(is_numeral(end.spelling) for end in node.items[1:]):
        raise InfixFault(node.position, "the ends of an interval must be whole numbers")
    return range(int(node.items[1].spelling), int(node.items[2].spelling) + 1)


def _extent(node: Node) -> _Extent:
    """An empty interval counts as one number, since those beside it are spelt out all the same."""
    if not node.items:
        return _Extent(1, len(node.spelling) + 1)
    if isinstance(choices := _choices(node), range):
        copies = max(1, len(choices))
        return _Extent(copies, copies * (1 + max(len(end.spelling) for end in node.items[1:])))
    parts = list(map(_extent, choices or node.items))
    if choices:
        return _Extent(sum(part.copies for part in parts), sum(part.characters for part in parts))
    copies = 1
    for part in parts:
        copies = min(copies * part.copies, _MOST_COPIES + 1)  # Or the product itself could take minutes.
    return _Extent(copies, sum(part.characters * (copies // part.copies) for part in parts))


def _alternatives(node: Node) -> list[Node]:
    if isinstance(choices := _choices(node), range):
        return [Node(node.position, str(number)) for number in choices]
    if choices:
        return [alternative for choice in choices for alternative in _alternatives(choice)]
    return [node._replace(items=items) for items in itertools.product(*map(_alternatives, node.items))]


def _order_of_numbers(sentences: list[Node]) -> Iterator[Node]:
    """There is no arithmetic, so the numbers in the text are all that there are."""
    nodes = [node for sentence in sentences for node in sentence.walk()]
    if any(node.spelling == _LESS for node in nodes):
        at, numbers = (
            sentences[-1].position,
            sorted({node.spelling for node in nodes if is_numeral(node.spelling)}, key=int),
        )
        yield from (form(at, "is_just_below", *pair) for pair in itertools.pairwise(numbers))
        step = form(at, "is_just_below", "?a", "?b")
        yield form(at, "<=", form(at, _LESS, "?a", "?b"), step)
        yield form(at, "<=", form(at, _LESS, "?a", "?c"), step, form(at, _LESS, "?b", "?c"))
