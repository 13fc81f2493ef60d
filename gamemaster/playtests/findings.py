"""What a playtest has found. `low` and `high` always bound the figure before them with 95% confidence."""

import dataclasses
from dataclasses import dataclass, field
from typing import Any

from ggp.records.record import Keyed


@dataclass(frozen=True, kw_only=True)
class Mean(Keyed):
    """The mean of something over the matches."""

    mean: float
    low: float
    high: float
    least: float
    most: float


@dataclass(frozen=True, kw_only=True)
class RoleBalance(Keyed):
    """How one role has fared between equal players."""

    role: str
    mean_goal: float
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class Strength(Keyed):
    """The matches between equal players of one budget. With 0 iterations they move at random."""

    iterations: int
    matches: int
    balance: list[RoleBalance]
    draws: Mean
    length: Mean


@dataclass(frozen=True, kw_only=True)
class Stage(Keyed):
    """The matches at one step, from 1."""

    step: int
    share_running: float
    branching: float
    """The mean number of moves of the player who has the most."""
    share_of_choices: float
    """The share in which a player has more than one move."""


@dataclass(frozen=True, kw_only=True)
class Gain(Keyed):
    """The percentage of the points that a search takes from a weaker one. 50 is level."""

    iterations: int
    against: int
    matches: int
    score: float
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class Opening(Keyed):
    """A first move, and the goal that its role then gets between equal players."""

    role: str
    move: str
    matches: int
    mean_goal: float
    low: float
    high: float
    proven: float | None


@dataclass(frozen=True, kw_only=True)
class Ending(Keyed):
    """One way in which matches have ended. `line` is that of the rule, if one has."""

    rule: str
    line: int | None
    matches: int
    share: float
    mean_goals: list[float]


@dataclass(frozen=True, kw_only=True)
class UnusedRule(Keyed):
    """A rule whose conditions have never held together in the matches."""

    line: int
    rule: str


@dataclass(frozen=True, kw_only=True)
class Playtest(Keyed):
    """A report on one game. Its fields are the keys of `gamemaster playtest --json`."""

    game: str
    iterations: int
    """The budget for a move of the strongest equal players. Figures are of their matches, unless they say otherwise."""
    matches: int
    balance: list[RoleBalance]
    """Each player's `role`, its `mean_goal`, and the `low` and `high` ends of a 95% interval."""
    draws: float | None
    """The share of the matches in which the highest goal was tied, from 0 to 1. A puzzle has None."""
    proven: list[float] | None
    """Each player's goal with best play, if the game was solved."""
    strengths: list[Strength] = field(repr=False)
    """The balance, the draws and the length at each budget."""
    length: Mean
    """In steps. Like the next three, it has a `mean` with its `low` and `high`, a `least` and a `most`."""
    branching: Mean
    choices: Mean
    """The share of a match's steps at which a player has more than one move."""
    lead_changes: Mean | None
    """None for a puzzle, for random players, and where information is hidden."""
    course: list[Stage] = field(repr=False)
    """The branching and the choices at each step."""
    shows_skill: bool
    """Whether a search has beaten random moves or a smaller search beyond reasonable doubt."""
    skill: list[Gain] = field(repr=False)
    """What each doubling of the search gains, and last what a search takes from random moves."""
    openings: list[Opening] = field(repr=False)
    """Each first move, the best first."""
    opening_iterations: int = field(repr=False)
    """The budget of the players that went on from those moves."""
    cells: dict[str, float] = field(repr=False)
    """For each cell of the board, the share of the matches in which it changed."""
    endings: list[Ending] = field(repr=False)
    unused_rules: list[UnusedRule] = field(repr=False)
    """The `line` and the text of each rule that never fired, at any budget."""
    typical: list[list[str]] = field(repr=False)
    """The joint moves of a match with the commonest ending and result, and a middling length."""
    notes: list[str]

    def to_json(self) -> dict[str, Any]:
        """The report as plain lists and dictionaries."""
        return dataclasses.asdict(self)


@dataclass(frozen=True, kw_only=True)
class Difference(Keyed):
    """One measure of two games."""

    measure: str
    games: list[str]
    values: list[float]
    is_real: bool


@dataclass(frozen=True, kw_only=True)
class Comparison(Keyed):
    """Reports on several games, side by side. Its fields are the keys of `gamemaster playtest --json` for them."""

    games: list[Playtest]
    iterations: int
    """The highest budget at which all were played, and at which they are compared."""
    differences: list[Difference]
    """Each `measure` of each two `games`, with their `values`, and whether the difference `is_real`."""

    def to_json(self) -> dict[str, Any]:
        """The comparison as plain lists and dictionaries."""
        return dataclasses.asdict(self)
