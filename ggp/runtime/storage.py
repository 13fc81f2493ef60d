"""Files: their bytes as text, and writing them so that a crash leaves none half done."""

import contextlib
import itertools
import math
import re
import sys
import tempfile
import time
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from charset_normalizer import from_bytes

from ggp.runtime.notices import warn_once

Outcome = TypeVar("Outcome")

FILES_CAN_BE_HELD = sys.platform == "win32"
_PATIENCE_SECONDS = 1.0
_RETRY_SECONDS = 0.005
_NARROW = ["utf_8", "cp1252", "latin_1"]
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]


class FileInUse(PermissionError):
    """A file cannot be changed for as long as another program has it open."""


def writable(folder: Path) -> Path:
    """Make a folder if need be, and return it. Raises `OSError` if no file can be made in it."""
    folder.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=folder).close()
    return folder


def write_atomically(path: Path, content: bytes, *, or_beside: bool = False) -> Path:
    """Write a file so that readers see the old one or the whole new one. Returns its path. See `put_in_place`."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(content)
        return put_in_place(partial, path) if or_beside else patiently(lambda: partial.replace(path))
    finally:
        partial.unlink(missing_ok=True)


def put_in_place(partial: Path, path: Path) -> Path:
    """Rename a file that took long to make. If the old one stays in use, it goes beside that. Returns where."""
    try:
        return patiently(lambda: partial.replace(path))
    except FileInUse:
        return partial.replace(_name_beside(path))


def _name_beside(path: Path) -> Path:
    """A free name for a newer copy of a file that is in use. The user is told of it."""
    names = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    free = next(name for name in names if not name.exists())
    warn_once(f"Another program has {path} open, so the new one is {free.name}.")
    return free


def patiently(change: Callable[[], Outcome]) -> Outcome:
    """Replace, remove or open a file. On Windows that has to wait for others, such as a reader or a virus scanner.

    Raises `FileInUse` if they keep it.
    """
    deadline = time.perf_counter() + _PATIENCE_SECONDS
    while True:
        try:
            return change()
        except PermissionError as failure:
            if not FILES_CAN_BE_HELD:
                raise
            if time.perf_counter() > deadline:
                raise FileInUse(failure.errno, "another program has it open, or it is protected") from None
        time.sleep(_RETRY_SECONDS)


def text_of(content: bytes) -> str:
    """The text of a file that someone saved, in UTF-8, UTF-16, UTF-32, Windows-1252 or Latin-1."""
    may_be_wide = b"\0" in content
    if not may_be_wide:
        # The detector would take some valid UTF-8, such as text pasted from a web page, for Windows-1252.
        with contextlib.suppress(UnicodeDecodeError):
            return content.decode("utf-8-sig")
    encodings = _NARROW + _WIDE if may_be_wide else _NARROW
    # Rules look like noise to a detector, so no reading is refused as too messy. Latin-1 fits any bytes.
    readings = from_bytes(content, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False)
    return str(readings.best()).removeprefix("ï»¿")  # One stray byte makes Latin-1 of UTF-8's byte-order mark.


def as_typed(text: str) -> str:
    """Text without what editors and web pages leave behind: other line ends, and spaces that are not quite spaces."""
    return re.sub(r"\r\n?", "\n", text).translate({0xA0: " ", 0x200B: None, 0xFEFF: None, 0x1A: None})
