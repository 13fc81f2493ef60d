"""The bodies of the dialect's rules as standard conditions. They run from left to right, and name facts bare."""

import functools
import itertools
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

from ggp.core.source import Problem, warning
from ggp.gdl.infix import TRANSITION, InfixFault, InfixLimit, conjuncts, sign_of
from ggp.gdl.names import Names
from ggp.gdl.nodes import Node, form
from ggp.gdl.numbers.built_ins import HOLDS, BuiltIn, Calculation, Comparison, Count, Unsupported
from ggp.gdl.rules import BASE, INIT, KEYWORDS, ROLE, TERMINAL, Relation
from ggp.gdl.shape import head_and_body, keyword
from ggp.gdl.stanford import functions
from ggp.gdl.stanford.calls import Calls
from ggp.gdl.stanford.outline import LEGAL, Outline, is_built_in, relation_of
from ggp.gdl.stanford.scope import BodyScope, uses_in
from ggp.gdl.terms import Expr, substitute
from ggp.wording import counted

GOAL = ("goal", 2)
_AS_IN_GDL = (ROLE, INIT, BASE, TERMINAL)
_ARITIES = {"same": 2, "distinct": 2, "exists": 2, "evaluate": 2, "countofall": 3, **dict.fromkeys(functions.ORDERS, 2)}
_SIGNS = {"=": "same", "!=": "distinct", "<": "less", "<=": "leq"}
_MOST_WAYS = 1000
_MOST_UNFOLDED = 300


class Conditions:
    """Translates conditions, and collects the calls, the built-ins and the warnings in them.

    Each method takes a scope, which it may change, and returns a scope for each way in which its condition can hold.
    Raises `InfixFault` for what cannot be translated.
    """

    def __init__(self, outline: Outline, names: Names, calls: Calls) -> None:
        self.built_ins: dict[str, BuiltIn] = {}
        self.problems: list[Problem] = []
        self._outline = outline
        self._names = names
        self._calls = calls
        self._unfolding: list[Relation] = []
        self._unfolded = 0

    def view_name(self, atom: Node) -> str:
        """The name of a view in the translation, which means nothing else in GDL."""
        relation = relation_of(atom)
        name, _ = relation
        if relation == GOAL:
            return self._names.of("ranked_goal", "goal")
        if name in KEYWORDS and relation not in _AS_IN_GDL:
            return self._names.of("legal_move" if relation == LEGAL else f"{name}_view", name)
        return (atom.items[0] if atom.items else atom).spelling

    def atom(self, node: Node, name: str = "") -> Node:
        """A fact of the state, or a view. A goal also has the rank of its rule."""
        if not self._outline.is_in_the_state(node):
            rank = self._names.at(node.position, "?rank", "_")
            ranking = [rank] if relation_of(node) == GOAL else []
            return form(node.position, name or self.view_name(node), *ranking, *node.items[1:])
        return form(node.position, "true", node)

    def all_of(self, nodes: Iterable[Node], scope: BodyScope) -> list[BodyScope]:
        ways = [scope]
        for part in (part for node in nodes for part in conjuncts(node)):
            ways = [after for way in ways for after in self._after(part, way)]
            if len(ways) > _MOST_WAYS:
                raise InfixLimit(part.position, f"there are more than the limit of {_MOST_WAYS:,} ways to get here")
        return ways

    def _after(self, node: Node, scope: BodyScope) -> list[BodyScope]:
        is_a_variable = node.is_variable
        node = scope.resolved(node)
        name = keyword(node)
        args = node.items[1:]
        if is_a_variable:
            self.problems.append(
                warning(node.position, "a variable as a condition is looked up as a fact of the state")
            )
            scope.passed.append(form(node.position, "true", node))
            if scope.is_seeking and scope.is_a_choice(node):
                scope.sought = None
            scope.bind(node)
            return [scope]
        if name == "or" and args:
            return self._any_of(node, scope)
        if name == "not" and len(args) == 1:
            return self._tested(args[0], scope, must_hold=False)
        if name in ("true", "false") and not args:
            return [scope] if name == "true" else []
        if name == TRANSITION:
            raise InfixFault(node.position, "==> belongs in an operation, after ::")
        if sign_of(name):
            if sign_of(name) != "=":  # The interpreter has no such signs, so nothing says what they do without values.
                _require_values(node, scope)
            return self._built_in(form(node.position, _SIGNS[sign_of(name)], *args), scope)
        return self._built_in(node, scope) if is_built_in(node) else self._called(node, scope)

    def _any_of(self, node: Node, scope: BodyScope) -> list[BodyScope]:
        """The ways through a disjunction. Its branches come together again if they bind the same variables."""
        ways = [way for choice, arg in enumerate(node.items[1:]) for way in self.all_of([arg], scope.branch(choice))]
        shared = {name for name, count in uses_in([node]).items() if count < scope.uses[name]}
        outcomes = {(*sorted(way.ground & shared), "", *sorted(way.unsure & shared)) for way in ways}
        if len(outcomes) != 1 or scope.is_seeking or any(way.aliases != scope.aliases for way in ways):
            return ways
        scope.ground |= ways[0].ground & shared
        scope.unsure = (scope.unsure | ways[0].unsure & shared) - scope.ground
        scope.passed.append(_disjunction(node, [way.passed[len(scope.passed) :] for way in ways]))
        return [scope]

    def _tested(self, operand: Node, scope: BodyScope, must_hold: bool) -> list[BodyScope]:
        """The ways through `not` or `exists`. A variable without a value stands for any, whatever it gets later."""
        _require_certainty(operand, scope)
        loose = {x.spelling: x.written for x in operand.walk() if x.is_variable and x.symbol not in scope.ground}
        renamed = {old: self._names.at(operand.position, old, written) for old, written in loose.items()}
        operand = operand.respelt(renamed)
        inside = scope.inside()
        inside.uses.update(uses_in([operand]))
        ways = [way.passed for way in self.all_of([operand], inside)]
        if not ways or not all(ways):
            always_holds = bool(ways)
            return [scope] if always_holds == must_hold else []
        found = _disjunction(operand, ways)
        if not scope.is_ground(found) and any(part.symbol in ("not", "or") for part in found.walk()):
            found = form(operand.position, "and", found)  # This keeps its own variables inside the negation.
        scope.passed.append(found if must_hold else form(operand.position, "not", found))
        return [scope]

    def _called(self, atom: Node, scope: BodyScope) -> list[BodyScope]:
        relation = relation_of(atom)
        outline = self._outline
        if relation in outline.facts and not outline.is_in_the_state(atom):
            name = self._names.shown(relation[0])
            self.problems.append(warning(atom.position, f"the sheet defines {name}, so this never looks at the state"))
        if scope.is_seeking and scope.is_a_choice(atom):
            rules = outline.views.get(relation, [])
            if rules and relation not in self._unfolding and self._unfolded + len(rules) <= _MOST_UNFOLDED:
                return self._unfold(atom, scope)
            scope.sought = None
        if relation not in outline.views:
            scope.passed.append(self.atom(atom))
            scope.bind(atom)
            return [scope]
        pattern = scope.pattern_of(atom)
        scope.passed.append(self.atom(atom, self._calls.name_for(pattern, self.view_name(atom))))
        for place, arg in enumerate(atom.items[1:]):
            scope.unsure |= set(arg.variables) - scope.ground
            if place not in self._calls.open_places.get(pattern, ()):
                scope.bind(arg)
        return [scope]

    def _unfold(self, atom: Node, scope: BodyScope) -> list[BodyScope]:
        """A way for each rule of the view, in their order."""
        ways = []
        relation = relation_of(atom)
        self._unfolding.append(relation)
        rules = self._outline.views[relation]
        self._unfolded += len(rules)
        for choice, rule in enumerate(rules):
            site = (atom.position, scope.choices, choice)
            variables = [node for node in rule.walk() if node.is_variable]
            rule = rule.respelt({x.spelling: self._names.at(site, x.spelling, x.written) for x in variables})
            head, body = head_and_body(rule)
            way = scope.branch(choice)
            way.uses.update(uses_in([rule]))
            if way.unify(head, atom):
                ways += self.all_of(body, way)
        self._unfolding.pop()
        return ways

    def _built_in(self, node: Node, scope: BodyScope) -> list[BodyScope]:
        name = keyword(node)
        args = node.items[1:]
        at = node.position
        if len(args) != _ARITIES.get(name, len(args)):
            raise InfixFault(at, f"{name} is built in, and takes {counted(_ARITIES[name], 'argument')}")
        match name:
            case "same":
                return [scope] if scope.unify(*args) else []
            case "distinct" if scope.is_ground(node):
                scope.passed.append(node)
                return [scope]
            case "distinct":
                ways = self._tested(form(at, "same", *args), scope, must_hold=False)
                return ways or self._never(node, "a variable that has no value yet is not distinct from anything")
            case "exists":
                return self._tested(args[1], scope, must_hold=True)
            case "countofall":
                return self._counted(node, scope)
            case "evaluate":
                return self._evaluated(args[0], args[1], scope)
        is_a_test = name == "mutex" or name in functions.ORDERS
        given = args if is_a_test else args[:-1]
        free = next(filter(scope.is_free, given), None)
        if free and name not in ("member", "setofall", "map", "true"):
            return self._never(node, f"{name} is built in, and {free.written} has no value yet")
        if not is_a_test and name not in functions.FUNCTIONS:
            raise InfixFault(at, f"the built-in {name} is not supported, and no rule of the sheet can replace it")
        term = form(at, name, *given)
        _require_values(term, scope)
        if name == "mutex":
            scope.passed += [form(at, "distinct", *pair) for pair in itertools.combinations(args, 2)]
            return [scope]
        if is_a_test:
            return self._compared(node, scope)
        try:
            functions.check_arguments(name, len(given))
        except Unsupported as failure:
            raise InfixFault(at, str(failure)) from None
        return self._calculated("applied", term, lambda call: functions.applied(name, call[1:]), args[-1], scope)

    def _compared(self, node: Node, scope: BodyScope) -> list[BodyScope]:
        name = keyword(node)
        (left, right) = node.items[1:]
        key: Callable[[Expr], Any] = functions.number_in
        if name.startswith("sym"):
            key = functools.partial(functions.text_of, written=self._names.shown)
        order = Comparison(node.position, "", node.variables, functools.cache(key), or_equal=name.endswith("leq"))
        if left.is_variable and right.is_variable and left.symbol != right.symbol:
            scope.passed.append(form(node.position, self._added("compared", node, order), left, right))
            return [scope]
        holds = form(node.position, HOLDS)
        return self._calculated("test", node, lambda pair: HOLDS if order.holds(*pair[1:]) else None, holds, scope)

    def _counted(self, node: Node, scope: BodyScope) -> list[BodyScope]:
        (template, condition, result) = node.items[1:]
        at = node.position
        both = form(at, "countofall", template, condition)
        _require_certainty(both, scope)
        shared = [name for name in both.variables if name in scope.ground]
        counted = [name for name in template.variables if name not in scope.ground]
        ways = self.all_of([condition], scope.inside())
        for way in ways:
            _require_values(template, way)
        found = _disjunction(condition, [way.passed for way in ways])
        key = (at, found.to_expr(), *shared)
        members = self._names.at(key, "counted")
        name = self._added(key, both, Count(at, "", shared, counted, found, members))
        scope.passed.append(form(at, name, *shared, result))
        scope.bind(result)
        return [scope]

    def _evaluated(self, expression: Node, result: Node, scope: BodyScope) -> list[BodyScope]:
        counts: list[Node] = []
        expression = self._without_counts(expression, counts)
        (scope,) = self.all_of(counts, scope)
        for part in expression.walk():
            if part.items and keyword(part) in ("if", "choose", "map", "setofall"):
                raise InfixFault(part.position, f"the built-in {keyword(part)} is not supported: define it by rules")
        free = next(filter(scope.is_free, expression.walk()), None)
        if free:
            return self._never(expression, f"evaluate is built in, and {free.written} has no value yet")
        _require_values(expression, scope)
        definitions = self._outline.definitions
        return self._calculated(
            "value", expression, lambda x: functions.FunctionEvaluator(definitions).value(x), result, scope
        )

    def _without_counts(self, term: Node, counts: list[Node]) -> Node:
        """A term with a variable for each count in it. The conditions that bind those are added to `counts`."""
        if relation_of(term) != ("countofall", 2):
            return term._replace(items=tuple(self._without_counts(item, counts) for item in term.items))
        number = form(term.position, self._names.at(term.position, "?count"))
        counts.append(form(term.position, *term.items, number))
        return number

    def _calculated(
        self, kind: str, term: Node, value_of: Callable[[Expr], "Expr | None"], result: Node, scope: BodyScope
    ) -> list[BodyScope]:
        expr = term.to_expr()

        def results(values: Mapping[str, Expr]) -> list[Expr]:
            value = value_of(substitute(expr, values))
            return [value] if value else []

        name = self._added(kind, term, Calculation(term.position, "", term.variables, results))
        scope.passed.append(form(term.position, name, *term.variables, result))
        scope.bind(result)
        return [scope]

    def _added(self, kind: Hashable, term: Node, nameless: BuiltIn) -> str:
        """The name of a built-in, which is the same whenever its rule is translated."""
        wanted = "count" if isinstance(nameless, Count) else "calculated"
        name = self._names.at((kind, term.position, term.to_expr()), wanted, keyword(term))
        self.built_ins[name] = nameless._replace(name=name)
        self._names.formulas[name] = (term.to_expr(), nameless.variables)
        return name

    def _never(self, node: Node, cause: str) -> list[BodyScope]:
        self.problems.append(warning(node.position, f"{cause}, so this never holds"))
        return []


def _require_certainty(node: Node, scope: BodyScope) -> None:
    unsure = next((part for part in node.walk() if part.symbol in scope.unsure), None)
    if unsure:
        cause = f"what this means depends on whether {unsure.written} has a value yet, and the rules do not tell"
        raise InfixFault(unsure.position, f"{cause}: put a condition before it that gives one")


def _require_values(node: Node, scope: BodyScope) -> None:
    loose = next((part for part in node.walk() if part.is_variable and part.symbol not in scope.ground), None)
    if loose:
        raise InfixFault(
            loose.position, f"{loose.written} may have no value here: put a condition first that gives one"
        )


def _disjunction(source: Node, ways: list[list[Node]]) -> Node:
    branches = [own[0] if len(own) == 1 else form(source.position, "and", *own) for own in ways]
    return branches[0] if len(branches) == 1 else form(source.position, "or", *branches)
