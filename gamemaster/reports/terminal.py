"""A report in the terminal."""

import rich.box
import rich.table
from rich.console import Console
from rich.text import Text

from gamemaster.reports import tables
from gamemaster.reports.report import Report, headline, main_tables
from ggp.wording import printable


def print_report(report: Report) -> None:
    """Print the main tables, the notes and the verdict."""
    console = Console(width=1000)  # A narrow terminal wraps a line, which is better than losing digits.
    console.print(Text(headline(report), "bold"))
    for table in main_tables(report):
        print_table(console, table)
    console.print()
    for note in report.notes:
        console.print(Text(f"Note: {printable(note, 500)}"))
    console.print(Text(printable(report.verdict, 5000), "bold"))


def print_table(console: Console, table: tables.TextTable, gap: str = "\n") -> None:
    """Print a table under its title."""
    console.print(Text(gap + table.title, "bold"))
    console.print(rich_table(table))


def rich_table(table: tables.TextTable) -> rich.table.Table:
    """A table to print. Cells go in as `Text`, so that brackets in a name are not read as markup."""
    drawn = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for column, title in enumerate(table.header):
        drawn.add_column(Text(title), justify="left" if column < table.name_columns else "right")
    for row in table.rows:
        drawn.add_row(*map(Text, row))
    return drawn
