"""Seating a person. The referee calls such a player in its own thread, and with no clock."""

from dataclasses import dataclass

from ggp.players.builtin import BuiltIn
from ggp.players.recipes import BuiltInRecipe
from ggp.players.spec import Entrant

HUMAN = "human"


@dataclass(frozen=True, kw_only=True)
class _Present(BuiltInRecipe):
    player: BuiltIn

    def create(self) -> BuiltIn:
        return self.player


def seated(label: str, player: BuiltIn) -> Entrant:
    return Entrant(label, HUMAN, _Present(HUMAN, "", player=player))


def is_human(entrant: Entrant) -> bool:
    return isinstance(entrant.source, BuiltInRecipe) and entrant.source.name == HUMAN
