"""What the operators of clingo and of Prolog give, and how each language orders terms."""

import itertools
import operator
import re
from collections.abc import Callable, Iterator, Mapping

from ggp.gdl.infix import INTERVAL, sign_of
from ggp.gdl.numbers.built_ins import MOST_ROWS, Unsupported
from ggp.gdl.terms import Expr, args_of, name_of, to_text

_CLINGO_NUMBERS = range(-(2**31), 2**31)
_PROLOG_NUMBERS = range(-(2**63), 2**63)
_HIGHEST_POWER = 64

Operators = Mapping[tuple[str, int], Callable[..., int]]


def whole_number(term: Expr) -> int | None:
    """The number that a term is, if it is a whole one."""
    return int(term) if isinstance(term, str) and re.fullmatch("-?[0-9]{1,30}", term) else None


def _towards_zero(dividend: int, divisor: int) -> int:
    return abs(dividend) // abs(divisor) * (1 if (dividend < 0) == (divisor < 0) else -1)


def _remainder(dividend: int, divisor: int) -> int:
    return dividend - divisor * _towards_zero(dividend, divisor)


def _exact_quotient(dividend: int, divisor: int) -> int:
    if dividend % divisor:
        raise Unsupported(f"this may be {dividend}/{divisor}, which is no whole number: // divides without a remainder")
    return dividend // divisor


def _power(base: int, exponent: int) -> int:
    if exponent < 0 or (exponent > _HIGHEST_POWER and abs(base) > 1):
        raise Unsupported(f"this may be {base} to the power of {exponent}, which is no whole number of up to 64 bits")
    return int(base**exponent)


def _clingo_power(base: int, exponent: int) -> int:
    if exponent < 0 and not base:
        raise ZeroDivisionError
    return 0 if exponent < 0 else _power(base, exponent)


_SHARED: Operators = {("+", 2): operator.add, ("-", 2): operator.sub, ("*", 2): operator.mul, ("-", 1): operator.neg}
CLINGO: Operators = {
    **_SHARED,
    ("/", 2): _towards_zero,
    ("\\", 2): _remainder,
    ("**", 2): _clingo_power,
    ("|", 1): abs,
}
PROLOG: Operators = {
    **_SHARED,
    ("/", 2): _exact_quotient,
    ("//", 2): _towards_zero,
    ("div", 2): operator.floordiv,
    ("rem", 2): _remainder,
    ("mod", 2): operator.mod,
    ("**", 2): _power,
    ("^", 2): _power,
    ("abs", 1): abs,
    ("sign", 1): lambda number: (number > 0) - (number < 0),
    ("min", 2): min,
    ("max", 2): max,
}


def clingo_values(term: Expr) -> Iterator[Expr]:
    """The values of a ground term in clingo: many for an interval, and none for an operation that is undefined."""
    if isinstance(term, str):
        yield term
        return
    name = name_of(term)
    for args in itertools.product(*map(clingo_values, args_of(term))):
        if sign_of(name):
            yield from map(str, _clingo_results(name, args))
        else:
            yield (name, *args)


def _clingo_results(name: str, args: tuple[Expr, ...]) -> range | list[int]:
    signature = (sign_of(name), len(args))
    if name != INTERVAL and signature not in CLINGO:
        raise Unsupported(f"the operator {signature[0]} is not supported in clingo's arithmetic")
    numbers = [number for number in map(clingo_number, args) if number is not None]
    if len(numbers) < len(args):
        if signature == ("-", 1):
            raise Unsupported(f"this may put a minus before {to_text(args[0])}, which is no number")
        return []
    if name == INTERVAL:
        if numbers[1] - numbers[0] >= MOST_ROWS:
            raise Unsupported(f"this interval may have more than the limit of {MOST_ROWS:,} numbers")
        return range(numbers[0], numbers[1] + 1)
    try:
        return [_within(CLINGO[signature](*numbers), _CLINGO_NUMBERS)]
    except ZeroDivisionError:
        return []


def clingo_number(term: Expr) -> int | None:
    """The number that a term is, if any. Raises `Unsupported` for one that clingo would read otherwise."""
    if isinstance(term, str) and re.fullmatch(r"-?\d+\.\d+|0[xob]\w+|-?\d{31,}", term):
        raise Unsupported(f"this may be given {term}, which is no whole number of 32 bits in decimal digits")
    number = whole_number(term)
    return None if number is None else _within(number, _CLINGO_NUMBERS)


def clingo_order(term: Expr, written: Callable[[str], str]) -> tuple[object, ...]:
    """A key by which numbers come first, then names, strings, and compounds by their arity, name and arguments."""
    if not isinstance(term, str):
        return 3, len(term), written(name_of(term)), [clingo_order(arg, written) for arg in args_of(term)]
    if written(term).startswith('"'):
        return 2, written(term)[1:-1]
    number = clingo_number(term)
    return (1, written(term)) if number is None else (0, number)


def prolog_value(term: Expr) -> int:
    """The value of a ground term after Prolog's `is`."""
    number = whole_number(term)
    if number is not None:
        return number
    signature = (sign_of(name_of(term)) or name_of(term), len(args_of(term)))
    if signature not in PROLOG:
        raise Unsupported(f"this may have to compute with {signature[0]}, which is no whole number and no operator")
    try:
        return _within(PROLOG[signature](*map(prolog_value, args_of(term))), _PROLOG_NUMBERS)
    except ZeroDivisionError:
        raise Unsupported("this may divide by zero, which is an error in Prolog: add a test that it cannot") from None


def _within(number: int, numbers: range) -> int:
    if number not in numbers:
        raise Unsupported(f"this may come to {number}, which is past the limit of {numbers.stop.bit_length()} bits")
    return number
