"""Asking the rules for their fixed relations, such as which cells are adjacent."""

import contextlib
from collections.abc import Iterable

from ggp.core.engine import Facts
from ggp.core.game import Game
from ggp.core.terms import rename
from ggp.errors import GGPError
from ggp.gdl.dependencies import Level
from ggp.gdl.rules import GOAL, KEYWORDS, LEGAL, NEXT, TERMINAL, Literal, Relation, is_helper
from ggp.gdl.terms import compound, to_text
from ggp.reasoner.game import prover_of, rules_of


def fixed_relations(game: Game) -> list[Relation]:
    """The rules' own relations that hold alike in every state, and that play depends on."""
    sheet = rules_of(game)
    in_play = sheet.dependencies.needed_for([LEGAL, NEXT, GOAL, TERMINAL])
    own = (relation for relation in sheet.definitions if relation[0] not in KEYWORDS and not is_helper(relation))
    return [relation for relation in own if relation in in_play and sheet.dependencies.level(relation) == Level.STATIC]


def instances(game: Game, relation: Relation, state: Facts, given: Iterable[tuple[int, str]] = ()) -> list[str]:
    """The sentences of a relation that hold. Some arguments may be given, each with its position.

    Empty for a relation that has too many, or that needs some of its arguments given.
    """
    atom = compound(relation[0], *(f"?{i}" for i in range(relation[1])))
    text = to_text(atom)
    values = {f"?{position}": value for position, value in given}
    with contextlib.suppress(GGPError):
        if relation in rules_of(game).definitions and not rules_of(game).inputs.get(relation):
            return [rename(text, own) for own in prover_of(game).solutions([Literal(atom)], values, state)]
    return []
