"""The part of a match record that statistics need, and who beat whom in it."""

import itertools
import sys
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ggp.internal import CHANCE, MatchRecord


class Seat(NamedTuple):
    role: str
    player: str
    goal: int
    errors: int


class Result(NamedTuple):
    id: str
    game: str
    block: Hashable
    round: int
    number: int
    seed: int
    steps: int
    completed: bool
    seats: tuple[Seat, ...]

    def goals(self) -> dict[str, float]:
        """By player. One that had several seats gets their mean."""
        own = defaultdict(list)
        for seat in self.seats:
            own[seat.player].append(seat.goal)
        return {player: sum(goals) / len(goals) for player, goals in own.items()}


class Duel(NamedTuple):
    player: str
    opponent: str
    goal: float
    share: float
    """1 for the higher goal, 1/2 for an equal one."""
    weight: float
    """Each player's duels in one match weigh 1 together."""


def result_of(record: MatchRecord) -> Result:
    """A match outside a tournament is a block of its own."""
    erring = [error["role"] for error in record.errors]
    seats = tuple(
        Seat(sys.intern(role), sys.intern(player), goal, erring.count(role))
        for role, player, goal in zip(record.roles, record.players, record.goals, strict=True)
        if role != CHANCE
    )
    place = record.tournament
    return Result(
        id=record.id if place else f"{record.id} {record.started}",
        game=sys.intern(record.game),
        block=(place["id"], place["block"]) if place else (record.id, record.started),
        round=place["round"] if place else 0,
        number=place["number"] if place else 0,
        seed=record.seed,
        steps=len(record.moves),
        completed=record.completed,
        seats=seats,
    )


def by_block(results: Iterable[Result]) -> list[list[Result]]:
    blocks = defaultdict(list)
    for result in results:
        blocks[result.block].append(result)
    return list(blocks.values())


def duels(block: Sequence[Result]) -> Iterator[Duel]:
    """Both sides of each. Players of a puzzle never meet, so their goals on the same seed are compared."""
    tables = [result.goals() for result in block]
    if len(block[0].seats) == 1:
        tables = [{player: goal for table in tables for player, goal in table.items()}]
    for goals in tables:
        for (player, goal), (opponent, theirs) in itertools.permutations(goals.items(), 2):
            yield Duel(player, opponent, goal, share_of(goal, theirs), 1 / (len(goals) - 1))


def share_of(goal: float, theirs: float) -> float:
    return 1.0 if goal > theirs else 0.5 if goal == theirs else 0.0


def block_share(block: Sequence[Result], player: str) -> float:
    shares = [duel.share for duel in duels(block) if duel.player == player]
    return sum(shares) / len(shares) if shares else 0.5
