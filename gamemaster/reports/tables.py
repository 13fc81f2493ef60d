"""A report as tables of text, for the terminal and the page alike."""

from typing import NamedTuple

from gamemaster.reports.report import Report, Row
from ggp.internal import counted, printable

_COLUMNS = ["Matches", "Mean goal", "95% interval", "Won", "Drawn", "Lost"]


class TextTable(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    name_columns: int
    """The first columns hold names, and the rest numbers."""


def headline(report: Report) -> str:
    played = counted(report.matches, "match", "matches")
    is_finished = report.planned in (None, report.matches) or (report.sprt and report.sprt.accepted)
    return played if is_finished else f"{played} of {report.planned:,}"


def standings_table(report: Report) -> TextTable:
    rows = [
        [printable(x.player), *_cells(x), f"{x.elo:+z.0f}", f"{x.elo_low:+z.0f} to {x.elo_high:+z.0f}", f"{x.errors:,}"]
        for x in report.standings
    ]
    return TextTable("Standings", ["Player", *_COLUMNS, "Elo", "95% interval", "Errors"], rows, 1)


def game_table(report: Report) -> TextTable:
    rows = [[printable(row.game), printable(row.player), *_cells(row)] for row in report.by_game]
    return TextTable("By game", ["Game", "Player", *_COLUMNS], rows, 2)


def seat_table(report: Report) -> TextTable:
    rows = [[*map(printable, (row.game, row.player, row.role)), *_cells(row)] for row in report.by_seat]
    return TextTable("By seat", ["Game", "Player", "Role", *_COLUMNS], rows, 3)


def cross_table(report: Report) -> TextTable:
    cells = {(x.player, x.opponent): f"{x.mean_goal:.1f} ({x.wins}/{x.draws}/{x.losses})" for x in report.cross}
    players = [row.player for row in report.standings]
    rows = [[printable(player), *(cells.get((player, other), "") for other in players)] for player in players]
    return TextTable(
        "Cross table: the row's mean goal (won/drawn/lost) against the column", ["", *map(printable, players)], rows, 1
    )


def _cells(row: Row) -> list[str]:
    counts = (f"{count:,}" for count in (row.wins, row.draws, row.losses))
    return [f"{row.matches:,}", f"{row.mean_goal:.1f}", f"{row.low:.1f} to {row.high:.1f}", *counts]
