"""Conditions that the form of the rules shows can never hold, such as one with a misspelt constant."""

import difflib
import itertools
from collections.abc import Iterator

from ggp.core.source import Problem, warning
from ggp.gdl.domains import Domains
from ggp.gdl.rules import BASE, DISTINCT, DOES, INPUT, TRUE, Literal, Relation, Rule, relation_of
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.terms import Expr, is_numeral, is_variable, name_of, to_text, variables
from ggp.wording import suggestion

_MOST_PROBLEMS = 100  # Finding a near name is slow.
_MOST_LISTED = 6
_LISTS = (BASE, INPUT)  # They have no part in play.
_SOURCES = {TRUE: "no init or next rule gives the fact", DOES: "no legal rule gives the move"}


def impossible_conditions(sheet: Rulesheet) -> Iterator[Problem]:
    """The conditions that ask for a symbol where none like it can stand."""
    finder = _Finder(sheet, Domains([rule for rule in sheet.rules if rule.relation not in _LISTS]))
    rules = (rule for rule in sheet.own_rules if rule.relation not in _LISTS)
    return itertools.islice((problem for rule in rules for problem in finder.problems_of(rule)), _MOST_PROBLEMS)


class _Finder:
    def __init__(self, sheet: Rulesheet, domains: Domains) -> None:
        self._sheet = sheet
        self._domains = domains
        self._show = sheet.notation.show

    def problems_of(self, rule: Rule) -> Iterator[Problem]:
        """Relations that nothing defines have a warning of their own."""
        own = [x for x in rule.body if x.relation in _SOURCES or x.relation in self._sheet.definitions]
        known = [literal for literal in own if " " not in literal.relation[0]]
        misfits = [problem for literal in known if (problem := self._misfit_in(literal))]
        yield from misfits
        if not misfits:
            binding = [literal for literal in known if literal.binds]
            yield from self._clashes(binding)
            yield from self._idle_tests(rule, binding)

    def _misfit_in(self, literal: Literal) -> Problem | None:
        misfit = self._domains.misfit_in(literal.atom)
        if not misfit:
            return None
        term, allowed = misfit
        if literal.relation in _SOURCES and term is literal.args[-1]:
            complaint = f"{_SOURCES[literal.relation]} {self._text(term)}"
            return warning(literal.position, complaint + self._advice_on_a_name(literal, term, allowed))
        outcome = "can never hold" if literal.positive else "can never hold, so its negation always does"
        return warning(literal.position, f"{self._text(literal.atom)} {outcome}: {self._cause(term, allowed)}")

    def _advice_on_a_name(self, literal: Literal, term: Expr, allowed: set[Relation]) -> str:
        if literal.relation == TRUE and relation_of(term) in self._sheet.definitions:
            return f": {self._show(name_of(term))} is a relation, which is read without true"
        return suggestion(name_of(term), {name for name, _ in allowed} - {name_of(term)}, most=1)

    def _cause(self, term: Expr, allowed: set[Relation]) -> str:
        name = name_of(term)
        written = self._sheet.spelling.get(name, name)
        names = sorted({own for own, _ in allowed} - {name}, key=lambda own: (len(own), own))
        nearest = [] if is_numeral(name) else difflib.get_close_matches(name, names, n=1)
        is_capital = isinstance(term, str) and written[0].isupper() and not self._sheet.notation.is_infix
        if is_capital and (len(name) == 1 or not nearest):
            return f"{written} is a constant, and a variable is ?{name}"
        if nearest:
            return f"{self._text(term)} is never there (did you mean {self._show(nearest[0])}?)"
        listed = ", ".join(map(self._show, names))
        return f"{self._text(term)} is never there" + (f", only {listed}" if 0 < len(names) <= _MOST_LISTED else "")

    def _clashes(self, binding: list[Literal]) -> Iterator[Problem]:
        """Two conditions that share a variable, but no value for it, as when arguments are in the wrong order."""
        first_use: dict[str, tuple[Literal, set[Relation]]] = {}
        for literal in binding:
            for variable in sorted(literal.variables):
                own = self._domains.values_of(variable, literal.atom)
                if not own:
                    continue
                first, theirs = first_use.setdefault(variable, (literal, own))
                if own.isdisjoint(theirs):
                    both = f"{self._text(literal.atom)} can never hold together with {self._text(first.atom)}"
                    yield warning(literal.position, f"{both}: no value of {self._show(variable)} fits both")
                    return

    def _idle_tests(self, rule: Rule, binding: list[Literal]) -> Iterator[Problem]:
        """A `distinct` that compares a variable with a constant which the rules have nowhere else."""
        for literal in (x for x in rule.body if x.relation == DISTINCT):
            for pair in literal.compared_pairs():
                for variable, term in itertools.permutations(pair):
                    if is_variable(variable) and not variables(term) and not self._domains.has(relation_of(term)):
                        values = (self._domains.values_of(name_of(variable), other.atom) for other in binding)
                        allowed = next(filter(None, values), None)
                        if allowed:
                            never = f"{self._text(variable)} can never be {self._text(term)}"
                            yield warning(literal.position, f"{never}: {self._cause(term, allowed)}")

    def _text(self, expr: Expr) -> str:
        return self._sheet.as_written(to_text(expr))
