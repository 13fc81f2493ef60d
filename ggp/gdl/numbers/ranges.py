"""The values that each built-in can be given in play.

This is abstract interpretation: the rules are run on sets of values until those stop growing. Negations are taken to
hold and every legal move to be made, so the sets may be too large but are never too small. Tests narrow them, and so
does a fact that ends the game.
"""

import functools
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from ggp.core.source import TOP, Position
from ggp.gdl.infix import InfixFault, InfixLimit
from ggp.gdl.numbers.bounds import Bound
from ggp.gdl.numbers.built_ins import MOST_ROWS, BuiltIn, Calculation, Comparison, Count, Unsupported
from ggp.gdl.numbers.flow import Flow
from ggp.gdl.numbers.values import ANYTHING, NOTHING, Bindings, Values, values_among
from ggp.gdl.rules import (
    DISTINCT,
    DOES,
    FEEDS,
    TRUE,
    Literal,
    Relation,
    Rule,
    relation_of,
)
from ggp.gdl.terms import Expr, compound, is_variable, name_of

_MOST_COUNTED = 1000
_MOST_RUNS = 300  # Both of these count the runs of one rule.
_RUNS_BEFORE_WIDENING = 30
_MOST_WORK = 5 * MOST_ROWS
_ENDLESS = "nothing bounds the numbers that this computes: add a test that does"

Row = tuple[Expr, ...]


class ValueRanges:
    """The values of a sheet's relations under one bound, or none. Raises `InfixFault` if they are too many."""

    def __init__(self, flow: Flow, bound: Bound | None) -> None:
        self.atoms: dict[Relation, Values] = defaultdict(Values)
        self.tables: dict[str, dict[Row, list[Expr]]] = defaultdict(dict)
        """The results of each calculation."""
        self.columns: dict[str, list[Values]] = {}
        """The two sides of each comparison, and what each count counts."""
        self._growing: Position | None = None  # The calculation that was the last to get a new row.
        self._flow = flow
        self._bound = bound
        self._asked: dict[Relation, Values] = defaultdict(Values)
        self._waiting = set(range(len(flow.rules)))
        self._work = 0
        self._rows = 0
        self._widens = False
        for relation, atoms in flow.facts.items():
            self._add(relation, atoms, TOP)
        runs = Counter[int]()
        while self._waiting:
            for number, rule in enumerate(flow.rules):
                while number in self._waiting:  # A counter goes to its end before all that reads it runs again.
                    self._waiting.remove(number)
                    runs[number] += 1
                    if runs[number] > _MOST_RUNS:
                        raise InfixLimit(self._growing or rule.position, _ENDLESS)
                    self._widens = runs[number] > _RUNS_BEFORE_WIDENING
                    asked = self._asked[rule.relation] if rule.relation in flow.inputs else ANYTHING
                    self._add(rule.relation, self._derived(rule, asked), rule.position)

    def _derived(self, rule: Rule, asked: Values) -> Values:
        """The heads that a rule may give, among those that are asked for."""
        bindings = Bindings()
        is_step = self._flow.is_part_of_a_step(rule)
        self._work += 1
        if self._work > _MOST_WORK:
            raise InfixLimit(self._growing or rule.position, _ENDLESS)
        may_hold = bindings.narrow(rule.head, asked) and all(self._may_hold(x, bindings, is_step) for x in rule.body)
        return bindings.values_of(rule.head).cut_short() if may_hold else NOTHING

    def _add(self, relation: Relation, atoms: Values, position: Position) -> None:
        """Let a relation hold some more atoms, and queue the rules that read it if that is news."""
        if not atoms:
            return
        fed = FEEDS.get(relation)
        if fed:
            self._add(fed, Values(compounds={fed: atoms.compounds[relation]}), position)
        old = self.atoms[relation]
        atoms = atoms.cut_short()
        if self._bound and self._flow.can_be_watched(relation):
            atoms = self._bound.admitted(old, atoms, position, self._widens)
        new = old | atoms
        if new == old:
            return
        self.atoms[relation] = new
        self._waiting |= self._flow.readers[relation, None]
        if relation in (TRUE, DOES):
            *roles_before, before = old.compounds.get(relation, (NOTHING,))
            *roles, now = new.compounds[relation]
            for (read, function), readers in self._flow.readers.items():
                if read == relation and function:
                    has_grown = roles != roles_before or now.compounds.get(function) != before.compounds.get(function)
                    if has_grown or now.is_anything:
                        self._waiting |= readers

    def _may_hold(self, literal: Literal, bindings: Bindings, is_step: bool) -> bool:
        """Whether a literal may hold. The bindings are narrowed to the values for which it may."""
        built_in = self._flow.built_ins.get(literal.relation[0])
        if built_in:
            try:
                return self._built_in_may_hold(built_in, literal, bindings)
            except Unsupported as failure:
                raise InfixFault(literal.position, str(failure)) from None
        if literal.relation == DISTINCT:
            return all(
                _may_compare(*pair, literal.positive, bindings) for pair in itertools.permutations(literal.args, 2)
            )
        answers = self._answers(literal.atom, bindings)
        if not literal.positive:
            return True
        if not bindings.narrow(literal.atom, answers):
            return False
        if is_step and literal.relation == TRUE and len(literal.variables) == 1:
            (variable,) = literal.variables
            values = bindings.values_of(variable)
            return bindings.narrow(variable, values.without(self._flow.last_among(values, literal.args[0])))
        return True

    def _answers(self, atom: Expr, bindings: Bindings) -> Values:
        """What a relation is known to hold so far. One that needs inputs is asked about these."""
        relation = relation_of(atom)
        flow = self._flow
        if relation not in flow.inputs:
            return self.atoms[relation]
        asked = bindings.values_of(atom).cut_short()
        if relation in flow.helpers:
            derived = (self._derived(rule, asked) for rule in flow.helpers[relation])
            return functools.reduce(Values.__or__, derived, self.atoms[relation])
        more = self._asked[relation] | asked
        if more != self._asked[relation]:
            self._asked[relation] = more
            self._waiting |= flow.givers[relation]
        return self.atoms[relation]

    def _built_in_may_hold(self, built_in: BuiltIn, literal: Literal, bindings: Bindings) -> bool:
        if isinstance(built_in, Count):
            return self._count(built_in, literal, bindings)
        if isinstance(built_in, Comparison):
            return self._compare(built_in, literal, bindings)
        return self._calculate(built_in, literal, bindings)

    def _calculate(self, calculation: Calculation, literal: Literal, bindings: Bindings) -> bool:
        *given, result = literal.args
        columns = list(map(bindings.values_of, given))
        wanted = bindings.values_of(result)
        _check_size(columns, MOST_ROWS, literal.position)
        passing = []
        failing = []
        for row in itertools.product(*map(Values.terms, columns)):
            results = self._results(calculation, row, literal.position)
            self._work += 1 + len(results) // 2
            passing += [(calculation.name, *row, x) for x in results if x in wanted]
            if result not in results:
                failing.append(compound(calculation.name, *row))
        if literal.positive:
            return bindings.narrow(literal.atom, values_among(passing))
        return bindings.narrow(compound(calculation.name, *given), values_among(failing))

    def _results(self, calculation: Calculation, row: Row, position: Position) -> list[Expr]:
        table = self.tables[calculation.name]
        if row not in table:
            results = calculation.results(dict(zip(calculation.variables, row, strict=True)))
            table[row] = list(itertools.islice(results, MOST_ROWS + 1))
            self._rows += max(1, len(table[row]))
            self._growing = position
            if self._rows > MOST_ROWS:
                raise InfixLimit(
                    position, f"with this, the calculations take more than the limit of {MOST_ROWS:,} values"
                )
        return table[row]

    def _compare(self, comparison: Comparison, literal: Literal, bindings: Bindings) -> bool:
        sides = list(map(bindings.values_of, literal.args))
        for side in sides:
            _check_size([side], MOST_ROWS, literal.position)
        self._note_columns(comparison, sides)
        lefts, rights = ([x for x in side.terms() if comparison.key(x) is not None] for side in sides)
        self._work += len(lefts) + len(rights)
        if not (literal.positive and lefts and rights):
            return not literal.positive
        lowest = min(lefts, key=comparison.key)
        highest = max(rights, key=comparison.key)
        kept_left = values_among(left for left in lefts if comparison.holds(left, highest))
        kept_right = values_among(right for right in rights if comparison.holds(lowest, right))
        return bindings.narrow(literal.args[0], kept_left) and bindings.narrow(literal.args[1], kept_right)

    def _count(self, count: Count, literal: Literal, bindings: Bindings) -> bool:
        counted = [f"? counted {place}" for place in range(len(count.counted))]
        members = compound(count.members, *literal.args[:-1], *counted)
        own = Bindings(bindings)
        if own.narrow(members, self._answers(members, own)):
            self._note_columns(count, list(map(own.values_of, counted)))
            _check_size(self.columns[count.name], _MOST_COUNTED, literal.position)
        most = math.prod(int(column.size) for column in self.columns.get(count.name, [NOTHING]))
        return not literal.positive or bindings.narrow(literal.args[-1], values_among(map(str, range(most + 1))))

    def _note_columns(self, built_in: BuiltIn, columns: list[Values]) -> None:
        self.columns[built_in.name] = list(map(Values.__or__, self.columns.get(built_in.name, columns), columns))


def _may_compare(side: Expr, other: Expr, must_differ: bool, bindings: Bindings) -> bool:
    if not must_differ:
        return bindings.narrow(side, bindings.values_of(other))
    if is_variable(side) and isinstance(other, str) and not is_variable(other):
        return bindings.narrow(side, bindings.values_of(name_of(side)).without([other]))
    return True


def _check_size(columns: Sequence[Values], most: int, position: Position) -> None:
    if math.prod(column.size for column in columns) > most:
        raise InfixLimit(position, f"this may take more than the limit of {most:,} values")
