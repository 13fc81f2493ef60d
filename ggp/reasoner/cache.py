"""Built circuits on disk, by the hash of their rules. Failed builds are noted too, so that nobody waits twice."""

import functools
import importlib.metadata
import json
import time

from ggp.runtime.cache import CacheEntry
from ggp.runtime.fingerprints import package_fingerprint
from ggp.runtime.quotas import usable_memory

MAX_BYTES = 1 << 30
_FAILURE_SECONDS = 24 * 3600  # A build may have failed only because the machine was busy.


class CircuitCache:
    """What the cache knows of one rulesheet: its `circuit`, or why it got none."""

    def __init__(self, digest: str, operands: int) -> None:
        """A circuit has gates of so many operands, which depends on the processor."""
        self.circuit = CacheEntry("circuits", f"{digest}-{operands}.circuit", _builder(), MAX_BYTES)
        self._failure = CacheEntry("circuits", f"{digest}.failure", f"{_builder()} {usable_memory()}", MAX_BYTES)

    def read_failure(self, seconds: float) -> str | None:
        """Why a recent build failed that had the same memory and about as much time, or more."""
        note = json.loads(self._failure.read() or "null")
        applies = note and note["seconds"] >= 0.9 * seconds and time.time() < note["when"] + _FAILURE_SECONDS
        return note["reason"] if applies else None

    def write_failure(self, reason: str, seconds: float) -> None:
        self._failure.write(json.dumps({"reason": reason, "seconds": seconds, "when": time.time()}).encode())


@functools.cache
def _builder() -> str:
    """All of the project counts, so that no part of the compiler is missed, wherever it lives."""
    return f"{package_fingerprint('ggp')} clingo {importlib.metadata.version('clingo')}"
