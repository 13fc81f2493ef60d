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
        """The entries for a rulesheet's hash, and for gates of as many operands as this processor allows."""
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
    """A fingerprint of the code that builds circuits. All of the package counts, so that no part is missed."""
    return f"{package_fingerprint('ggp')} clingo {importlib.metadata.version('clingo')}"
