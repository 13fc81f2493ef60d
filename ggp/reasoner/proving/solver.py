"""Clingo as a solver of ground rules, to which more can be added between its searches. It needs no numba."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import clingo

from ggp.runtime.limit import UNLIMITED, Limit

_POLL_SECONDS = 0.01


class GroundRule(NamedTuple):
    """A rule for clingo.

    Atoms are numbers from 1, and negative in a body for `not`. A rule without a head forbids its body.
    """

    head: int | None
    body: list[int]
    at_least: int | None = None
    """How many literals of the body must hold, if not all."""


class SolverResult(NamedTuple):
    """The result of a search. It has neither a model nor a refutation if it ran out of conflicts."""

    model: list[int] | None
    """The watched literals that hold in a model, if one was found."""
    is_refuted: bool


class ClingoSolver:
    """One clingo program. Its searches are limited by conflicts, so their answers do not depend on the clock."""

    def __init__(self) -> None:
        self._control = clingo.Control(["--warn=none"])
        self._atoms = defaultdict[int, int]()

    def add(self, rules: Iterable[GroundRule], free_atoms: Iterable[int] = ()) -> None:
        """Add some rules, and some atoms that may or may not hold. All the rules of an atom come before one search."""
        with self._control.backend() as backend:
            self._atoms.default_factory = backend.add_atom
            choices = self._numbered(free_atoms)
            if choices:
                backend.add_rule(choices, choice=True)
            for rule in rules:
                head = [self._atoms[rule.head]] if rule.head else []
                body = self._numbered(rule.body)
                if rule.at_least is None:
                    backend.add_rule(head, body)
                else:
                    backend.add_weight_rule(head, rule.at_least, [(literal, 1) for literal in body])

    def solve(
        self,
        conflicts: int,
        watched: Sequence[int],
        assumed: Sequence[int] = (),
        limit: Limit = UNLIMITED,
    ) -> SolverResult:
        """Search for a model in which the assumed literals hold."""
        with self._control.backend() as backend:
            self._atoms.default_factory = backend.add_atom
            assumptions = self._numbered(assumed)
            numbers = self._numbered(watched)
        self._control.configuration.solve.solve_limit = str(conflicts)  # type: ignore[union-attr]
        with self._control.solve(assumptions, yield_=True, async_=True) as search:
            while not search.wait(_POLL_SECONDS):
                if limit.is_up:
                    return SolverResult(None, False)
            model = search.model()
            if model:
                holding = [own for own, number in zip(watched, numbers, strict=True) if model.is_true(number)]
                return SolverResult(holding, False)
            return SolverResult(None, bool(search.get().unsatisfiable))

    def _numbered(self, literals: Iterable[int]) -> list[int]:
        atoms = self._atoms
        return [atoms[literal] if literal > 0 else -atoms[-literal] for literal in literals]
