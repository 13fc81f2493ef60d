"""The base of the project's own players."""

from ggp.players.player import Player
from ggp.search.options import Options

_NO_OPTIONS = Options()


class BuiltIn(Player):
    """One of the project's own players. It watches its own clock, and so is never interrupted."""

    def __init__(self, options: Options = _NO_OPTIONS) -> None:
        self.options = options

    def explain(self) -> str | None:
        """How it has chosen to play this game and why, in a sentence or two. None if it had no choice to make."""
        return None
