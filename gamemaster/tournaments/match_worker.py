"""The process that plays a tournament's matches, one after another. It gets jobs, and returns their ends."""

import contextlib
import queue
import signal
import time

from gamemaster.matches.context import MatchContext
from gamemaster.tournaments.jobs import Job, do
from ggp import GGPError
from ggp.runtime.clock import next_in
from ggp.runtime.processes import ParentProcess, interrupt_main_thread

_WIND_DOWN_SECONDS = 3.0


def main(parent: ParentProcess) -> None:
    def wind_down() -> None:
        """Interrupt the match, and give it time to tell its remote players and to end its local ones."""
        interrupt_main_thread()
        time.sleep(_WIND_DOWN_SECONDS)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    inbox = queue.SimpleQueue[Job]()
    with contextlib.suppress(KeyboardInterrupt), MatchContext() as context:
        parent.listen(inbox.put, wind_down)
        while True:
            try:
                parent.send(do(next_in(inbox), context, freezes_garbage=True))
            except GGPError as failure:
                parent.send(failure)
