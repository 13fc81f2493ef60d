"""Who plays whom, in which seat, with which seed.

A folder keeps only the plan, its stages or legs, and the seed, so every later version must give the same matches.
"""

import dataclasses
import hashlib
import itertools
import math
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from gamemaster.matches.fixture import Fixture, GameRules, check_seating
from gamemaster.matches.seeds import could_remember, derived_seed
from gamemaster.tournaments.formats.competition import MATCHES_AT_A_GAME, ROUND_ROBIN, Leg
from gamemaster.tournaments.plan import Plan, Stage
from ggp import UsageError
from ggp.hosting.spec import Entrant
from ggp.records.record import Placement

MAX_MATCHES = 10_000_000


class _Table(NamedTuple):
    """Players at a game. In each round they have a *block* of matches there, with their seats rotated."""

    game: GameRules
    group: Sequence[Entrant]

    @property
    def key(self) -> Hashable:
        """What identifies the table across stages. All players try a puzzle at one table, which newcomers join."""
        return self.game.name, len(self.game.seats) > 1 and frozenset(player.label for player in self.group)


class _Span(NamedTuple):
    """What one stage adds to each of some rounds, and how many matches and blocks were numbered before."""

    stage: Stage
    rounds: range
    tables: list[_Table]
    new_blocks: int
    matches_before: int
    blocks_before: int

    @property
    def matches_per_round(self) -> int:
        return sum(len(table.group) for table in self.tables)


class Schedule:
    """The matches of a round robin, which is the last of its `stages`. A stage numbers its matches after the old."""

    def __init__(self, plan: Plan, stages: Sequence[Stage]) -> None:
        self.plan = plan
        self.stages = list(stages)
        _check_size(plan.rounds * sum(_matches_at(game, stages[-1]) for game in plan.games))
        self._spans: list[_Span] = []
        self.matches = 0
        self._blocks = 0
        self.matches_by_stage = [self._add_stage(stage, stages[:place]) for place, stage in enumerate(stages)]
        self.matches_per_round = sum(span.matches_per_round for span in self._spans if 1 in span.rounds)
        for game, group in self._tables(stages[-1]):
            for lineup in _rotations(group, len(game.seats)):
                check_seating(game, lineup)

    def fixtures(self, tournament_id: str, seed: int) -> Iterator[Fixture]:
        """The matches without their openings. They come by round, so a tournament that is cut short is balanced."""
        for round_number in range(1, self.plan.rounds + 1):
            for stage, table, block, block_seed, first in self._blocks_of(round_number, seed):
                place = Placement(id=tournament_id, number=first, round=round_number, block=block)
                for fixture in _block(self.plan, table, place, block_seed, seed):
                    if stage.keeps_secrets:
                        yield _with_own_seed(fixture, seed)
                    else:
                        yield dataclasses.replace(fixture, keeps_secrets=False)

    @property
    def matches_of_the_withdrawn(self) -> int:
        return sum(
            len(span.rounds)
            for span in (self._spans if self.plan.withdrawn else ())
            for game, group in span.tables
            for lineup in _rotations(group, len(game.seats))
            if any(player.label in self.plan.withdrawn for player in lineup)
        )

    def _blocks_of(self, round_number: int, seed: int) -> Iterator[tuple[Stage, _Table, int, int, int]]:
        """Each table with its stage, its block's number and seed, and the number of its first match."""
        blocks: dict[Hashable, int] = {}
        first_at_game: dict[str, int] = {}
        for span in (span for span in self._spans if round_number in span.rounds):
            earlier = round_number - span.rounds.start
            number = span.matches_before + earlier * span.matches_per_round + 1
            new_blocks = itertools.count(span.blocks_before + earlier * span.new_blocks + 1)
            for table in span.tables:
                if table.key not in blocks:
                    blocks[table.key] = next(new_blocks)
                block = blocks[table.key]
                first_block = first_at_game.setdefault(table.game.name, block)
                is_shared = span.stage.challengers and span.stage.shares_deals
                yield span.stage, table, block, _hashed(seed, first_block if is_shared else block), number
                number += len(table.group)

    def _add_stage(self, stage: Stage, earlier: Sequence[Stage]) -> int:
        """Number the matches that a stage adds to the earlier ones, and return how many there are in all."""
        for start, end in itertools.pairwise(sorted({0, stage.rounds, *(old.rounds for old in earlier)})):
            seated: dict[Hashable, set[str]] = {}
            for table in (table for old in earlier if old.rounds >= end for table in self._tables(old)):
                seated.setdefault(table.key, set()).update(player.label for player in table.group)
            tables = [
                table._replace(group=newcomers)
                for table in self._tables(stage)
                if (newcomers := [player for player in table.group if player.label not in seated.get(table.key, ())])
            ]
            new_blocks = sum(table.key not in seated for table in tables)
            span = _Span(stage, range(start + 1, end + 1), tables, new_blocks, self.matches, self._blocks)
            self._spans.append(span)
            self.matches += len(span.rounds) * span.matches_per_round
            self._blocks += len(span.rounds) * new_blocks
        return self.matches

    def _tables(self, stage: Stage) -> Iterator[_Table]:
        games = {game.name: game for game in self.plan.games}
        players = {player.label: player for player in self.plan.players}
        for game in (games[name] for name in stage.games):
            heads, others, size = _seating(game, stage)
            for head, rest in itertools.product(heads, itertools.combinations(others, size)):
                yield _Table(game, [players[label] for label in (*head, *rest)])


def fixtures_of_legs(plan: Plan, legs: Sequence[Leg], tournament_id: str, seed: int) -> Iterator[Fixture]:
    """The matches of a Swiss tournament or a knock-out, as far as it has been drawn, without their openings."""
    players = {player.label: player for player in plan.players}
    tables = (
        (number, _Table(game, [players[label] for label in pair]))
        for number, leg in enumerate(legs, 1)
        for pair in leg.pairs
        for game in sorted(plan.games, key=lambda game: game.name)
    )
    for block, (leg_number, table) in enumerate(tables, 1):
        place = Placement(id=tournament_id, number=(block - 1) * MATCHES_AT_A_GAME + 1, round=leg_number, block=block)
        for fixture in _block(plan, table, place, _hashed(seed, block), seed):
            yield _with_own_seed(fixture, seed)


def with_opening(plan: Plan, fixture: Fixture, seed: int) -> Fixture:
    """A match with its opening, which takes time to draw. Matches that are one observation share it.

    Where the state is hidden, an opening may hold a deal or a rival's secret, so it goes with the match's seed.
    """
    game = fixture.game
    if not (plan.book and fixture.placement):
        return fixture
    if game.has_hidden_information and "observation" in fixture.placement:
        opening = plan.book.drawn_opening(game.name, str(derived_seed(fixture.seed, "opening")))
        return dataclasses.replace(fixture, opening=opening)
    is_shared = plan.gauntlet or plan.sweep or len(game.seats) == 1
    names = [] if is_shared else sorted({player.label for player in fixture.players})
    opening = plan.book.opening(game.name, f"{seed} {game.name} {names}", fixture.placement["round"])
    return dataclasses.replace(fixture, opening=opening)


def check_plan(plan: Plan) -> None:
    """Raise `UsageError` if a plan has too many matches, or players that cannot sit together."""
    if plan.format == ROUND_ROBIN:
        Schedule(plan, [plan.stage()])
        return
    _check_size(plan.rounds * len(plan.players) * len(plan.games) * MATCHES_AT_A_GAME)
    for game, pair in itertools.product(plan.games, itertools.combinations(plan.players, 2)):
        for lineup in _rotations(pair, len(game.seats)):
            check_seating(game, lineup)


def _check_size(matches: int) -> None:
    if matches > MAX_MATCHES:
        raise UsageError(f"that is {matches:,} matches, and the limit is {MAX_MATCHES:,}")


def _block(plan: Plan, table: _Table, first: Placement, block_seed: int, seed: int) -> Iterator[Fixture]:
    """The matches of a block, from the placement of its first."""
    game, group = table
    scramble_seed = seed if plan.scramble else None  # One disguise for each game, so that it is built once.
    # With three seats or more, it also matters who sits after whom.
    if len(group) > 2 and len(game.seats) > 2:
        group = [group[i] for i in sorted(range(len(group)), key=lambda i: _hashed(block_seed, i))]
    for number, lineup in enumerate(_rotations(group, len(game.seats)), first["number"]):
        clocks = plan.clocks_for(game).for_match_of(lineup)
        place: Placement = {**first, "number": number}
        yield Fixture(
            f"{first['id']}.{number}", game, lineup, clocks, block_seed, scramble_seed, place, conduct=plan.conduct
        )


def _with_own_seed(fixture: Fixture, seed: int) -> Fixture:
    """A match with a seed that no other has, if one of its players could remember what was drawn in another."""
    if not (fixture.placement and any(map(could_remember, fixture.players))):
        return fixture
    # With the names, other pairings get other deals even in another folder with the same seed.
    names = [fixture.game.name, *(player.label for player in fixture.players)]
    return dataclasses.replace(
        fixture,
        seed=derived_seed(seed, f"match {fixture.placement['number']} {' '.join(names)}"),
        scramble_seed=None if fixture.scramble_seed is None else derived_seed(seed, "scramble"),
        placement={**fixture.placement, "observation": fixture.seed},
    )


def _seating(game: GameRules, stage: Stage) -> tuple[list[list[str]], list[str], int]:
    """How a game's groups are made: the lists that may head a group, the other players, and how many of those join.

    Where there are too few players, each takes several seats.
    """
    if len(game.seats) == 1:
        return [stage.players], [], 0
    others = [player for player in stage.players if player not in stage.challengers]
    heads = [[player] for player in stage.challengers] or [[]]
    return heads, others, min(len(game.seats) - len(heads[0]), len(others))


def _matches_at(game: GameRules, stage: Stage) -> int:
    heads, others, size = _seating(game, stage)
    return len(heads) * math.comb(len(others), size) * (len(heads[0]) + size)


def _rotations(group: Sequence[Entrant], seats: int) -> Iterator[tuple[Entrant, ...]]:
    """The lineups in which each player has each seat once."""
    for shift in range(len(group)):
        yield tuple(group[(seat + shift) % len(group)] for seat in range(seats))


def _hashed(seed: int, number: int) -> int:
    return int.from_bytes(hashlib.sha256(f"{seed} {number}".encode()).digest()[:5])
