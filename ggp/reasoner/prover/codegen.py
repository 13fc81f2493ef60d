"""One rule, in one mode, as a Python function of nested loops.

    (<= (above ?x ?y) (true (on ?x ?z)) (above ?z ?y))      called with ?x given

    def f1(scope, out, key):
        v2, = key
        t3 = scope.stored(k4)
        for v5, in t3.get((v2,), ()):
            out.wait(k6, (v5,), f7, (v2, v5,))

No text of the rulesheet gets into that source: variables are numbered, and symbols are looked up by number.
"""

import functools
import itertools
from collections.abc import Iterable, Sequence
from typing import Protocol, cast

from ggp.gdl.rules import DISTINCT, DOES, TRUE, Literal, Relation, Rule, relation_of
from ggp.gdl.terms import Expr, args_of, is_variable, to_text, variables
from ggp.reasoner.prover.tables import (
    MAX_ANSWERS,
    Family,
    Index,
    Mode,
    PartsOfTerms,
    Procedure,
    RuleFunction,
    TermsOfParts,
    too_many_answers,
)

_MAX_LOOPS = 16  # Python refuses more than 20 nested blocks.


class Linker(Protocol):
    """What compiled rules refer to."""

    parts: PartsOfTerms
    terms: TermsOfParts

    def index(self, family: Family, mode: Mode) -> Index: ...
    def procedure(self, relation: Relation, mode: Mode) -> Procedure: ...
    def is_derived(self, relation: Relation) -> bool: ...
    def in_cycle(self, head: Relation, used: Relation) -> bool: ...
    def must_be_given(self, relation: Relation) -> frozenset[int]: ...


def compile_rule(rule: Rule, mode: Mode, ordered_body: Sequence[Literal], linker: Linker) -> RuleFunction:
    """A function `(scope, out, key)` that adds the rule's answers to `out`."""
    writer = _Writer(rule, linker)
    head = args_of(rule.head)
    entry = writer.begin_function("key")
    writer.unpack(list(itertools.compress(head, mode)), "{} = key")
    for literal in ordered_body:
        writer.literal(literal)
    writer.line(f"out.add({writer.row(arg for arg, given in zip(head, mode, strict=True) if not given)})")
    if all(mode):
        writer.line("return")
    elif len(rule.head_variables) > 1:  # Its answers are a product, which could fill the memory.
        writer.namespace["refuse"] = functools.partial(too_many_answers, rule.relation)
        writer.line(f"if len(out) > {MAX_ANSWERS}: refuse()")
    exec("\n".join(itertools.chain(*writer.functions)), writer.namespace)
    return cast(RuleFunction, writer.namespace[entry])


def _stored_view(literal: Literal) -> tuple[Family, tuple[Expr, ...]]:
    """The stored rows that a literal reads, and its arguments there. `(true (cell ?x ?y b))` reads the cells."""
    if literal.relation in (TRUE, DOES) and not is_variable(literal.args[-1]):
        term = literal.args[-1]
        return (literal.relation, relation_of(term)), (*literal.args[:-1], *args_of(term))
    return (literal.relation, None), literal.args


def _tuple(items: Iterable[str]) -> str:
    return f"({''.join(f'{item}, ' for item in items)})"


class _Writer:
    """Writes the source of one rule's functions, and gathers the objects that it names."""

    def __init__(self, rule: Rule, linker: Linker) -> None:
        self.functions: list[list[str]] = []
        self.namespace: dict[str, object] = {"parts": linker.parts, "terms": linker.terms}
        self._rule = rule
        self._linker = linker
        self._locals: dict[str, str] = {}
        self._numbers = itertools.count(1)
        self._loops = 0

    def begin_function(self, *parameters: str, name: str | None = None) -> str:
        name = name or self._fresh("f")
        self.functions.append([f"def {name}(scope, out, {', '.join(parameters)}):"])
        self._loops = 0
        return name

    def line(self, code: str) -> None:
        self.functions[-1].append("    " * (self._loops + 1) + code)

    def literal(self, literal: Literal) -> None:
        if literal.relation == DISTINCT:
            same = " and ".join(f"{self._value(a)} == {self._value(b)}" for a, b in literal.compared_pairs())
            self._give_up_if(same if literal.positive else f"not ({same})")
        elif self._linker.in_cycle(self._rule.relation, literal.relation):
            self._recursive_call(literal)
        else:
            rows, wanted = self._lookup(literal)
            if not wanted:
                self._give_up_if(f"not {rows}" if literal.positive else rows)
            elif self._loops < _MAX_LOOPS:
                self._loop(wanted, rows)
            else:
                rest = self._fresh("f")
                self.line(f"{rest}(scope, out, {rows}, {', '.join(self._locals.values())})")
                self._continue_in(rest, wanted)

    def row(self, args: Iterable[Expr]) -> str:
        return _tuple([self._value(arg) for arg in args])

    def unpack(self, patterns: Sequence[Expr], statement: str, opens_loop: bool = False) -> None:
        """Write a statement that takes a row apart, and then match each of its values against a pattern."""
        targets = []
        unmatched = []
        for pattern in patterns:
            target = self._fresh("v")
            targets.append(target)
            if isinstance(pattern, str) and is_variable(pattern) and pattern not in self._locals:
                self._locals[pattern] = target
            else:
                unmatched.append((pattern, target))
        self.line(statement.format(_tuple(targets)))
        if opens_loop:
            self._loops += 1
        for pattern, target in unmatched:
            self._match(pattern, target)

    def _match(self, pattern: Expr, value: str) -> None:
        if self._is_known(pattern):
            self._give_up_if(f"{value} != {self._value(pattern)}")
            return
        parts = self._fresh("p")
        self.line(f"{parts} = parts[{value}]")
        self._give_up_if(f"len({parts}) != {len(pattern)}")
        self.unpack(pattern, f"{{}} = {parts}")

    def _lookup(self, literal: Literal) -> tuple[str, list[Expr]]:
        """Code for the rows that answer a literal, and the arguments that those rows hold."""
        family, args = _stored_view(literal)
        mode = tuple(map(self._is_known, args))
        key, wanted = self._split(args, mode)
        if self._linker.is_derived(literal.relation):
            return f"scope.call({self._constant(self._linker.procedure(literal.relation, mode))}, {key})", wanted
        table = self._fresh("t")
        self.functions[-1].insert(1, f"    {table} = scope.stored({self._constant(self._linker.index(family, mode))})")
        return f"{table}.get({key}, ())", wanted

    def _recursive_call(self, literal: Literal) -> None:
        # A term built for a recursive call could grow with each call, so it is matched against the answers instead.
        required = self._linker.must_be_given(literal.relation)
        mode = tuple(
            self._is_known(arg) and (isinstance(arg, str) or not variables(arg) or i in required)
            for i, arg in enumerate(literal.args)
        )
        key, wanted = self._split(literal.args, mode)
        procedure = self._constant(self._linker.procedure(literal.relation, mode))
        rest = self._fresh("f")
        self.line(f"out.wait({procedure}, {key}, {rest}, {_tuple(self._locals.values())})")
        self._continue_in(rest, wanted)

    def _split(self, args: Sequence[Expr], mode: Mode) -> tuple[str, list[Expr]]:
        wanted = [arg for arg, given in zip(args, mode, strict=True) if not given]
        return self.row(itertools.compress(args, mode)), wanted

    def _continue_in(self, function: str, wanted: Sequence[Expr]) -> None:
        self.begin_function("rows", *self._locals.values(), name=function)
        self._loop(wanted, "rows")

    def _loop(self, wanted: Sequence[Expr], rows: str) -> None:
        self.unpack(wanted, f"for {{}} in {rows}:", opens_loop=True)

    def _give_up_if(self, condition: str) -> None:
        self.line(f"if {condition}: {'continue' if self._loops else 'return'}")

    def _is_known(self, expr: Expr) -> bool:
        return variables(expr) <= self._locals.keys()

    def _value(self, expr: Expr) -> str:
        if not variables(expr):
            return self._constant(to_text(expr))
        if isinstance(expr, str):
            return self._locals[expr]
        parts = self.row(expr)
        name = self._fresh("v")
        self.line(f"{name} = terms[{parts}]")
        return name

    def _constant(self, value: object) -> str:
        name = self._fresh("k")
        self.namespace[name] = value
        return name

    def _fresh(self, prefix: str) -> str:
        return f"{prefix}{next(self._numbers)}"
