"""Terms as rules hold them: *expressions*.

A symbol is a string, a variable is a string that starts with `?`, and a compound is a tuple that starts with its name.
"""

import re
from collections.abc import Iterator, Mapping
from typing import TypeAlias, TypeVar, cast

from ggp.core.terms import TOKEN, Term, parts_of  # noqa: F401 - stored pickles look for Term here

Expr: TypeAlias = "str | tuple[Expr, ...]"
_Matched = TypeVar("_Matched", bound=Expr)


def is_variable(expr: Expr) -> bool:
    """Whether an expression is a variable, such as `?x`."""
    return isinstance(expr, str) and expr.startswith("?")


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


def match(pattern: Expr, term: _Matched, values: dict[str, _Matched], *, wildcards: bool = False) -> bool:
    """Whether a term is an instance of a pattern. The values of the pattern's variables are added to `values`.

    The term is an expression or canonical text, and the values take the same form.
    With `wildcards`, a variable in the term matches anything, and a part that has one is not taken as a value.
    """
    if is_variable(pattern):
        if wildcards and any(map(is_variable, TOKEN.findall(to_text(term)))):
            return True
        return values.setdefault(name_of(pattern), term) == term
    if wildcards and is_variable(term):
        return True
    if isinstance(pattern, str):
        return pattern == term
    parts = cast("tuple[_Matched, ...]", parts_of(term) if isinstance(term, str) else term)
    return len(pattern) == len(parts) and all(
        match(inner, part, values, wildcards=wildcards) for inner, part in zip(pattern, parts, strict=True)
    )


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


def from_text(text: str) -> Expr:
    """The expression that canonical KIF stands for."""
    name, *args = parts_of(text)
    return compound(name, *map(from_text, args))
