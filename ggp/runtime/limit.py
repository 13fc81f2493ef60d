"""`Limit`: how much time, and how many iterations, a piece of work may take."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self


def _endless() -> float:
    return math.inf


@dataclass(frozen=True)
class Limit:
    """A limit on some work. Long work keeps asking `is_up`, and passes a `share` on to each of its parts."""

    time_left: Callable[[], float] = _endless
    """The clock, which never goes below 0. It drops to 0 at once if the work is called off."""
    iterations: float = math.inf
    """A budget for work that counts its steps. Under a budget alone, a seed fixes the result."""

    @classmethod
    def of(cls, seconds: float = math.inf, iterations: float | None = None) -> Self:
        """A limit whose time starts now."""
        end = time.perf_counter() + seconds
        return cls(lambda: max(0.0, end - time.perf_counter()), math.inf if iterations is None else iterations)

    @property
    def seconds(self) -> float:
        """The time that is left."""
        return self.time_left()

    @property
    def is_up(self) -> bool:
        """Whether no time is left."""
        return self.time_left() <= 0

    @property
    def is_timed(self) -> bool:
        """Whether the time will run out."""
        return self.time_left() < math.inf

    def share(self, share: float) -> Self:
        """This share of the time that is left now. A share of endless time is endless."""
        return self.less((1 - share) * self.seconds if self.is_timed else 0)

    def less(self, seconds: float) -> Self:
        """The same limit, ending so many seconds sooner."""
        return replace(self, time_left=lambda: max(0.0, self.time_left() - seconds))

    def at_most(self, seconds: float) -> Self:
        """No more than these seconds of the time that is left. Endless time stays so, lest a budget depend on speed."""
        return self.less(max(0.0, self.seconds - seconds)) if self.is_timed else self

    def with_iterations(self, iterations: float | None) -> Self:
        """The same time with another budget, or with none."""
        return replace(self, iterations=math.inf if iterations is None else iterations)

    def or_when(self, condition: Callable[[], bool]) -> Self:
        """The same limit, which is also up whenever the condition holds."""
        return replace(self, time_left=lambda: 0.0 if condition() else self.time_left())


UNLIMITED = Limit()
