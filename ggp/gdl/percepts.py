"""What the form of the `sees` rules tells: that they hide nothing, or which moves can be behind a percept."""

from collections.abc import Iterable
from itertools import repeat
from typing import NamedTuple

from ggp.core.terms import parts_of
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
    """The `sees` rule that shows every move to every role, if there is one."""
    for rule in sees_rules:
        conditions = [x for x in rule.body if not (x.positive and x.relation == ROLE and is_variable(x.args[0]))]
        if len(conditions) == 1 and conditions[0].positive and conditions[0].relation == DOES:
            seer, percept = args_of(rule.head)
            names = tuple(to_text(term) for term in (seer, *conditions[0].args) if is_variable(term))
            if len(set(names)) == 3 and set(names[1:]) <= variables(percept) <= set(names):
                return MoveReport(percept, names)
    return None


class Clue(NamedTuple):
    """A percept shows that a role made one of some moves."""

    mover: str
    patterns: list[tuple[Expr, dict[str, str]]]
    """Each with the values that the percept gives to its variables."""

    def allows(self, move: str) -> bool:
        return any(_matches(pattern, move, dict(values)) for pattern, values in self.patterns)


def clues_in(percept: str, seer: str, sees_rules: Iterable[Rule]) -> list[Clue]:
    """What a percept tells of moves: a clue for each role whose move every rule that could give it asks for."""
    conditions = []
    for rule in sees_rules:
        values: dict[str, str] = {}
        if all(map(_matches, args_of(rule.head), (seer, percept), repeat(values))):
            made = (x.args for x in rule.body if x.positive and x.relation == DOES)
            conditions.append({to_text(substitute(mover, values)): (move, values) for mover, move in made})
    movers = [mover for rule in conditions[:1] for mover in rule if all(mover in other for other in conditions)]
    return [Clue(mover, [rule[mover] for rule in conditions]) for mover in movers]


def _matches(pattern: Expr, term: str, values: dict[str, str]) -> bool:
    """Adds to `values`."""
    if isinstance(pattern, str):
        return term == (values.setdefault(pattern, term) if is_variable(pattern) else pattern)
    parts = parts_of(term)
    return len(parts) == len(pattern) and all(map(_matches, pattern, parts, repeat(values)))
