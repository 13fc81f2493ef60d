"""A report as one HTML page that needs no other file."""

import re
from collections.abc import Sequence
from html import escape
from importlib import resources
from typing import TYPE_CHECKING

from gamemaster.reports import tables
from gamemaster.reports.report import Report
from ggp.wording import printable

if TYPE_CHECKING:
    from gamemaster.reports.plots import Plot

_METHOD = (
    "The matches of a block count as one observation, and repeats of deterministic play as none. "
    "Elo compares who had the higher goal, and its mean is 0 in each pool of players that matches join."
)


def html_page(title: str, report: Report, plots: Sequence["Plot"]) -> bytes:
    """The page, with its plots inside."""
    title = escape(printable(title))
    parts = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">",
        f"<title>{title}</title>",
        f"<style>\n{resources.files(__package__).joinpath('page.css').read_text(encoding='utf-8')}</style>",
        f'<h1>{title}</h1>\n<p class="aside">{tables.headline(report)}</p>',
        f'<p class="verdict">{escape(printable(report.verdict, 5000))}</p>',
        *(f"<p>Note: {escape(printable(note, 500))}</p>" for note in report.notes),
    ]
    if report.standings:
        parts += [_table(tables.sweep_table(report))] if report.sweep else []
        parts += [_table(tables.standings_table(report)), f'<p class="aside">{_METHOD}</p>']
        parts += [_table(tables.cross_table(report))] if report.cross else []
        parts += [f"<h2>{plot.title}</h2>\n{_inline(plot.svg.decode())}" for plot in plots]
        parts += [_table(tables.game_table(report)), _table(tables.seat_table(report))]
        parts += [_table(table) for table, _ in tables.balance_tables(report)]
    return "\n".join([*parts, "</html>\n"]).encode()


def html_summary(report: Report) -> str:
    """The tables that tell something, the notes and the verdict, as part of another page."""
    texts = [*(f"Note: {printable(note, 500)}" for note in report.notes), printable(report.verdict, 5000)]
    shown = "".join(_table(table, heading="h4") for table in tables.telling_tables(report))
    return f"<div><p>{tables.headline(report)}</p>{shown}{''.join(f'<p>{escape(text)}</p>' for text in texts)}</div>"


def _inline(svg: str) -> str:
    opening, _, rest = svg[svg.index("<svg") :].partition(">")
    return re.sub(r' xmlns(:\w+)?="[^"]*"', "", opening) + ">" + rest


def _table(table: tables.TextTable, heading: str = "h2") -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        kinds = [' class="name"'] * table.name_columns + [""] * (len(cells) - table.name_columns)
        return (
            "<tr>"
            + "".join(f"<{tag}{x}>{escape(cell)}</{tag}>" for x, cell in zip(kinds, cells, strict=True))
            + "</tr>"
        )

    body = "\n".join(row("td", cells) for cells in table.rows)
    grid = f"<table>\n<thead>{row('th', table.header)}</thead>\n<tbody>\n{body}\n</tbody>\n</table>"
    return f'<{heading}>{escape(table.title)}</{heading}>\n<div class="scroll">{grid}</div>'
