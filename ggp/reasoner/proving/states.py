"""States and steps of a game whose facts are literals of a formula."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ggp.core.engine import Engine
from ggp.core.propnet import FALSE, TRUE, Propnet
from ggp.reasoner.proving.formula import Formula
from ggp.runtime.arrays import Ints
from ggp.runtime.bits import unpack_flags


class SymbolicState:
    """What the rules make of some facts and moves. Each property is a literal, or a list of them."""

    def __init__(self, formula: Formula, propnet: Propnet, facts: Sequence[int], moves: Sequence[int] = ()) -> None:
        self.formula = formula
        self.propnet = propnet
        self.facts = facts
        self.moves = moves
        self._gates = formula.new_gates(propnet, facts, moves)

    @classmethod
    def with_any_step(cls, formula: Formula, propnet: Propnet, facts: Sequence[int]) -> "SymbolicState":
        """A state in which play must go on, with any legal joint move."""
        state = cls(formula, propnet, facts, formula.free_atoms(len(propnet.legal)))
        formula.forbid([state.is_terminal])
        for move, is_legal in zip(state.moves, state.legal, strict=True):
            formula.forbid([move, -is_legal])
        for own in state.by_role(state.moves):
            formula.forbid([-formula.any_of(own)])
            formula.forbid([formula.at_least(2, own)])
        return state

    def leave_open(self, gates: Ints) -> None:
        """See `Formula.leave_open`."""
        self.formula.leave_open(self._gates, gates)

    def keep_to_the_trace(self, engine: Engine) -> None:
        """Require the facts to fit what is certain at some ply of a game, provided that its first state does."""
        trace = engine.trace
        is_true_at_the_start = unpack_flags(engine.pack([engine.initial])[0], len(self.facts))
        if not trace or not (trace.facts != np.where(is_true_at_the_start, FALSE, TRUE)).all(axis=1).any():
            return
        formula = self.formula
        plies = np.array(formula.free_atoms(len(trace.facts)))
        formula.forbid((-plies).tolist())
        histories, kinds = np.unique(trace.facts.T, axis=0, return_inverse=True)
        for certain, sign in ((FALSE, 1), (TRUE, -1)):
            is_certain = [formula.any_of(plies[history == certain].tolist()) for history in histories]
            for fact, kind in zip(self.facts, kinds.ravel().tolist(), strict=True):
                formula.forbid([sign * fact, is_certain[kind]])

    def outputs(self, wires: Ints) -> list[int]:
        return self.formula.outputs(self._gates, wires)

    @cached_property
    def is_terminal(self) -> int:
        return self.outputs(self.propnet.terminal)[0]

    @cached_property
    def legal(self) -> list[int]:
        return self.outputs(self.propnet.legal)

    @cached_property
    def goals(self) -> list[int]:
        return self.outputs(self.propnet.goals)

    @cached_property
    def percepts(self) -> list[int]:
        return self.outputs(self.propnet.percepts)

    @cached_property
    def next_facts(self) -> list[int]:
        return self.outputs(self.propnet.next)

    @cached_property
    def is_over(self) -> int:
        """The literal that says that the state is terminal, or a dead end."""
        can_move = [self.formula.any_of(own) for own in self.by_role(self.legal)]
        return -self.formula.all_of([-self.is_terminal, *can_move])

    def goal_is(self, goals: Sequence[tuple[int, int]], role: int) -> dict[int, int]:
        """For each goal that a role may get, whether it does, given the role and the value of all the goals.

        As in a match, its highest goal counts, and without one it gets 0.
        """
        spellings = defaultdict(list)  # Such as 70 and 070.
        for (owner, value), literal in zip(goals, self.goals, strict=True):
            if owner == role:
                spellings[value].append(literal)
        holding = {value: self.formula.any_of(own) for value, own in spellings.items()}
        literals = {}
        has_none_higher = self.formula.all_of([])
        for value in sorted(holding, reverse=True):
            literals[value] = self.formula.all_of([holding[value], has_none_higher])
            has_none_higher = self.formula.all_of([-holding[value], has_none_higher])
        literals[0] = self.formula.any_of([has_none_higher, literals[0]]) if 0 in literals else has_none_higher
        return literals

    def by_role(self, moves: Sequence[int]) -> list[Sequence[int]]:
        """A literal for each move of the game, split by the moves' roles."""
        return [moves[self.propnet.moves_of(role)] for role in range(len(self.propnet.first_move) - 1)]
