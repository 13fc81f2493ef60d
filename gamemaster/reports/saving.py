"""Writing a report's files."""

from collections.abc import Sequence
from pathlib import Path

from gamemaster.reports.report import Report
from gamemaster.reports.results import Result
from gamemaster.reports.spreadsheets import matches_csv, standings_csv
from ggp.errors import RecordError
from ggp.records.files import prepare_folder
from ggp.storage import write_atomically


def save_report(folder: Path, title: str, report: Report, results: Sequence[Result]) -> list[Path]:
    from gamemaster.reports.page import html_page  # Matplotlib takes a while to import.

    prepare_folder(folder)
    files = {
        folder / "report.html": html_page(title, report, results),
        folder / "standings.csv": standings_csv(report),
        folder / "matches.csv": matches_csv(results),
    }
    for path, content in files.items():
        try:
            write_atomically(path, content)
        except OSError as failure:
            raise RecordError(f"cannot write {path}: {failure.strerror}") from None
    return list(files)
