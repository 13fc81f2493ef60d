"""The players `legal` and `random`."""

from ggp.players.builtin import BuiltIn
from ggp.players.player import Turn


class Legal(BuiltIn):
    """Plays the first legal move, in the order of their text."""

    def choose(self, turn: Turn) -> str:
        return turn.legal[0]


class Random(BuiltIn):
    """Plays any legal move, each as likely as the others."""

    def choose(self, turn: Turn) -> str:
        return turn.rng.choice(turn.legal)
