"""A report in the terminal."""

import rich.box
import rich.table
from rich.console import Console
from rich.text import Text

from gamemaster.reports import tables
from gamemaster.reports.report import Report
from ggp.internal import printable

_MOST_CROSSED_PLAYERS = 6  # More would not fit; the page has them all.


def print_report(report: Report) -> None:
    """Print the tables that tell something, the notes and the verdict."""
    shown = [tables.standings_table(report)]
    if len({row.game for row in report.by_game}) > 1:
        shown.append(tables.game_table(report))
    if len(report.by_seat) > len(report.by_game):
        shown.append(tables.seat_table(report))
    if 2 < len(report.standings) <= _MOST_CROSSED_PLAYERS:
        shown.append(tables.cross_table(report))
    shown += [tables.balance_table(report)] * (len(report.balance) > len({row.game for row in report.balance}))
    if report.sweep:
        shown = [tables.sweep_table(report)]
    console = Console(width=1000)  # A narrow terminal wraps a line, which is better than losing digits.
    console.print(Text(tables.headline(report), "bold"))
    for table in shown if report.matches else ():
        console.print(Text(f"\n{table.title}", "bold"))
        console.print(rich_table(table))
    console.print()
    for note in report.notes:
        console.print(Text(f"Note: {printable(note, 500)}"))
    console.print(Text(printable(report.verdict, 5000), "bold"))


def rich_table(table: tables.TextTable) -> rich.table.Table:
    """A table to print. Cells go in as `Text`, so that brackets in a name are not read as markup."""
    drawn = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for column, title in enumerate(table.header):
        drawn.add_column(Text(title), justify="left" if column < table.name_columns else "right")
    for row in table.rows:
        drawn.add_row(*map(Text, row))
    return drawn
