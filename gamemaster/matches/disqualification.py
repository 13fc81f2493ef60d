"""The GVG-AI competition's rule for a player that takes too long. It goes by the time spent computing alone."""

from gamemaster.matches.fixture import Clocks
from ggp.hosting.computing_clock import DISQUALIFYING_SHARE
from ggp.hosting.runner import Answer


class Disqualified(Exception):
    """A player has lost a video game by its clock. The text says how."""

    def __init__(self, step: int, cause: str) -> None:
        super().__init__(cause)
        self.step = step


def check_start(answer: Answer, clocks: Clocks) -> None:
    """Raise `Disqualified` if the player has computed for longer than the start clock."""
    if answer.computed is not None and answer.computed > clocks.start:
        raise Disqualified(0, f"it computed for longer than the start clock of {clocks.start:g} s")


def check_move(answer: Answer, clocks: Clocks, step: int) -> None:
    """Raise `Disqualified` if the player has computed for far longer than the play clock, and named no move in time."""
    most = DISQUALIFYING_SHARE * clocks.play
    if answer.move is None and answer.computed is not None and answer.computed > most:
        raise Disqualified(step, f"it computed for longer than {most:g} s, on a play clock of {clocks.play:g} s")
