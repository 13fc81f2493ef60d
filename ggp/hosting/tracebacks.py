"""Showing a player's exception once, though it may come again at every move of every match."""

import logging

from ggp.hosting.runner import Fault
from ggp.records.record import MatchError
from ggp.wording import printable


class SeenTracebacks:
    """Tells which tracebacks are new. Two are the same if they pass through the same lines, whatever their messages."""

    def __init__(self) -> None:
        self._seen: set[tuple[str, ...]] = set()

    def is_new(self, player: str, traceback: str) -> bool:
        """Whether a player's traceback comes for the first time. An empty one never does."""
        key = player, *(line for line in traceback.splitlines() if line.lstrip(" |").startswith('File "'))
        is_new = bool(traceback) and key not in self._seen
        self._seen.add(key)
        return is_new

    def show(self, player: str, when: str, traceback: str) -> None:
        """Log a traceback if it is new."""
        if self.is_new(player, traceback):
            logging.getLogger("ggp").warning("%s failed %s:\n%s", printable(player), when, traceback)


def error_entry(step: int, role: str, fault: Fault, seen: SeenTracebacks) -> MatchError:
    """A fault as a record has it: with its traceback, unless the match has `seen` that already."""
    entry = MatchError(step=step, role=role, kind=fault.kind, message=fault.message)
    if seen.is_new(role, fault.traceback):
        entry["traceback"] = fault.traceback
    return entry


_OF_STOPS = SeenTracebacks()


def log_failed_stop(fault: Fault | None) -> None:
    """Tell of an error in a player's `stop`, which comes too late for the record."""
    if fault:
        _OF_STOPS.show("The player's stop", "after a match", fault.traceback or fault.message)
