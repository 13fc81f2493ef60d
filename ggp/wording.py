"""Small helpers for messages that people read. Internal."""

import difflib
from collections.abc import Iterable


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
