"""The process that plays a tournament's matches, one after another. It gets fixtures, and returns records."""

import contextlib
import gc
import queue
import signal
import time

from gamemaster.matches.context import MatchContext
from gamemaster.matches.fixture import Fixture
from gamemaster.matches.referee import Spectator
from ggp import GGPError
from ggp.records.record import MatchRecord
from ggp.runtime.clock import next_in
from ggp.runtime.processes import ParentProcess, interrupt_main_thread

_WIND_DOWN_SECONDS = 3.0


def main(parent: ParentProcess) -> None:
    def wind_down() -> None:
        """Interrupt the match, and give it time to tell its remote players and to end its local ones."""
        interrupt_main_thread()
        time.sleep(_WIND_DOWN_SECONDS)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    inbox = queue.SimpleQueue[Fixture]()
    with contextlib.suppress(KeyboardInterrupt), MatchContext() as context:
        parent.listen(inbox.put, wind_down)
        while True:
            try:
                parent.send(_play(context, next_in(inbox)))
            except GGPError as failure:
                parent.send(failure)


def _play(context: MatchContext, fixture: Fixture) -> MatchRecord:
    referee = context.referee(fixture, Spectator())
    gc.collect()
    gc.freeze()  # A collection that walks all the games so far would take longer than a short clock.
    return referee.run()
