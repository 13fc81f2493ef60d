"""What both commands share: exit statuses, `--json`, logging, and errors without tracebacks."""

import argparse
import io
import json
import logging
import math
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from ggp.errors import CircuitError, GGPError, RecordError, RuleError, WorkerError
from ggp.version import __version__

DONE, AT_FAULT, WRONG_CALL, INTERRUPTED = 0, 1, 2, 130

Arguments: TypeAlias = argparse.Namespace
Command: TypeAlias = Callable[[Arguments], int]

GAME_HELP = "a rulesheet file, a map of an arcade game, or the name of a bundled game or level"


class Shell:
    def __init__(self, name: str, description: str) -> None:
        self._parser = argparse.ArgumentParser(prog=name, description=description, allow_abbrev=False)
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
        arguments = self._parser.parse_args(argv)
        _prepare_process()
        try:
            with warnings.catch_warnings():
                warnings.showwarning = lambda message, *_: print(message, file=sys.stderr)
                status: int = arguments.command(arguments)
            sys.stdout.flush()
        except GGPError as failure:
            return self._fail(failure, arguments)
        except KeyboardInterrupt:
            print("Interrupted.", file=sys.stderr)
            return INTERRUPTED
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or Python would complain at exit.
            return DONE
        return status

    def _fail(self, failure: GGPError, arguments: Arguments) -> int:
        is_located = isinstance(failure, RuleError) and ": error: " in str(failure)
        print(failure if is_located else f"{self._parser.prog}: {failure}", file=sys.stderr)
        if arguments.json:
            place = {"line": failure.line, "column": failure.column} if isinstance(failure, RuleError) else {}
            print_json({"ok": False, "error": str(failure), **place})
        return AT_FAULT if isinstance(failure, RuleError | CircuitError | RecordError | WorkerError) else WRONG_CALL


def print_json(content: Mapping[str, Any]) -> None:
    print(json.dumps(content))


def number(kind: type[int] | type[float], low: float, high: float = math.inf) -> Callable[[str], float]:
    """An argument type. A float must be above `low`; an integer may equal it."""

    def read(text: str) -> float:
        try:
            value = kind(text)
        except ValueError:
            value = math.nan
        if not ((low <= value if kind is int else low < value < math.inf) and value <= high):
            start = f"a whole number from {low}" if kind is int else f"a number above {low}"
            raise argparse.ArgumentTypeError(
                f"expected {start}{f' to {high:,}' if high < math.inf else ''}, not {text!r}"
            )
        return value

    return read


def show_log(with_times: bool = False) -> None:
    logger = logging.getLogger("ggp")
    logger.handlers = [handler := logging.StreamHandler()]
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s" if with_times else None, "%Y-%m-%d %H:%M:%S"))
    logger.setLevel(logging.INFO)
    logger.propagate = False


def _prepare_process() -> None:
    show_log()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    if threading.current_thread() is threading.main_thread():
        for stop_signal in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop_signal, signal.default_int_handler)
