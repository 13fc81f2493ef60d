"""A rulesheet that has been read: its sentences, its rules in normal form and what is wrong with them."""

import bisect
import contextlib
import hashlib
import math
import re
import warnings
from collections.abc import Iterator
from functools import cached_property

from ggp.core.source import TOP, Position, Problem, Source, SourceError, error, warning
from ggp.core.terms import Term, rename
from ggp.core.traits import CHANCE
from ggp.errors import LimitError, RuleWarning
from ggp.gdl.arithmetic import Arithmetic
from ggp.gdl.brackets import rule_cut_short, worth_trying
from ggp.gdl.dependencies import Dependencies, Level
from ggp.gdl.infix import is_infix, signs_in
from ggp.gdl.inputs import Inputs, required_inputs
from ggp.gdl.maps import LevelSource
from ggp.gdl.nodes import Node
from ggp.gdl.normal_form import normalise
from ggp.gdl.notation import Notation
from ggp.gdl.parser import faults_in, parse
from ggp.gdl.percepts import MoveReport, find_move_report
from ggp.gdl.rules import (
    DOES,
    GOAL,
    INIT,
    KEYWORDS,
    LEGAL,
    NEXT,
    ROLE,
    SEES,
    TERMINAL,
    TRUE,
    Relation,
    Rule,
    by_relation,
    is_helper,
    relation_of,
)
from ggp.gdl.safety import make_safe
from ggp.gdl.shape import shape_errors
from ggp.gdl.stanford.outline import is_in_the_dialect
from ggp.gdl.stanford.translation import Translation
from ggp.gdl.stops import STOPPED
from ggp.gdl.stratify import stratify
from ggp.gdl.terms import Expr, args_of, is_variable, may_unify, name_of, to_text
from ggp.runtime.memory import collection_paused

_HIGHEST_LEVEL = {INIT: Level.STATIC, LEGAL: Level.STATE, GOAL: Level.STATE, TERMINAL: Level.STATE}


class Rulesheet:
    """The rules of a game, parsed and checked.

    Only a syntax error or a stray parenthesis is raised at once. Other problems are collected, and `read` raises them.
    """

    @collection_paused()
    def __init__(self, source: Source, *, blames_brackets: bool = True) -> None:
        self.source = source
        try:
            self._read()
            errors = sum(problem.severity == "error" for problem in self.problems)
        except SourceError as failure:
            is_suspect = blames_brackets and not isinstance(failure, LimitError)
            stray = self._stray_bracket(math.inf) if is_suspect else None
            raise stray or failure from None
        if not blames_brackets:
            return
        stray = self._stray_bracket(errors) if errors else None
        if stray:
            raise stray
        cut_short = rule_cut_short(self.sentences)
        if cut_short:
            raise SourceError(source, next((x.problem for x in worth_trying(source) if x.is_early), cut_short))

    def _read(self) -> None:
        sentences = parse(self.source)
        self.written = sentences
        """The sentences before any translation."""
        self.notation = Notation()
        problems = []
        if is_infix(self.source.text):
            with faults_in(self.source):
                translation = (
                    Translation(sentences)
                    if is_in_the_dialect(sentences)
                    else Arithmetic(sentences, signs_in(self.source.text))
                )
            self.notation = translation
            sentences = tuple(translation.sentences)
            problems = translation.problems
        self.sentences: list[Node] = []
        for sentence in sentences:
            errors = shape_errors(sentence)
            if errors:
                problems += errors
            else:
                self.sentences.append(sentence)
        rules, unsafe = make_safe(normalise(self.sentences), self._locate, self.notation.show)
        self.rules, unstratified = stratify(rules, self.notation.show)
        # The dialect is run from the goal down, so what can be played that way is no flaw in it.
        problems += [x for x in (*unsafe, *unstratified) if x.severity == "error" or not self.notation.has_operations]
        self.definitions = by_relation(self.rules)
        self.dependencies = Dependencies(self.rules)
        self.roles = tuple(Term(to_text(args_of(rule.head)[0])) for rule in self.definitions.get(ROLE, ()))
        problems += [*self._role_problems(), *self._level_problems(), *self._later_languages()]
        self.problems = sorted(set(problems))

    def _stray_bracket(self, errors: float) -> SourceError | None:
        """The error for the parenthesis that, if moved to where the indentation says, leaves the fewest errors."""
        stray = None
        for problem, _, mended in worth_trying(self.source):
            with contextlib.suppress(SourceError):
                sheet = Rulesheet(Source(self.source.name, mended()), blames_brackets=False)
                left = sum(problem.severity == "error" for problem in sheet.problems)
                if left < errors:
                    stray = SourceError(self.source, problem)
                    errors = left
        return stray

    @classmethod
    def read(cls, source: Source) -> "Rulesheet":
        """Read a sheet, and raise `SourceError` for its first error."""
        sheet = cls(source)
        # A missing role is more often the effect of another error than its cause.
        for problem in sorted(sheet.problems, key=lambda problem: problem.position == TOP):
            if problem.severity == "error":
                raise SourceError(source, problem)
        return sheet

    @classmethod
    def read_and_warn(cls, source: Source, stacklevel: int) -> "Rulesheet":
        """As `read`, with a `RuleWarning` for each flaw. `stacklevel` counts from the caller, as in `warnings.warn`."""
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

    def as_written(self, text: str) -> str:
        """A term or a condition, given in KIF, in the sheet's own notation and spelling."""
        return self.notation.show(text) if self.notation.is_infix else rename(text, self.spelling)

    def sentence_at(self, position: Position) -> str:
        """The author's text of the sentence that a place lies in, on one line and without comments."""
        starts = [sentence.position for sentence in self.written]
        number = max(0, bisect.bisect_right(starts, position) - 1)
        start = starts[number]
        end = starts[number + 1] if number + 1 < len(starts) else None
        lines = self.source.text.split("\n")[start.line - 1 : end and end.line]
        lines[-1] = lines[-1][: end and end.column - 1]
        lines[0] = lines[0][start.column - 1 :]
        comment = "[;%].*" if self.notation.is_infix else ";.*"
        return " ".join(re.sub(comment, "", "\n".join(lines)).split())

    @cached_property
    def own_rules(self) -> list[Rule]:
        """The rules that the author has written for this game, without those that a translation or a level adds."""
        if isinstance(self.source, LevelSource):
            return []
        written = {node.symbol for sentence in self.written for node in sentence.walk()} | KEYWORDS.keys()

        def is_written(atom: Expr) -> bool:
            relation = relation_of(atom)
            subject = args_of(atom)[-1] if relation in (TRUE, NEXT, DOES, LEGAL) else atom
            is_open = is_variable(subject) and not self.notation.has_operations
            return is_helper(relation) or is_open or (name_of(subject) in written and not is_variable(subject))

        return [rule for rule in self.rules if is_written(rule.head) and all(is_written(x.atom) for x in rule.body)]

    @cached_property
    def inputs(self) -> Inputs:
        return required_inputs(self.rules)

    @property
    def can_be_stopped(self) -> bool:
        """Whether a state may be one that its rules cannot go on from. See `ggp.gdl.stops`."""
        return STOPPED in self.definitions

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
        """Where a variable first stands in the sentence that a rule came from."""
        end = bisect.bisect_right(self.sentences, rule.position, key=lambda sentence: sentence.position)
        first = bisect.bisect_left(self.sentences, self.sentences[end - 1].position, key=lambda x: x.position)
        uses = (x.position for sentence in self.sentences[first:end] for x in sentence.walk() if x.symbol == variable)
        return next((position for position in uses if position >= rule.position), rule.position)

    def _role_problems(self) -> Iterator[Problem]:
        if not self.roles:
            yield error(TOP, "there is no role: a game needs a fact such as " + self.notation.show("(role white)"))
        for rule in self.definitions.get(ROLE, ()):
            role = args_of(rule.head)[0]
            scored = any(may_unify(role, args_of(goal.head)[0]) for goal in self.definitions.get(GOAL, ()))
            if not scored and role != CHANCE:
                yield warning(rule.position, f"no rule gives {to_text(role)} a goal, so it always scores 0")

    def _later_languages(self) -> Iterator[Problem]:
        defined = {name for name, _ in self.definitions}
        for literal in (x for rule in self.rules for x in rule.body if x.relation in (("knows", 1), ("knows", 2))):
            if "knows" not in defined:
                yield error(
                    literal.position, "knows belongs to GDL-III, which is not supported: only GDL and GDL-II are"
                )

    def _level_problems(self) -> Iterator[Problem]:
        for relation in self.looks_ahead():
            for rule in self.definitions[relation]:
                for literal in rule.body:
                    level = self.dependencies.level(literal.relation)
                    if level > _HIGHEST_LEVEL[relation]:
                        early = "does" if level == Level.MOVES else "true"
                        yield warning(
                            literal.position, f"{relation[0]} must not depend on {early}, which is empty here"
                        )
