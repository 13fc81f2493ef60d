"""The two things that a pool is asked to do: to play a match, and to find out whether an entry can play."""

import gc
from dataclasses import dataclass
from typing import NamedTuple

from gamemaster.matches.context import MatchContext
from gamemaster.matches.fixture import Conduct, Fixture
from gamemaster.matches.referee import Spectator
from ggp import GGPError
from ggp.hosting.spec import Entrant
from ggp.records.record import MatchRecord


@dataclass(frozen=True)
class Audition:
    """The creation of one player, just as for its matches."""

    id: str
    players: tuple[Entrant]
    conduct: Conduct


class Played(NamedTuple):
    """A match, and by role what its players have printed."""

    record: MatchRecord
    logs: dict[str, str]


class Heard(NamedTuple):
    """The end of an audition."""

    fault: GGPError | None


Job = Fixture | Audition
Done = Played | Heard


def do(job: Job, context: MatchContext, *, freezes_garbage: bool = False) -> Done:
    """Do a job in this process."""
    if isinstance(job, Audition):
        try:
            context.audition(job.players[0], job.conduct.limits)
        except GGPError as fault:
            return Heard(fault)
        return Heard(None)
    referee = context.referee(job, Spectator())
    if freezes_garbage:
        gc.collect()
        gc.freeze()  # A collection that walks all the games so far would take longer than a short clock.
    return Played(referee.run(), referee.take_logs())
