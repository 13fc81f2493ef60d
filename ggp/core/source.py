"""The text of a rulesheet, however it was saved, and problems that point into it."""

import bisect
import functools
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from ggp.errors import LimitError, RuleError, UsageError
from ggp.runtime.storage import text_of
from ggp.wording import printable

MAX_CHARACTERS = 8_000_000
_EXCERPT_WIDTH = 100


class Position(NamedTuple):
    """A place in a text. Lines and columns count from 1."""

    line: int
    column: int


TOP = Position(1, 1)


class Problem(NamedTuple):
    """Something wrong with a rulesheet. An error stops a game from being played; a warning does not."""

    position: Position
    severity: Literal["error", "warning"]
    message: str
    moves: str | None = None
    """For a fault that shows in play: the joint moves that lead to it."""


def error(position: Position, message: str) -> Problem:
    """A problem that stops a game from being played."""
    return Problem(position, "error", message)


def warning(position: Position, message: str) -> Problem:
    """A problem that leaves a game playable."""
    return Problem(position, "warning", message)


@dataclass(frozen=True)
class Source:
    """A text with the name by which messages call it. Its lines end in a line feed."""

    name: str
    text: str

    @classmethod
    def from_text(cls, text: str, name: str = "<rules>") -> "Source":
        if len(text) > MAX_CHARACTERS:
            raise LimitError(f"{name}:1:1: the rulesheet is longer than the limit of {MAX_CHARACTERS:,} characters")
        return cls(name, re.sub(r"\r\n?", "\n", text).removeprefix("\ufeff"))

    @classmethod
    def from_file(cls, path: Path) -> "Source":
        try:
            with path.open("rb") as file:
                content = file.read(4 * MAX_CHARACTERS + 8)
        except OSError as failure:
            raise UsageError(f"cannot read {path}: {failure.strerror}") from None
        return cls.from_text(text_of(content), str(path))

    def describe(self, problem: Problem) -> str:
        """`file:line:column`, the cause, and the line itself with a mark under the place."""
        line, column = problem.position
        lines = self.text.split("\n", line)
        start = max(0, column - _EXCERPT_WIDTH)
        excerpt = re.sub(r"\s", " ", lines[min(line, len(lines)) - 1][start:])
        indent = " " * len(printable(excerpt[: column - 1 - start]))
        heading = f"{self.name}:{line}:{column}: {problem.severity}: {printable(problem.message, 2000)}"
        return f"{heading}\n    {printable(excerpt)}\n    {indent}^"

    def position_at(self, offset: int) -> Position:
        line = bisect.bisect_right(self._line_starts, offset)
        return Position(line, offset - self._line_starts[line - 1] + 1)

    @functools.cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(end.end() for end in re.finditer("\n", self.text))]

    def fault(self, position: Position, message: str) -> "SourceError":
        return SourceError(self, error(position, message))


class SourceError(RuleError):
    """A rule error that still knows the problem it was made from."""

    # Once Dask is imported, a pickle takes an error's context along, and the parser's own errors cannot be pickled.
    __context__ = None

    def __init__(self, source: Source, problem: Problem) -> None:
        super().__init__(source.describe(problem), *problem.position)
        self.problem = problem

    def __reduce__(self) -> tuple[type[RuleError], tuple[str, int, int]]:
        return LimitError if isinstance(self, LimitError) else RuleError, (str(self), self.line, self.column)


class SourceLimitError(SourceError, LimitError):
    """A `SourceError` for a sheet that goes past a limit."""
