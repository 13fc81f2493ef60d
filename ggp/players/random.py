"""The `random` player."""

from ggp.players.builtin import BuiltIn
from ggp.players.player import Turn


class Random(BuiltIn):
    """Plays any legal move, each as likely as the others."""

    def choose(self, turn: Turn) -> str:
        return turn.rng.choice(turn.legal)
