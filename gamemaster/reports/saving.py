"""Writing a report's files: its page and its spreadsheets."""

import csv
import dataclasses
import functools
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from gamemaster.reports.report import Report, Standing
from gamemaster.reports.results import Result
from ggp.internal import prepare_folder, printable, write_file

# What a spreadsheet would take for a formula, a number, a date or a truth value. An IPv4 address is none of them.
_NOT_TEXT = re.compile(r"(?i)\s*([=+\-@].*|(?!(\d+\.){3})[(.$]?\d[\d\s.,:/e%+)-]*|true|false)\s*")


def save_report(folder: Path, title: str, report: Report, results: Sequence[Result]) -> None:
    from gamemaster.reports.page import html_page  # Matplotlib takes a while to import.

    prepare_folder(folder)
    files = {
        folder / "report.html": html_page(title, report, results),
        folder / "standings.csv": standings_csv(report),
        folder / "matches.csv": matches_csv(results),
    }
    for path, content in files.items():
        write_file(path, content)


def standings_csv(report: Report) -> bytes:
    return _csv([field.name for field in dataclasses.fields(Standing)], map(dataclasses.astuple, report.standings))


def matches_csv(results: Iterable[Result]) -> bytes:
    """A row for each seat of each match."""
    rows = (
        (number, result.round or "", result.game, result.seed, result.steps, *seat)
        for position, result in enumerate(sorted(results, key=lambda result: (result.number, result.id)), 1)
        for number in [result.number or position]
        for seat in result.seats
    )
    return _csv(["match", "round", "game", "seed", "steps", "role", "player", "goal", "errors"], rows)


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """With a byte-order mark, without which Excel guesses the encoding wrongly."""
    writer = csv.writer(text := io.StringIO())
    writer.writerow(header)
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _cell(value: object) -> object:
    if isinstance(value, str):
        return _as_text(value)
    return round(value, 3) if isinstance(value, float) else value


@functools.lru_cache(maxsize=4096)
def _as_text(name: str) -> str:
    name = printable(name, len(name))
    return "'" + name if _NOT_TEXT.fullmatch(name) else name
