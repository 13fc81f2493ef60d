"""Clingo in a child process, a slice at a time and under a cap on memory."""

import contextlib
import itertools
import queue
from collections.abc import Generator, Iterable, Iterator

from ggp.reasoner.proving.solver import GroundRule, SolverResult
from ggp.runtime.processes import ChildProcess, Ended

_CONFLICTS_AT_ONCE = 1000
_RULES_AT_ONCE = 200
_POLL_SECONDS = 0.01


class SolverLost(Exception):
    """Clingo has gone past its memory, or died."""


class ClingoProcess:
    """A solver for one program.

    It works only when asked, and slices are counted in conflicts, so its answers do not depend on the clock.
    """

    def __init__(self, choices: int, memory: int) -> None:
        """The atoms from 1 to `choices` are free."""
        self._replies: queue.SimpleQueue[SolverResult | Ended] = queue.SimpleQueue()
        self._child = ChildProcess("ggp.search.puzzles.planning.clingo_child", self._replies.put)
        self._child.send((choices, memory))

    def close(self) -> None:
        self._child.close(patience=0)

    def add(self, rules: Iterable[GroundRule]) -> Iterator[int]:
        remaining = iter(rules)
        while some := list(itertools.islice(remaining, _RULES_AT_ONCE)):
            self._child.send(some)
            yield 0

    def solve(self) -> Generator[int, None, list[int] | None]:
        """The free atoms that hold in a model of all the rules so far, or None if there is no model."""
        while True:
            self._child.send(_CONFLICTS_AT_ONCE)
            model, is_impossible = yield from self._reply()
            yield _CONFLICTS_AT_ONCE
            if model is not None or is_impossible:
                return model

    def _reply(self) -> Generator[int, None, SolverResult]:
        while True:
            with contextlib.suppress(queue.Empty):
                reply = self._replies.get(timeout=_POLL_SECONDS)
                if isinstance(reply, Ended):
                    raise SolverLost
                return reply
            yield 0
