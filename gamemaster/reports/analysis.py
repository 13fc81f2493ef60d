"""From results to a `Report`."""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from gamemaster.reports.balance import balance_rows
from gamemaster.reports.ranking import Ranking, unofficial_ranking
from gamemaster.reports.repeats import RepeatCounter, count_distinct
from gamemaster.reports.report import Report
from gamemaster.reports.results import Result, Seat, by_block, duels, outcome_of
from gamemaster.reports.rows import CrossRow, GameRow, SeatRow, SprtStatus, Standing, SweepRow
from gamemaster.reports.tally import RowTally, stratum_of
from gamemaster.reports.verdicts import Judge
from gamemaster.stats.elo import Points, rate
from gamemaster.stats.means import Interval
from ggp.vgdl.scores import DISQUALIFIED_SCORE
from ggp.wording import counted, printable


class TournamentDesign(NamedTuple):
    """What a tournament was meant to find out."""

    subject: str | None = None
    """The player that a gauntlet is about."""
    sweep: Mapping[str, Mapping[str, str]] = {}
    """The option values of each player that a sweep has tried."""


class _Tables:
    """The rows of all the tables, counted in one pass over the blocks, and the ratings."""

    def __init__(self, results: Sequence[Result]) -> None:
        self.overall: dict[str, RowTally] = defaultdict(RowTally)
        self.by_game: dict[tuple[str, str], RowTally] = defaultdict(RowTally)
        self.by_seat: dict[tuple[str, str, str], RowTally] = defaultdict(RowTally)
        self.cross: dict[tuple[str, str], RowTally] = defaultdict(RowTally)
        self._seats: dict[str, list[Seat]] = defaultdict(list)
        self._forfeits = Counter[str]()
        players = sorted({seat.player for result in results for seat in result.seats})
        self.numbers = {player: number for number, player in enumerate(players)}
        self._points: list[list[Points]] = []
        for number, block in enumerate(by_block(results)):
            self._add_block(number, block)
        self._ratings = rate(len(self.numbers), self._points)

    def lead(self, player: str, opponent: str) -> Interval:
        return self._ratings.lead(self.numbers[player], self.numbers[opponent])

    def standings(self) -> list[Standing]:
        rows = []
        for player, tally in self.overall.items():
            number = self.numbers[player]
            elo, low, high = self._ratings.of(number)
            seats = self._seats[player]
            rows.append(
                Standing(
                    player=player,
                    **tally.fields(),
                    elo=elo,
                    elo_low=low,
                    elo_high=high,
                    errors=sum(seat.errors for seat in seats),
                    pool=self._ratings.pools[number] + 1,
                    forfeits=self._forfeits[player],
                    replaced_share=sum(seat.replaced for seat in seats) / max(1, sum(seat.choices for seat in seats)),
                )
            )
        return rows

    def cross_rows(self) -> list[CrossRow]:
        rows = []
        for (player, opponent), tally in self.cross.items():
            lead, low, high = self.lead(player, opponent)
            rows.append(
                CrossRow(player=player, opponent=opponent, **tally.fields(), elo_lead=lead, elo_low=low, elo_high=high)
            )
        return rows

    def _add_block(self, number: int, block: list[Result]) -> None:
        stratum = stratum_of(block)
        for result in block:
            sides = result.sides()
            for place, (player, merit) in enumerate(sides):
                rivals = [theirs for other, (_, theirs) in enumerate(sides) if other != place]
                share = outcome_of(merit, rivals, is_video=result.is_video)
                for tally in (self.overall[player], self.by_game[result.game, player]):
                    tally.add(number, stratum, max(0, merit), share, result.is_repeat, result.reported_score)
            for seat in result.seats:
                self.by_seat[result.game, seat.role, seat.player].add_seat(number, stratum, result, seat)
                self._seats[seat.player].append(seat)
            self._forfeits.update({seat.player for seat in result.seats if seat.forfeited})
        points: dict[tuple[int, int], float] = defaultdict(float)
        for duel in duels(block):
            self.cross[duel.player, duel.opponent].add(number, stratum, duel.goal, duel.share, duel.is_repeat)
            earned = 0 if duel.is_repeat else duel.share * duel.weight
            points[self.numbers[duel.player], self.numbers[duel.opponent]] += earned
        self._points.append([Points(*pair, total) for pair, total in points.items()])


def analyse(
    results: Sequence[Result],
    planned: int | None,
    sprt: SprtStatus | None,
    notes: Sequence[str],
    design: TournamentDesign = TournamentDesign(),  # noqa: B008 - immutable
    cut_off: Sequence[Result] = (),
    rank: Callable[[Sequence[Standing]], Ranking] = unofficial_ranking,
) -> Report:
    """The report on some results, and on the matches beside them that were `cut_off`."""
    repeats = RepeatCounter()
    results = sorted(results, key=lambda result: (result.round, result.number, result.id))
    for result in results:
        repeats.add(result)
    results = repeats.marked(results)
    tables = _Tables(results)
    standings = tables.standings()
    ranking = rank(standings)
    standings = _in_order(standings, ranking)
    cross = tables.cross_rows()
    by_game = [GameRow(game=game, player=player, **x.fields()) for (game, player), x in tables.by_game.items()]
    by_seat = [
        SeatRow(game=game, role=role, player=player, **x.fields()) for (game, role, player), x in tables.by_seat.items()
    ]
    rows = {row.player: row for row in standings}
    sweep = [SweepRow(**vars(rows[name]), options=dict(own)) for name, own in design.sweep.items() if name in rows]
    ranks = {player: rank for rank, player in enumerate(rows)}
    games = {game: rank for rank, game in enumerate(dict.fromkeys(result.game for result in results))}
    judge = Judge(results, cut_off, standings, cross, tables.lead)
    if sprt:
        verdict = judge.on_sprt(sprt)
    elif sweep:
        verdict = judge.on_sweep(sweep)
    elif ranking.bracket:
        verdict = judge.on_competition(ranking)
    else:
        verdict = judge.on(design.subject)
    verdict = " ".join([verdict, *judge.on_replaced_moves()])
    balance = list(balance_rows(results))
    own_notes = [
        *_cut_off_notes(cut_off),
        *_notes(results, list(filter(repeats.is_copy, results))),
        *([] if ranking.bracket else _pool_notes(standings)),
    ]
    return Report(
        matches=len(results),
        cut_off=len(cut_off),
        distinct_matches=count_distinct(results),
        planned=planned,
        verdict=verdict,
        format=ranking.format,
        winner=ranking.winner,
        bracket=list(ranking.bracket),
        standings=standings,
        by_game=sorted(by_game, key=lambda row: (games[row.game], ranks[row.player])),
        by_seat=sorted(by_seat, key=lambda row: (games[row.game], ranks[row.player])),
        cross=sorted(cross, key=lambda row: (ranks[row.player], ranks[row.opponent])),
        balance=balance,
        sweep=sweep,
        sprt=sprt,
        notes=[*notes, *own_notes],
    )


def _in_order(standings: Sequence[Standing], ranking: Ranking) -> list[Standing]:
    rows = {row.player: row for row in standings}
    return [
        dataclasses.replace(rows[x], rank=rank, points=ranking.points.get(x), buchholz=ranking.buchholz.get(x))
        for x, rank in ranking.ranks.items()
        if x in rows
    ]


def _pool_notes(standings: Sequence[Standing]) -> Iterator[str]:
    pools = defaultdict(list)
    for row in standings:
        pools[row.pool].append(row.player)
    if len(pools) > 1:
        listed = "; ".join(f"{pool}: {', '.join(players)}" for pool, players in pools.items())
        yield (
            f"the players fall into {len(pools)} pools that never met, so a rating or a mean goal cannot be compared "
            f"with one in another pool ({printable(listed, 300)})"
        )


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
    for player, count in Counter(result.lineup[0] for result in results if result.is_disqualified).items():
        matches = counted(count, "match", "matches")
        yield f"{player} was disqualified in {matches}, each a loss with the score {DISQUALIFIED_SCORE}"
    unfinished = sum(not (result.completed or result.is_disqualified or result.has_forfeit) for result in results)
    if unfinished:
        matches = counted(unfinished, "match", "matches")
        yield f"scored short of a terminal state, through a flaw of the rules: {matches}"
