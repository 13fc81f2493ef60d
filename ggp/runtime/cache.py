"""The user's cache of kernels and circuits. It is only a cache: whatever goes wrong with it counts as a miss."""

import atexit
import contextlib
import functools
import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import filelock
import platformdirs

from ggp.runtime.limit import UNLIMITED, Limit
from ggp.runtime.notices import warn_once
from ggp.runtime.storage import writable, write_atomically

_BLOCK_BYTES = 4096


class CacheEntry:
    """One file of the cache. It starts with a checksum of its content and of all that the content depends on."""

    def __init__(self, folder: str, name: str, depends_on: str, folder_bytes: int) -> None:
        self._path = cache_folder(folder) / name
        self._depends_on = f"{name} {depends_on}".encode()
        self._folder_bytes = folder_bytes

    def read(self) -> bytes | None:
        """The content, or None if the entry is missing, damaged or out of date."""
        with contextlib.suppress(OSError), self._path.open("rb") as file:
            checksum = file.read(hashlib.sha256().digest_size)
            content = file.read()
            if checksum == self._checksum(content):
                os.utime(self._path)
                return content
        return None

    def write(self, content: bytes) -> None:
        """Store the content, and drop the entries that were used least recently if the folder has grown too large."""
        try:
            write_atomically(self._path, self._checksum(content) + content)
        except OSError as failure:
            folder = self._path.parent.parent
            warn_once(
                f"Cannot write to the cache in {folder} ({failure.strerror}), so later runs will be slow to start."
            )
        with contextlib.suppress(OSError):
            self._evict()

    @contextlib.contextmanager
    def one_builder(self, limit: Limit = UNLIMITED) -> Iterator[None]:
        """Wait while another process makes this entry, and keep the others waiting in turn."""
        lock = filelock.FileLock(f"{self._path}.lock")
        with contextlib.suppress(OSError):
            while not lock.is_locked and not limit.is_up:
                with contextlib.suppress(filelock.Timeout):
                    lock.acquire(timeout=0.05, poll_interval=0.02)
        try:
            yield
        finally:
            lock.release()

    def lock_if_free(self) -> contextlib.AbstractContextManager[object] | None:
        """Take the lock of `one_builder` and return it, or return None if another process has it."""
        with contextlib.suppress(OSError):
            return filelock.FileLock(f"{self._path}.lock").acquire(timeout=0)
        return None

    def _checksum(self, content: bytes) -> bytes:
        checksum = hashlib.sha256(self._depends_on)
        checksum.update(content)
        return checksum.digest()

    def _evict(self) -> None:
        total = 0
        files = [(path.stat(), path) for path in self._path.parent.iterdir() if path.is_file()]
        for status, path in sorted(files, key=lambda file: -file[0].st_mtime):
            total += max(status.st_size, _BLOCK_BYTES)
            if total > self._folder_bytes:
                path.unlink()


def cache_folder(*parts: str) -> Path:
    """A folder in the user's cache, or a temporary one where no file can be made there."""
    folder = Path(os.environ.get("GGP_CACHE_DIR") or platformdirs.user_cache_dir("ggp", appauthor=False), *parts)
    with contextlib.suppress(OSError):
        return writable(folder)
    with contextlib.suppress(OSError):
        return writable(Path(_temporary_cache(), *parts))
    return folder


@functools.cache
def _temporary_cache() -> str:
    folder = tempfile.mkdtemp(prefix="ggp-cache-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    warn_once("Cannot write to the cache folder, so every run will be slow to start. GGP_CACHE_DIR names another.")
    # Child processes inherit it, and so do not compile the kernels again.
    os.environ["GGP_CACHE_DIR"] = folder
    return folder
