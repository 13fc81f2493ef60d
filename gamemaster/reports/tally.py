"""Counting one row of a table."""

import statistics
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

from gamemaster.reports.results import Result, Seat, outcome_of
from gamemaster.stats.means import Block, mean_goal


class RowTally:
    """One row of a table, while it is being counted. Its counts and its mean are of all matches, repeats too."""

    def __init__(self) -> None:
        self._evidence: dict[int, Block] = {}
        self._total = 0.0
        self._shares: Counter[float] = Counter()
        self._scores: list[int] = []

    def add(
        self, block: int, stratum: Hashable, goal: float, share: float, is_repeat: bool, score: int | None = None
    ) -> None:
        if score is not None:
            self._scores.append(score)
        self._total += goal
        self._shares[share] += 1
        if not is_repeat:
            _, total, matches = self._evidence.get(block) or (None, 0, 0)
            self._evidence[block] = Block(stratum, total + goal, matches + 1)

    def add_seat(self, block: int, stratum: Hashable, result: Result, seat: Seat) -> None:
        rivals = [other.merit for other in result.seats if other is not seat]
        share = outcome_of(seat.merit, rivals, is_video=result.is_video)
        self.add(block, stratum, seat.goal, share, result.is_repeat, result.reported_score)

    def fields(self) -> dict[str, Any]:
        matches = self._shares.total()
        mean = self._total / matches
        _, low, high = mean_goal(self._evidence.values()) if self._evidence else (None, 0.0, 100.0)
        outcomes = {"wins": self._shares[1], "draws": self._shares[0.5], "losses": self._shares[0]}
        return {
            "matches": matches,
            "mean_goal": mean,
            "low": min(low, mean),
            "high": max(high, mean),
            **outcomes,
            "win_share": self._shares[1] / matches,
            "mean_score": statistics.fmean(self._scores) if self._scores else None,
        }


def stratum_of(block: Sequence[Result]) -> Hashable:
    """A block's game and players."""
    return block[0].game, *sorted({seat.player for result in block for seat in result.seats})
