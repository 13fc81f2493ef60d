"""A rulesheet that has been read: its sentences, its rules in normal form and what is wrong with them."""

import bisect
import hashlib
import warnings
from collections.abc import Iterator, Sequence
from functools import cached_property

from ggp.errors import RuleWarning
from ggp.gdl.dependencies import Dependencies, Level
from ggp.gdl.normal_form import normalise
from ggp.gdl.parser import Node, parse
from ggp.gdl.percepts import MoveReport, find_move_report
from ggp.gdl.rules import GOAL, INIT, LEGAL, ROLE, SEES, TERMINAL, Relation, Rule, by_relation
from ggp.gdl.safety import Inputs, make_safe, required_inputs
from ggp.gdl.shape import shape_errors
from ggp.gdl.source import TOP, Position, Problem, Source, SourceError, error, warning
from ggp.gdl.stratify import stratify
from ggp.gdl.terms import Term, args_of, may_unify, to_text
from ggp.runtime.memory import collection_paused

CHANCE = "random"
"""The role that GDL-II reserves for dice and cards."""

_HIGHEST_LEVEL = {INIT: Level.STATIC, LEGAL: Level.STATE, GOAL: Level.STATE, TERMINAL: Level.STATE}


def seats_among(roles: Sequence[str]) -> list[int]:
    """The indices of the roles that take a player: all but chance."""
    return [index for index, role in enumerate(roles) if role != CHANCE]


class Rulesheet:
    """The rules of a game, parsed and checked.

    Only a syntax error is raised at once; the other problems are collected. `read` raises any error.
    """

    @collection_paused()
    def __init__(self, source: Source) -> None:
        self.source = source
        self.sentences: list[Node] = []
        problems = []
        for sentence in parse(source):
            if errors := shape_errors(sentence):
                problems += errors
            else:
                self.sentences.append(sentence)
        rules, unsafe = make_safe(normalise(self.sentences), self._locate)
        self.rules, unstratified = stratify(rules)
        self.definitions = by_relation(self.rules)
        self.dependencies = Dependencies(self.rules)
        self.roles = tuple(Term(to_text(args_of(rule.head)[0])) for rule in self.definitions.get(ROLE, ()))
        problems += [*unsafe, *unstratified, *self._role_problems(), *self._level_problems()]
        self.problems = sorted(set(problems))

    @classmethod
    def read(cls, source: Source) -> "Rulesheet":
        sheet = cls(source)
        # A missing role is more often the effect of another error than its cause.
        for problem in sorted(sheet.problems, key=lambda problem: problem.position == TOP):
            if problem.severity == "error":
                raise SourceError(source, problem)
        return sheet

    @classmethod
    def read_and_warn(cls, source: Source, stacklevel: int) -> "Rulesheet":
        """Each flaw is a `RuleWarning`. `stacklevel` counts from the caller, as it does for `warnings.warn`."""
        sheet = cls.read(source)
        for problem in sheet.problems:
            warnings.warn(source.describe(problem), RuleWarning, stacklevel=stacklevel + 1)
        return sheet

    @cached_property
    def kif(self) -> str:
        """The sentences in prefix syntax, one to a line, without comments, and with one spelling for each name."""
        spelling = self.spelling

        def spell(node: Node) -> str:
            if node.spelling:
                return spelling[node.symbol]
            return spell(node.items[0]) if len(node.items) == 1 else f"({' '.join(map(spell, node.items))})"

        return "\n".join(map(spell, self.sentences))

    @cached_property
    def digest(self) -> str:
        """SHA-256 of the rules. Comments, spacing and letter case do not change it."""
        return hashlib.sha256(self.kif.lower().encode()).hexdigest()

    @cached_property
    def spelling(self) -> dict[str, str]:
        """How each symbol was first written."""
        spelling: dict[str, str] = {}
        for sentence in self.sentences:
            for node in sentence.walk():
                if node.spelling:
                    spelling.setdefault(node.symbol, node.spelling)
        return spelling

    @cached_property
    def inputs(self) -> Inputs:
        return required_inputs(self.rules)

    @property
    def has_percepts(self) -> bool:
        return SEES in self.definitions

    @cached_property
    def move_report(self) -> MoveReport | None:
        return find_move_report(self.definitions.get(SEES, ()))

    @property
    def has_hidden_information(self) -> bool:
        return self.has_percepts and self.move_report is None

    def looks_ahead(self) -> list[Relation]:
        """The keywords that depend on something not yet known when they are evaluated."""
        return [relation for relation, level in _HIGHEST_LEVEL.items() if self.dependencies.level(relation) > level]

    def position_of(self, relation: Relation) -> Position:
        rules = self.definitions.get(relation)
        return rules[0].position if rules else TOP

    def _locate(self, rule: Rule, variable: str) -> Position:
        sentence = self.sentences[bisect.bisect_right(self.sentences, rule.position, key=lambda s: s.position) - 1]
        uses = (node.position for node in sentence.walk() if node.symbol == variable)
        return next((position for position in uses if position >= rule.position), rule.position)

    def _role_problems(self) -> Iterator[Problem]:
        if not self.roles:
            yield error(TOP, "there is no role: a game needs a fact such as (role white)")
        for rule in self.definitions.get(ROLE, ()):
            role = args_of(rule.head)[0]
            scored = any(may_unify(role, args_of(goal.head)[0]) for goal in self.definitions.get(GOAL, ()))
            if not scored and role != CHANCE:
                yield warning(rule.position, f"no rule gives {to_text(role)} a goal, so it always scores 0")

    def _level_problems(self) -> Iterator[Problem]:
        for relation in self.looks_ahead():
            for rule in self.definitions[relation]:
                for literal in rule.body:
                    if (level := self.dependencies.level(literal.relation)) > _HIGHEST_LEVEL[relation]:
                        early = "does" if level == Level.MOVES else "true"
                        yield warning(
                            literal.position, f"{relation[0]} must not depend on {early}, which is empty here"
                        )
