"""The standard sentences that stand for a sheet's built-ins."""

import itertools
import math
import re
from collections.abc import Iterator, Sequence

from ggp.core.source import Problem, error, warning
from ggp.gdl.infix import InfixFault
from ggp.gdl.names import Names
from ggp.gdl.nodes import Node, form, rule_of, tree_of
from ggp.gdl.normal_form import normalise
from ggp.gdl.numbers.bounds import Bound, Excess, TermPath, bounds_to_try
from ggp.gdl.numbers.built_ins import BuiltIn, Calculation, Comparison, Count
from ggp.gdl.numbers.flow import Flow
from ggp.gdl.numbers.ranges import ValueRanges
from ggp.gdl.numbers.values import NOTHING, Values
from ggp.gdl.rules import GOAL, TRUE
from ggp.gdl.safety import make_safe
from ggp.gdl.shape import shape_errors
from ggp.gdl.stops import OUT_OF_RANGE, StopRule
from ggp.gdl.terms import Expr

_MOST_PAIRS = 2500  # A comparison with more pairs than this compares ranks, digit by digit.


class Tabulation:
    """The sentences that define a sheet's built-ins, and the stops for numbers that the sheet does not bound.

    Raises `InfixFault` if the tables would be too large.
    """

    def __init__(self, built_ins: Sequence[BuiltIn], others: Sequence[Node], names: Names) -> None:
        self.sentences: list[Node] = []
        self.stops: list[StopRule] = []
        self.problems: list[Problem] = []
        self._names = names
        if not built_ins:
            return
        self.sentences += [_members(count) for count in built_ins if isinstance(count, Count)]
        sentences = [x for x in (*others, *self.sentences) if not shape_errors(x)]
        rules = normalise([*sentences, *map(_stand_in, built_ins)])
        rules, unsafe = make_safe(rules, lambda rule, _: rule.position, names.shown)
        self.problems += [problem for problem in unsafe if problem.severity == "error"]
        if self.problems:
            return
        ranges, bound = _widest_ranges(Flow(rules, built_ins), sentences)
        for built_in in built_ins:
            self.sentences += list(self._table(built_in, ranges)) or [_never(built_in)]
        self.problems += _broken_goals(built_ins, ranges)
        if bound:
            for path, excess in sorted(bound.excesses.items()):
                self._watch(path, excess, bound.limit)

    def _table(self, built_in: BuiltIn, ranges: ValueRanges) -> Iterator[Node]:
        at = built_in.position
        name = built_in.name
        if isinstance(built_in, Calculation):
            for row, results in ranges.tables[name].items():
                yield from (tree_of(at, (name, *row, result)) for result in results)
            return
        columns = list(map(Values.terms, ranges.columns.get(name, [NOTHING])))
        if isinstance(built_in, Count):
            yield from self._running_total(built_in, list(itertools.product(*columns)))
        elif math.prod(map(len, columns)) > _MOST_PAIRS:
            yield from self._ranks(built_in, list(dict.fromkeys(itertools.chain(*columns))))
        else:
            yield from (tree_of(at, (name, *pair)) for pair in itertools.product(*columns) if built_in.holds(*pair))

    def _ranks(self, comparison: Comparison, terms: list[Expr]) -> Iterator[Node]:
        """Rules for a large comparison. Each term gets a rank of two digits, so only the order of digits is listed."""
        at = comparison.position
        key = comparison.key
        rank, below = (self._names.new(f"{comparison.name}_{part}") for part in ("rank", "below"))
        base = math.isqrt(len(terms)) + 1
        ordered = sorted((term for term in terms if key(term) is not None), key=key)
        for number, (_, equals) in enumerate(itertools.groupby(ordered, key)):
            yield from (tree_of(at, (rank, term, *map(str, divmod(number, base)))) for term in equals)
        yield from (form(at, below, *map(str, pair)) for pair in itertools.combinations(range(base), 2))
        left, right, tens, ones, more, other = self._names.variables(6)
        head = form(at, comparison.name, left, right)
        first = form(at, rank, left, tens, ones)
        yield rule_of(head, first, form(at, rank, right, more, other), form(at, below, tens, more))
        yield rule_of(head, first, form(at, rank, right, tens, more), form(at, below, ones, more))
        if comparison.or_equal:
            yield rule_of(head, first, form(at, rank, right, tens, ones))

    def _running_total(self, count: Count, items: list[tuple[Expr, ...]]) -> Iterator[Node]:
        """Rules that count by going through the items in order, with a running total."""
        at = count.position
        shared = count.variables
        names = self._names
        item, holds, total, after = (names.new(f"{count.name}_{part}") for part in ("item", "holds", "up_to", "after"))
        earlier, place, before, now = (names.of(name) for name in ("?earlier", "?place", "?before", "?now"))

        def up_to(last: str, number: str) -> Node:
            return form(at, total, last, *shared, number)

        yield up_to("0", "0")
        yield rule_of(form(at, count.name, *shared, now), up_to(str(len(items)), now))
        if not items:
            return
        yield from (tree_of(at, (item, str(number), *row)) for number, row in enumerate(items, 1))
        yield from (form(at, after, *map(str, pair)) for pair in itertools.pairwise(range(len(items) + 1)))
        is_counted = form(at, holds, place, *shared)
        step = [form(at, after, earlier, place), up_to(earlier, before)]
        yield rule_of(is_counted, form(at, item, place, *count.counted), _member(count))
        yield rule_of(up_to(place, now), *step, is_counted, form(at, after, before, now))
        yield rule_of(up_to(place, before), *step, form(at, "not", is_counted))

    def _watch(self, path: TermPath, excess: Excess, limit: int) -> None:
        """Stop the game when one of the first numbers beyond the limit comes to a place."""
        at = excess.position
        names = self._names
        too_large = names.new("too_large")
        number = names.of("?number")
        atom = form(at, number)
        for (name, arity), place in reversed(path):
            others = [names.new("?other", "_") for _ in range(arity - 1)]
            atom = form(at, name, *others[:place], atom, *others[place:])
        (holder, _), _ = path[1] if path[0][0] == TRUE and path[1:] else path[0]
        self.sentences += [form(at, too_large, value) for value in sorted(excess.numbers)]
        self.stops.append(StopRule(form(at, OUT_OF_RANGE, holder, str(limit)), [atom, form(at, too_large, number)]))
        cause = f"no bound was found for the numbers in {names.shown(holder)}"
        self.problems.append(
            warning(at, f"{cause}, so play is cut off if one leaves the range from -{limit} to {limit}")
        )


def _widest_ranges(flow: Flow, sentences: Sequence[Node]) -> tuple[ValueRanges, Bound | None]:
    """The ranges that follow from the rules, or else those for the widest bound whose tables fit."""
    *wider, narrowest = bounds_to_try(node.spelling for sentence in sentences for node in sentence.walk())
    for bound in (None, *wider):
        try:
            return ValueRanges(flow, bound), bound
        except InfixFault:
            continue
    return ValueRanges(flow, narrowest), narrowest


def _broken_goals(built_ins: Sequence[BuiltIn], ranges: ValueRanges) -> Iterator[Problem]:
    _, goals = ranges.atoms[GOAL].compounds.get(GOAL, (NOTHING, NOTHING))
    broken = {goal for goal in goals.symbols if re.fullmatch(r"-?(\d+\.\d+|\d{10,})|(neg)?infinity", goal)}
    if not broken:
        return
    for built_in in built_ins:
        made = sorted(broken.intersection(itertools.chain(*ranges.tables[built_in.name].values())))
        if made:
            cause = f"this may make a goal of {made[0]}, but a goal is a whole number of up to nine digits"
            yield error(built_in.position, cause)


def _member(count: Count) -> Node:
    return form(count.position, count.members, *count.variables, *count.counted)


def _members(count: Count) -> Node:
    return rule_of(_member(count), count.condition)


def _atom(built_in: BuiltIn, args: Sequence[str]) -> Node:
    result = [] if isinstance(built_in, Comparison) else ["0"]
    return form(built_in.position, built_in.name, *args, *result)


def _stand_in(built_in: BuiltIn) -> Node:
    """A sentence that needs the same variables, and depends on the same relations."""
    atom = _atom(built_in, built_in.variables)
    if not isinstance(built_in, Count):
        return atom
    some_member = form(built_in.position, built_in.members, *built_in.variables, *["0"] * len(built_in.counted))
    return rule_of(atom, form(built_in.position, "not", some_member))


def _never(built_in: BuiltIn) -> Node:
    """A rule that never holds. Without it, an empty table would look like a name that was never defined."""
    return rule_of(_atom(built_in, ["0"] * len(built_in.variables)), form(built_in.position, "distinct", "0", "0"))
