"""Proofs about all the states that a game can reach, by induction over one step.

A statement is proven if no step breaks it from any state that fits some invariants, and no step breaks those either.
Guesses at invariants join in only when a counterexample calls for them, and leave when a step breaks them. So a proof
costs only the invariants that it needs. It is Flanagan and Leino's Houdini, made lazy.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ggp.core.engine import Engine
from ggp.reasoner.proving.diagram import diagram_of
from ggp.reasoner.proving.formula import Formula, Undecided
from ggp.reasoner.proving.invariants import Invariant, guess_invariants
from ggp.reasoner.proving.sampling import sample_states
from ggp.reasoner.proving.states import SymbolicState
from ggp.runtime.arrays import Flags, Ints
from ggp.runtime.bits import unpack_flags
from ggp.runtime.limit import Limit

_MOST_GATES = 150_000
_GATES_PER_SECOND = 50_000  # Clingo cannot be stopped while it takes a program in.
_EFFORT = 150
_REFUTATIONS_PER_FAMILY = 3  # After these, the rest of it is given up too.


class _Hypothesis(NamedTuple):
    """A guess that takes part in the induction."""

    family: int
    switch: int
    """While this literal holds, the guess holds before the step."""
    breach: int
    """The literal that says that it fails after the step."""


class Reachable:
    """All that may happen in a game from its initial state on, and perhaps more, as a formula.

    It raises `Undecided` if the game has no circuit or is over, or when the time or the effort has run out.
    """

    def __init__(self, engine: Engine, limit: Limit, effort: int = _EFFORT) -> None:
        propnet = engine.propnet
        vocabulary = engine.vocabulary
        if not (propnet and vocabulary) or propnet.gate_count > min(_MOST_GATES, _GATES_PER_SECOND * limit.seconds):
            raise Undecided
        initial = engine.pack([engine.initial])
        if not engine.stepper().inspect(initial).is_live[0]:
            raise Undecided
        self._limit = limit
        self.formula = Formula(effort, self._limit)
        self.sample = sample_states(engine, self._limit)
        """States of some random games, their last ones among them."""
        self.step = SymbolicState.with_any_step(self.formula, propnet, self.formula.free_atoms(len(propnet.next)))
        """A state in which play goes on, with a legal joint move."""
        is_true = unpack_flags(initial[0], len(vocabulary.facts))
        self.state = SymbolicState(self.formula, propnet, self._after_or_at_the_start(is_true))
        """Any state: the initial one, or the one after that step."""
        self.step.keep_to_the_trace(engine)
        self._guesses = guess_invariants(vocabulary.facts, self.sample)
        self._guesses.sort(key=lambda family: sum(len(guess.facts) for guess in family))
        self._exclusions = [guess for family in self._guesses for guess in family if guess.is_at_most_one]
        self._hypotheses: list[_Hypothesis] = []
        self._refutations: list[int] = []  # [family]

    def example(self, assumed: Sequence[int], watched: Sequence[int] = ()) -> set[int] | None:
        """The watched literals that hold in a case with the assumed ones. It need not be one that can be reached.

        None is a proof that no such case can be reached.
        """
        while True:
            switches = [own.switch for own in self._hypotheses]
            breaches = [own.breach for own in self._hypotheses]
            kept = [-breach for breach in breaches]
            found = self.formula.example([*assumed, *switches, *kept], [*watched, *self.step.facts])
            if found is not None:
                if not self._rule_out(found):
                    return found.intersection(watched)
                continue
            found = self.formula.example([self.formula.any_of(breaches), *switches], [*breaches, *self.step.facts])
            if found is None:
                self._accept_the_hypotheses()
                return None
            if not self._rule_out(found):
                self._drop_the_broken(found)

    def tabulate(self, wires: Ints) -> None:
        """Tell the formula how some wires of `state` can go together, if a decision diagram shows it."""
        formula = self.formula
        propnet = self.state.propnet
        diagram = diagram_of(propnet, wires, self._limit, [own.facts for own in self._exclusions])
        if not diagram:
            return
        used = [own for own in self._exclusions if len({*diagram.inputs} & {*own.facts}) > 1]
        if self.example([formula.any_of([own.is_broken(formula, self.state.facts) for own in used])]) is not None:
            diagram = diagram_of(propnet, wires, self._limit)
        if diagram:
            literals = np.array(self.state.outputs(wires))
            formula.forbid([-formula.all_of(case) for case in np.where(diagram.leaves, literals, -literals).tolist()])

    def _after_or_at_the_start(self, is_true_at_the_start: Flags) -> list[int]:
        (is_start,) = self.formula.free_atoms(1)
        return [
            self.formula.any_of([fact, is_start]) if is_true else self.formula.all_of([fact, -is_start])
            for fact, is_true in zip(self.step.next_facts, is_true_at_the_start.tolist(), strict=True)
        ]

    def _rule_out(self, found: set[int]) -> bool:
        """Suppose the smallest family of guesses that a counterexample's first state breaks. False if there is none."""
        state = {number for number, fact in enumerate(self.step.facts) if fact in found}
        for place, family in enumerate(self._guesses):
            if not all(guess.holds_in(state) for guess in family):
                self._suppose(self._guesses.pop(place))
                return True
        return False

    def _suppose(self, family: list[Invariant]) -> None:
        for guess, switch in zip(family, self.formula.free_atoms(len(family)), strict=True):
            self.formula.forbid([switch, guess.is_broken(self.formula, self.step.facts)])
            breach = guess.is_broken(self.formula, self.state.facts)
            self._hypotheses.append(_Hypothesis(len(self._refutations), switch, breach))
        self._refutations.append(0)

    def _drop_the_broken(self, found: set[int]) -> None:
        for family in {own.family for own in self._hypotheses if own.breach in found}:
            self._refutations[family] += 1
        self._hypotheses = [
            own
            for own in self._hypotheses
            if own.breach not in found and self._refutations[own.family] < _REFUTATIONS_PER_FAMILY
        ]

    def _accept_the_hypotheses(self) -> None:
        for own in self._hypotheses:
            self.formula.forbid([-own.switch])
            self.formula.forbid([own.breach])
        self._hypotheses = []
