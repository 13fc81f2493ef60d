"""What both commands share: exit statuses, `--json`, logging, and errors without tracebacks."""

import argparse
import contextlib
import io
import json
import logging
import math
import os
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn, TypeAlias

from ggp.errors import CircuitError, GGPError, PlayerStopped, RecordError, RuleError, WorkerError
from ggp.runtime.interruption import on_stop_signals
from ggp.version import __version__
from ggp.wording import describe_failure

DONE = 0
AT_FAULT = 1
WRONG_CALL = 2
INTERRUPTED = 130

Arguments: TypeAlias = argparse.Namespace
Command: TypeAlias = Callable[[Arguments], int]

GAME_HELP = "a rulesheet file, a level in VGDL, a map of an arcade game, or the name of a bundled game or level"
MOVES_HELP = 'the moves that lead to the state, such as "((mark 1 1) noop) (mark 2 2)"'


class _WrongCall(Exception):
    """The argument parser has refused the call, and has said why."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if sys.platform == "win32" and message.startswith("unrecognized") and message.endswith("'"):
            message += " (cmd needs double quotes)"
        with contextlib.suppress(SystemExit):
            super().error(message)
        raise _WrongCall(message)


class Shell:
    """A command with subcommands. With `--json` it prints one object, however the call ends."""

    def __init__(self, name: str, description: str) -> None:
        self._parser = _Parser(prog=name, description=description, allow_abbrev=False)
        self._parser.add_argument("--version", action="version", version=f"{name} {__version__}")
        self._commands = self._parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def add(self, name: str, command: Command, summary: str, *, reports: bool = True) -> argparse.ArgumentParser:
        parser = self._commands.add_parser(
            name, help=summary, description=summary.capitalize() + ".", allow_abbrev=False
        )
        parser.set_defaults(command=command, json=False)
        if reports:
            parser.add_argument("--json", action="store_true", help="print one JSON object, and all else to stderr")
        return parser

    def run(self, argv: Sequence[str] | None) -> int:
        """Run the subcommand that the arguments name, and return its exit status."""
        words = sys.argv[1:] if argv is None else list(argv)
        try:
            return self._dispatch(words)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or Python would complain at exit.
            return DONE
        except (Exception, KeyboardInterrupt) as failure:
            with contextlib.suppress(OSError):  # The terminal may have been closed.
                self._report(failure, as_json="--json" in words)
            return _status_after(failure)

    def _dispatch(self, words: list[str]) -> int:
        _prepare_process()
        arguments = self._parser.parse_args(words)
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: print(message, file=sys.stderr)
            status: int = arguments.command(arguments)
        sys.stdout.flush()
        return status

    def _report(self, failure: BaseException, as_json: bool) -> None:
        cause = str(failure) if isinstance(failure, GGPError | _WrongCall) else describe_failure(failure)
        match failure:
            case _WrongCall():
                pass
            case KeyboardInterrupt():
                cause = f"Interrupted. {failure}".strip()
                print(cause, file=sys.stderr)
            case RuleError() if ": error: " in cause:  # It starts with its file and its place.
                print(cause, file=sys.stderr)
            case GGPError() | MemoryError() | OSError():
                print(f"{self._parser.prog}: {cause}", file=sys.stderr)
            case _:
                traceback.print_exception(failure)
        if as_json:
            place = {"line": failure.line, "column": failure.column} if isinstance(failure, RuleError) else {}
            print_json({"ok": False, "error": cause, **place})


def _status_after(failure: BaseException) -> int:
    if isinstance(failure, KeyboardInterrupt):
        return INTERRUPTED
    is_at_fault = isinstance(failure, RuleError | CircuitError | RecordError | WorkerError | PlayerStopped)
    return WRONG_CALL if isinstance(failure, GGPError | _WrongCall) and not is_at_fault else AT_FAULT


def print_json(content: Mapping[str, Any]) -> None:
    """Print the one object of `--json`."""
    print(json.dumps(content))


def number(kind: type[int] | type[float], low: float, high: float = math.inf) -> Callable[[str], float]:
    """An argument type. A float must be above `low`; an integer may equal it."""

    def read(text: str) -> float:
        try:
            value = kind(text)
        except ValueError:
            value = math.nan
        is_large_enough = low <= value if kind is int else low < value < math.inf
        if not (is_large_enough and value <= high):
            start = f"a whole number from {low}" if kind is int else f"a number above {low}"
            end = f" to {high:,}" if high < math.inf else ""
            raise argparse.ArgumentTypeError(f"expected {start}{end}, not {text!r}")
        return value

    return read


def show_log(with_times: bool = False) -> None:
    """Send the project's log to standard error."""
    logger = logging.getLogger("ggp")
    handler = logging.StreamHandler()
    logger.handlers = [handler]
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s" if with_times else None, "%Y-%m-%d %H:%M:%S"))
    logger.setLevel(logging.INFO)
    logger.propagate = False


def _prepare_process() -> None:
    show_log()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    if threading.current_thread() is threading.main_thread():
        on_stop_signals(_interrupt)


def _interrupt() -> None:
    raise KeyboardInterrupt
