"""The goals that a role can have, as far as the form of the rules tells."""

from collections.abc import Iterable

from ggp.core.engine import HIGHEST_GOAL, goal_value
from ggp.gdl.domains import Domains
from ggp.gdl.rules import GOAL, ROLE, Rule
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.terms import Expr, args_of, is_variable, may_unify, to_text

_MOST_GOALS = 100_000


def written_goal_range(sheet: Rulesheet, role: int) -> tuple[int, int]:
    """Limits to a role's goal in any state. If the rules may give too many values to list, those of any goal.

    Of several goals the highest counts, and having none counts as 0.
    """
    rules = [rule for rule in sheet.definitions.get(GOAL, ()) if _may_be_for(rule, sheet, role)]
    terms = [args_of(rule.head)[1] for rule in rules]
    if any(map(is_variable, terms)):
        possible = Domains(sheet.rules).terms_at((GOAL, 1), _MOST_GOALS)
        if possible is None:
            return -HIGHEST_GOAL, HIGHEST_GOAL
        terms += possible
    goals = _goals_among(terms)
    sure_goals = _goals_among(args_of(rule.head)[1] for rule in rules if not rule.body)
    if sure_goals:
        return max(sure_goals), max(goals)
    return min([0, *goals]), max([0, *goals])


def _may_be_for(rule: Rule, sheet: Rulesheet, role: int) -> bool:
    return may_unify(args_of(rule.head)[0], args_of(sheet.definitions[ROLE][role].head)[0])


def _goals_among(terms: Iterable[Expr]) -> list[int]:
    return [goal for term in terms if (goal := goal_value(to_text(term))) is not None]
