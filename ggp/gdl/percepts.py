"""What the form of the `sees` rules tells: that they hide nothing, or which moves can be behind a percept."""

from collections.abc import Iterable
from typing import NamedTuple

from ggp.gdl.rules import DOES, ROLE, Rule
from ggp.gdl.terms import Expr, args_of, is_variable, match, substitute, to_text, variables


class MoveReport(NamedTuple):
    """A rule that shows every move to every role, such as `(<= (sees ?p (did ?q ?m)) (role ?p) (does ?q ?m))`."""

    percept: Expr
    variables: tuple[str, ...]
    """The variables for the role that sees, the role that moves, and the move."""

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
    """The patterns of those moves, each with the values that the percept gives to its variables."""

    def allows(self, move: str) -> bool:
        return any(match(pattern, move, dict(values)) for pattern, values in self.patterns)


def clues_in(percept: str, seer: str, sees_rules: Iterable[Rule]) -> list[Clue]:
    """What a percept tells of moves. There is a clue for a role if every rule for the percept asks for its move."""
    asked = []  # For each rule that could give the percept, the move that it asks of each role.
    for rule in sees_rules:
        values: dict[str, str] = {}
        role_pattern, percept_pattern = args_of(rule.head)
        if match(role_pattern, seer, values) and match(percept_pattern, percept, values):
            made = (literal.args for literal in rule.body if literal.positive and literal.relation == DOES)
            asked.append({to_text(substitute(mover, values)): (move, values) for mover, move in made})
    if not asked:
        return []
    movers = [mover for mover in asked[0] if all(mover in moves for moves in asked)]
    return [Clue(mover, [moves[mover] for moves in asked]) for mover in movers]
