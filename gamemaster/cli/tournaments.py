"""`gamemaster tournament` and `gamemaster report`."""

import argparse
import sys
from pathlib import Path

from gamemaster.reports.report import Report
from gamemaster.reports.terminal import print_report
from gamemaster.stats.sprt import Sprt
from gamemaster.tournaments.api import report, tournament
from gamemaster.tournaments.settings_file import SETTINGS, read_settings
from ggp import UsageError
from ggp.internal import DONE, Arguments, print_json, printable

_REQUIRED = ("games", "players", "rounds", "out")


def play_tournament(arguments: Arguments) -> int:
    settings = read_settings(arguments.file) if arguments.file else {}
    settings |= {key: value for key in SETTINGS if (value := getattr(arguments, key)) is not None}
    if missing := [f"--{key}" for key in _REQUIRED if key not in settings]:
        raise UsageError(f"a tournament needs {', '.join(missing)}, as options or in a settings file")
    try:
        result = tournament(**settings, progress=True)
    except KeyboardInterrupt:
        raise KeyboardInterrupt("The same command resumes the tournament.") from None
    return _show(result, settings["out"], arguments.json)


def report_on(arguments: Arguments) -> int:
    out = arguments.out or arguments.folder
    return _show(report(arguments.folder, out=out), out, arguments.json)


def sprt_settings(text: str) -> Sprt:
    try:
        numbers = list(map(float, text.split(",")))
        if len(numbers) not in (2, 4):
            raise ValueError
        return Sprt(*numbers)
    except UsageError as failure:
        raise argparse.ArgumentTypeError(str(failure)) from None
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected ELO0,ELO1 or ELO0,ELO1,ALPHA,BETA, not {text!r}") from None


def _show(result: Report, out: Path, as_json: bool) -> int:
    if as_json:
        print_json(result.to_json())
        print(*(f"Note: {printable(note, 500)}\n" for note in result.notes), sep="", end="", file=sys.stderr)
    else:
        print_report(result)
    if (page := out / "report.html").exists():
        print(
            f"Plots: {page}. Beside it are standings.csv and matches.csv.", file=sys.stderr if as_json else sys.stdout
        )
    return DONE
