"""A game's balance, which only equal players show. If the stronger one always wins, every game looks fair."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from gamemaster.reports.results import Result, by_block, duels
from gamemaster.reports.rows import BalanceRow
from gamemaster.reports.tally import RowTally, stratum_of

_CLOSE = 15  # Equal players are within so many percent of half of the points, which is about 100 Elo.


def balance_rows(results: Sequence[Result]) -> Iterator[BalanceRow]:
    """A row for each role of each game, from the matches between equal players if there are any."""
    by_game = defaultdict(list)
    for result in (result for result in results if not result.has_forfeit):
        by_game[result.game].append(result)
    for own in by_game.values():
        between_equals = _between_equals(own)
        yield from _rows(between_equals or own, equal_players=bool(between_equals))


def _between_equals(results: Sequence[Result]) -> list[Result]:
    meetings = defaultdict(list)
    for result in (result for result in results if not result.is_between_twins):
        meetings[frozenset(result.lineup)].append(result)
    close = {players for players, own in meetings.items() if len(players) > 1 and _are_shown_close(own)}
    return [result for result in results if result.is_between_twins or frozenset(result.lineup) in close]


def _are_shown_close(meeting: Sequence[Result]) -> bool:
    """Whether some players have taken turns in the seats, and each one's share of the points is surely near half."""
    turns = Counter((seat.role, seat.player) for result in meeting for seat in result.seats)
    counts = [turns[seat.role, player] for seat in meeting[0].seats for player in meeting[0].lineup]
    if min(counts) < 0.9 * max(counts):
        return False
    shares: dict[tuple[str, str], RowTally] = defaultdict(RowTally)
    for number, block in enumerate(by_block(meeting)):
        for duel in duels(block):
            shares[duel.player, duel.opponent].add(number, None, 100 * duel.share, duel.share, duel.is_repeat)
    return all(x["low"] >= 50 - _CLOSE and x["high"] <= 50 + _CLOSE for x in map(RowTally.fields, shares.values()))


def _rows(results: Sequence[Result], equal_players: bool) -> Iterator[BalanceRow]:
    roles: dict[str, RowTally] = defaultdict(RowTally)
    for number, block in enumerate(by_block(results)):
        stratum = stratum_of(block)
        for result in block:
            for seat in result.seats:
                roles[seat.role].add_seat(number, stratum, result, seat)
    goals = [[seat.goal for seat in x.seats] for x in results]
    steps = [result.steps for result in results]
    draw_share = sum(match.count(max(match, default=0)) > 1 for match in goals) / len(results)
    lengths = {"min_steps": min(steps), "mean_steps": sum(steps) / len(steps), "max_steps": max(steps)}
    for role, tally in roles.items():
        fields: dict[str, Any] = tally.fields() | lengths
        if not equal_players:
            fields |= {"low": 0.0, "high": 100.0}
        del fields["draws"], fields["losses"], fields["win_share"], fields["mean_score"]
        yield BalanceRow(game=results[0].game, role=role, draw_share=draw_share, equal_players=equal_players, **fields)
