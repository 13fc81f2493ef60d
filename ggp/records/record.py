"""All that is needed to replay a match, and to repeat it."""

import dataclasses
import datetime
import functools
import importlib.metadata
import math
import platform
from dataclasses import dataclass, field
from typing import Any, Literal, NotRequired, TypedDict

from ggp.core.observation import UNKNOWN
from ggp.errors import RecordError
from ggp.version import __version__
from ggp.wording import printable

FORMAT = 1
CUT_OFF_WARNING = "the match was cut off"
"""How the warning of a truncated match begins. It is all that tells one in a file without the key."""
UNTOLD_GOALS_WARNING = "the percepts do not tell the goals"

ErrorKind = Literal["timeout", "illegal", "connection"]


class Keyed:
    """A base for classes whose fields can be read as `it.goals` or, as in their JSON, `it["goals"]`."""

    def __getitem__(self, key: str) -> Any:
        return vars(self)[key]


class MatchError(TypedDict):
    """A reply that did not count."""

    step: int
    """0 for the start of the match, and n for the nth joint move."""
    role: str
    kind: ErrorKind
    message: str
    traceback: NotRequired[str]
    """The traceback of an exception, the first time that it comes in a match."""


class Placement(TypedDict):
    """A match's place in a tournament. All count from 1."""

    id: str
    number: int
    round: int
    block: int
    """Its block, whose matches have one game and the same players, in different seats."""
    observation: NotRequired[int]
    """What a report groups matches by in place of the seed, if each has a seed of its own."""


@functools.cache
def _versions() -> dict[str, str]:
    libraries = {name: importlib.metadata.version(name) for name in ("clingo", "numba", "numpy")}
    return {"ggp": __version__, "python": platform.python_version(), **libraries}


def timestamp() -> str:
    """The time now, in UTC, as a record has it."""
    return datetime.datetime.now(datetime.UTC).isoformat(timespec="milliseconds")


@dataclass(kw_only=True)
class MatchRecord(Keyed):
    """A match. Its fields are the keys of its JSON file, and can be read as `record.goals` or `record["goals"]`."""

    format: int = FORMAT
    id: str
    game: str
    roles: list[str]
    players: list[str]
    """The name of each role's player."""
    player_specs: list[str]
    """Each player as it was given, without its label."""
    goals: list[int] = field(default_factory=list)
    completed: bool = False
    """Whether play reached a terminal state."""
    truncated: bool = False
    """Whether a limit cut the match off. It then has no result, whatever its `goals` are."""
    score: int | None = None
    """In a video game, the score in the last state."""
    reported_score: int | None = None
    """That score as the GVG-AI competition reports it: at least 1 for a win, and -1000 for a disqualification."""
    disqualified: bool = False
    """Whether the player of a video game has lost by its clock. The last of the `errors` says how."""
    forfeited: list[str] = field(default_factory=list)
    """The roles whose players have lost by their errors or their absence. Their goals are 0."""
    moves: list[list[str]] = field(default_factory=list)
    opening: int = 0
    """How many of the first `moves` were given, and not chosen by the players."""
    percepts: list[list[list[str]]] = field(default_factory=list)
    """What each role saw of each joint move. Empty if the game has no `sees` rules."""
    errors: list[MatchError] = field(default_factory=list)
    choices: list[int] = field(default_factory=list)
    """For each role, at how many steps its player had more than one legal move. Empty where that is not known."""
    replaced: list[int] = field(default_factory=list)
    """For each role, how many of those choices the referee made in its place."""
    logs: dict[str, str] = field(default_factory=dict)
    """By role, the file with what its player printed, from the tournament's folder."""
    warnings: list[str] = field(default_factory=list)
    """Flaws of the rules that showed in this match, and why it ended short of a terminal state."""
    times: list[list[float | None]] = field(default_factory=list)
    """The seconds used for each move; None where that is not known."""
    values: list[list[float | None]] = field(default_factory=list)
    """The goal that the player expected at each move, if it said."""
    iterations: list[list[int | None]] = field(default_factory=list)
    strategies: dict[str, str] = field(default_factory=dict)
    """By role, the last that its player said of how it played and why. Players that said nothing are left out."""
    startclock: float
    playclock: float
    seed: int
    scramble_seed: int | None = None
    """The seed of the scrambled rules, if the players got any. The record has the original names throughout."""
    tournament: Placement | None = None
    started: str = field(default_factory=timestamp)
    versions: dict[str, str] = field(default_factory=lambda: dict(_versions()))
    rules_hash: str
    rules: str = field(repr=False)
    """The rules in GDL, or those of a video game with its level. Empty if the game has no text."""

    def to_json(self) -> dict[str, Any]:
        """The record as plain lists and dictionaries."""
        return {entry.name: self[entry.name] for entry in dataclasses.fields(self)}


def recorded_rules(record: MatchRecord) -> str:
    """The rules to replay a record by. Raises `RecordError` if it has none."""
    if not record.rules:
        raise RecordError(f"the record cannot be replayed: {printable(record.game)} has no rules in GDL for it to hold")
    return record.rules


def is_one_sided(record: MatchRecord) -> bool:
    """Whether it is a player's own record of a game with hidden information, which lacks the others' moves."""
    return any(UNKNOWN in joint for joint in record.moves)


def lacks_goals(record: MatchRecord) -> bool:
    """Whether it is a player's own record, and that player could not work out the goals."""
    return not record.completed and (is_one_sided(record) or UNTOLD_GOALS_WARNING in record.warnings)


def cut_off_warning(cause: object) -> str:
    """The warning of a match that a limit has cut off."""
    return f"{CUT_OFF_WARNING}: {cause}"


def number_table(record: MatchRecord, name: str) -> list[list[float | None]]:
    """The times, values or iterations for every step and role, whatever a file that was edited has in their place."""
    table = record[name]
    steps = len(record.moves)
    roles = len(record.roles)
    rows = [row if isinstance(row, list) else [] for row in table] if isinstance(table, list) else []
    return [[*map(finite, row), *[None] * roles][:roles] for row in [*rows, *[[]] * steps][:steps]]


def finite(value: object) -> float | None:
    """The value if it is a finite number."""
    return value if isinstance(value, int | float) and abs(value) < math.inf else None
