"""A report as tables of text, for the terminal and the page alike."""

from typing import NamedTuple

from gamemaster.reports.report import Report, Row, Standing
from ggp.internal import counted, printable

_COLUMNS = ["Matches", "Mean goal", "95% interval", "Won", "Drawn", "Lost"]
_RATING_COLUMNS = ["Elo", "95% interval", "Errors"]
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
        shown.append(balance_table(report))
    return shown


def standings_table(report: Report) -> TextTable:
    """A row for each player."""
    rows = [[printable(row.player), *_cells(row), *_ratings(row)] for row in report.standings]
    return TextTable("Standings", ["Player", *_COLUMNS, *_RATING_COLUMNS], rows, 1)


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
    rows = [[*(printable(x.options.get(name, "")) for name in names), *_cells(x), *_ratings(x)] for x in report.sweep]
    return TextTable("Sweep", [*map(printable, names), *_COLUMNS, *_RATING_COLUMNS], rows, len(names))


def swept_options(report: Report) -> list[str]:
    """The names of the options that a sweep has varied."""
    return list(dict.fromkeys(name for row in report.sweep for name in row.options))


def balance_table(report: Report) -> TextTable:
    """A row for each role of each game."""
    rows = [
        [
            *map(printable, (x.game, x.role)),
            *(f"{x.matches:,}", f"{x.mean_goal:.1f}", f"{x.low:.1f} to {x.high:.1f}", f"{x.wins:,}"),
            *(f"{x.draw_share:.0%}", f"{x.mean_steps:.1f} ({x.min_steps:,} to {x.max_steps:,})"),
        ]
        for x in report.balance
    ]
    return TextTable("Balance", ["Game", "Role", *_COLUMNS[:4], "Draws", "Steps"], rows, 2)


def _ratings(row: Standing) -> list[str]:
    return [f"{row.elo:+z.0f}", f"{row.elo_low:+z.0f} to {row.elo_high:+z.0f}", f"{row.errors:,}"]


def _cells(row: Row) -> list[str]:
    counts = (f"{count:,}" for count in (row.wins, row.draws, row.losses))
    return [f"{row.matches:,}", f"{row.mean_goal:.1f}", f"{row.low:.1f} to {row.high:.1f}", *counts]
