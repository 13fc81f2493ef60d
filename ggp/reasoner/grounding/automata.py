"""Static conditions on several variables at once, such as "these nine digits all differ", as automata.

Such a condition has too many instances to list. An automaton reads the variables one by one, and needs only a table
of steps for each. Those are joined by its states, so the rule can then be split.

The widest conditions of a rule share one deterministic automaton. A narrower one gets its own, whose state is a guess
at the condition's box.
"""

import contextlib
import itertools
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeAlias

from ggp.gdl.dependencies import Dependencies, Level
from ggp.gdl.rules import Helpers, Literal, Rule, variables_in
from ggp.gdl.terms import Expr, compound, name_of
from ggp.reasoner.grounding.boxes import Box, BoxFinder, Unsuitable

AutomatonState: TypeAlias = tuple[frozenset[Box], ...]
"""For each condition, the ways that are left, as boxes over the remaining variables."""
_Steps: TypeAlias = list[tuple[str, Expr, str]]

_WIDE = 7
_SEVERAL = 3
_LEAST_INSTANCES_A_STEP = 8
_MOST_STATES = 2000


def with_automata(rules: list[Rule]) -> list[Rule]:
    """The rules, with steps in place of the large static conditions that are made of tests on single variables."""
    maker = _AutomatonMaker(rules)
    return [maker.rewrite(rule) for rule in rules] + maker.steps


class _AutomatonMaker:
    def __init__(self, rules: list[Rule]) -> None:
        self.steps: list[Rule] = []
        self._dependencies = Dependencies(rules)
        self._finder = BoxFinder(rules)
        self._names = Helpers("step")
        self._numbers = itertools.count()

    def rewrite(self, rule: Rule) -> Rule:
        static = [x for x in rule.body if self._dependencies.level(x.relation) == Level.STATIC]
        if len(static) == len(rule.body):
            return rule
        wide = [literal for literal in static if len(literal.variables) >= _WIDE]
        if wide:
            with contextlib.suppress(Unsuitable):
                return self._read_together(rule, wide)
        for condition in static:
            if len(condition.variables) >= _SEVERAL and _is_the_only_tie(condition, rule):
                with contextlib.suppress(Unsuitable):
                    rule = self._read_by_guessing(rule, condition)
        return rule

    def _read_together(self, rule: Rule, conditions: list[Literal]) -> Rule:
        names = sorted(variables_in(conditions))
        start = tuple(frozenset(self._finder.boxes(condition, names)) for condition in conditions)
        return self._with_steps(rule, conditions, names, list(_tables_of_steps(start, len(names))))

    def _read_by_guessing(self, rule: Rule, condition: Literal) -> Rule:
        names = sorted(condition.variables)
        return self._with_steps(rule, [condition], names, _tables_of_guesses(self._finder.boxes(condition, names)))

    def _with_steps(self, rule: Rule, conditions: list[Literal], names: list[str], tables: list[_Steps]) -> Rule:
        """The rule with a step for each variable in place of the conditions."""
        body = [literal for literal in rule.body if literal not in conditions]
        state = f"? state {next(self._numbers)}"
        for place, (name, table) in enumerate(zip(names, tables, strict=True)):
            step = self._names.new_atom((f"{state} {place}", name, f"{state} {place + 1}"))
            self.steps += [Rule(compound(name_of(step), *row)) for row in table]
            body.append(Literal(step, position=rule.position))
        return replace(rule, body=tuple(body))


def _is_the_only_tie(condition: Literal, rule: Rule) -> bool:
    """Whether each of a condition's variables could be projected away by itself, but for that condition."""
    others = (literal for literal in rule.body if literal != condition)
    is_in_the_head = bool(condition.variables & rule.head_variables)
    return not is_in_the_head and all(len(literal.variables & condition.variables) <= 1 for literal in others)


def _tables_of_guesses(boxes: list[Box]) -> list[_Steps]:
    """For each variable, the steps of an automaton that stays in one box, if they are far fewer than the instances."""
    sizes = [[len(values or ()) for values in box] for box in boxes]
    is_unlimited = any(None in box for box in boxes)
    if is_unlimited or sum(map(math.prod, sizes)) <= _LEAST_INSTANCES_A_STEP * sum(map(sum, sizes)):
        raise Unsuitable
    return [
        [(str(box), value, str(box)) for box, values in enumerate(column) for value in sorted(values, key=str)]
        for column in zip(*boxes, strict=True)
    ]


def _tables_of_steps(start: AutomatonState, variables: int) -> Iterator[_Steps]:
    """For each variable, the automaton's transitions: a state, a value, and the state that follows."""
    states = {start: "0"}
    for _ in range(variables):
        following: dict[AutomatonState, str] = {}
        table = []
        for state, name in states.items():
            for value in _next_values(state):
                after = tuple(_after(boxes, value) for boxes in state)
                if all(after):
                    table.append((name, value, following.setdefault(after, str(len(following)))))
        yield table
        states = following
        if len(states) > _MOST_STATES:
            raise Unsuitable


def _next_values(state: AutomatonState) -> list[Expr]:
    """All that may come next, by the first condition that limits them in each of its ways."""
    for boxes in state:
        if all(box[0] is not None for box in boxes):
            return sorted({value for box in boxes for value in box[0] or ()}, key=str)
    raise Unsuitable


def _after(boxes: frozenset[Box], value: Expr) -> frozenset[Box]:
    return frozenset(box[1:] for box in boxes if box[0] is None or value in box[0])
