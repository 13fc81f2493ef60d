"""What a set of matches shows."""

import dataclasses
from dataclasses import dataclass, field
from typing import Any, Literal

from ggp.internal import Keyed


@dataclass(frozen=True, kw_only=True)
class Row(Keyed):
    """A player's results in some of its matches. `low` and `high` bound the mean goal with 95% confidence."""

    player: str
    matches: int
    mean_goal: float
    low: float
    high: float
    wins: int
    draws: int
    losses: int


@dataclass(frozen=True, kw_only=True)
class Standing(Row):
    elo: float
    elo_low: float
    elo_high: float
    errors: int
    """Late, illegal and missing replies."""


@dataclass(frozen=True, kw_only=True)
class GameRow(Row):
    game: str


@dataclass(frozen=True, kw_only=True)
class SeatRow(GameRow):
    role: str


@dataclass(frozen=True, kw_only=True)
class CrossRow(Row):
    opponent: str
    elo_lead: float
    elo_low: float
    elo_high: float


@dataclass(frozen=True, kw_only=True)
class SprtStatus(Keyed):
    player: str
    opponent: str
    elo0: float
    elo1: float
    alpha: float
    beta: float
    llr: float
    lower: float
    upper: float
    rounds: int
    accepted: Literal["H0", "H1"] | None


@dataclass(frozen=True, kw_only=True)
class Report(Keyed):
    """The results of a tournament. Its fields are the keys of `gamemaster report --json`."""

    matches: int
    planned: int | None
    """How many matches the tournament has in all; None for a folder of other records."""
    verdict: str
    standings: list[Standing]
    """The highest mean goal first."""
    by_game: list[GameRow] = field(repr=False)
    by_seat: list[SeatRow] = field(repr=False)
    cross: list[CrossRow] = field(repr=False)
    sprt: SprtStatus | None
    notes: list[str]
    """Records that were left out, and flaws that touch the results."""

    def to_json(self) -> dict[str, Any]:
        """The report as plain lists and dictionaries."""
        return dataclasses.asdict(self)
