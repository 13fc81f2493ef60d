"""Commands that we print for a user to type."""

import re
import shlex
import sys
from collections.abc import Iterable


def command_line(words: Iterable[str]) -> str:
    """Words as this system's shells take them. On Windows they suit both cmd and PowerShell, wherever they can."""
    return " ".join(map(_on_windows if sys.platform == "win32" else shlex.quote, words))


def _on_windows(word: str) -> str:
    if re.fullmatch(r"[\w./\\:=-]+", word):
        return word
    if re.search(r'[$`%"!]|\\$', word):  # Either shell would act on these between double quotes. This is PowerShell's.
        return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'"
    return f'"{word}"'
