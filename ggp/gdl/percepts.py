"""Telling from the `sees` rules alone that they hide nothing."""

from collections.abc import Iterable
from typing import NamedTuple

from ggp.gdl.rules import DOES, ROLE, Rule
from ggp.gdl.terms import Expr, args_of, is_variable, substitute, to_text, variables


class MoveReport(NamedTuple):
    """A rule that shows every move to every role, such as `(<= (sees ?p (did ?q ?m)) (role ?p) (does ?q ?m))`."""

    percept: Expr
    variables: tuple[str, ...]
    """Those for the role that sees, the role that moves, and the move."""

    def of(self, seer: str, mover: str, move: str) -> str:
        return to_text(substitute(self.percept, dict(zip(self.variables, (seer, mover, move), strict=True))))


def find_move_report(sees_rules: Iterable[Rule]) -> MoveReport | None:
    for rule in sees_rules:
        conditions = [x for x in rule.body if not (x.positive and x.relation == ROLE and is_variable(x.args[0]))]
        if len(conditions) == 1 and conditions[0].positive and conditions[0].relation == DOES:
            seer, percept = args_of(rule.head)
            names = tuple(to_text(term) for term in (seer, *conditions[0].args) if is_variable(term))
            if len(set(names)) == 3 and set(names[1:]) <= variables(percept) <= set(names):
                return MoveReport(percept, names)
    return None
