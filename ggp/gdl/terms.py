"""Terms as rules hold them: *expressions*.

A symbol is a string, a variable is a string that starts with `?`, and a compound is a tuple that starts with its name.
"""

import re
from collections.abc import Iterator, Mapping
from typing import TypeAlias, cast

from ggp.core.terms import Term  # noqa: F401 - stored pickles look for it here

Expr: TypeAlias = "str | tuple[Expr, ...]"


def is_variable(expr: Expr) -> bool:
    """Whether an expression is a variable, such as `?x`."""
    return isinstance(expr, str) and expr[0] == "?"


def is_numeral(symbol: str) -> bool:
    """Whether a symbol is a whole number."""
    return re.fullmatch("-?[0-9]{1,9}", symbol) is not None


def name_of(expr: Expr) -> str:
    """The symbol that an expression starts with."""
    return expr if isinstance(expr, str) else cast(str, expr[0])


def args_of(expr: Expr) -> tuple[Expr, ...]:
    """The arguments of an expression. A symbol has none."""
    return () if isinstance(expr, str) else expr[1:]


def compound(name: str, *args: Expr) -> Expr:
    """A name with its arguments. Without any, it is the bare symbol."""
    return (name, *args) if args else name


def subterms(expr: Expr) -> Iterator[Expr]:
    """The expression and everything in its arguments, in reading order."""
    pending = [expr]
    while pending:
        current = pending.pop()
        yield current
        pending.extend(reversed(args_of(current)))


def variables(expr: Expr) -> frozenset[str]:
    """The variables in an expression, at any depth."""
    return frozenset(term for term in subterms(expr) if isinstance(term, str) and term[0] == "?")


def substitute(expr: Expr, values: Mapping[str, Expr]) -> Expr:
    """An expression with values in place of its variables."""
    if isinstance(expr, str):
        return values.get(expr, expr)
    return tuple([substitute(part, values) for part in expr])


def match(pattern: Expr, term: Expr, values: dict[str, Expr]) -> bool:
    """Whether a term is an instance of a pattern. It adds the values of the pattern's variables."""
    if is_variable(pattern):
        return values.setdefault(name_of(pattern), term) == term
    if isinstance(pattern, str) or isinstance(term, str):
        return pattern == term
    return len(pattern) == len(term) and all(match(*pair, values) for pair in zip(pattern, term, strict=True))


def may_unify(left: Expr, right: Expr) -> bool:
    """Whether two expressions may be made equal. False only if no values of the variables do that."""
    if is_variable(left) or is_variable(right):
        return True
    if isinstance(left, str) or isinstance(right, str):
        return left == right
    return len(left) == len(right) and all(map(may_unify, left, right))


def to_text(expr: Expr) -> str:
    """An expression as canonical KIF."""
    return expr if isinstance(expr, str) else f"({' '.join(map(to_text, expr))})"
