"""Built circuits on disk, by the hash of their rules. Failed builds are noted too, so that nobody waits twice."""

import contextlib
import functools
import hashlib
import json
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import filelock

from ggp.storage import cache_folder, write_atomically

MAX_BYTES = 1 << 30
_BLOCK_BYTES = 4096
_FAILURE_SECONDS = 24 * 3600  # A build may have failed only because the machine was busy.


class CircuitCache:
    """The cache is a convenience: whatever goes wrong with it counts as a miss."""

    def __init__(self, digest: str) -> None:
        self._digest = digest
        self._folder = cache_folder("circuits")

    @contextlib.contextmanager
    def one_builder(self, give_up: Callable[[], bool]) -> Iterator[None]:
        """Wait while another process builds the same game, and keep the others waiting in turn."""
        lock = filelock.FileLock(self._folder / f"{self._digest}.lock")
        with contextlib.suppress(OSError):
            while not lock.is_locked and not give_up():
                with contextlib.suppress(filelock.Timeout):
                    lock.acquire(timeout=0.05, poll_interval=0.02)
        try:
            yield
        finally:
            lock.release()

    def read_circuit(self) -> bytes | None:
        return self._read("circuit")

    def write_circuit(self, content: bytes) -> None:
        self._write("circuit", content)

    def read_failure(self, seconds: float) -> str | None:
        """Why a recent build failed that had about as much time, or more."""
        note = json.loads(self._read("failure") or "null")
        applies = note and note["seconds"] >= 0.9 * seconds and time.time() < note["when"] + _FAILURE_SECONDS
        return note["reason"] if applies else None

    def write_failure(self, reason: str, seconds: float) -> None:
        self._write("failure", json.dumps({"reason": reason, "seconds": seconds, "when": time.time()}).encode())

    def _seal(self, content: bytes) -> bytes:
        """Does not match if the entry is damaged, is of other rules, or was built by other code."""
        seal = hashlib.sha256(_builder_digest() + self._digest.encode())
        seal.update(content)
        return seal.digest()

    def _read(self, kind: str) -> bytes | None:
        path = self._folder / f"{self._digest}.{kind}"
        with contextlib.suppress(OSError), path.open("rb") as file:
            seal, content = file.read(hashlib.sha256().digest_size), file.read()
            if seal == self._seal(content):
                path.touch()
                return content
        return None

    def _write(self, kind: str, content: bytes) -> None:
        with contextlib.suppress(OSError):
            write_atomically(self._folder / f"{self._digest}.{kind}", self._seal(content) + content)
            self._evict_least_recently_used()

    def _evict_least_recently_used(self) -> None:
        total = 0
        for stat, path in sorted(((p.stat(), p) for p in self._folder.iterdir()), key=lambda x: -x[0].st_mtime):
            total += max(stat.st_size, _BLOCK_BYTES)
            if total > MAX_BYTES:
                path.unlink()


@functools.cache
def _builder_digest() -> bytes:
    package = Path(__file__).parent.parent
    sources = (sorted((package / part).glob("*.py")) for part in ("gdl", "reasoner/grounding", "reasoner/circuit"))
    return hashlib.sha256(b"".join(path.read_bytes() for paths in sources for path in paths)).digest()
