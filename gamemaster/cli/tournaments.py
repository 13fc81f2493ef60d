"""`gamemaster tournament`, `sweep`, `report` and `publish`."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from gamemaster.publishing.api import publish
from gamemaster.reports.report import Report
from gamemaster.reports.terminal import print_report
from gamemaster.stats.sprt import Sprt
from gamemaster.tournaments.api import report, sweep, tournament
from gamemaster.tournaments.formats.competition import ROUND_ROBIN
from gamemaster.tournaments.settings_file import SETTINGS, read_settings
from ggp import UsageError
from ggp.cli.shell import DONE, Arguments, print_json
from ggp.wording import printable

_REQUIRED = ("games", "players", "rounds", "out")


def play_tournament(arguments: Arguments) -> int:
    """Run `gamemaster tournament`."""
    settings = read_settings(arguments.file) if arguments.file else {}
    settings |= _given(arguments)
    if settings.get("format", ROUND_ROBIN) != ROUND_ROBIN:
        settings.setdefault("rounds", None)
    missing = [f"--{key}" for key in _REQUIRED if key not in settings]
    if missing:
        raise UsageError(f"a tournament needs {', '.join(missing)}, as options or in a settings file")
    return _play(tournament, settings | {"replace": arguments.replace}, arguments)


def play_sweep(arguments: Arguments) -> int:
    """Run `gamemaster sweep`."""
    options = dict(arguments.vary)
    if len(options) < len(arguments.vary):
        raise UsageError("an option is varied twice")
    settings = {"player": arguments.player, "options": options, "opponents": arguments.opponents}
    return _play(sweep, settings | _given(arguments), arguments)


def report_on(arguments: Arguments) -> int:
    """Run `gamemaster report`. For several folders it writes files only with `--out`."""
    out = arguments.out or (arguments.folders[0] if len(arguments.folders) == 1 else None)
    return _show(report(arguments.folders, out=out), out, arguments.json)


def publish_site(arguments: Arguments) -> int:
    """Run `gamemaster publish`."""
    index = publish(arguments.folder, arguments.out, logs=arguments.logs, sources=arguments.sources, progress=True)
    print(f"The pages begin at {index}. To look at them here: python -m http.server --directory {arguments.out}")
    return DONE


def option_values(text: str) -> tuple[str, list[str]]:
    """The argument type of `--vary`."""
    name, _, values = text.partition("=")
    listed = [value.strip() for value in values.split(",") if value.strip()]
    if not name.strip().isidentifier() or not listed:
        raise argparse.ArgumentTypeError(f"expected an option with its values, such as c=10,20,40, not {text!r}")
    return name.strip(), listed


def sprt_settings(text: str) -> Sprt:
    """The argument type of `--sprt`."""
    try:
        numbers = list(map(float, text.split(",")))
        if len(numbers) not in (2, 4):
            raise ValueError
        return Sprt(*numbers)
    except UsageError as failure:
        raise argparse.ArgumentTypeError(str(failure)) from None
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected ELO0,ELO1 or ELO0,ELO1,ALPHA,BETA, not {text!r}") from None


def _given(arguments: Arguments) -> dict[str, Any]:
    return {key: value for key in SETTINGS if (value := getattr(arguments, key, None)) is not None}


def _play(play: Callable[..., Report], settings: dict[str, Any], arguments: Arguments) -> int:
    try:
        result = play(**settings, accept_changes=arguments.accept_changes, debug=arguments.debug, progress=True)
    except KeyboardInterrupt:
        raise KeyboardInterrupt("The same command resumes the tournament.") from None
    return _show(result, settings["out"], arguments.json)


def _show(result: Report, out: Path | None, as_json: bool) -> int:
    if as_json:
        print_json(result.to_json())
        for note in result.notes:
            print(f"Note: {printable(note, 500)}", file=sys.stderr)
    else:
        print_report(result)
    if out and (out / "report.html").exists():
        where = f"Plots: {out / 'report.html'}. Beside it they are as SVG and PDF, with tables as CSV."
        print(where, file=sys.stderr if as_json else sys.stdout)
    return DONE
