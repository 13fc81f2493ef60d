"""Writing files so that a crash leaves none half done."""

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
