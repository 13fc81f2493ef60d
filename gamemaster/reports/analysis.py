"""From results to a `Report`."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import Any

from gamemaster.reports.report import CrossRow, GameRow, Report, SeatRow, SprtStatus, Standing
from gamemaster.reports.results import Result, by_block, duels, share_of
from gamemaster.stats.elo import Points, Ratings, rate
from gamemaster.stats.means import Block, Interval, mean_goal
from ggp.internal import counted


class _Tally:
    """One row of a table, while it is being counted."""

    def __init__(self) -> None:
        self._blocks: dict[int, Block] = {}
        self._shares: Counter[float] = Counter()

    def add(self, block: int, stratum: Hashable, goal: float, share: float) -> None:
        _, total, matches = self._blocks.get(block) or (None, 0, 0)
        self._blocks[block] = Block(stratum, total + goal, matches + 1)
        self._shares[share] += 1

    def fields(self) -> dict[str, Any]:
        mean, low, high = mean_goal(self._blocks.values())
        outcomes = {"wins": self._shares[1], "draws": self._shares[0.5], "losses": self._shares[0]}
        return {"matches": self._shares.total(), "mean_goal": mean, "low": low, "high": high, **outcomes}


class _Tables:
    def __init__(self, results: Sequence[Result]) -> None:
        self.overall: dict[str, _Tally] = defaultdict(_Tally)
        self.by_game: dict[tuple[str, str], _Tally] = defaultdict(_Tally)
        self.by_seat: dict[tuple[str, str, str], _Tally] = defaultdict(_Tally)
        self.cross: dict[tuple[str, str], _Tally] = defaultdict(_Tally)
        self.errors: Counter[str] = Counter()
        self.numbers = {name: n for n, name in enumerate(sorted({x.player for r in results for x in r.seats}))}
        self._points: list[list[Points]] = []
        for number, block in enumerate(by_block(results)):
            self._add_block(number, block)

    def ratings(self) -> Ratings | None:
        return rate(len(self.numbers), self._points) if any(self._points) else None

    def _add_block(self, number: int, block: list[Result]) -> None:
        stratum = block[0].game, *sorted({seat.player for result in block for seat in result.seats})
        for result in block:
            goals = result.goals()
            for player, goal in goals.items():
                share = _outcome(goal, [theirs for other, theirs in goals.items() if other != player])
                self.overall[player].add(number, stratum, goal, share)
                self.by_game[result.game, player].add(number, stratum, goal, share)
            for seat in result.seats:
                share = _outcome(seat.goal, [other.goal for other in result.seats if other is not seat])
                self.by_seat[result.game, seat.role, seat.player].add(number, stratum, seat.goal, share)
                self.errors[seat.player] += seat.errors
        points: dict[tuple[int, int], float] = defaultdict(float)
        for duel in duels(block):
            self.cross[duel.player, duel.opponent].add(number, stratum, duel.goal, duel.share)
            points[self.numbers[duel.player], self.numbers[duel.opponent]] += duel.share * duel.weight
        self._points.append([Points(*pair, total) for pair, total in points.items()])


def _outcome(goal: float, others: Sequence[float]) -> float:
    """A win is the highest goal, alone. With no rival, 100 is a win and 0 a loss."""
    return share_of(goal, max(others)) if others else 1.0 if goal >= 100 else 0.5 if goal > 0 else 0.0


def analyse(results: Sequence[Result], planned: int | None, sprt: SprtStatus | None, notes: Sequence[str]) -> Report:
    tables = _Tables(results := sorted(results, key=lambda result: (result.number, result.id)))
    ratings, numbers = tables.ratings(), tables.numbers
    standings = []
    for player, tally in tables.overall.items():
        elo, low, high = ratings.of(numbers[player]) if ratings else Interval(0, 0, 0)
        errors = tables.errors[player]
        standings.append(Standing(player=player, **tally.fields(), elo=elo, elo_low=low, elo_high=high, errors=errors))
    standings.sort(key=lambda row: (-row.mean_goal, row.player))
    cross = []
    for (player, opponent), tally in tables.cross.items():
        assert ratings
        lead, low, high = ratings.lead(numbers[player], numbers[opponent])
        cross.append(
            CrossRow(player=player, opponent=opponent, **tally.fields(), elo_lead=lead, elo_low=low, elo_high=high)
        )
    by_game = [GameRow(game=game, player=player, **x.fields()) for (game, player), x in tables.by_game.items()]
    by_seat = [
        SeatRow(game=game, role=role, player=player, **x.fields()) for (game, role, player), x in tables.by_seat.items()
    ]

    ranks = {row.player: rank for rank, row in enumerate(standings)}
    games = {game: rank for rank, game in enumerate(dict.fromkeys(result.game for result in results))}
    if unfinished := sum(not result.completed for result in results):
        notes = [
            *notes,
            f"scored short of a terminal state, through a flaw of the rules: {counted(unfinished, 'match', 'matches')}",
        ]
    return Report(
        matches=len(results),
        planned=planned,
        verdict=_sprt_verdict(sprt) if sprt else _verdict(standings, ratings, numbers),
        standings=standings,
        by_game=sorted(by_game, key=lambda row: (games[row.game], ranks[row.player])),
        by_seat=sorted(by_seat, key=lambda row: (games[row.game], ranks[row.player])),
        cross=sorted(cross, key=lambda row: (ranks[row.player], ranks[row.opponent])),
        sprt=sprt,
        notes=list(notes),
    )


def _verdict(standings: Sequence[Standing], ratings: Ratings | None, numbers: dict[str, int]) -> str:
    """On the two with the highest ratings."""
    if not ratings:
        return "There are no two players to compare."
    first, second = (row.player for row in sorted(standings, key=lambda row: -row.elo)[:2])
    lead = ratings.lead(numbers[first], numbers[second])
    figures = f"{lead.value:+z.0f} Elo (95% interval {lead.low:+z.0f} to {lead.high:+z.0f})"
    if lead.low > 0:
        return f"{first} is stronger than {second}: {figures}."
    return f"These matches do not tell {first} from {second}: {figures}."


def _sprt_verdict(sprt: SprtStatus) -> str:
    rounds = counted(sprt.rounds, "round")
    if sprt.accepted == "H1":
        return (
            f"The SPRT accepts H1 after {rounds}: {sprt.player} leads {sprt.opponent} by more than {sprt.elo0:g} Elo."
        )
    if sprt.accepted == "H0":
        return f"The SPRT accepts H0 after {rounds}: {sprt.player} does not lead {sprt.opponent} by {sprt.elo1:g} Elo."
    return f"The SPRT is undecided after {rounds}: LLR {sprt.llr:.2f}, between {sprt.lower:.2f} and {sprt.upper:.2f}."
