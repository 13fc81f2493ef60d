"""The interface for whatever gets moves out of a player: this process, a worker process, or the network."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import Future, wait
from typing import NamedTuple

from ggp.core.observation import Step
from ggp.reasoner.background import BackgroundBuild
from ggp.records.record import ErrorKind
from ggp.runtime.clock import wait_until
from ggp.vgdl.game import VideoGame


class Fault(NamedTuple):
    """What went wrong with an answer."""

    kind: ErrorKind
    message: str
    traceback: str = ""


LATE = Fault("timeout", "no answer in time")


class Answer(NamedTuple):
    """A player's reply to a request. With a fault, `move` is the last proposal, if there was one."""

    move: str | None = None
    value: float | None = None
    iterations: int | None = None
    fault: Fault | None = None
    engine: str | None = None
    """Which engine the player is on, and why, if it has a use for one."""
    strategy: str | None = None
    """How the player has chosen to play this game and why, if it can say."""
    computed: float | None = None
    """The seconds that it has spent computing, if its clock counts those."""


class Request:
    """A question that a player is working on. `answer` is its best so far."""

    def __init__(self, deadline: float) -> None:
        self.deadline = deadline
        self.answer = Answer()
        self.asked = time.perf_counter()
        self.finished: Future[float] = Future()
        """The time at which the player finished, once it has."""
        self.finished.set_running_or_notify_cancel()

    @classmethod
    def answered(cls, answer: Answer) -> "Request":
        request = cls(math.inf)
        request.finish(answer)
        return request

    def propose(self, answer: Answer) -> None:
        if time.perf_counter() <= self.deadline:
            self.answer = answer

    def finish(self, answer: Answer) -> None:
        now = time.perf_counter()
        if now <= self.deadline:
            self.answer = answer
        self.finished.set_result(now)

    def has_finished_by(self, deadline: float) -> bool:
        has_finished = wait_until(deadline, lambda seconds: wait([self.finished], seconds).done)
        return has_finished and self.finished.result() <= deadline

    def outcome(self) -> tuple[Answer, float]:
        """Wait until the deadline at most. Returns the answer that counts, and the seconds used."""
        if self.has_finished_by(self.deadline):
            return self.answer, self.finished.result() - self.asked
        return self.answer._replace(fault=LATE), self.deadline - self.asked


class Assignment(NamedTuple):
    """One role in one match."""

    build: BackgroundBuild
    role: str
    seed: int
    match_id: str
    startclock: float
    playclock: float
    opening: Sequence[Step] = ()
    """The steps that are made before the player is asked for any."""

    @property
    def counts_computing(self) -> bool:
        """Whether the clocks count only the time spent computing, as they do in a video game."""
        return isinstance(self.build.game, VideoGame)


class Runner(ABC):
    """Gets moves out of one player, from match to match.

    `start` and `choose` return at once, unless the player has no use for a clock, or the caller has to watch its clock.
    """

    is_local = True
    is_debugged = False
    """Whether the match is to stop at the player's first error."""
    last_exception: BaseException | None = None
    """The player's latest exception. It is kept only while the player is debugged."""

    def await_player(self) -> None:  # noqa: B027 - optional
        """Wait for the player to be created: once, before any clock. Raises `PlayerError` if it cannot be."""

    def check_presence(self) -> None:  # noqa: B027 - optional
        """Raise `PlayerError` if nobody is there, where `await_player` does not find that out."""

    def settle(self) -> None:  # noqa: B027 - optional
        """Wait, off the clock, until the player is idle and fit to be asked."""

    def preview(self, build: BackgroundBuild, deadline: float) -> Request:
        """Load the game off the clock. A circuit that is not built by the deadline is finished during play."""
        return Request.answered(Answer())

    @abstractmethod
    def start(self, assignment: Assignment, deadline: float) -> Request:
        """Begin a match."""

    @abstractmethod
    def choose(self, history: Sequence[Step], deadline: float) -> Request:
        """Ask for a move. Steps are observations where the state is hidden, and on the wire if there is `sees`."""

    def computed_so_far(self) -> float:
        """The seconds that the player has surely spent computing on a request that it has not answered."""
        return 0.0

    @abstractmethod
    def stop(self, history: Sequence[Step], completed: bool) -> None:
        """End the match."""

    def take_log(self) -> str:
        """What the player has printed in the match that has just been stopped, if that is kept."""
        return ""

    def close(self) -> None:  # noqa: B027 - optional
        """Free every thread and process."""
