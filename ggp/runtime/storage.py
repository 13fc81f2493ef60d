"""Files: their bytes as text, and writing them so that a crash leaves none half done."""

import codecs
import json
import re
import tempfile
import uuid
from pathlib import Path


def writable(folder: Path) -> Path:
    """Make the folder if need be. Raises `OSError` if no file can be made in it."""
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
    """Text from UTF-8, UTF-16 or UTF-32, with or without a byte-order mark. Stray bytes count as Latin-1."""
    return content.decode(json.detect_encoding(content), "ggp.latin-1")


def as_typed(text: str) -> str:
    """Text without what editors and web pages leave behind: other line ends, and spaces that are not quite spaces."""
    return re.sub(r"\r\n?", "\n", text).translate({0xA0: " ", 0x200B: None, 0xFEFF: None, 0x1A: None})


def _as_latin_1(failure: UnicodeError) -> tuple[str, int]:
    assert isinstance(failure, UnicodeDecodeError)
    return failure.object[failure.start : failure.end].decode("latin-1"), failure.end


codecs.register_error("ggp.latin-1", _as_latin_1)
