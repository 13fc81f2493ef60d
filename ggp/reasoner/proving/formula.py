"""Statements about the states of a game, and the search for a state in which they hold."""

import itertools
from collections.abc import Iterable, Sequence

from ggp.core.propnet import Propnet
from ggp.reasoner.proving.gate_rules import GateRules
from ggp.reasoner.proving.solver import ClingoSolver, GroundRule
from ggp.runtime.arrays import Ints
from ggp.runtime.limit import Limit

# Each of these takes clingo a few hundredths of a second.
_RULES_AT_ONCE = 5000
_CONFLICTS_AT_ONCE = 1000


class Undecided(Exception):
    """The time or the effort has run out, so nothing is proven."""


class Formula:
    """A program for clingo that is built from literals, as a circuit is from wires.

    Its methods raise `Undecided` once the time is up, or the searches have had `effort` slices of conflicts.
    """

    def __init__(self, effort: float, limit: Limit) -> None:
        self.effort = effort
        self._limit = limit
        self._solver = ClingoSolver()
        self._next_atom = 1
        self._rules: list[GroundRule] = []

    def free_atoms(self, count: int) -> range:
        """New atoms, which may or may not hold."""
        atoms = self._new_atoms(count)
        self._solver.add((), atoms)
        return atoms

    def all_of(self, literals: Iterable[int]) -> int:
        (atom,) = self._new_atoms(1)
        self._rules.append(GroundRule(atom, list(literals)))
        return atom

    def any_of(self, literals: Iterable[int]) -> int:
        return -self.all_of(-literal for literal in literals)

    def at_least(self, count: int, literals: Iterable[int]) -> int:
        (atom,) = self._new_atoms(1)
        self._rules.append(GroundRule(atom, list(literals), count))
        return atom

    def differ(self, one: int, other: int) -> int:
        return self.any_of([self.all_of([one, -other]), self.all_of([-one, other])])

    def forbid(self, literals: Iterable[int]) -> None:
        """Rule out the models in which all these hold."""
        self._rules.append(GroundRule(None, list(literals)))

    def new_gates(self, propnet: Propnet, facts: Sequence[int], moves: Sequence[int] = ()) -> GateRules:
        """A copy of a propnet, with these literals as its inputs."""
        gates = GateRules(propnet, self._next_atom)
        self._next_atom = gates.end_atom
        inputs = zip([*gates.facts, *gates.moves], [*facts, *moves], strict=False)
        self._rules += [GroundRule(atom, [literal]) for atom, literal in inputs]
        return gates

    def leave_open(self, gates: GateRules, open_gates: Ints) -> None:
        """Let some gates of a new copy be true or false, whatever lies behind them."""
        atoms = gates.leave_open(open_gates)
        self._solver.add([GroundRule(atom + 1, [-atom]) for atom in atoms], atoms)

    def outputs(self, gates: GateRules, wires: Ints) -> list[int]:
        """The literals for some wires of a copy."""
        rules = gates.rules_for(wires)
        while some := list(itertools.islice(rules, _RULES_AT_ONCE)):
            self._check_the_time()
            self._solver.add(some)
        return gates.literals(wires)

    def example(self, assumed: Sequence[int], watched: Sequence[int] = ()) -> set[int] | None:
        """The watched literals that hold in some model with the assumed ones. None is a proof that there is none."""
        self._solver.add(self._rules)
        self._rules = []
        while self.effort > 0:
            self._check_the_time()
            self.effort -= 1
            model, is_refuted = self._solver.solve(_CONFLICTS_AT_ONCE, watched, assumed, self._limit)
            if model is not None or is_refuted:
                return None if model is None else set(model)
        raise Undecided

    def _new_atoms(self, count: int) -> range:
        self._next_atom += count
        return range(self._next_atom - count, self._next_atom)

    def _check_the_time(self) -> None:
        if self._limit.is_up:
            raise Undecided
