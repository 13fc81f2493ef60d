"""A report as tables of text, for the terminal and the page alike."""

from collections.abc import Iterator
from typing import NamedTuple

from gamemaster.reports.report import BalanceRow, Report, Row, Standing
from ggp.wording import counted, printable

_COLUMNS = ["Matches", "Mean goal", "95% interval", "Won", "Drawn", "Lost"]
_MOST_CROSSED_PLAYERS = 6  # More would not fit; the page has them all.


class TextTable(NamedTuple):
    """A table whose cells are ready to print."""

    title: str
    header: list[str]
    rows: list[list[str]]
    name_columns: int
    """The first columns hold names, and the rest numbers."""


def headline(report: Report) -> str:
    """How many matches there are, of how many, how many were cut off, and how many of the others differ."""
    total = report.matches + report.cut_off
    played = counted(total, "match", "matches")
    cut_off = f", {report.cut_off:,} cut off" if report.cut_off else ""
    is_finished = report.planned in (None, total) or (report.sprt and report.sprt.accepted)
    distinct = f", {report.distinct_matches:,} distinct" if report.distinct_matches < report.matches else ""
    return (played if is_finished else f"{played} of {report.planned:,}") + cut_off + distinct


def telling_tables(report: Report) -> list[TextTable]:
    """Those that say more than the ones before them."""
    if not report.matches:
        return []
    if report.sweep:
        return [sweep_table(report)]
    shown = [standings_table(report)]
    if len({row.game for row in report.by_game}) > 1:
        shown.append(game_table(report))
    if len(report.by_seat) > len(report.by_game):
        shown.append(seat_table(report))
    if 2 < len(report.standings) <= _MOST_CROSSED_PLAYERS:
        shown.append(cross_table(report))
    if len(report.balance) > len({row.game for row in report.balance}):
        shown += [table for table, _ in balance_tables(report)]
    return shown


def standings_table(report: Report) -> TextTable:
    """A row for each player."""
    rows = [[printable(row.player), *_cells(row), *_ratings(report, row)] for row in report.standings]
    return TextTable("Standings", ["Player", *_COLUMNS, *_rating_columns(report)], rows, 1)


def game_table(report: Report) -> TextTable:
    """A row for each player at each game."""
    rows = [[printable(row.game), printable(row.player), *_cells(row)] for row in report.by_game]
    return TextTable("By game", ["Game", "Player", *_COLUMNS], rows, 2)


def seat_table(report: Report) -> TextTable:
    """A row for each player in each role."""
    rows = [[*map(printable, (row.game, row.player, row.role)), *_cells(row)] for row in report.by_seat]
    return TextTable("By seat", ["Game", "Player", "Role", *_COLUMNS], rows, 3)


def cross_table(report: Report) -> TextTable:
    """A row and a column for each player."""
    cells = {(x.player, x.opponent): f"{x.mean_goal:.1f} ({x.wins}/{x.draws}/{x.losses})" for x in report.cross}
    players = [row.player for row in report.standings]
    rows = [[printable(player), *(cells.get((player, other), "") for other in players)] for player in players]
    return TextTable(
        "Cross table: the row's mean goal (won/drawn/lost) against the column", ["", *map(printable, players)], rows, 1
    )


def sweep_table(report: Report) -> TextTable:
    """A row for each setting of a sweep."""
    names = swept_options(report)
    rows = [
        [*(printable(x.options.get(name, "")) for name in names), *_cells(x), *_ratings(report, x)]
        for x in report.sweep
    ]
    return TextTable("Sweep", [*map(printable, names), *_COLUMNS, *_rating_columns(report)], rows, len(names))


def swept_options(report: Report) -> list[str]:
    """The names of the options that a sweep has varied."""
    return list(dict.fromkeys(name for row in report.sweep for name in row.options))


def balance_tables(report: Report) -> Iterator[tuple[TextTable, list[BalanceRow]]]:
    """Each table with its rows, which are the roles of games. Where no equal players met, it has no goals to show."""
    known = [row for row in report.balance if row.equal_players]
    if known:
        rows = [
            [
                *map(printable, (x.game, x.role)),
                *(f"{x.matches:,}", f"{x.mean_goal:.1f}", f"{x.low:.1f} to {x.high:.1f}", f"{x.wins:,}"),
                *_draws_and_steps(x),
            ]
            for x in known
        ]
        header = ["Game", "Role", *_COLUMNS[:4], "Draws", "Steps"]
        yield TextTable("Balance, between equal players", header, rows, 2), known
    unknown = list({row.game: row for row in report.balance if not row.equal_players}.values())
    if unknown:
        rows = [[printable(x.game), f"{x.matches:,}", *_draws_and_steps(x)] for x in unknown]
        title = "Balance unknown: these players may be unequal. To measure it, enter one player twice"
        yield TextTable(title, ["Game", "Matches", "Draws", "Steps"], rows, 1), unknown


def has_pools(report: Report) -> bool:
    """Whether its ratings are on more than one scale."""
    return any(row.pool > 1 for row in report.standings)


def _draws_and_steps(row: BalanceRow) -> list[str]:
    return [f"{row.draw_share:.0%}", f"{row.mean_steps:.1f} ({row.min_steps:,} to {row.max_steps:,})"]


def _rating_columns(report: Report) -> list[str]:
    return [*["Pool"] * has_pools(report), "Elo", "95% interval", "Errors"]


def _ratings(report: Report, row: Standing) -> list[str]:
    pool = [str(row.pool)] * has_pools(report)
    return [*pool, f"{row.elo:+z.0f}", f"{row.elo_low:+z.0f} to {row.elo_high:+z.0f}", f"{row.errors:,}"]


def _cells(row: Row) -> list[str]:
    counts = (f"{count:,}" for count in (row.wins, row.draws, row.losses))
    return [f"{row.matches:,}", f"{row.mean_goal:.1f}", f"{row.low:.1f} to {row.high:.1f}", *counts]
