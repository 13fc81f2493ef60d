"""The parts of a `Report`: the rows of its tables, and the status of its sequential test."""

from dataclasses import dataclass
from typing import Literal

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
    win_share: float
    """The share of the matches that it has won, from 0 to 1."""
    mean_score: float | None
    """The mean of its reported scores in video games, if it has played any."""


@dataclass(frozen=True, kw_only=True)
class Standing(Row):
    """A player's results in all its matches."""

    elo: float
    elo_low: float
    elo_high: float
    errors: int
    """The number of late, illegal and missing replies."""
    pool: int = 1
    """Its group of players that chains of matches join. Ratings in different pools cannot be compared."""
    rank: int = 1
    """Its place by the rules of the competition. Players that no tie-break parts share one."""
    points: float | None = None
    """In a Swiss tournament, 1 for each match that it has won and 1/2 for a draw, with its byes."""
    buchholz: float | None = None
    """In a Swiss tournament, the sum of its opponents' points."""
    forfeits: int = 0
    """The number of matches that it has lost by its errors or its absence."""
    replaced_share: float = 0.0
    """Of the moves at which it had a choice, the share that the referee made in its place, from 0 to 1."""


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
    """The share of the matches in which the highest goal was tied, from 0 to 1."""
    min_steps: int
    mean_steps: float
    max_steps: int
    equal_players: bool = True
    """Whether equal players met. If not, the row is of all matches, and its interval is 0 to 100."""


@dataclass(frozen=True, kw_only=True)
class Tie(Keyed):
    """The meeting of two players in a round of a Swiss tournament or a knock-out."""

    round: int
    title: str
    """The name of the round."""
    players: list[str]
    """One alone has a bye. There are none while the tie is yet to be drawn."""
    points: list[float]
    winner: str | None
    decided_by: str | None
    """`points`, `goals`, `errors`, `seed`, `withdrawal` or `bye`, if it has a winner."""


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
