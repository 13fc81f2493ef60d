"""A rulesheet as procedures, compiled as they are needed."""

import functools
import itertools
import sys
from collections import defaultdict

from ggp.gdl.dependencies import Level
from ggp.gdl.rules import Relation, Rule
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.terms import args_of, to_text, variables
from ggp.reasoner.prover.codegen import compile_rule
from ggp.reasoner.prover.planner import JoinPlanner
from ggp.reasoner.prover.tables import (
    Family,
    Index,
    Memory,
    Mode,
    PartsOfTerms,
    Procedure,
    Row,
    RuleFunction,
    TermsOfParts,
)
from ggp.runtime.memory import collection_paused

_MAX_REMEMBERED_TERMS = 200_000
_FRAMES_PER_CALL = 6


class Procedures:
    """The procedures and the static facts of one rulesheet."""

    @collection_paused()
    def __init__(self, sheet: Rulesheet) -> None:
        self.parts = PartsOfTerms()
        self.terms = TermsOfParts()
        self.planner = JoinPlanner(sheet)
        self.in_cycle = sheet.dependencies.in_cycle
        self._sheet = sheet
        self._rules: dict[Relation, list[Rule]] = defaultdict(list)
        self._facts: dict[Family, list[Row]] = defaultdict(list)
        for rule in sheet.rules:
            if rule.is_fact:
                self._facts[rule.relation, None].append(tuple(map(to_text, args_of(rule.head))))
            else:
                self._rules[rule.relation].append(rule)
        self.static = Memory(self._facts)
        self.index = functools.cache(self._new_index)
        self.procedure = functools.cache(self._new_procedure)
        self._make_room_on_the_stack()

    def is_derived(self, relation: Relation) -> bool:
        return relation in self._rules

    def must_be_given(self, relation: Relation) -> frozenset[int]:
        return self._sheet.inputs.get(relation, frozenset())

    def compile(self, rule: Rule, mode: Mode) -> RuleFunction:
        given = itertools.chain(*map(variables, itertools.compress(args_of(rule.head), mode)))
        return compile_rule(rule, mode, self.planner.order(rule, given), self)

    def forget_if_large(self) -> None:
        """Empty the caches once they are large. A game that keeps making new terms would fill the memory."""
        if len(self.parts) + len(self.terms) > _MAX_REMEMBERED_TERMS:
            self.parts.clear()
            self.terms.clear()
            self.static = Memory(self._facts)

    def _new_index(self, family: Family, mode: Mode) -> Index:
        return Index(family, mode, self._sheet.dependencies.level(family[0]))

    def _new_procedure(self, relation: Relation, mode: Mode) -> Procedure:
        dependencies = self._sheet.dependencies
        facts = Index((relation, None), mode, Level.STATIC) if (relation, None) in self._facts else None
        level = dependencies.level(relation)
        recursive = dependencies.is_recursive(relation)
        return Procedure(relation, mode, level, recursive, facts, self._compile_procedure)

    @collection_paused()
    def _compile_procedure(self, procedure: Procedure) -> list[RuleFunction]:
        return [self.compile(rule, procedure.mode) for rule in self._rules.get(procedure.relation, ())]

    def _make_room_on_the_stack(self) -> None:
        """Let calls nest as deep as the longest chain of relations. They are pure Python, and need no C stack."""
        dependencies = self._sheet.dependencies
        depths: dict[Relation, int] = {}
        for component in dependencies.components:
            below = (depths.get(used, 0) for relation in component for used in dependencies.uses.get(relation, ()))
            depths.update(dict.fromkeys(component, 1 + max(below, default=0)))
        frames = _FRAMES_PER_CALL * max(depths.values(), default=0)
        if frames > 200:
            sys.setrecursionlimit(max(sys.getrecursionlimit(), 2000 + frames))
