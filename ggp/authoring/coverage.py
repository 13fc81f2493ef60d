"""Which rules have fired in the states that were looked at."""

from collections import defaultdict
from collections.abc import Sequence

from ggp.core.engine import Facts
from ggp.core.game import Game
from ggp.core.source import Position
from ggp.errors import LimitError
from ggp.gdl.dependencies import Level
from ggp.gdl.rules import BASE, INPUT, Rule, is_helper
from ggp.reasoner.game import prover_of, rules_of


class RuleCoverage:
    """The rules whose conditions have not yet held together. A rule with `or` has fired if any of its ways has.

    A rule that cannot be asked by itself, since its callers supply some of its variables, counts as fired.
    """

    def __init__(self, game: Game) -> None:
        sheet = rules_of(game)
        self._prover = prover_of(game)
        ways = defaultdict(list)
        for rule in sheet.own_rules:
            if not is_helper(rule.relation) and rule.relation not in (BASE, INPUT):
                ways[rule.position].append(rule)
        self.unfired: dict[Position, list[Rule]] = {
            position: rules
            for position, rules in ways.items()
            if all(x.body and not sheet.inputs.get(x.relation) for x in rules)
        }
        """By the place of each in the rulesheet, its forms without `or`."""
        self._levels = {
            rule: max(sheet.dependencies.level(literal.relation) for literal in rule.body)
            for rules in self.unfired.values()
            for rule in rules
        }
        self._has_begun = False

    def visit(self, state: Facts) -> None:
        """Try the rules that need no moves in a state."""
        if not self._has_begun:
            self._try(Level.STATIC, state, ())
            self._has_begun = True
        self._try(Level.STATE, state, ())

    def visit_moves(self, state: Facts, moves: Sequence[str]) -> None:
        """Try the rules that depend on a joint move."""
        self._try(Level.MOVES, state, moves)

    def _try(self, level: Level, state: Facts, moves: Sequence[str]) -> None:
        for position, rules in list(self.unfired.items()):
            if any(self._levels[rule] == level and self._fires(rule, state, moves) for rule in rules):
                del self.unfired[position]

    def _fires(self, rule: Rule, state: Facts, moves: Sequence[str]) -> bool:
        try:
            return self._prover.can_hold(rule.body, state, moves)
        except LimitError:  # It has too many answers.
            return True
