"""How the server keeps to a master's clocks."""

import logging
from collections.abc import Collection

OPENING_MOVE_SECONDS = 0.2
"""What the server spends on a move that it knows the master will replace."""
SERVER_BELIEF_SHARE = 0.1
"""The share of a clock for the server's own belief, which only stands in for a player that fails."""

_DEFAULT_MARGIN_SECONDS = 0.5
_STEP_SECONDS = 0.25
_MOST_EXTRA_SECONDS = 3.0
_MOST_OF_A_CLOCK = 0.9


def seems_late(sent: str | None, made: str | None, legal: Collection[str]) -> bool:
    """Whether the master has replaced a move that is not known to be illegal.

    A wrong guess comes of too little time, so a wider margin would only bring more of them.
    """
    return sent != made and (sent in legal or not legal)


class Margin:
    """How long before its clock ends the server replies.

    Messages carry no time, so the delay on the way is unknown. The margin grows at each sign of lateness.
    """

    def __init__(self, seconds: float | None = None) -> None:
        self._seconds = seconds
        self._extra = 0.0
        self._has_grown = False

    def of(self, clock: float) -> float:
        base = min(_DEFAULT_MARGIN_SECONDS, clock / 2) if self._seconds is None else self._seconds
        return min(base + self._extra, _MOST_OF_A_CLOCK * clock)

    def grow(self, sign: str, clock: float) -> None:
        if self.of(clock) < _MOST_OF_A_CLOCK * clock:
            self._extra = min(self._extra + _STEP_SECONDS, _MOST_EXTRA_SECONDS)
        self._has_grown = True
        logging.getLogger("ggp").warning("%s: the margin is now %.2f s", sign, self.of(clock))

    def end_match(self) -> None:
        """A match without any such sign halves what was added."""
        self._extra /= 1 if self._has_grown else 2
        self._has_grown = False
