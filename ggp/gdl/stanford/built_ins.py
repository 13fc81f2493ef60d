"""Counting and arithmetic in standard rules, which have neither: tables for all the values that can occur."""

import itertools
import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ggp.gdl.domains import Domains
from ggp.gdl.nodes import Node, form
from ggp.gdl.normal_form import normalise
from ggp.gdl.shape import keyword
from ggp.gdl.source import Position, Problem, error, warning
from ggp.gdl.stanford.names import Names
from ggp.gdl.terms import Expr, args_of, is_numeral, name_of

MOST_COUNTED, MOST_ROWS = 1000, 50_000

FUNCTIONS: Mapping[str, Callable[[list[int]], int | str]] = {
    "plus": sum,
    "minus": lambda numbers: numbers[0] - sum(numbers[1:]) if numbers[1:] else -numbers[0],
    "times": math.prod,
    "min": min,
    "max": max,
    "abs": lambda numbers: abs(numbers[0]),
    "leq": lambda numbers: str(all(map(operator.le, numbers, numbers[1:]))).lower(),
    "less": lambda numbers: str(all(map(operator.lt, numbers, numbers[1:]))).lower(),
}


class Count(NamedTuple):
    """`(NAME SHARED... N)` is to say for how many values of its variables the conditions hold."""

    position: Position
    name: str
    shared: list[str]
    variables: list[str]
    conditions: list[Node]


class Calculation(NamedTuple):
    """`(NAME VARIABLES... RESULT)` is to give the value of an expression, wherever the conditions before it hold."""

    position: Position
    name: str
    expression: Node
    conditions: list[Node]

    @property
    def variables(self) -> list[str]:
        return self.expression.variables


class Tables:
    """The sentences for a sheet's built-ins. Its other sentences tell what values their variables can take."""

    def __init__(self, built_ins: Sequence[Count | Calculation], others: Sequence[Node], names: Names) -> None:
        self.sentences: list[Node] = []
        self.problems: list[Problem] = []
        self._names, waiting = names, list(built_ins)
        self._subtracts = any(
            node.symbol == "minus" for x in built_ins if isinstance(x, Calculation) for node in x.expression.walk()
        )
        while waiting:  # One's results may be another's arguments.
            domains = Domains(normalise([*others, *self.sentences, *itertools.chain(*map(_stand_ins, waiting))]))
            rows = {x.name: domains.rows_of((f" {x.name}", len(x.variables)), _limit_of(x)) for x in waiting}
            for built_in in [x for x in waiting if rows[x.name] is not None] or waiting[:1]:
                waiting.remove(built_in)
                if (own := rows[built_in.name]) is None and isinstance(built_in, Calculation):
                    own = self._assumed_rows(built_in, domains, others)
                self._add(built_in, own)

    def _add(self, built_in: Count | Calculation, rows: list[tuple[Expr, ...]] | None) -> None:
        at = built_in.position
        if rows is None:
            self.problems.append(error(at, f"this may take more than the limit of {_limit_of(built_in):,} values"))
        elif isinstance(built_in, Count):
            self.sentences += _running_total(built_in, rows, self._names)
        elif unknown := [x for x in built_in.expression.walk() if x.items and keyword(x) not in FUNCTIONS]:
            self.problems.append(error(at, f"{keyword(unknown[0])} is not supported, but only {', '.join(FUNCTIONS)}"))
        else:
            expression = built_in.expression.to_expr()
            results = ((row, _value(expression, dict(zip(built_in.variables, row, strict=True)))) for row in rows)
            self.sentences += [_tree(at, (built_in.name, *row, result)) for row, result in results if result]

    def _assumed_rows(
        self, sum_: Calculation, domains: Domains, others: Sequence[Node]
    ) -> list[tuple[Expr, ...]] | None:
        """A counter that is fed by its own result has no bound in the form of the rules."""
        numerals = (x.spelling for sentence in others for x in sentence.walk() if is_numeral(x.spelling))
        top, relation = max([100, *map(int, numerals)]), (f" {sum_.name}", len(sum_.variables))
        assumed = range(-top * self._subtracts, top + 1)
        columns = [domains.terms_at((relation, place), MOST_ROWS) for place in range(relation[1])]
        if math.prod(len(assumed if column is None else column) for column in columns) > MOST_ROWS:
            return None
        self.problems.append(warning(sum_.position, f"the numbers in this are taken to run from {assumed[0]} to {top}"))
        return list(itertools.product(*(map(str, assumed) if own is None else own for own in columns)))


def _limit_of(built_in: Count | Calculation) -> int:
    return MOST_COUNTED if isinstance(built_in, Count) else MOST_ROWS


def _stand_ins(built_in: Count | Calculation) -> Iterator[Node]:
    """A fact that lets it have any result, and a rule that gathers the values of its variables."""
    at, given = built_in.position, built_in.shared if isinstance(built_in, Count) else built_in.variables
    yield form(at, built_in.name, *given, "? any")
    yield form(at, "<=", form(at, f" {built_in.name}", *built_in.variables), *built_in.conditions)


def _value(expression: Expr, values: Mapping[str, Expr]) -> "Expr | None":
    """None if a function gets something that is no number."""
    if isinstance(expression, str):
        return values.get(expression, expression)
    arguments = [_value(arg, values) for arg in args_of(expression)]
    numbers = [int(argument) for argument in arguments if isinstance(argument, str) and is_numeral(argument)]
    return str(FUNCTIONS[name_of(expression)](numbers)) if len(numbers) == len(arguments) else None


def _tree(at: Position, expr: Expr) -> Node:
    return form(at, expr) if isinstance(expr, str) else form(at, *(_tree(at, part) for part in expr))


def _running_total(count: Count, items: list[tuple[Expr, ...]], names: Names) -> Iterator[Node]:
    at, shared = count.position, count.shared
    item, holds, total, after = (names.new(f"{count.name}_{part}") for part in ("item", "holds", "up_to", "after"))
    earlier, place, before, now = (names.of(name) for name in ("?earlier", "?place", "?before", "?now"))

    def up_to(last: str, number: str) -> Node:
        return form(at, total, last, *shared, number)

    yield from (_tree(at, (item, str(number), *row)) for number, row in enumerate(items, 1))
    yield from (form(at, after, *map(str, pair)) for pair in itertools.pairwise(range(len(items) + 1)))
    is_counted, step = form(at, holds, place, *shared), [form(at, after, earlier, place), up_to(earlier, before)]
    yield form(at, "<=", is_counted, form(at, item, place, *count.variables), *count.conditions)
    yield up_to("0", "0")
    yield form(at, "<=", up_to(place, now), *step, is_counted, form(at, after, before, now))
    yield form(at, "<=", up_to(place, before), *step, form(at, "not", is_counted))
    yield form(at, "<=", form(at, count.name, *shared, now), up_to(str(len(items)), now))
