"""What a player prints, kept match by match. Only the start and the end of a long log are kept."""

import collections
import contextlib
import os
import sys
import threading
from typing import IO

from ggp.wording import counted, printable

MOST_BYTES = 64 << 10

_LONGEST_LINE = 2000
_MARK = b"\0end of log "
_MARK_SECONDS = 1.0


class PlayerLog:
    """Collects the output of a player's processes, one after another."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._last_mark = b""
        self._open_pipes = 0
        self._clear()

    def follow(self, pipe: IO[bytes]) -> None:
        """Read a pipe in a thread, so that a player that prints never has to wait."""
        with self._changed:
            self._open_pipes += 1
        threading.Thread(target=self._read, args=[pipe], daemon=True).start()

    def take(self, mark: int) -> str:
        """The log up to a `mark_end_of_log`, which may still be in the pipe. A new log then begins."""
        with self._changed:
            self._changed.wait_for(lambda: self._last_mark == _mark_line(mark) or not self._open_pipes, _MARK_SECONDS)
            gap = [f"[{counted(self._left_out, 'line')} left out]"] if self._left_out else []
            text = "\n".join([*self._head, *gap, *self._tail]).strip("\n")
            self._clear()
        return text and f"{text}\n"

    def _clear(self) -> None:
        self._head: list[str] = []
        self._tail = collections.deque[str]()
        self._head_bytes = 0
        self._tail_bytes = 0
        self._left_out = 0

    def _read(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            while line := pipe.readline(_LONGEST_LINE):
                with self._changed:
                    self._add(line)
        with self._changed:
            self._open_pipes -= 1
            self._changed.notify_all()

    def _add(self, line: bytes) -> None:
        if line.startswith(_MARK):
            self._last_mark = line.rstrip()
            self._changed.notify_all()
            return
        text = line.decode("utf-8", "replace").rstrip("\r\n").expandtabs()
        text = text if text.isprintable() else printable(text, len(text))
        if self._head_bytes < MOST_BYTES // 4:
            self._head.append(text)
            self._head_bytes += _size_of(text)
            return
        self._tail.append(text)
        self._tail_bytes += _size_of(text)
        while self._head_bytes + self._tail_bytes > MOST_BYTES:
            self._tail_bytes -= _size_of(self._tail.popleft())
            self._left_out += 1


def mark_end_of_log(mark: int) -> None:
    """Tell the parent, from a worker, that all of a match's output has been written."""
    with contextlib.suppress(OSError, ValueError):  # The player may have closed the stream.
        sys.stderr.flush()
        os.write(2, b"\n" + _mark_line(mark) + b"\n")


def _mark_line(mark: int) -> bytes:
    return b"%b%d" % (_MARK, mark)


def _size_of(line: str) -> int:
    return len(line.encode()) + 1
