"""Translating the arithmetic, comparisons and tuples of Prolog or clingo into standard sentences."""

import functools
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from ggp.core.source import Problem, warning
from ggp.gdl.infix import COMPARISONS, DEFINITION, INTERVAL, NAMELESS, TUPLE, InfixFault, Signs, is_connective, sign_of
from ggp.gdl.names import Names
from ggp.gdl.nodes import Node, form, rule_of
from ggp.gdl.notation import InfixNotation
from ggp.gdl.numbers.built_ins import HOLDS, BuiltIn, Calculation, Comparison, Unsupported
from ggp.gdl.numbers.operators import CLINGO, clingo_order, clingo_values, prolog_value, whole_number
from ggp.gdl.numbers.tables import Tabulation
from ggp.gdl.shape import head_and_body, keyword
from ggp.gdl.stops import with_stops
from ggp.gdl.terms import Expr, args_of, name_of, substitute

_RELATIONS_OF_PROLOG = """
    aggregate_all append arg assert asserta assertz atom atom_concat atom_length atomic bagof call catch compare
    compound dif findall float forall format functor ground ignore length member memberchk nl nonvar once plus
    retract setof succ var write writeln
"""
_ONLY_PROLOG = ("is", "=:=", "=\\=")
_TESTS = {"<": operator.lt, "<=": operator.le, "=:=": operator.eq, "=\\=": operator.ne}

Results = Callable[[Expr], Iterable[Expr]]
"""A function from a ground term to the values that it computes to."""


class Arithmetic(InfixNotation):
    """An infix sheet as standard sentences. It computes as clingo does, unless the sheet shows signs of Prolog.

    Raises `InfixFault` for what it cannot say in standard rules.
    """

    def __init__(self, written: Sequence[Node], signs: Signs) -> None:
        super().__init__(written)
        self._signs = signs
        self._names = Names(written)
        self.problems: list[Problem] = []
        self._defined = {keyword(head_and_body(sentence)[0]) for sentence in written}
        self._built_ins: dict[tuple[str, Expr], BuiltIn] = {}
        _check_spellings(written, self.has_tuples, tells_cases_apart=any(signs))
        sentences = list(map(self._sentence, written))
        self._names.written |= self._written
        tables = Tabulation(list(self._built_ins.values()), sentences, self._names)
        self._written |= self._names.written
        self.problems += tables.problems
        self.sentences = sorted(
            with_stops(sentences + tables.sentences, tables.stops), key=lambda sentence: sentence.position
        )

    def term(self, node: Node) -> Node:
        """A term with a name for each of its tuples. In Prolog, `(a,b,c)` is `(a,(b,c))`."""
        if not node.items:
            return node
        name = node.items[0]
        args = list(map(self.term, node.items[1:]))
        if name.spelling == NAMELESS and self._signs.prolog and args[2:]:
            return form(node.position, TUPLE, args[0], self.term(form(node.position, NAMELESS, *args[1:])))
        return form(node.position, TUPLE if name.spelling == NAMELESS else name, *args)

    def question(self, node: Node) -> Node:
        return self.term(node)

    def _sentence(self, sentence: Node) -> Node:
        head, body = head_and_body(sentence)
        if keyword(head) == DEFINITION:
            raise InfixFault(head.position, ":= belongs to Stanford's dialect, and this sheet has no operation")
        if whole_number(head.spelling) is not None or (self._signs.prolog and _is_a_lost_operator(head)):
            raise InfixFault(head.position, f"{keyword(head)} cannot be a sentence: the operator here is not supported")
        if keyword(head) == "and":
            return sentence
        given = _given_in(body)
        conditions = [part for condition in body for part in self._condition(condition, given)]
        for_the_head = list[Node]()
        return rule_of(self._atom(head, for_the_head), *conditions, *for_the_head)

    def _condition(self, node: Node, given: set[str] | None) -> list[Node]:
        """A condition as a list: first the calculations that it needs, and last the test itself.

        The calculations stand outside any negation, as they do in clingo. `given` has the variables that get values
        elsewhere. It is None under a negation, which gives no variable a value.
        """
        name = keyword(node)
        args = node.items[1:]
        at = node.position
        if name in ("and", "or") or (name == "not" and any(keyword(x) in ("and", "or") for x in args)):
            return [form(at, name, *(_all_of(self._condition(arg, given)) for arg in args))]
        if name == "not" and len(args) == 1:
            *needed, test = self._condition(args[0], None)
            return [*needed, form(at, "not", test)]
        first: list[Node] = []
        if sign_of(name) in COMPARISONS:
            test = self._comparison(node, first, is_negated=given is None)
        elif sign_of(name) or whole_number(name) is not None:
            raise InfixFault(at, "a number or a sum is no condition, and the operators on bits are not supported")
        else:
            test = self._of_prolog(node, first) or self._atom(node, first, given)
        return [*first, test]

    def _of_prolog(self, node: Node, first: list[Node]) -> Node | None:
        """The translation of a relation that Prolog has built in, unless the sheet defines that name itself."""
        name = keyword(node)
        args = node.items[1:]
        at = node.position
        if name in self._defined:
            return None
        if name == "!" or (self._signs.prolog and name in _RELATIONS_OF_PROLOG.split()):
            raise InfixFault(at, f"Prolog's built-in {name} is not supported: define it by rules")
        if (name, len(args)) == ("between", 3):
            return self._calculated(name, form(at, name, *args[:2]), _between, self._argument(args[2], first))
        if name in ("integer", "number") and len(args) == 1:
            return self._calculated(name, self.term(args[0]), functools.partial(_is_a_number, name), form(at, HOLDS))
        return None

    def _comparison(self, node: Node, first: list[Node], is_negated: bool) -> Node:
        """The test for a comparison. The calculations that it needs are added to `first`."""
        sign = sign_of(keyword(node))
        (left, right) = node.items[1:]
        at = node.position
        if sign in ("=", "!="):
            return _equation(self._argument(left, first), self._argument(right, first), holds=sign == "=")
        if sign == "is":
            return self._calculated(sign, self._expression(right, True), _prolog_values, self._argument(left, first))
        is_prolog = sign in _ONLY_PROLOG or self._signs.prolog
        values_of: Results = _prolog_values if is_prolog else clingo_values
        key: Callable[[Expr], Any] = functools.cache(prolog_value if is_prolog else self._order)
        left = self._expression(left, is_prolog)
        right = self._expression(right, is_prolog)
        # With a single variable it stays one test, which can narrow the range of that variable.
        if is_negated or len(node.variables) > 1:
            left, right = (self._result(x, values_of, first) if x.items else x for x in (left, right))
        pair = form(at, node.items[0], left, right)
        if len(pair.variables) < 2:
            return self._calculated(sign, pair, functools.partial(_test, values_of, key), form(at, HOLDS))
        if sign in _ONLY_PROLOG:
            left = self._result(left, values_of, first)
            right = self._result(right, values_of, first)
            return _equation(left, right, holds=sign == "=:=")
        order = Comparison(at, "", pair.variables, key, or_equal=sign == "<=")
        return form(at, self._built_in(sign, pair, order), left, right)

    def _order(self, term: Expr) -> tuple[object, ...]:
        return clingo_order(term, lambda x: "" if x == TUPLE and self.has_tuples else self._written.get(x, x))

    def _atom(self, atom: Node, first: list[Node], given: set[str] | None = None) -> Node:
        """An atom with a new variable in place of each calculation. The calculations are added to `first`."""
        if not atom.items:
            return atom
        return form(atom.position, atom.items[0], *(self._argument(arg, first, given) for arg in atom.items[1:]))

    def _argument(self, term: Node, first: list[Node], given: set[str] | None = None) -> Node:
        term = self.term(term) if keyword(term) == NAMELESS else term
        name = keyword(term)
        if is_connective(term) or sign_of(name) in COMPARISONS:
            raise InfixFault(term.position, "a condition is no term, and the operators on bits are not supported")
        if not sign_of(name):
            return self._atom(term, first, given)
        if self._signs.prolog and name != INTERVAL:
            if self._signs.clingo:
                cause = "clingo computes this and Prolog does not, and the sheet has signs of both: use is"
                raise InfixFault(term.position, cause)
            if sign_of(name) not in ("-", "/"):  # These two are how Prolog writes pairs.
                self.problems.append(warning(term.position, "Prolog keeps this as a term: is would compute it"))
            return self._atom(form(term.position, sign_of(name), *term.items[1:]), first)
        expression = self._expression(term, is_prolog=False)
        if given is None or given.issuperset(term.variables) or not _is_linear(expression):
            return self._result(expression, clingo_values, first)
        result, unknown = (form(term.position, name) for name in (self._names.new("?result"), *term.variables))
        solutions = functools.partial(_solutions, expression.to_expr(), unknown.symbol)
        first.append(self._calculated("solved", result, solutions, unknown))
        return result

    def _expression(self, term: Node, is_prolog: bool) -> Node:
        """An arithmetic expression with its tuples named. Raises `InfixFault` if it cannot be computed."""
        for node in term.walk():
            sign = sign_of(keyword(node)) if node.items else ""
            operands = node.items[1:]
            if is_connective(node) or sign in COMPARISONS:
                raise InfixFault(node.position, "a condition is no term, and the operators on bits are not supported")
            if is_prolog and sign in ("**", "^") and sign_of(keyword(operands[0])) == "-" and not operands[0].items[2:]:
                raise InfixFault(node.position, "a minus before a power is not supported: write 0 - X for -X")
            if not is_prolog and sign and keyword(node) not in (INTERVAL, NAMELESS):
                if (sign, len(operands)) not in CLINGO:
                    raise InfixFault(node.position, f"the operator {sign} is not supported in clingo's arithmetic")
                word = next((x for x in operands if _is_no_number(x)), None)
                if word:
                    raise InfixFault(word.position, f"{keyword(word)} is no number, so {sign} cannot compute with it")
        return self.term(term)

    def _result(self, expression: Node, results: Results, first: list[Node]) -> Node:
        result = form(expression.position, self._names.new("?result"))
        first.append(self._calculated(results.__name__, expression, results, result))
        return result

    def _calculated(self, kind: str, term: Node, results: Results, result: Node) -> Node:
        """The atom that looks up the result of a term in a table, which is made later."""
        expr = term.to_expr()

        def of_values(values: Mapping[str, Expr]) -> Iterable[Expr]:
            return results(substitute(expr, values))

        name = self._built_in(kind, term, Calculation(term.position, "", term.variables, of_values))
        return form(term.position, name, *term.variables, result)

    def _built_in(self, kind: str, term: Node, nameless: BuiltIn) -> str:
        """Register a built-in, and return its name. The copies that a pool makes of a sentence share one table."""
        key = (kind, term.to_expr())
        if key not in self._built_ins:
            name = self._names.new("calculated")
            self._formulas[name] = (term.to_expr(), term.variables)
            self._built_ins[key] = nameless._replace(name=name)
        return self._built_ins[key].name


def _check_spellings(sentences: Sequence[Node], has_tuples: bool, tells_cases_apart: bool) -> None:
    """Raise `InfixFault` where KIF, which ignores case, would make one symbol of two."""
    first: dict[str, str] = {}
    for node in (node for sentence in sentences for node in sentence.walk() if node.spelling and not node.is_variable):
        written = node.written or node.spelling
        if first.setdefault(node.symbol, written) != written and tells_cases_apart:
            raise InfixFault(node.position, f"{written} and {first[node.symbol]} are one symbol in GDL: rename one")
        if has_tuples and node.symbol == TUPLE:
            raise InfixFault(node.position, f"{TUPLE} is the name that this sheet's nameless tuples get: rename it")


def _is_a_lost_operator(head: Node) -> bool:
    """Whether a head is really an operator. Full stops are optional, so `X is Y mod(2)` reads as two sentences."""
    return keyword(head) in ("is", "mod", "rem", "div", "xor", "rdiv") and not head.items[2:]


def _is_no_number(node: Node) -> bool:
    is_computed = sign_of(keyword(node)) and keyword(node) != NAMELESS
    return not (node.is_variable or is_computed or whole_number(node.spelling) is not None)


def _given_in(body: Iterable[Node]) -> set[str]:
    """The variables that may get their values without an equation being solved."""
    given = set()
    pending = list(body)
    while pending:
        node = pending.pop()
        name = keyword(node)
        if node.is_variable:
            given.add(node.symbol)
        elif name not in ("not", "distinct") and (sign_of(name) in ("", "=", "is") or name == NAMELESS):
            pending += node.items[1:]
    return given


def _is_linear(term: Node) -> bool:
    """Whether a term is linear in its one variable, as `2*X+1` is, so that clingo can solve for it."""
    signs = {sign_of(keyword(node)) for node in term.walk() if node.items}
    if not signs <= {"+", "-", "*"} or sum(node.is_variable for node in term.walk()) != 1:
        return False
    try:
        return _line(term.to_expr(), term.variables[0])[0] != 0
    except Unsupported as failure:
        raise InfixFault(term.position, str(failure)) from None


def _line(term: Expr, variable: str) -> tuple[int, int]:
    """The slope of a linear term, and its value at zero."""
    at_zero, at_one = (prolog_value(substitute(term, {variable: number})) for number in "01")
    return at_one - at_zero, at_zero


def _solutions(term: Expr, variable: str, value: Expr) -> Iterator[Expr]:
    slope, at_zero = _line(term, variable)
    number = whole_number(value)
    if number is not None and (number - at_zero) % slope == 0:
        yield str((number - at_zero) // slope)


def _prolog_values(term: Expr) -> list[Expr]:
    return [str(prolog_value(term))]


def _between(ends: Expr) -> Iterator[Expr]:
    return map(str, range(prolog_value(ends[1]), prolog_value(ends[2]) + 1))


def _is_a_number(kind: str, term: Expr) -> list[Expr]:
    digits = term.replace(".", "", 1) if kind == "number" and isinstance(term, str) else term
    return [] if whole_number(digits) is None else [HOLDS]


def _test(values_of: Results, key: Callable[[Expr], Any], comparison: Expr) -> list[Expr]:
    passes = _TESTS[sign_of(name_of(comparison))]
    lefts, rights = (list(map(key, values_of(side))) for side in args_of(comparison))
    return [HOLDS] if any(passes(left, right) for left in lefts for right in rights) else []


def _equation(left: Node, right: Node, *, holds: bool) -> Node:
    differ = form(left.position, "distinct", left, right)
    return form(left.position, "not", differ) if holds else differ


def _all_of(conditions: list[Node]) -> Node:
    return form(conditions[0].position, "and", *conditions) if len(conditions) > 1 else conditions[0]
