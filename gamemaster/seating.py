"""Seating a person. The referee calls such a player in its own thread, and with no clock."""

from dataclasses import dataclass

from ggp.players.builtin import BuiltIn
from ggp.players.recipes import BuiltInRecipe
from ggp.players.spec import HUMAN, Entrant


@dataclass(frozen=True, kw_only=True)
class _Present(BuiltInRecipe):
    player: BuiltIn

    def create(self) -> BuiltIn:
        return self.player


def seated(label: str, player: BuiltIn) -> Entrant:
    return Entrant(label, HUMAN, _Present(HUMAN, "", player=player))
