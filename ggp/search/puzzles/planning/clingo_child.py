"""The child process of `ClingoProcess`. After its settings, a message is more rules or the conflicts of a slice."""

import queue
import threading
import time
from collections import defaultdict
from typing import Any

import clingo
import psutil

from ggp.runtime.processes import ParentProcess
from ggp.search.puzzles.planning.clingo_process import GroundRule

_WATCH_SECONDS = 0.02


class Solver:
    def __init__(self, choices: int) -> None:
        self._control = clingo.Control(["--warn=none"])
        with self._control.backend() as backend:
            self._atoms = defaultdict[int, int](None, {atom: backend.add_atom() for atom in range(1, choices + 1)})
            self._choices = dict(self._atoms)
            backend.add_rule(list(self._choices.values()), choice=True)

    def add(self, rules: list[GroundRule]) -> None:
        with self._control.backend() as backend:
            atoms = self._atoms
            atoms.default_factory = backend.add_atom
            for rule in rules:
                head = [atoms[rule.head]] if rule.head else []
                body = [atoms[literal] if literal > 0 else -atoms[-literal] for literal in rule.body]
                if rule.at_least is None:
                    backend.add_rule(head, body)
                else:
                    backend.add_weight_rule(head, rule.at_least, [(literal, 1) for literal in body])

    def solve(self, conflicts: int) -> tuple[list[int] | None, bool]:
        """The choices of a model if one was found, and whether there can be none."""
        self._control.configuration.solve.solve_limit = str(conflicts)  # type: ignore[union-attr]
        with self._control.solve(yield_=True) as search:
            if model := search.model():
                return [choice for choice, atom in self._choices.items() if model.is_true(atom)], False
            return None, bool(search.get().unsatisfiable)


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
    solver = Solver(choices)
    while True:
        if isinstance(message := messages.get(), list):
            solver.add(message)
        else:
            parent.send(solver.solve(message))
