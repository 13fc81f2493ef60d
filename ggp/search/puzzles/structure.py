"""What the form of a puzzle's rules tells about it."""

from collections import defaultdict

from ggp.core.terms import parts_of
from ggp.gdl.dependencies import Level
from ggp.gdl.rules import DOES, NEXT, TRUE, Relation, Rule, relation_of
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.terms import args_of, is_variable

_UNKNOWN = ("?", 0)


class Counters:
    """The facts that no move can influence, such as a step counter. They are the same in all states of one ply.

    Facts are judged by their family, which is a name and an arity.
    """

    def __init__(self, sheet: Rulesheet) -> None:
        sources: dict[Relation, set[Relation]] = defaultdict(set)
        for rule in sheet.definitions.get(NEXT, ()):
            fact = args_of(rule.head)[0]
            sources[_UNKNOWN if is_variable(fact) else relation_of(fact)] |= _sources(rule, sheet)
        self._families = set() if _UNKNOWN in sources else set(sources) - {DOES}
        while influenced := {family for family in self._families if not sources[family] <= self._families}:
            self._families -= influenced

    def __contains__(self, fact: object) -> bool:
        name, *args = parts_of(str(fact))
        return (name, len(args)) in self._families


def _sources(rule: Rule, sheet: Rulesheet) -> set[Relation]:
    """The families that a rule reads, directly or not, and DOES if it reads a move."""
    dependencies = sheet.dependencies
    used = dependencies.needed_for(literal.relation for literal in rule.body)
    changing = [relation for relation in used if dependencies.level(relation) > Level.STATIC]
    rules = [rule, *(other for relation in changing for other in sheet.definitions.get(relation, ()))]
    facts = [literal.args[0] for other in rules for literal in other.body if literal.relation == TRUE]
    return {_UNKNOWN if is_variable(fact) else relation_of(fact) for fact in facts} | ({DOES} & used)
