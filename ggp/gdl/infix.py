"""Reading infix rules into the same trees as prefix KIF gives."""

import re
from typing import NamedTuple, cast

from lark import Token, Transformer

from ggp.core.source import TOP, Position, Source
from ggp.gdl.nodes import Node, form, list_of
from ggp.gdl.shape import keyword

OPERATION = "::"
TRANSITION = "==>"
DEFINITION = ":="
CONSTANT = "#const"
TUPLE = "tuple"
"""The name that a term without one has in KIF."""

# No author can write these names, which have a space.
POOL = "sign ;"
INTERVAL = "sign .."
NAMELESS = "sign ()"
_SIGN = "sign "
_COMMAS = "list ,"
_SEMICOLONS = "list ;"
COMPARISONS = ("=", "!=", "<", "<=", "is", "=:=", "=\\=")
_SYNONYMS = {"==": "=", "\\=": "!=", "\\==": "!=", "<>": "!=", "=<": "<=", "\u2212": "-"}
_MIRRORED = {">": "<", ">=": "<="}

_COMMENT = r"/\*.*?\*/|%\*.*?\*%|%[^\n]*"
_PROSE = r";;|;\s*(?!not |[A-Z\d_]\w* +(?:is|mod|rem|div) )\w+ +\w"
_DIRECTIVE = (
    r"^[ \t]*#(?:show|defined|program)\b[^.]*\.|(?:\A|(?<=\.))\s*:-\s*(?:dynamic|discontiguous|use_module)\b[^.]*\."
)
_SIGNS_OF_PROLOG = r"\\[+=]|=<|=:=|//|:-\s*d\w+ \w+/|(?:\b[A-Z\d]\w*|\))\s+(?:is|mod|rem)\s"
_SIGNS_OF_CLINGO = r"#show|#const|!=|[\w)]\s*\.\.\s*[\w(-]|[\w)]\s*\\\s*[\w(]"
_UNSUPPORTED = {
    r"#(?!const\b)\w+": "{} is clingo's own, and no part of GDL",
    r"[{}]": "choice rules and aggregates are no part of GDL",
    r"[\[\]]": "lists are no part of GDL: use a term, such as pair(X,Y)",
    r"(?:<<|>>|/\\|\\/|@=?<|@>=?|=\.\.|->)(?=\s*\w|\s+\()": "Prolog's operator {} is not supported",
}


class Signs(NamedTuple):
    """Whether a sheet has something that only Prolog has, and something that only clingo has."""

    prolog: bool
    clingo: bool


class InfixFault(Exception):
    """An infix sheet cannot be read or translated. The arguments are a position and a message."""


class InfixLimit(InfixFault):
    """An infix sheet goes past a limit."""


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
    signs = signs_in(source.text)
    code = _blanked(_DIRECTIVE, _with_semicolons_read(source, _without_comments(source.text), signs))
    for pattern, complaint in _UNSUPPORTED.items():
        found = re.search(pattern, code)
        if found:
            raise source.fault(source.position_at(found.start()), complaint.format(found[0]))
    return _with_minus_signs(code) if signs.clingo else code


def _with_minus_signs(code: str) -> str:
    """The code with U+2212 for each hyphen that subtracts: between numbers or constants, but not within a name."""
    constants = set(re.findall(r"#const\s+(\w+)", code))

    def read(found: re.Match[str]) -> str:
        is_a_sum = any(part in constants or part.isdigit() for part in found[0].split("-"))
        return found[0].replace("-", "\u2212") if is_a_sum else found[0]

    return re.sub(r"(?<![\w'\"])\w+(?:-\w+)+", read, code)


def signs_in(text: str) -> Signs:
    """Which signs of Prolog and of clingo a text shows. Of a comment, only the opening mark counts."""
    marks = {found[0][:2] for found in re.finditer(f"(?s){_COMMENT}", text)}
    code = _blanked(f"(?:{_PROSE}|(?:^|(?<=\\.))[ \t]*;)[^\n]*", _without_comments(text))
    return Signs(
        "/*" in marks or bool(re.search(_SIGNS_OF_PROLOG, code)),
        "%*" in marks or bool(re.search(_SIGNS_OF_CLINGO, code)),
    )


def _without_comments(text: str) -> str:
    return _blanked(_COMMENT if _ends_rules_with_stops(text) else "[%;][^\n]*", text)


def _blanked(pattern: str, text: str) -> str:
    return re.sub(f"(?sm){pattern}", lambda found: re.sub(".", " ", found[0]), text)


def _ends_rules_with_stops(text: str) -> bool:
    code = re.sub(";.*", "", _blanked(_COMMENT, text))
    return 2 * len(re.findall(r"\.(?:\s|$)", code)) > code.count(":-")


def _with_semicolons_read(source: Source, code: str, signs: Signs) -> str:
    """The code with each `;` resolved. It starts a comment in GDL, but means "or" in Prolog and "and" in clingo."""
    pieces = []
    last = "."  # The last character so far that is no space.
    depth = 0
    for found in re.finditer(r"[^;]+|;[^\n]*", code):
        piece = found[0]
        if piece[0] == ";" and (re.match(_PROSE, piece) or not re.match(r"[\w)|'\"]", last)):
            piece = " " * len(piece)
        else:
            piece = _blanked(r"(?<=\.)\s*;.*", piece)
            for sign in re.finditer("[();]", piece):
                at = sign.start()
                if sign[0] == "(":
                    depth += 1
                elif sign[0] == ")":
                    depth -= 1
                elif depth == 0:
                    piece = piece[:at] + _outer_semicolon(source, found.start() + at, signs) + piece[at + 1 :]
        pieces.append(piece)
        last = piece.rstrip()[-1:] or last
    return "".join(pieces)


def _outer_semicolon(source: Source, offset: int, signs: Signs) -> str:
    if signs.prolog == signs.clingo:
        message = "this ; means 'or' in Prolog, but 'and' in clingo: write | or a comma, or % for a comment"
        raise source.fault(source.position_at(offset), message)
    return "|" if signs.prolog else ","


class InfixNodes(Transformer[Token, tuple[Node, ...]]):
    """Lark's transformer from infix syntax to trees. Each method is named for a rule of `infix.lark`."""

    def start(self, sentences: list[Node]) -> tuple[Node, ...]:
        return tuple(sentences)

    def term(self, children: list[Token | list[Node]]) -> Node:
        name = cast(Token, children[0])
        position = position_of(name)
        pool = cast(list[list[Node]], children[2:])
        if not pool:
            return _symbol(name)
        terms = [list_of(position, [Node(position, name.value), *arguments]) for arguments in pool]
        return terms[0] if len(terms) == 1 else form(position, POOL, *terms)

    def arguments(self, children: list[Node]) -> list[Node]:
        return list(map(_as_term, children))

    def any_of(self, children: list[Node]) -> Node:
        return self.either(children) if len(children) > 1 else children[0]

    def group(self, children: list[Node]) -> Node:
        return children[1]

    def single(self, children: list[Node]) -> Node:
        return _of_terms(NAMELESS, children[1])

    def sequence(self, children: list[Node]) -> Node:
        return form(children[0].position, _COMMAS, *children)

    def choices(self, children: list[Node]) -> Node:
        return form(children[0].position, _SEMICOLONS, *children)

    def interval(self, ends: list[Node]) -> Node:
        return _of_terms(INTERVAL, *ends)

    def binary(self, children: list[Token | Node]) -> Node:
        left, sign, right = cast(tuple[Node, Token, Node], children)
        return _of_terms(_SIGN + _SYNONYMS.get(sign, sign.value), left, right)

    def negative(self, children: list[Token | Node]) -> Node:
        sign, operand = cast(tuple[Token, Node], children)
        if re.fullmatch(r"[\d.]+", operand.spelling):
            return Node(position_of(sign), "0" if operand.spelling == "0" else f"-{operand.spelling}")
        return form(position_of(sign), _SIGN + "-", _as_term(operand))

    def absolute(self, children: list[Node]) -> Node:
        return _of_terms(_SIGN + "|", *children)

    def negation(self, children: list[Token | Node]) -> Node:
        sign, operand = cast(tuple[Token, Node], children)
        # The word `not` may also name a function, so it keeps its own position. See `is_connective`.
        return form(position_of(sign) if sign == "not" else operand.position, "not", _as_condition(operand))

    def comparison(self, children: list[Token | Node]) -> Node:
        left, sign, right = cast(tuple[Node, Token, Node], children[:3])
        if children[3:]:
            raise InfixFault(position_of(sign), "a chain of comparisons is not supported: write each by itself")
        if sign in _MIRRORED:
            return form(left.position, _SIGN + _MIRRORED[sign], _as_term(right), _as_term(left))
        return _of_terms(_SIGN + _SYNONYMS.get(sign, sign.value), left, right)

    def both(self, children: list[Node]) -> Node:
        return _of_conditions("and", *children)

    def stray(self, children: list[Node]) -> Node:
        """Conditions without a head, which Stanford's reader lets pass."""
        return _of_conditions("and", *children)

    def either(self, children: list[Node]) -> Node:
        return _of_conditions("or", *children)

    def transition(self, children: list[Node]) -> Node:
        return _of_conditions(TRANSITION, *children)

    def operation(self, children: list[Node]) -> Node:
        return _of_conditions(OPERATION, *children)

    def definition(self, children: list[Node]) -> Node:
        return _of_terms(DEFINITION, *children)

    def constant(self, children: list[Token | Node]) -> Node:
        name, _, value = cast(tuple[Token, Token, Node], children)
        return _of_terms(CONSTANT, _symbol(name), value)

    def rule(self, children: list[Node]) -> Node:
        conditions = [x for x in conjuncts(_as_condition(children[-1])) if x.symbol != "true"]
        return _of_conditions("<=", children[0], *conditions) if conditions else children[0]


def conjuncts(node: Node) -> tuple[Node, ...]:
    """The parts of `A & B`, or the tree itself."""
    return tuple(part for item in node.items[1:] for part in conjuncts(item)) if keyword(node) == "and" else (node,)


def sign_of(expr: str) -> str:
    """The operator that the name of a term stands for, such as `+`. Empty for an author's own name."""
    return expr.removeprefix(_SIGN) if expr.startswith(_SIGN) else ""


def is_connective(node: Node) -> bool:
    """Whether a tree was written with `&`, `|` or `~`. It then starts where its first operand does."""
    return keyword(node) in ("and", "or", "not") and node.items[1:] != () and node.items[1].position == node.position


def _symbol(name: Token) -> Node:
    position = position_of(name)
    if name == "_":
        return Node(position, f"?_{position.line}_{position.column}", written="_")
    if name[0].isupper() or name[0] == "_":
        # Case tells infix variables apart, so it has to survive folding.
        spelling = "?" + name[0] + re.sub("([a-z])", r"_\1", name[1:].replace("_", "__"))
        return Node(position, spelling, written=name.value)
    return Node(position, name.value.strip("'\""), written=name.value if name[0] == '"' else "")


def _as_term(node: Node) -> Node:
    name = {_COMMAS: NAMELESS, _SEMICOLONS: POOL}.get(keyword(node))
    return _of_terms(name, *node.items[1:]) if name else node


def _as_condition(node: Node) -> Node:
    name = {_COMMAS: "and", _SEMICOLONS: "or"}.get(keyword(node))
    return _of_conditions(name, *node.items[1:]) if name else node


def _of_terms(operator: str, *operands: Node) -> Node:
    return form(operands[0].position, operator, *map(_as_term, operands))


def _of_conditions(operator: str, *operands: Node) -> Node:
    return form(operands[0].position, operator, *map(_as_condition, operands))
