"""From results to a `Report`."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from gamemaster.reports.repeats import Census, count_distinct
from gamemaster.reports.report import BalanceRow, CrossRow, GameRow, Report, SeatRow, SprtStatus, Standing, SweepRow
from gamemaster.reports.results import Result, by_block, duels, outcome_of
from gamemaster.reports.verdicts import Judge
from gamemaster.stats.elo import Points, rate
from gamemaster.stats.means import Block, Interval, mean_goal
from ggp.internal import counted, printable


class Design(NamedTuple):
    """What a tournament was meant to find out."""

    subject: str | None = None
    """The player that a gauntlet is about."""
    sweep: Mapping[str, Mapping[str, str]] = {}
    """The option values of each player that a sweep has tried."""


class _Tally:
    """One row of a table, while it is being counted. Its counts and its mean are of all matches, repeats too."""

    def __init__(self) -> None:
        self._evidence: dict[int, Block] = {}
        self._total = 0.0
        self._shares: Counter[float] = Counter()

    def add(self, block: int, stratum: Hashable, goal: float, share: float, is_repeat: bool) -> None:
        self._total += goal
        self._shares[share] += 1
        if not is_repeat:
            _, total, matches = self._evidence.get(block) or (None, 0, 0)
            self._evidence[block] = Block(stratum, total + goal, matches + 1)

    def fields(self) -> dict[str, Any]:
        mean = self._total / (matches := self._shares.total())
        _, low, high = mean_goal(self._evidence.values()) if self._evidence else (None, 0.0, 100.0)
        outcomes = {"wins": self._shares[1], "draws": self._shares[0.5], "losses": self._shares[0]}
        return {"matches": matches, "mean_goal": mean, "low": min(low, mean), "high": max(high, mean), **outcomes}


class _Tables:
    def __init__(self, results: Sequence[Result]) -> None:
        self.overall: dict[str, _Tally] = defaultdict(_Tally)
        self.by_game: dict[tuple[str, str], _Tally] = defaultdict(_Tally)
        self.by_seat: dict[tuple[str, str, str], _Tally] = defaultdict(_Tally)
        self.by_role: dict[tuple[str, str], _Tally] = defaultdict(_Tally)
        self.cross: dict[tuple[str, str], _Tally] = defaultdict(_Tally)
        self.errors: Counter[str] = Counter()
        self.numbers = {name: n for n, name in enumerate(sorted({x.player for r in results for x in r.seats}))}
        self._points: list[list[Points]] = []
        for number, block in enumerate(by_block(results)):
            self._add_block(number, block)
        self._ratings = rate(len(self.numbers), self._points) if any(self._points) else None

    def lead(self, player: str, opponent: str) -> Interval:
        return self._ratings.lead(self.numbers[player], self.numbers[opponent]) if self._ratings else Interval(0, 0, 0)

    def standings(self) -> list[Standing]:
        rows = []
        for player, tally in self.overall.items():
            elo, low, high = self._ratings.of(self.numbers[player]) if self._ratings else Interval(0, 0, 0)
            errors = self.errors[player]
            rows.append(Standing(player=player, **tally.fields(), elo=elo, elo_low=low, elo_high=high, errors=errors))
        return sorted(rows, key=lambda row: (-row.mean_goal, row.player))

    def cross_rows(self) -> list[CrossRow]:
        return [
            CrossRow(player=player, opponent=opponent, **tally.fields(), elo_lead=lead, elo_low=low, elo_high=high)
            for (player, opponent), tally in self.cross.items()
            for lead, low, high in [self.lead(player, opponent)]
        ]

    def _add_block(self, number: int, block: list[Result]) -> None:
        stratum = block[0].game, *sorted({seat.player for result in block for seat in result.seats})
        for result in block:
            goals = result.goals()
            for player, goal in goals.items():
                share = outcome_of(goal, [theirs for other, theirs in goals.items() if other != player])
                self.overall[player].add(number, stratum, goal, share, result.is_repeat)
                self.by_game[result.game, player].add(number, stratum, goal, share, result.is_repeat)
            for seat in result.seats:
                share = outcome_of(seat.goal, [other.goal for other in result.seats if other is not seat])
                for tally in (self.by_seat[result.game, seat.role, seat.player], self.by_role[result.game, seat.role]):
                    tally.add(number, stratum, seat.goal, share, result.is_repeat)
                self.errors[seat.player] += seat.errors
        points: dict[tuple[int, int], float] = defaultdict(float)
        for duel in duels(block):
            self.cross[duel.player, duel.opponent].add(number, stratum, duel.goal, duel.share, duel.is_repeat)
            if not duel.is_repeat:
                points[self.numbers[duel.player], self.numbers[duel.opponent]] += duel.share * duel.weight
        self._points.append([Points(*pair, total) for pair, total in points.items()])


def analyse(
    results: Sequence[Result],
    planned: int | None,
    sprt: SprtStatus | None,
    notes: Sequence[str],
    design: Design = Design(),  # noqa: B008 - immutable
    cut_off: Sequence[Result] = (),
) -> Report:
    """The report on some results, and on the matches beside them that were `cut_off`."""
    census = Census()
    for result in (results := sorted(results, key=lambda result: (result.round, result.number, result.id))):
        census.add(result)
    tables = _Tables(results := census.marked(results))
    standings, cross = tables.standings(), tables.cross_rows()
    by_game = [GameRow(game=game, player=player, **x.fields()) for (game, player), x in tables.by_game.items()]
    by_seat = [
        SeatRow(game=game, role=role, player=player, **x.fields()) for (game, role, player), x in tables.by_seat.items()
    ]
    rows = {row.player: row for row in standings}
    sweep = [SweepRow(**vars(rows[name]), options=dict(own)) for name, own in design.sweep.items() if name in rows]
    ranks = {player: rank for rank, player in enumerate(rows)}
    games = {game: rank for rank, game in enumerate(dict.fromkeys(result.game for result in results))}
    judge = Judge(results, cut_off, standings, cross, tables.lead)
    return Report(
        matches=len(results),
        cut_off=len(cut_off),
        distinct_matches=count_distinct(results),
        planned=planned,
        verdict=judge.on_sprt(sprt) if sprt else judge.on_sweep(sweep) if sweep else judge.on(design.subject),
        standings=standings,
        by_game=sorted(by_game, key=lambda row: (games[row.game], ranks[row.player])),
        by_seat=sorted(by_seat, key=lambda row: (games[row.game], ranks[row.player])),
        cross=sorted(cross, key=lambda row: (ranks[row.player], ranks[row.opponent])),
        balance=list(_balance(results, tables)),
        sweep=sweep,
        sprt=sprt,
        notes=[*notes, *_cut_off_notes(cut_off), *_notes(results, list(filter(census.is_copy, results)))],
    )


def _balance(results: Sequence[Result], tables: _Tables) -> Iterator[BalanceRow]:
    by_game = defaultdict(list)
    for result in results:
        by_game[result.game].append(result)
    for game, own in by_game.items():
        goals, steps = [[seat.goal for seat in result.seats] for result in own], [result.steps for result in own]
        draw_share = sum(match.count(max(match, default=0)) > 1 for match in goals) / len(own)
        lengths = {"min_steps": min(steps), "mean_steps": sum(steps) / len(steps), "max_steps": max(steps)}
        for role in dict.fromkeys(seat.role for result in own for seat in result.seats):
            fields: dict[str, Any] = {**tables.by_role[game, role].fields(), **lengths}
            del fields["draws"], fields["losses"]
            yield BalanceRow(game=game, role=role, draw_share=draw_share, **fields)


def _cut_off_notes(cut_off: Sequence[Result]) -> Iterator[str]:
    for game, count in sorted(Counter(result.game for result in cut_off).items()):
        yield f"cut off by a limit, and left out of all figures: {counted(count, 'match', 'matches')} of {game}"


def _notes(results: Sequence[Result], copies: Sequence[Result]) -> Iterator[str]:
    if copies:
        games = ", ".join(dict.fromkeys(result.game for result in copies))
        more = "more or longer --openings" if copies[0].opening else "--openings, such as --openings 4"
        yield (
            f"{len(copies):,} of {counted(len(results), 'match', 'matches')} repeat an earlier one move for move, as "
            f"deterministic players do ({printable(games)}). Repeats are no evidence, so intervals, ratings and "
            f"verdicts leave them out. For more evidence, play in a new folder with {more}"
        )
    if unfinished := sum(not result.completed for result in results):
        matches = counted(unfinished, "match", "matches")
        yield f"scored short of a terminal state, through a flaw of the rules: {matches}"
