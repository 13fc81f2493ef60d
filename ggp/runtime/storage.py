"""Files: their bytes as text, and writing them so that a crash leaves none half done."""

import contextlib
import math
import re
import tempfile
import uuid
from pathlib import Path

from charset_normalizer import from_bytes

_NARROW = ["utf_8", "cp1252", "latin_1"]
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]


def writable(folder: Path) -> Path:
    """Make a folder if need be, and return it. Raises `OSError` if no file can be made in it."""
    folder.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=folder).close()
    return folder


def write_atomically(path: Path, content: bytes) -> None:
    """Write a file so that readers see the old one or the whole new one."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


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
