"""Small helpers for messages that people read."""

import difflib
import traceback
from collections.abc import Iterable
from pathlib import Path

PROJECT_FOLDER = Path(__file__).parent
"""The folder of the package `ggp`."""
_MOST_TRACEBACK_LINES = 200


def suggestion(word: str, known: Iterable[str], most: int = 3) -> str:
    """The end of an error message that offers the nearest names; empty if none is near."""
    nearest = difflib.get_close_matches(word, sorted(known), n=most)
    return f" (did you mean {' or '.join(nearest)}?)" if nearest else ""


def printable(text: str, limit: int = 200) -> str:
    """Foreign text as one short line that cannot steer a terminal or forge a log entry."""
    shown = "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text[:limit])
    return shown + ("..." if len(text) > limit else "")


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun, such as "1 move" or "2,000 moves"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def numbered(names: Iterable[str]) -> list[str]:
    """Make names distinct by numbering the repeats, as in `random`, `random#2`."""
    distinct: list[str] = []
    for name in names:
        candidates = (name if number == 1 else f"{name}#{number}" for number in range(1, len(distinct) + 2))
        distinct.append(next(candidate for candidate in candidates if candidate not in distinct))
    return distinct


def describe_failure(failure: BaseException) -> str:
    """An exception in one line, with the innermost place that is not in this project."""
    frames = [x for x in traceback.extract_tb(failure.__traceback__) if PROJECT_FOLDER not in Path(x.filename).parents]
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return printable(f"{type(failure).__name__}: {failure}", 500) + place


def traceback_of(failure: BaseException) -> str:
    """An exception as Python prints it, from the first place that is not in this project. Empty if there is none."""
    place = failure.__traceback__
    while place and PROJECT_FOLDER in Path(place.tb_frame.f_code.co_filename).parents:
        place = place.tb_next
    lines = "".join(traceback.format_exception(type(failure), failure, place)).splitlines() if place else []
    return "\n".join(printable(line, 500) for line in lines[-_MOST_TRACEBACK_LINES:])
