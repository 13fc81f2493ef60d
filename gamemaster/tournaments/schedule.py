"""Who plays whom, in which seat, with which seed.

A folder keeps only the plan and the seed, so this must give the same matches in every later version.
"""

import hashlib
import itertools
import math
from collections.abc import Iterator, Sequence

from gamemaster.matches.fixture import Fixture, GameRules, check_seating
from gamemaster.tournaments.plan import Plan
from ggp import UsageError
from ggp.internal import Entrant, Placement

MAX_MATCHES = 10_000_000


class Schedule:
    """In each round, each group of players has a *block* of matches at each game, with its seats rotated."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.matches_per_round = sum(self._group_count(game) * self._group_size(game) for game in plan.games)
        self.matches = plan.rounds * self.matches_per_round
        if self.matches > MAX_MATCHES:
            raise UsageError(f"that is {self.matches:,} matches, and the limit is {MAX_MATCHES:,}")
        for game in plan.games:
            for group in self._groups(game):
                for lineup in _rotations(group, len(game.seats)):
                    check_seating(game, lineup)

    def fixtures(self, tournament_id: str, seed: int) -> Iterator[Fixture]:
        """Round by round, so that a tournament that is cut short is still balanced."""
        plan, numbers, blocks = self.plan, itertools.count(1), itertools.count(1)
        scramble_seed = seed if plan.scramble else None  # One disguise for each game, so that it is built once.
        for round_number, game in ((n, game) for n in range(1, plan.rounds + 1) for game in plan.games):
            for group in self._groups(game):
                block_seed = _hashed(seed, block := next(blocks))
                # With three seats or more, it also matters who sits after whom.
                if len(group) > 2 and len(game.seats) > 2:
                    group = [group[i] for i in sorted(range(len(group)), key=lambda i: _hashed(block_seed, i))]
                for lineup in _rotations(group, len(game.seats)):
                    place = Placement(id=tournament_id, number=next(numbers), round=round_number, block=block)
                    match_id = f"{tournament_id}.{place['number']}"
                    yield Fixture(match_id, game, lineup, plan.clocks, block_seed, scramble_seed, place)

    def _group_size(self, game: GameRules) -> int:
        """All players try a puzzle on the same seed. Too few players for a game take several seats each."""
        return len(self.plan.players) if len(game.seats) == 1 else min(len(game.seats), len(self.plan.players))

    def _group_count(self, game: GameRules) -> int:
        fixed = int(self.plan.gauntlet)
        return math.comb(len(self.plan.players) - fixed, self._group_size(game) - fixed)

    def _groups(self, game: GameRules) -> Iterator[Sequence[Entrant]]:
        """The groups with the first player come first, and a gauntlet has only those."""
        return itertools.islice(
            itertools.combinations(self.plan.players, self._group_size(game)), self._group_count(game)
        )


def _rotations(group: Sequence[Entrant], seats: int) -> Iterator[tuple[Entrant, ...]]:
    """Each player has each seat once."""
    for shift in range(len(group)):
        yield tuple(group[(seat + shift) % len(group)] for seat in range(seats))


def _hashed(seed: int, number: int) -> int:
    return int.from_bytes(hashlib.sha256(f"{seed} {number}".encode()).digest()[:5])
