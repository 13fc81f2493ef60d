"""The `legal` player."""

from ggp.players.builtin import BuiltIn
from ggp.players.player import Turn


class Legal(BuiltIn):
    """Plays the first legal move, in the order of their text."""

    def choose(self, turn: Turn) -> str:
        return turn.legal[0]
