"""How much a study of a game may do."""

import math
from collections.abc import Callable
from typing import NamedTuple


class Budget(NamedTuple):
    """It is limited by the clock, or by a count so that it repeats exactly."""

    time_left: Callable[[], float]
    most_games: float = math.inf

    def share(self, share: float) -> Callable[[], bool]:
        """Says to stop once this share of what is left now has gone."""
        reserve = (1 - share) * self.time_left()
        return lambda: self.time_left() <= reserve < math.inf
