"""The part of a match record that statistics need, and who beat whom in it."""

import itertools
import json
import sys
import zlib
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ggp.core.game import joint_text
from ggp.core.traits import seats_among
from ggp.players.registry import BUILT_IN
from ggp.records.record import MatchRecord, number_table

FORFEIT = -1


class Seat(NamedTuple):
    """One player's part in a match."""

    role: str
    player: str
    goal: int
    errors: int
    time: float | None = None
    """The seconds of all its moves."""
    iterations: int | None = None
    choices: int = 0
    replaced: int = 0
    """How many of its choices the referee made in its place."""
    forfeited: bool = False

    @property
    def merit(self) -> float:
        """Its goal, or less than any goal if it has forfeited."""
        return FORFEIT if self.forfeited else self.goal


class Result(NamedTuple):
    """What statistics need of one match."""

    id: str
    game: str
    block: Hashable
    """A key for the matches that may share their luck, and so count as one observation."""
    round: int
    number: int
    seed: int
    steps: int
    completed: bool
    seats: tuple[Seat, ...]
    tournament: str = ""
    rules: str = ""
    opening: tuple[str, ...] = ()
    line: bytes = b""
    """All its joint moves, as compressed JSON."""
    is_repeat: bool = False
    """Whether it adds no evidence: see `repeats`."""
    is_cut_off: bool = False
    """Whether a limit has stopped it, so that its goals count for nothing."""
    is_between_twins: bool = False
    """Whether one player had all its seats, under whatever names."""
    score: int | None = None
    """In a video game, the score in the last state."""
    reported_score: int | None = None
    is_disqualified: bool = False

    @property
    def moves(self) -> list[list[str]]:
        moves: list[list[str]] = json.loads(zlib.decompress(self.line))
        return moves

    @property
    def lineup(self) -> tuple[str, ...]:
        return tuple(seat.player for seat in self.seats)

    @property
    def is_video(self) -> bool:
        return self.score is not None

    @property
    def has_forfeit(self) -> bool:
        return any(seat.forfeited for seat in self.seats)

    def merits(self) -> dict[str, float]:
        """Each player's merit. One that had several seats gets their mean."""
        own = defaultdict(list)
        for seat in self.seats:
            own[seat.player].append(seat.merit)
        return {player: sum(merits) / len(merits) for player, merits in own.items()}

    def sides(self) -> list[tuple[str, float]]:
        """Each player with its merit. One that met only itself is there once for each seat."""
        merits = self.merits()
        return list(merits.items()) if len(merits) > 1 else [(seat.player, seat.merit) for seat in self.seats]


class Duel(NamedTuple):
    """One player against another in one match, from the first one's side."""

    player: str
    opponent: str
    goal: float
    share: float
    """1 for the higher goal, 1/2 for an equal one."""
    weight: float
    """Its part in the ratings. Each player's duels in one match weigh 1 together."""
    is_repeat: bool


def result_of(record: MatchRecord) -> Result:
    """The result of a match. One outside a tournament is a block of its own."""
    seats = tuple(_seat_of(record, seat) for seat in seats_among(record.roles))
    place = record.tournament
    observation = place.get("observation", record.seed) if place else None
    return Result(
        id=record.id if place else f"{record.id} {record.started}",
        game=sys.intern(record.game),
        block=(record.game, str(observation), place["round"]) if place else (record.id, str(record.started)),
        round=place["round"] if place else 0,
        number=place["number"] if place else 0,
        seed=record.seed,
        steps=len(record.moves),
        completed=record.completed,
        seats=seats,
        tournament=sys.intern(place["id"]) if place else "",
        rules=sys.intern(record.rules),
        opening=tuple(sys.intern(joint_text(joint)) for joint in record.moves[: record.opening]),
        line=zlib.compress(json.dumps(record.moves).encode()),
        is_cut_off=record.truncated,
        is_between_twins=len({_identity(record, seat) for seat in seats_among(record.roles)}) == 1,
        score=record.score,
        reported_score=record.reported_score,
        is_disqualified=record.disqualified,
    )


def _seat_of(record: MatchRecord, seat: int) -> Seat:
    role = sys.intern(record.roles[seat])
    errors = sum(error["role"] == role for error in record.errors)
    time, iterations = _totals(record, seat)
    choices, replaced = _choices(record, seat)
    player = sys.intern(record.players[seat])
    return Seat(role, player, record.goals[seat], errors, time, iterations, choices, replaced, role in record.forfeited)


def _identity(record: MatchRecord, seat: int) -> Hashable:
    """What tells a seat's player from others: its spec, or for an object, which has none, its label."""
    specs = record.player_specs
    spec = str(specs[seat]) if isinstance(specs, list) and seat < len(specs) else ""
    return ("spec", spec) if ":" in spec or spec in BUILT_IN else record.players[seat]


def _totals(record: MatchRecord, seat: int) -> Iterator[Any]:
    for name in ("times", "iterations"):
        known = [row[seat] for row in number_table(record, name) if row[seat] is not None]
        yield sum(filter(None, known)) if known else None


def _choices(record: MatchRecord, seat: int) -> tuple[int, int]:
    """A seat's choices, and how many were replaced. If the record does not say, every step counts as a choice."""
    if record.choices:
        return record.choices[seat], record.replaced[seat]
    replaced = sum(error["role"] == record.roles[seat] and bool(error.get("step")) for error in record.errors)
    return max(replaced, len(record.moves) - record.opening), replaced


def by_block(results: Iterable[Result]) -> list[list[Result]]:
    """The results of each block, in their order."""
    blocks = defaultdict(list)
    for result in results:
        blocks[result.block].append(result)
    return list(blocks.values())


def duels(block: Sequence[Result]) -> Iterator[Duel]:
    """Both sides of each duel. Players of a puzzle never meet, so their goals on the same seed are compared."""
    for matches in [block] if len(block[0].seats) == 1 else [[result] for result in block]:
        merits = {player: merit for result in matches for player, merit in result.merits().items()}
        fresh = {player for result in matches if not result.is_repeat for player in result.lineup}
        for (player, own), (opponent, theirs) in itertools.permutations(merits.items(), 2):
            is_repeat = fresh.isdisjoint([player, opponent])
            yield Duel(player, opponent, max(0, own), share_of(own, theirs), 1 / (len(merits) - 1), is_repeat)


def share_of(goal: float, theirs: float) -> float:
    """The points for a goal against another: 1, 1/2 or 0. A forfeit earns none, even against another."""
    if goal == theirs != FORFEIT:
        return 0.5
    return 1.0 if goal > theirs else 0.0


def block_share(block: Sequence[Result], player: str) -> float:
    """A player's share of the points in a block. If both sides of a duel forfeit, neither gains on the other."""
    own = [duel for duel in duels(block) if player in (duel.player, duel.opponent)]
    shares = [duel.share if duel.player == player else 1 - duel.share for duel in own]
    return sum(shares) / len(shares) if shares else 0.5


def outcome_of(goal: float, others: Sequence[float], *, is_video: bool = False) -> float:
    """1, 1/2 or 0 for a win, a draw or a loss against the best rival.

    With no rival, 100 wins and 0 loses. A video game has no draws.
    """
    if others:
        return share_of(goal, max(others))
    if goal >= 100:
        return 1.0
    return 0.5 if goal > 0 and not is_video else 0.0
