"""Rules that can never fire. Random play picks the suspects, and only a proof convicts one."""

import itertools
from collections.abc import Collection, Iterator, Sequence

from ggp.authoring.coverage import RuleCoverage
from ggp.authoring.knowledge import History
from ggp.core.engine import Engine
from ggp.core.game import Game, engine_of
from ggp.core.source import Position, Problem, warning
from ggp.gdl.dependencies import Level
from ggp.gdl.inputs import needs
from ggp.gdl.rules import DOES, FEEDS, TRUE, Literal, Rule, is_helper, variables_in
from ggp.gdl.terms import args_of, from_text, may_unify
from ggp.reasoner.game import prover_of, rules_of
from ggp.runtime.interruption import run_for
from ggp.runtime.limit import Limit

_MOST_LINES = 8
_MOST_STEPS = 150


def dead_rules(game: Game, lines: Sequence[History], known: Collection[Problem], seconds: float) -> list[Problem]:
    """The rules that are proven never to fire, as far as time allows. `lines` are some random games.

    Those that have a `known` problem are left out, and so are those that fail only for want of another dead rule.
    """
    from ggp.core.graph import small_graph  # Not at the top: it loads a kernel.

    causes: dict[Position, str] = {}
    coverage = RuleCoverage(game)
    limit = Limit.of(seconds)

    def search() -> None:
        _replay(engine_of(game), lines[:_MOST_LINES], coverage)
        for position, rules in coverage.unfired.items():
            own = [_contradiction(game, rule) for rule in rules]
            if all(own):
                causes[position] = str(own[0])
        if coverage.unfired.keys() - causes.keys() and small_graph(engine_of(game), limit):
            states = _visit_all(engine_of(game), coverage, causes.keys())
            cause = f"its conditions hold together in none of the game's {states:,} states"
            causes.update({position: cause for position in coverage.unfired if position not in causes})

    run_for(seconds, search)
    dead = {position: coverage.unfired[position] for position in causes.copy() if position in coverage.unfired}
    return [warning(place, f"this rule can never fire: {causes[place]}") for place in _first_causes(game, dead, known)]


def _replay(engine: Engine, lines: Sequence[History], coverage: RuleCoverage) -> None:
    coverage.visit(engine.initial)
    for line in lines:
        state = engine.initial
        for moves in line[:_MOST_STEPS]:
            if not coverage.unfired:
                return
            coverage.visit_moves(state, moves)
            state = engine.advance(state, moves)
            coverage.visit(state)


def _visit_all(engine: Engine, coverage: RuleCoverage, proven: Collection[Position]) -> int:
    """Visit states and joint moves until all but the `proven` rules have fired, or none is left. Counts the states."""
    seen = {engine.initial}
    pending = [engine.initial]
    while pending and len(coverage.unfired) > len(proven):
        state = pending.pop()
        coverage.visit(state)
        for moves in () if engine.is_terminal(state) else itertools.product(*engine.legal(state)):
            coverage.visit_moves(state, moves)
            following = engine.advance(state, moves)
            if following not in seen:
                seen.add(following)
                pending.append(following)
    return len(seen)


def _contradiction(game: Game, rule: Rule) -> str | None:
    """Why a rule's conditions could not hold together, even if every fact that can occur were true at once."""
    sheet = rules_of(game)
    engine = engine_of(game)

    def text(literal: Literal) -> str:
        return sheet.as_written(str(literal))

    for literal in rule.body:
        if not literal.positive and Literal(literal.atom) in rule.body:
            return f"it needs both {text(Literal(literal.atom))} and its negation"
        if literal.relation == DOES and literal.positive and not _may_be_played(engine, literal):
            return f"{text(literal)} can never hold"
    facts = engine.initial.union(engine.vocabulary.facts if engine.vocabulary else ())
    waiting = [
        literal
        for literal in rule.body
        if sheet.dependencies.level(literal.relation) == Level.STATIC
        or (literal.relation == TRUE and literal.positive and engine.vocabulary)
    ]
    passed: list[Literal] = []
    while ready := [x for x in waiting if needs(x, sheet.inputs) <= variables_in(passed)]:
        literal = ready[0]
        waiting.remove(literal)
        if not prover_of(game).can_hold([*passed, literal], facts):
            rest = " with the conditions before it" if literal.variables & variables_in(passed) else ""
            return f"{'a part of it' if is_helper(literal.relation) else text(literal)} can never hold{rest}"
        passed.append(literal)
    return None


def _may_be_played(engine: Engine, literal: Literal) -> bool:
    vocabulary = engine.vocabulary
    return not vocabulary or any(
        may_unify(literal.args[0], from_text(role)) and may_unify(literal.args[1], from_text(move))
        for role, (first, end) in zip(engine.roles, itertools.pairwise(vocabulary.first_move), strict=True)
        for move in vocabulary.moves[first:end]
    )


def _first_causes(game: Game, dead: dict[Position, list[Rule]], known: Collection[Problem]) -> Iterator[Position]:
    """The dead rules that have no known problem, and do not wait for what another of them would give."""
    faulty = {problem.position for problem in known}
    helpers = [rule for rule in rules_of(game).rules if is_helper(rule.relation)]

    def conditions(rule: Rule) -> Iterator[Literal]:
        for literal in rule.body:
            yield literal
            yield from (x for helper in helpers if helper.relation == literal.relation for x in helper.body)

    def waits_for(literal: Literal, other: Rule) -> bool:
        is_source = literal.relation in (other.relation, FEEDS.get(other.relation))
        return literal.positive and is_source and all(map(may_unify, literal.args, args_of(other.head)))

    suspects = [rule for rule in rules_of(game).rules if any(x.position in faulty for x in conditions(rule))]
    for position, rules in dead.items():
        others = [*suspects, *(rule for place, own in dead.items() if place != position for rule in own)]
        is_an_effect = any(waits_for(x, other) for rule in rules for x in conditions(rule) for other in others)
        if not is_an_effect and not any(rule in suspects for rule in rules):
            yield position
