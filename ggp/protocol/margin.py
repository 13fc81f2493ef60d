"""How long before the end of a clock the server replies."""

import logging

DEFAULT_SECONDS = 0.5
_STEP_SECONDS = 0.25
_MOST_EXTRA_SECONDS = 3.0
_MOST_OF_A_CLOCK = 0.9


class Margin:
    """Messages carry no time, so the delay on the way is unknown. The margin grows at each sign of lateness."""

    def __init__(self, seconds: float | None = None) -> None:
        self._seconds = seconds
        self._extra = 0.0
        self._has_grown = False

    def of(self, clock: float) -> float:
        base = min(DEFAULT_SECONDS, clock / 2) if self._seconds is None else self._seconds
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
