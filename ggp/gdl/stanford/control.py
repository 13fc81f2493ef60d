"""Whether the form of a sheet shows that two roles are never in control together."""

import itertools
from collections.abc import Sequence

from ggp.gdl.nodes import Node
from ggp.gdl.rules import INIT, ROLE
from ggp.gdl.shape import head_and_body, keyword
from ggp.gdl.stanford.outline import Effect, Outline, relation_of
from ggp.gdl.terms import Expr, match, may_unify, substitute, variables

CONTROL = ("control", 1)
_MOST_WAYS = 1000


def has_one_mover(outline: Outline) -> bool:
    """Whether one role starts in control, and each can only hand over to one other as it gives control up."""
    roles = [sentence.items[1].to_expr() for sentence in outline.views.get(ROLE, ())]
    if len(roles) < 2:
        return True
    firsts = [head_and_body(sentence)[0].items[1] for sentence in outline.views.get(INIT, ())]
    starters = [fact for fact in firsts if fact.is_variable or relation_of(fact) == CONTROL]
    if len(starters) != 1 or starters[0].variables or outline.is_open or not outline.is_in_the_state(starters[0]):
        return False
    if any(relation_of(move) == CONTROL for move in outline.moves):
        return False
    effects = [effect for effect in outline.effects if relation_of(effect.term) == CONTROL]
    return all(_hands_over_to_one(("control", role), roles, effects, outline) for role in roles)


def _hands_over_to_one(held: Expr, roles: list[Expr], effects: list[Effect], outline: Outline) -> bool:
    added = set()
    for effect in (effect for effect in effects if not effect.deletes):
        deletions = [
            other.term.to_expr()
            for other in effects
            if other.deletes
            and other.head == effect.head
            and effect.conditions[: len(other.conditions)] == other.conditions
        ]
        for values in _ways(effect.conditions, held, outline):
            following = substitute(effect.term.to_expr(), values)
            added.add(following)
            if following != held and held not in (substitute(term, values) for term in deletions):
                return False
    return len(added) <= 1 and all(not variables(fact) and fact[1] in roles for fact in added)


def _ways(conditions: Sequence[Node], held: Expr, outline: Outline) -> list[dict[str, Expr]]:
    """The values that control and tables of facts allow. Any other condition is taken to hold."""
    ways: list[dict[str, Expr]] = [{}]
    for condition in conditions:
        table = outline.views.get(relation_of(condition), [])
        if relation_of(condition) == CONTROL:
            facts = [held]
        elif table and not any(keyword(x) == "<=" or x.variables for x in table):
            facts = [fact.to_expr() for fact in table if may_unify(fact.to_expr(), condition.to_expr())]
        else:
            continue
        if len(ways) * len(facts) <= _MOST_WAYS:
            extended = []
            for way, fact in itertools.product(ways, facts):
                values = dict(way)
                if match(condition.to_expr(), fact, values):
                    extended.append(values)
            ways = extended
    return ways
