"""A match that a page can look at, whether it is on file, in memory or being played here."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

from gamemaster.web.replay import Replay
from gamemaster.web.summaries import Json, summary_of
from ggp.records.record import MatchRecord


class ShownMatch(ABC):
    """A match as a page gets it. A subclass says what may be seen of it now, and its replay does the rest."""

    @property
    @abstractmethod
    def revision(self) -> str:
        """A text that changes whenever `details` does."""

    @abstractmethod
    def details(self) -> Json: ...

    @abstractmethod
    def position(self) -> tuple[MatchRecord, Replay, int | None]:
        """The record as far as a page may see it, its replay, and the role whose view that is, if it is one's."""

    @abstractmethod
    def record(self) -> MatchRecord:
        """The whole record, for saving."""

    def frame(self, step: int) -> Json:
        """The scene after so many joint moves, and the roles that have a choice there."""
        record, replay, viewer = self.position()
        frame = replay.frame(record, step, viewer)
        return frame | {"scene": dataclasses.asdict(frame["scene"])}

    def hint(self, step: int, seat: int, models: Path | None) -> Json:
        record, replay, _ = self.position()
        return replay.hint(record, step, seat, models)


class MatchInMemory(ShownMatch):
    """A match that the server holds, and so lists beside those on file."""

    @property
    def is_running(self) -> bool:
        return False

    @abstractmethod
    def summary(self) -> Json: ...


class OpenedMatch(MatchInMemory):
    """A file that a page has sent, with the doubts about it."""

    revision = "finished"

    def __init__(self, record: MatchRecord, replay: Replay, doubts: Sequence[str]) -> None:
        self._record = record
        self._replay = replay
        self._doubts = doubts
        self.id = replay.id

    def summary(self) -> Json:
        return summary_of(self._record) | {"id": self.id, "is_opened": True}

    def details(self) -> Json:
        return self._replay.details(self._record) | {"warnings": [*self._doubts, *self._record.warnings]}

    def position(self) -> tuple[MatchRecord, Replay, int | None]:
        return self._record, self._replay, None

    def record(self) -> MatchRecord:
        return self._record
