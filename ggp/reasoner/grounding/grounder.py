"""Running clingo under a limit on time and memory. Grounding cannot be interrupted, so it gets a process."""

import contextlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import psutil

from ggp.errors import CircuitError
from ggp.gdl.inputs import required_inputs
from ggp.gdl.rules import Rule
from ggp.gdl.rulesheet import Rulesheet
from ggp.reasoner.grounding.asp import AspProgram
from ggp.reasoner.grounding.demand import add_demand
from ggp.reasoner.grounding.growth import may_grow_for_ever
from ggp.reasoner.grounding.merge import merge_rules
from ggp.reasoner.grounding.simplify import simplify
from ggp.reasoner.grounding.split import split_rules
from ggp.runtime.limit import Limit
from ggp.runtime.memory import collection_paused
from ggp.runtime.processes import describe_exit, own_process_group
from ggp.runtime.quotas import usable_memory

MAX_MEMORY = min(4 << 30, usable_memory() // 3)
MAX_OUTPUT = 600 << 20
_FIRST_TRY_SECONDS = 1.0
_RACE_SECONDS = 10.0  # After this the plain program leaves the processor to the other.
_GROWING_TERMS_SECONDS = 1.5
_SECONDS_PER_CHARACTER = 4e-6
_POLL_SECONDS = 0.05


class Grounding(NamedTuple):
    """A game without variables."""

    program: AspProgram
    aspif: bytes
    """The ground rules, in clingo's numeric format."""


class OutOfTime(CircuitError):
    """Grounding was stopped, and more time might have been enough."""


class TransientBuildError(CircuitError):
    """The machine is at fault, and not the rules, so the next try may well succeed."""


def ground(sheet: Rulesheet, limit: Limit) -> Grounding:
    """Ground a rulesheet within a limit.

    Demand rescues some games and ruins others, so it races the plain program once that has proved slow.
    """
    early = sheet.looks_ahead()
    if early:
        raise CircuitError(f"{early[0][0]} depends on something that is not known yet when it is evaluated")
    with collection_paused():
        simple = simplify(sheet.rules)
        rules = split_rules(simple)
        grows = may_grow_for_ever(rules)
    untried = _programs(simple, rules)
    with contextlib.ExitStack() as stack:
        running: list[_Attempt] = []
        failures: list[CircuitError] = []
        while not limit.is_up:
            if all(attempt.seconds > _FIRST_TRY_SECONDS for attempt in running):
                program = next(untried, None)
                if program:
                    running.append(stack.enter_context(_start(program)))
            if not running:
                raise _cause_among(failures)
            for attempt in running.copy():
                try:
                    if attempt.has_finished():
                        return Grounding(attempt.program, attempt.whole_output())
                except CircuitError as cause:
                    failures.append(cause)
                    running.remove(attempt)
                if grows and attempt.seconds > _GROWING_TERMS_SECONDS:
                    raise CircuitError("its terms can nest without bound")
            if len(running) > 1 and running[0].seconds > _RACE_SECONDS:
                _end(running.pop(0).process)
    raise _cause_among([*failures, OutOfTime("grounding did not finish in time")])


def _cause_among(failures: list[CircuitError]) -> CircuitError:
    """The last one, unless a program that might have succeeded was lost to a fault of the machine."""
    return next((failure for failure in failures if isinstance(failure, TransientBuildError)), failures[-1])


def _programs(rules: list[Rule], split: list[Rule]) -> Iterator[AspProgram]:
    if not required_inputs(split):
        yield AspProgram(split)
    yield AspProgram(*add_demand(merge_rules(split_rules(rules, on_demand=True))))


@dataclass
class _Attempt:
    program: AspProgram
    process: "subprocess.Popen[bytes]"
    output: Path
    log: Path
    seconds: float = 0
    """The processor time used so far, beyond what the length of the program explains."""

    def has_finished(self) -> bool:
        """Whether clingo has finished, after a short wait. Raises `CircuitError` if it failed or went past a limit."""
        try:
            status = self.process.wait(_POLL_SECONDS)
        except subprocess.TimeoutExpired:
            self._check_limits()
            return False
        if status:
            lines = self.log.read_text(encoding="utf-8", errors="replace").strip().splitlines()
            raise TransientBuildError(f"the grounder failed: {lines[-1] if lines else describe_exit(status)}")
        return True

    def whole_output(self) -> bytes:
        """Clingo's output. Clingo does not report a write that fails, so this checks for the last line, `0`."""
        aspif = self.output.read_bytes().replace(os.linesep.encode(), b"\n")
        if not aspif.endswith(b"\n0\n"):
            raise TransientBuildError(
                f"the grounder's output was cut short; is there no room in {self.output.parent.parent}?"
            )
        return aspif

    def _check_limits(self) -> None:
        with contextlib.suppress(psutil.NoSuchProcess):
            # On Windows, the interpreter of a virtual environment is a launcher with the real one as its child.
            launcher = psutil.Process(self.process.pid)
            family = [launcher, *launcher.children()]
            used = sum(sum(process.cpu_times()[:2]) for process in family)
            self.seconds = used - len(self.program.text) * _SECONDS_PER_CHARACTER
            too_large = self.output.stat().st_size > MAX_OUTPUT
            if too_large or sum(process.memory_info().rss for process in family) > MAX_MEMORY:
                _end(self.process)
                raise CircuitError("its ground rules are too many to hold in memory")


@contextlib.contextmanager
def _start(program: AspProgram) -> Iterator[_Attempt]:
    with tempfile.TemporaryDirectory(prefix="ggp-ground-", ignore_cleanup_errors=True) as folder:
        source, output, log = (Path(folder, name) for name in ("rules.lp", "ground.aspif", "log.txt"))
        source.write_text(program.text, encoding="ascii")
        output.touch()
        command = [sys.executable, "-P", str(Path(__file__).with_name("child.py")), folder, source.name, output.name]
        with log.open("wb") as errors:
            process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=errors, stderr=errors, **own_process_group()
            )
        try:
            yield _Attempt(program, process, output, log)
        finally:
            _end(process)


def _end(process: "subprocess.Popen[bytes]") -> None:
    with process:
        process.kill()
