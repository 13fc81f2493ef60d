"""The cache folder, and writing files so that a crash leaves none half done. Internal."""

import atexit
import functools
import os
import shutil
import tempfile
import uuid
from pathlib import Path

import platformdirs


def cache_folder(*parts: str) -> Path:
    """A writable folder in the user's cache, or a temporary one where that cannot be written."""
    root = os.environ.get("GGP_CACHE_DIR") or platformdirs.user_cache_dir("ggp", appauthor=False)
    try:
        return writable(Path(root, *parts))
    except OSError:
        return writable(Path(_temporary_cache(), *parts))


def writable(folder: Path) -> Path:
    """Make the folder if need be. Raises `OSError` if no file can be made in it."""
    folder.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=folder).close()
    return folder


@functools.cache
def _temporary_cache() -> str:
    folder = tempfile.mkdtemp(prefix="ggp-cache-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    # Child processes inherit it, and so do not compile the kernels again while a clock runs.
    os.environ["GGP_CACHE_DIR"] = folder
    return folder


def write_atomically(path: Path, content: bytes) -> None:
    """Readers see the old file or the whole new one."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
