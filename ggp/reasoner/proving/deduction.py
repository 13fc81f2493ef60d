"""Proving what a role's own moves and percepts tell it of a hidden state."""

import math
from collections.abc import Collection

from ggp.core.engine import Engine, Facts
from ggp.reasoner.proving.formula import Formula
from ggp.reasoner.proving.states import SymbolicState
from ggp.runtime.limit import Limit


class Deduction:
    """Some steps of a match on the circuit as a formula, whose models are the ways in which they may have gone.

    It starts in any state at all. Its methods raise `Undecided` once the time is up, and it is of no use after that.
    """

    def __init__(self, engine: Engine, seat: int, limit: Limit) -> None:
        assert engine.propnet and engine.vocabulary
        self._propnet = engine.propnet
        self._vocabulary = engine.vocabulary
        self._seat = seat
        self._formula = Formula(math.inf, limit)
        self._facts = dict(zip(self._vocabulary.facts, self._formula.free_atoms(len(self._propnet.next)), strict=True))

    def grant(self, certain: Facts, possible: Facts | None) -> None:
        """Assume that the present state has all the certain facts, and only possible ones."""
        for fact, literal in self._facts.items():
            if fact in certain:
                self._formula.forbid([-literal])
            elif possible is not None and fact not in possible:
                self._formula.forbid([literal])

    def follow(self, own_move: str | None, percepts: Collection[str] | None) -> None:
        """Go on by one step. None stands for what the role was not told."""
        formula = self._formula
        vocabulary = self._vocabulary
        step = SymbolicState.with_any_step(formula, self._propnet, list(self._facts.values()))
        if own_move is not None:
            own = self._propnet.moves_of(self._seat)
            for move, literal in zip(vocabulary.moves[own], step.moves[own], strict=True):
                if move != own_move:
                    formula.forbid([literal])
        if percepts is not None:
            for (role, percept), literal in zip(vocabulary.percepts, step.percepts, strict=True):
                if role == self._seat:
                    formula.forbid([-literal if percept in percepts else literal])
        self._facts = dict(zip(vocabulary.facts, step.next_facts, strict=True))

    def settled(self, doubtful: Facts) -> dict[str, bool]:
        """The facts that are the same in all the models, apart from some that are known not to be.

        There are none if there is no model, as then the observations do not fit the rules.
        """
        formula = self._formula
        literals = list(self._facts.values())
        first = formula.example([], literals)
        if first is None:
            return {}
        shared = {fact: literal in first for fact, literal in self._facts.items() if fact not in doubtful}
        while shared:
            differences = [-self._facts[fact] if is_true else self._facts[fact] for fact, is_true in shared.items()]
            other = formula.example([formula.any_of(differences)], literals)
            if other is None:
                break
            shared = {fact: is_true for fact, is_true in shared.items() if (self._facts[fact] in other) == is_true}
        return shared
