"""Rules as a program for clingo. Every symbol becomes a number, so no rule text is ever read as clingo's syntax."""

import re
from collections.abc import Iterable

from ggp.gdl.rules import (
    DISTINCT,
    DOES,
    GOAL,
    INIT,
    LEGAL,
    NEXT,
    PROBE,
    ROLE,
    SEES,
    TERMINAL,
    TRUE,
    Literal,
    Rule,
    relation_of,
)
from ggp.gdl.terms import Expr, args_of, is_variable

SHOWN = {"t": TRUE, "d": DOES, "n": NEXT, "l": LEGAL, "g": GOAL, "z": TERMINAL, "s": SEES, "w": PROBE}
_NAMES = {INIT: "i", ROLE: "r"} | {relation: name for name, relation in SHOWN.items()}

# The circuit's inputs: any fact that is ever true, and any move that is ever legal. `base` and `input` are not trusted.
_INPUTS = """
#external t(F) : i(F).
#external t(F) : n(F).
#external d(R,M) : l(R,M), r(R).
"""


class AspProgram:
    """The text of a program for clingo, and the way back from its numbers to symbols."""

    def __init__(self, rules: Iterable[Rule], guards: Iterable[Rule] = ()) -> None:
        self._predicates = dict(_NAMES)
        self._numbers: dict[str, str] = {}
        lines = [self._statement("{}", " :- ", rule) for rule in rules]
        lines += [self._statement("#external {}", " : ", rule) for rule in guards]
        lines += [f"#show {name}/{relation[1]}." for name, relation in SHOWN.items()]
        self.text = "\n".join(lines) + _INPUTS

    def to_kif(self, terms: Iterable[str]) -> list[str]:
        """Clingo's `(4,7,7)` back to `(mark 1 1)`, for many terms in one pass."""
        symbols = {number: symbol for symbol, number in self._numbers.items()}
        pieces = re.split("([0-9]+)", "".join(term + "\n" for term in terms).replace(",", " "))
        pieces[1::2] = map(symbols.__getitem__, pieces[1::2])
        return "".join(pieces).split("\n")[:-1]

    def _statement(self, head: str, neck: str, rule: Rule) -> str:
        body = ", ".join(map(self._literal, rule.body))
        return f"{head.format(self._atom(rule.head))}{neck if body else ''}{body}."

    def _literal(self, literal: Literal) -> str:
        if literal.relation == DISTINCT:
            return ("!=" if literal.positive else "==").join(map(self._term, literal.args))
        return ("" if literal.positive else "not ") + self._atom(literal.atom)

    def _atom(self, atom: Expr) -> str:
        name = self._predicates.setdefault(relation_of(atom), f"p{len(self._predicates)}")
        args = args_of(atom)
        return f"{name}({','.join(map(self._term, args))})" if args else name

    def _term(self, term: Expr) -> str:
        if isinstance(term, tuple):
            return f"({','.join(map(self._term, term))})"
        number = self._numbers.setdefault(term, str(len(self._numbers)))
        return f"V{number}" if is_variable(term) else number
