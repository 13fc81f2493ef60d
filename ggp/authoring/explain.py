"""Why a sentence holds in a state, or why it does not."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ggp.core.engine import Facts
from ggp.core.game import Game, State, facts_of
from ggp.core.terms import rename
from ggp.gdl.dependencies import Level
from ggp.gdl.inputs import needs
from ggp.gdl.question import parse_question
from ggp.gdl.rules import DISTINCT, DOES, TRUE, Literal, Relation, Rule, is_helper, variables_in
from ggp.gdl.terms import args_of, match, to_text
from ggp.reasoner.game import prover_of, rules_of

_GIVEN = {TRUE: "in the state", DOES: "among the moves", DISTINCT: "so"}
_MOST_LEVELS = 40
_MOST_STEPS = 150


class ProofLine(NamedTuple):
    """One line of an explanation. It supports the nearest step above it that is less deep."""

    depth: int
    sentence: str
    reason: str
    line: int | None = None


class Explanation(NamedTuple):
    holds: bool
    steps: list[ProofLine]


class DeadEnd(NamedTuple):
    """How far the body of a rule gets before a condition fails."""

    rule: Rule
    given: dict[str, str]
    """The values that its head was asked with."""
    passed: list[Literal]
    literal: Literal | None
    """The first condition that does not hold after those."""
    values: dict[str, str]
    """One way to make the passed ones hold."""


class _Goal(NamedTuple):
    relation: Relation
    args: tuple[str, ...]


class _Instance(NamedTuple):
    """A rule, and values of its variables that make its body hold."""

    rule: Rule
    values: dict[str, str]


def explain(
    game: Game, state: State, sentence: str, moves: Sequence[str] = (), depth: int | None = None
) -> Explanation:
    """Whether a sentence holds, and the steps of the reason, through `depth` levels of rules.

    For a sentence with variables, the proof is that of its first instance. Without a `depth`, a proof is whole, and a
    failure goes as deep as fits on a few pages.
    """
    question = parse_question(sentence, rules_of(game))
    explainer = Explainer(game, facts_of(state), moves)
    solutions = explainer.solve([question], {})
    if solutions:
        steps = explainer.proof(question, solutions[0])
        return Explanation(True, [step for step in steps if depth is None or step.depth <= depth])
    shown = list(explainer.failure(question, depth or 1))
    if depth:
        return Explanation(False, shown)
    for levels in range(2, _MOST_LEVELS):
        deeper = list(itertools.islice(explainer.failure(question, levels), _MOST_STEPS + 1))
        if len(deeper) > _MOST_STEPS or deeper == shown:
            break
        shown = deeper
    return Explanation(False, shown)


def facts_behind_the_end(game: Game, state: State) -> set[str]:
    """The facts that one proof of `terminal` rests on. There are none while the game goes on."""
    if not game.is_terminal(state):
        return set()
    return {
        goal.args[0]
        for goal in Explainer(game, facts_of(state), ()).premises(Literal("terminal"))
        if goal.relation == TRUE
    }


def rule_behind_the_end(game: Game, state: State) -> Rule:
    """The rule that has ended the game. One that only passes another on, as `(<= terminal won)` does, is skipped."""
    return Explainer(game, facts_of(state), ()).telling_rule(Literal("terminal"))


def _goal(literal: Literal, values: dict[str, str]) -> _Goal:
    return _Goal(literal.relation, tuple(rename(to_text(arg), values) for arg in literal.args))


class Explainer:
    """Reasons about one state, and the joint move that is made in it."""

    def __init__(self, game: Game, state: Facts, moves: Sequence[str]) -> None:
        self._sheet = rules_of(game)
        self._prover = prover_of(game)
        self._facts = state
        self._moves = moves
        self._chosen: dict[_Goal, _Instance] = {}

    def solve(self, body: Sequence[Literal], values: dict[str, str]) -> list[dict[str, str]]:
        return self._prover.solutions(body, values, self._facts, self._moves)

    def proof(self, question: Literal, solution: dict[str, str]) -> Iterator[ProofLine]:
        pending = [(0, question, solution)]
        shown = set()
        while pending:
            depth, literal, values = pending.pop()
            text = self._text(literal, values)
            goal = _goal(literal, values)
            if literal.relation in _GIVEN:
                yield ProofLine(depth, text, _GIVEN[literal.relation] if literal.positive else "as that is not so")
            elif not literal.positive:
                yield ProofLine(depth, text, "as that has no proof")
            elif goal in shown:
                yield ProofLine(depth, text, "shown above")
            else:
                rule, bindings = self._justify(goal)
                if not is_helper(literal.relation):
                    yield ProofLine(depth, text, "by the rule" if rule.body else "a fact", rule.position.line)
                    if rule.body:
                        shown.add(goal)
                    depth += 1
                pending += [(depth, condition, bindings) for condition in reversed(rule.body)]

    def premises(self, sentence: Literal) -> list[_Goal]:
        """All that a proof of a sentence without variables finds to hold."""
        goals = [_goal(sentence, {})]
        found = set(goals)
        for goal in goals:
            if goal.relation in _GIVEN:
                continue
            rule, values = self._justify(goal)
            for premise in (_goal(x, values) for x in rule.body if x.binds):
                if premise not in found:
                    found.add(premise)
                    goals.append(premise)
        return goals

    def telling_rule(self, sentence: Literal) -> Rule:
        """The first rule in a proof of a sentence that does more than ask for one other relation of the state."""
        dependencies = self._sheet.dependencies
        rule, values = self._justify(_goal(sentence, {}))
        while True:
            changing = [x for x in rule.body if dependencies.level(x.relation) > Level.STATIC]
            if len(changing) != 1:
                return rule
            (first,) = changing
            if not first.binds or first.relation in _GIVEN or dependencies.is_recursive(first.relation):
                return rule
            rule, values = self._justify(_goal(first, values))

    def failure(self, question: Literal, levels: int) -> Iterator[ProofLine]:
        text = self._text(question, {})
        if not any(self._rules_for(_goal(question, {}))):
            yield ProofLine(0, text, self._missing(question))
            return
        yield ProofLine(0, text, "every rule that fits it stops")
        yield from self._stops(question, {}, 1, levels, {_goal(question, {})})

    def dead_ends(self, literal: Literal, values: dict[str, str]) -> Iterator[DeadEnd]:
        """For each rule that fits a literal which does not hold, where it stops."""
        for rule, given in self._rules_for(_goal(literal, values)):
            yield self._run_until_stuck(rule, given)

    def _stops(
        self, failed: Literal, values: dict[str, str], depth: int, levels: int, seen: set[_Goal]
    ) -> Iterator[ProofLine]:
        for rule, given, passed, literal, found in self.dead_ends(failed, values):
            head = Literal(rule.head)
            line = rule.position.line
            yield ProofLine(
                depth, self._text(head, given), "this way" if is_helper(rule.relation) else "the rule", line
            )
            if not literal:
                yield ProofLine(depth + 1, self._text(head, found), "holds, but is not what was asked", line)
                continue
            yield from (ProofLine(depth + 1, self._text(x, found), "holds", x.position.line) for x in passed)
            yield ProofLine(depth + 1, self._text(literal, found), "stops here", literal.position.line)
            if levels > 1 and literal.relation != DISTINCT:
                yield from self._cause(literal, found, depth + 2, levels - 1, seen)

    def _cause(
        self, literal: Literal, values: dict[str, str], depth: int, levels: int, seen: set[_Goal]
    ) -> Iterator[ProofLine]:
        """Why a condition does not hold: a proof of what it denies, a fact that is missing, or its own rules."""
        atom = Literal(literal.atom)
        goal = _goal(literal, values)
        if not literal.positive:
            steps = self.proof(atom, values)
            yield from (step._replace(depth=depth + step.depth) for step in steps if step.depth <= levels)
        elif goal in seen:
            yield ProofLine(depth, self._text(atom, values), "shown above")
        elif not any(self._rules_for(goal)):
            yield ProofLine(depth, self._text(atom, values), self._missing(literal))
        else:
            seen.add(goal)
            yield from self._stops(literal, values, depth, levels, seen)

    def _missing(self, literal: Literal) -> str:
        if literal.relation in _GIVEN:
            return f"not {_GIVEN[literal.relation]}"
        rules = self._sheet.definitions.get(literal.relation, ())
        return "no such fact" if rules and all(rule.is_fact for rule in rules) else "no rule fits it"

    def _run_until_stuck(self, rule: Rule, given: dict[str, str]) -> DeadEnd:
        """Go through the body as it was written, but hold each test back until its variables have values."""
        passed: list[Literal] = []
        waiting = list(rule.body)
        values = given
        while ready := [x for x in waiting if needs(x, self._sheet.inputs) <= variables_in(passed).union(given)]:
            literal = ready[0]
            waiting.remove(literal)
            solutions = self.solve([*passed, literal], given)
            if not solutions:
                return DeadEnd(rule, given, passed, literal, values)
            passed.append(literal)
            values = solutions[0]
        return DeadEnd(rule, given, passed, None, values)

    def _rules_for(self, goal: _Goal) -> Iterator[_Instance]:
        for rule in self._sheet.definitions.get(goal.relation, ()):
            values: dict[str, str] = {}
            pairs = zip(args_of(rule.head), goal.args, strict=True)
            if all(match(pattern, arg, values, wildcards=True) for pattern, arg in pairs):
                yield _Instance(rule, values)

    def _instances(self, goal: _Goal) -> Iterator[_Instance]:
        for rule, given in self._rules_for(goal):
            yield from (_Instance(rule, values) for values in self.solve(rule.body, given))

    def _justify(self, goal: _Goal) -> _Instance:
        if not self._sheet.dependencies.is_recursive(goal.relation):
            return next(self._instances(goal))
        if goal not in self._chosen:
            self._choose_without_circles(goal)
        return self._chosen[goal]

    def _choose_without_circles(self, root: _Goal) -> None:
        """Gather every instance that the goal could rest on, and accept each once all its premises are accepted."""
        in_cycle = self._sheet.dependencies.in_cycle
        ready: list[tuple[_Goal, _Instance]] = []
        waiting: dict[_Goal, list[tuple[_Goal, _Instance, set[_Goal]]]] = defaultdict(list)
        goals = [root]
        for goal in goals:
            for instance in self._instances(goal):
                recursive = [x for x in instance.rule.body if in_cycle(goal.relation, x.relation)]
                premises = {x for literal in recursive if (x := _goal(literal, instance.values)) not in self._chosen}
                if not premises:
                    ready.append((goal, instance))
                    break
                for premise in sorted(premises):
                    if premise not in waiting and premise != root:
                        goals.append(premise)
                    waiting[premise].append((goal, instance, premises))
        for goal, instance in ready:
            if goal not in self._chosen:
                self._chosen[goal] = instance
                for dependent, its_instance, premises in waiting[goal]:
                    premises.remove(goal)
                    if not premises:
                        ready.append((dependent, its_instance))

    def _text(self, literal: Literal, values: dict[str, str]) -> str:
        return self._sheet.notation.show(rename(self._as_written(literal), values))

    def _as_written(self, literal: Literal) -> str:
        """A condition as its author wrote it: a helper relation becomes the `or` or `and` that it stands for."""
        if not is_helper(literal.relation):
            return str(literal)
        branches = [
            _join("and", map(self._as_written, rule.body)) for rule in self._sheet.definitions[literal.relation]
        ]
        return _join("or", branches) if literal.positive else f"(not {_join('or', branches)})"


def _join(connective: str, operands: Iterable[str]) -> str:
    parts = list(operands)
    return parts[0] if len(parts) == 1 else f"({connective} {' '.join(parts)})"
