"""What a set of matches shows."""

import dataclasses
from dataclasses import dataclass, field
from typing import Any, Literal

from ggp.records.record import Keyed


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
    """A player's results in all its matches."""

    elo: float
    elo_low: float
    elo_high: float
    errors: int
    """Late, illegal and missing replies."""
    pool: int = 1
    """Players that no chain of matches joins are in different pools, and their ratings cannot be compared."""


@dataclass(frozen=True, kw_only=True)
class GameRow(Row):
    """A player's results at one game."""

    game: str


@dataclass(frozen=True, kw_only=True)
class SeatRow(GameRow):
    """A player's results in one role."""

    role: str


@dataclass(frozen=True, kw_only=True)
class CrossRow(Row):
    """A player's results against one opponent."""

    opponent: str
    elo_lead: float
    elo_low: float
    elo_high: float


@dataclass(frozen=True, kw_only=True)
class SweepRow(Standing):
    """The results of one setting in a sweep."""

    options: dict[str, str]


@dataclass(frozen=True, kw_only=True)
class BalanceRow(Keyed):
    """How one role of a game has fared between equal players. The draws and the steps are those of the whole game."""

    game: str
    role: str
    matches: int
    mean_goal: float
    low: float
    high: float
    wins: int
    draw_share: float
    """Of the matches in which the highest goal was shared, from 0 to 1."""
    min_steps: int
    mean_steps: float
    max_steps: int
    equal_players: bool = True
    """If no equal players met, the row is of all matches, and tells nothing of the game: its interval is 0 to 100."""


@dataclass(frozen=True, kw_only=True)
class SprtStatus(Keyed):
    """How a sequential test stands: its settings, its log-likelihood ratio, and the bounds at which it decides."""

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
    """Those that have a result."""
    cut_off: int = 0
    """Further matches, which a limit has stopped. They have no part in any other figure."""
    distinct_matches: int = 0
    """Those that differ in their game, their seats or their moves."""
    planned: int | None
    """How many matches the tournament has in all; None for a folder of other records."""
    verdict: str
    standings: list[Standing]
    """By pool, and in each the highest mean goal first."""
    by_game: list[GameRow] = field(repr=False)
    by_seat: list[SeatRow] = field(repr=False)
    cross: list[CrossRow] = field(repr=False)
    balance: list[BalanceRow] = field(default_factory=list, repr=False)
    sweep: list[SweepRow] = field(default_factory=list, repr=False)
    """Empty but for a sweep, where it is in the order of the values."""
    sprt: SprtStatus | None
    notes: list[str]
    """Records that were left out, and flaws that touch the results."""

    def to_json(self) -> dict[str, Any]:
        """The report as plain lists and dictionaries."""
        return dataclasses.asdict(self)

    def _repr_html_(self) -> str:
        """Its main tables, for a notebook."""
        from gamemaster.reports.page import html_summary  # That module imports this one.

        return html_summary(self)
