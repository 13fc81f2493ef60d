"""The traits of a game, as the form of its rules shows them."""

from ggp.core.traits import GameTraits
from ggp.gdl.rules import LEGAL, ROLE
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.terms import Expr, args_of, may_unify, variables


def declared_traits(sheet: Rulesheet) -> GameTraits:
    """The traits of a rulesheet's game."""
    roles = [args_of(rule.head)[0] for rule in sheet.definitions[ROLE]]
    return GameTraits(
        roles=sheet.roles,
        has_hidden_information=sheet.has_hidden_information,
        has_revealing_percepts=sheet.has_percepts and not sheet.has_hidden_information,
        onlookers=frozenset(index for index, role in enumerate(roles) if _has_one_move(sheet, role)),
        can_be_stopped=sheet.can_be_stopped,
    )


def _has_one_move(sheet: Rulesheet, role: Expr) -> bool:
    heads = (args_of(rule.head) for rule in sheet.definitions.get(LEGAL, ()))
    moves = {move for mover, move in heads if may_unify(mover, role)}
    return len(moves) == 1 and not variables(*moves)
