"""A report as one HTML page that needs no other file."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from importlib import resources
from typing import TYPE_CHECKING

from gamemaster.reports import tables
from gamemaster.reports.report import Report, bracket_picture, headline
from ggp.wording import printable

if TYPE_CHECKING:
    from gamemaster.reports.plots import Plot

POLICY = "default-src 'none'; style-src 'unsafe-inline'"

METHOD = (
    "The matches of a block count as one observation, and repeats of deterministic play as none. "
    "Elo compares who had the higher goal, and its mean is 0 in each pool of players that matches join."
)


def html_page(title: str, report: Report, plots: Sequence["Plot"]) -> bytes:
    """The page, with its plots inside."""
    parts = opening_parts(report)
    if report.standings:
        if report.sweep:
            parts.append(tables.as_html(tables.sweep_table(report.sweep, report.standings)))
        parts += [tables.as_html(tables.standings_table(report.standings)), f'<p class="aside">{METHOD}</p>']
        if report.cross:
            parts.append(tables.as_html(tables.cross_table(report.cross, report.standings)))
        parts += [f"<h2>{plot.title}</h2>\n{inline_svg(plot.svg.decode())}" for plot in plots]
        parts += [tables.as_html(tables.game_table(report.by_game)), tables.as_html(tables.seat_table(report.by_seat))]
        parts += [tables.as_html(table) for table, _ in tables.balance_tables(report.balance)]
    return document(title, parts)


def opening_parts(report: Report) -> list[str]:
    """What a page on a report begins with: the count of matches, the verdict, the notes and the bracket."""
    parts = [
        f'<p class="aside">{headline(report)}</p>',
        f'<p class="verdict">{escape(printable(report.verdict, 5000))}</p>',
        *(f"<p>Note: {escape(printable(note, 500))}</p>" for note in report.notes),
    ]
    if report.bracket:
        parts.append(f'<h2>Bracket</h2>\n<div class="scroll">{inline_svg(bracket_picture(report))}</div>')
    return parts


def document(title: str, parts: Iterable[str]) -> bytes:
    """A page that loads nothing and runs nothing, from its title as text and its parts as HTML."""
    title = escape(printable(title))
    head = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
        f"<title>{title}</title>",
        f"<style>\n{resources.files(__package__).joinpath('page.css').read_text(encoding='utf-8')}</style>",
    ]
    return "\n".join([*head, f"<h1>{title}</h1>", *parts, "</html>\n"]).encode()


def inline_svg(svg: str) -> str:
    """A file of SVG as a part of a page."""
    opening, _, rest = svg[svg.index("<svg") :].partition(">")
    return re.sub(r' xmlns(:\w+)?="[^"]*"', "", opening) + ">" + rest
