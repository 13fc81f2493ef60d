"""What the project's own players tell the code that runs them."""

from ggp.players.player import Player, Turn
from ggp.runtime.quotas import default_megabytes


class BuiltIn(Player):
    """It watches its own clock, and so is never interrupted."""

    @property
    def is_clocked(self) -> bool:
        """False if its work is the same however much time it has. It then needs no process of its own."""
        return False


class Searcher(BuiltIn):
    """A player that wants the circuit, and may think when no move is asked for."""

    @property
    def threads(self) -> int:
        """How many it uses at most."""
        return 1

    @property
    def megabytes(self) -> int:
        """The most memory that its search takes."""
        return default_megabytes()

    def load_kernels(self) -> None:
        """Called before any clock starts."""

    def ponder(self, turn: Turn) -> None:
        """Think about this position for as long as `turn.time_left` allows."""
