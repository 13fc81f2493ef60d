"""Writing a report's files."""

from collections.abc import Sequence
from pathlib import Path

from gamemaster.reports.report import Report
from gamemaster.reports.results import Result
from gamemaster.reports.spreadsheets import matches_csv, standings_csv
from ggp.records.files import prepare_folder, write_file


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
