"""Writing a report's files: its page, its spreadsheets and its plots."""

import csv
import dataclasses
import decimal
import functools
import io
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from gamemaster.reports.page import html_page
from gamemaster.reports.report import Report
from gamemaster.reports.results import Result, Seat
from gamemaster.reports.rows import BalanceRow, GameRow, Standing
from gamemaster.reports.tables import swept_options
from ggp.records.files import prepare_folder, write_file
from ggp.records.record import Keyed
from ggp.wording import printable

# What a spreadsheet would take for a formula, a number, a date or a truth value. An IPv4 address is none of them.
_NOT_TEXT = re.compile(r"(?i)\s*([=+\-@].*|(?!(\d+\.){3})[(.$]?\d[\d\s.,:/e%+)-]*|true|false)\s*")
_MATCH_COLUMNS = (
    "match round game seed steps role player goal errors time iterations opening tournament score reported_score "
    "choices replaced forfeited"
)


def save_report(folder: Path, title: str, report: Report, results: Sequence[Result], cut_off: Sequence[Result]) -> None:
    """Write the page, the tables and the plots into a folder."""
    prepare_folder(folder)
    drawn = []
    if not os.environ.get("GGP_NO_PLOTS"):
        from gamemaster.reports.plots import plots  # Matplotlib takes a while to import.

        drawn = plots(report, results)
    files = {
        "report.html": html_page(title, report, drawn),
        "standings.csv": _rows_csv(Standing, report.standings),
        "games.csv": _rows_csv(GameRow, report.by_game),
        "matches.csv": matches_csv(results),
        "balance.csv": _rows_csv(BalanceRow, report.balance),
    }
    if cut_off:
        files["cut_off.csv"] = matches_csv(cut_off)
    if report.sweep:
        files["sweep.csv"] = _sweep_csv(report)
    for plot in drawn:
        files |= {f"{plot.name}.svg": plot.svg, f"{plot.name}.pdf": plot.pdf}
    for name, content in files.items():
        write_file(folder / name, content, or_beside=True)  # A spreadsheet may be open in Excel.


def matches_csv(results: Iterable[Result]) -> bytes:
    """A row for each seat of each match. One that was cut off has no goals."""
    ordered = sorted(results, key=lambda result: (result.tournament, result.number, result.id))
    rows = (
        (
            x.number or place,
            x.round or "",
            x.game,
            x.seed,
            x.steps,
            *_seat_cells(x, seat),
            " ".join(x.opening),
            x.tournament,
            x.score,
            x.reported_score,
            seat.choices,
            seat.replaced,
            int(seat.forfeited),
        )
        for place, x in enumerate(ordered, 1)
        for seat in x.seats
    )
    return _csv(_MATCH_COLUMNS.split(), rows)


def _seat_cells(result: Result, seat: Seat) -> Iterable[object]:
    return seat.role, seat.player, None if result.is_cut_off else seat.goal, seat.errors, seat.time, seat.iterations


def _rows_csv(kind: type[Standing | GameRow | BalanceRow], rows: Iterable[Keyed]) -> bytes:
    names = [field.name for field in dataclasses.fields(kind)]
    return _csv(names, ([row[name] for name in names] for row in rows))


def _sweep_csv(report: Report) -> bytes:
    """A row for each setting of a sweep. An option's value that is a number stays one."""
    options = swept_options(report.sweep)
    names = [field.name for field in dataclasses.fields(Standing)]
    rows = (
        [*(_value(x.options.get(name, "")) for name in options), *(x[name] for name in names)] for x in report.sweep
    )
    return _csv([*map(_as_text, options), *names], rows)


def _value(text: str) -> object:
    return decimal.Decimal(text) if re.fullmatch(r"-?[0-9]*\.?[0-9]+(e-?[0-9]{1,3})?", text) else text


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """A CSV file. It has a byte-order mark, without which Excel guesses the encoding wrongly."""
    text = io.StringIO()
    writer = csv.writer(text)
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
