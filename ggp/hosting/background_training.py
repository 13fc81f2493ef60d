"""Learning between matches, in a process of its own, so that it can be ended at once when the next match starts."""

import logging
import queue
from pathlib import Path
from typing import NamedTuple

from ggp.core.source import Source
from ggp.errors import GGPError
from ggp.gdl.rulesheet import Rulesheet
from ggp.reasoner.loading import on_prover
from ggp.runtime.processes import ChildProcess, ParentProcess
from ggp.training.api import train
from ggp.wording import counted, printable


class _Job(NamedTuple):
    rules: str
    models: Path
    seconds: float
    threads: int


class BackgroundTraining:
    """Trains the model for the game that was played last. Being ended loses at most a few seconds of that."""

    def __init__(self, models: Path, seconds: float, threads: int) -> None:
        self._job = _Job("", models, seconds, threads)
        self._process: ChildProcess | None = None

    def begin(self, rules: str) -> None:
        """Start to train on a game, in place of the last one."""
        self.end()
        self._process = ChildProcess(__name__, _log_news)
        self._process.send(self._job._replace(rules=rules))

    def end(self) -> None:
        if self._process:
            self._process.close(patience=0)
        self._process = None


def _log_news(message: object) -> None:
    if isinstance(message, str):
        logging.getLogger("ggp").info("%s", printable(message, 500))


def main(parent: ParentProcess) -> None:
    """The process that trains."""
    inbox: queue.SimpleQueue[_Job] = queue.SimpleQueue()
    parent.listen(inbox.put)
    job = inbox.get()
    try:
        game = on_prover(Rulesheet.read(Source.from_text(job.rules, "game")))
        done = train(game, job.models, seconds=job.seconds, threads=job.threads)
        parent.send(f"{done.model} has now had {done.seconds:g} s of training, and {counted(done.games, 'game')}")
    except GGPError as failure:
        parent.send(f"Nothing was learnt between matches: {failure}")
