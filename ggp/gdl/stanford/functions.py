"""The built-ins of Stanford's interpreter. It keeps numbers as text, and computes with JavaScript's doubles."""

import functools
import math
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal

from ggp.gdl.numbers.built_ins import Unsupported
from ggp.gdl.terms import Expr, args_of, is_variable, match, name_of, substitute, to_text
from ggp.wording import counted

_LARGEST_EXACT = 2**53
_SMALLEST_PLAIN = 1e-6
_MOST_NESTED_CALLS = 100
_MOST_CALLS = 10_000
_DECIMAL = r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?"
_WORDS = {"blank": 0.0, "false": 0.0, "true": 1.0, "infinity": math.inf, "neginfinity": -math.inf}


def _divided(dividend: float, divisor: float) -> float:
    return dividend / divisor if divisor else dividend * math.copysign(math.inf, divisor)


def _whole_power(base: float, exponent: float) -> float:
    """A power of whole numbers, or else NaN. Other powers differ in their last digit from one library to the next."""
    is_exact = base.is_integer() and exponent.is_integer() and exponent >= 0
    return base**exponent if is_exact else math.nan


def _rounded(number: float) -> float:
    """JavaScript's `Math.round`, which rounds halves up."""
    whole = math.floor(number)
    return whole + 1 if number - whole >= 0.5 else whole


_FOLDS: Mapping[str, Callable[[float, float], float]] = {
    "plus": operator.add,
    "times": operator.mul,
    "minus": operator.sub,
    "quotient": _divided,
    "remainder": math.fmod,
}
_MATHS: Mapping[str, tuple[int | None, Callable[..., float]]] = {
    "abs": (1, abs),
    "ceil": (1, math.ceil),
    "floor": (1, math.floor),
    "round": (1, _rounded),
    "trunc": (1, math.trunc),
    "sign": (1, lambda number: (number > 0) - (number < 0)),
    "sqrt": (1, math.sqrt),
    "pow": (2, _whole_power),
    "min": (None, lambda *numbers: min(numbers)),
    "max": (None, lambda *numbers: max(numbers)),
}
_BITS: Mapping[str, tuple[int, Callable[..., int]]] = {
    "bitand": (2, operator.and_),
    "bitior": (2, operator.or_),
    "bitnot": (1, operator.invert),
    "bitlsh": (2, lambda bits, places: bits << min(places, 64) if places >= 0 else bits >> -places),
}

FUNCTIONS: Mapping[str, int | None] = {
    **dict.fromkeys(_FOLDS),
    **{name: arity for name, (arity, _) in (*_MATHS.items(), *_BITS.items())},
    "hastype": 1,
}
"""How many arguments each has before its result. None stands for one or more."""
ORDERS = ("leq", "less", "symleq", "symless")
_TEXT_TIME_LISTS_AND_INEXACT_MATHS = """
    matches submatches symbolize newsymbolize readstring readstringall stringify stringifyall stringappend stringmin
    stringjoin timestamp maketimestamp getyear getmonth getdate gethour getminute getsecond first last rest sort
    append reverse revappend length listify delistify map member setofall maximum minimum range midrange sum median
    mean variance stddev acos acosh asin asinh atan atan2 atanh cbrt clz32 cos cosh exp expm1 f16round fround hypot
    imul log log10 log1p log2 random sin sinh tan tanh
"""
UNSUPPORTED = frozenset(_TEXT_TIME_LISTS_AND_INEXACT_MATHS.split())
BUILT_IN = UNSUPPORTED.union(
    FUNCTIONS, ORDERS, ["same", "distinct", "mutex", "exists", "countofall", "evaluate", "true"]
)
"""The names that, with arguments, always mean a built-in, whatever the sheet defines."""


def number_in(term: Expr) -> float | None:
    """The number that a comparison takes a term for. The whole of its text must be one."""
    if isinstance(term, str) and re.fullmatch("0x[0-9a-f]+|0o[0-7]+|0b[01]+", term):
        return float(int(term, 0))
    return float(term) if isinstance(term, str) and re.fullmatch(_DECIMAL, term) else None


def _leading_number(term: Expr) -> float | None:
    """The number that arithmetic takes a term for: `3rd` is 3, and `blank` is 0."""
    found = re.match(_DECIMAL, name_of(term))
    if found:
        return float(found[0])
    return _WORDS.get(term) if isinstance(term, str) else None


def text_of(term: Expr, written: Callable[[str], str]) -> str:
    """The text by which `symless` orders a term."""
    return written(term) if isinstance(term, str) else ",".join(text_of(part, written) for part in term)


def applied(name: str, args: Sequence[Expr], is_evaluated: bool = False) -> str | None:
    """What one of the `FUNCTIONS` gives, or None if it fails."""
    if name == "hastype":
        return "symbol" if isinstance(args[0], str) else "funterm"
    is_strict = name in _BITS or (name in _MATHS and is_evaluated)
    numbers = list(map(number_in if is_strict else _leading_number, args))
    known = [number for number in numbers if number is not None]
    if len(known) < len(numbers):
        spoils_the_result = name in ("minus", "quotient", "remainder") and None not in numbers[1:]
        if not (spoils_the_result or (name in _MATHS and is_evaluated)):
            return None
        return _as_text(math.nan, name, args)
    try:
        if name in _BITS:
            are_whole = all(re.fullmatch(r"-?\d+", to_text(arg)) for arg in args)
            result = _BITS[name][1](*(int(to_text(arg)) for arg in args)) if are_whole else math.nan
        else:
            result = functools.reduce(_FOLDS[name], known) if name in _FOLDS else _MATHS[name][1](*known)
    except (ValueError, OverflowError):
        result = math.nan
    return _as_text(result, name, args)


def _as_text(number: float, name: str, args: Sequence[Expr]) -> str:
    if abs(number) == math.inf:
        return "infinity" if number > 0 else "neginfinity"
    if number == 0 or _SMALLEST_PLAIN <= abs(number) <= _LARGEST_EXACT:
        return str(int(number)) if number == int(number) else format(Decimal(repr(number)), "f")
    call = f"{name}({','.join(map(to_text, args))})"
    raise Unsupported(f"this may come to {call}, which gives no number that is exact: add a test that it cannot")


def check_arguments(name: str, count: int) -> None:
    """Raises `Unsupported` unless one of the `FUNCTIONS` takes so many before its result."""
    if count != (FUNCTIONS[name] or max(1, count)):
        raise Unsupported(
            f"{name} is built in, and takes {counted(FUNCTIONS[name] or 1, 'argument')} before its result"
        )


class FunctionEvaluator:
    """One run of `evaluate`, with the sheet's definitions: pairs of a head and what it stands for."""

    def __init__(self, definitions: Mapping[str, Sequence[tuple[Expr, Expr]]]) -> None:
        self._definitions = definitions
        self._calls = 0

    def value(self, term: Expr, depth: int = 0) -> "Expr | None":
        """The value of a term, or None if it has none. A function that is neither built in nor defined makes a term."""
        if isinstance(term, str):
            return None if is_variable(term) else term
        name = name_of(term)
        if name in UNSUPPORTED or name in ("if", "choose", "countofall"):
            raise Unsupported(f"the built-in {name} is not supported here: define it by rules")
        args = []
        for arg in args_of(term):
            value = self.value(arg, depth)
            if value is None:
                return None
            args.append(value)
        if name in FUNCTIONS:
            check_arguments(name, len(args))
            return applied(name, args, is_evaluated=True)
        return self._defined((name, *args), depth) if name in self._definitions else (name, *args)

    def _defined(self, call: Expr, depth: int) -> "Expr | None":
        """The value of a call, by the first definition that gives one."""
        self._calls += 1
        if depth > _MOST_NESTED_CALLS or self._calls > _MOST_CALLS:
            limit = f"the limit of {_MOST_CALLS:,} calls, {_MOST_NESTED_CALLS} deep"
            raise Unsupported(f"the definition of {name_of(call)} may go past {limit}")
        for head, meaning in self._definitions[name_of(call)]:
            values: dict[str, Expr] = {}
            value = self.value(substitute(meaning, values), depth + 1) if match(head, call, values) else None
            if value:
                return value
        return None
