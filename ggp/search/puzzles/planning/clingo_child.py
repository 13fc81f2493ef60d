"""The child process of `ClingoProcess`. After its settings, a message is more rules or the conflicts of a slice."""

import queue
import threading
import time
from typing import Any

import psutil

from ggp.reasoner.proving.solver import ClingoSolver
from ggp.runtime.processes import ParentProcess

_WATCH_SECONDS = 0.02


def exit_when_too_large(parent: ParentProcess, most_bytes: int) -> None:
    process = psutil.Process()
    limit = process.memory_info().rss + most_bytes
    while process.memory_info().rss <= limit:
        time.sleep(_WATCH_SECONDS)
    parent.exit()


def main(parent: ParentProcess) -> None:
    messages: queue.SimpleQueue[Any] = queue.SimpleQueue()
    parent.listen(messages.put)
    choices, memory = messages.get()
    threading.Thread(target=exit_when_too_large, args=[parent, memory], daemon=True).start()
    solver = ClingoSolver()
    free_atoms = range(1, choices + 1)
    solver.add((), free_atoms)
    while True:
        message = messages.get()
        if isinstance(message, list):
            solver.add(message)
        else:
            parent.send(solver.solve(message, free_atoms))
