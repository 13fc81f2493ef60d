"""Small helpers for messages that people read. Internal."""

import difflib
import traceback
from collections.abc import Iterable
from pathlib import Path

PROJECT_FOLDER = Path(__file__).parents[__name__.count(".") - 1]
"""That of the package `ggp`."""


def suggestion(word: str, known: Iterable[str], most: int = 3) -> str:
    """The end of an error message that offers the nearest names; empty if none is near."""
    nearest = difflib.get_close_matches(word, sorted(known), n=most)
    return f" (did you mean {' or '.join(nearest)}?)" if nearest else ""


def printable(text: str, limit: int = 200) -> str:
    """Foreign text as one short line that cannot steer a terminal or forge a log entry."""
    shown = "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text[:limit])
    return shown + ("..." if len(text) > limit else "")


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def describe_failure(failure: BaseException) -> str:
    """An exception in one line, with the innermost place that is not in this project."""
    frames = [x for x in traceback.extract_tb(failure.__traceback__) if PROJECT_FOLDER not in Path(x.filename).parents]
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return printable(f"{type(failure).__name__}: {failure}", 500) + place
