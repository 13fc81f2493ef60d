"""Lowering the highest goal, by showing that no state at all has it."""

import contextlib
from collections.abc import Iterator

from ggp.reasoner.circuit.logic import Logic
from ggp.search.puzzles.clingo_process import ClingoProcess, Rule, SolverLost
from ggp.search.puzzles.gate_rules import GateRules
from ggp.search.puzzles.puzzle import Puzzle


def try_to_lower_ceiling(puzzle: Puzzle, logic: Logic, memory: int) -> Iterator[int]:
    """Clingo may make any facts true, reachable or not. If even so nothing beats the best line, that is a proof."""
    facts, goal = len(logic.next), puzzle.best.goal
    if not goal >= 0:  # A state that has no goal would beat it.
        return
    gates = GateRules(logic, puzzle.goal_wires, first_atom=facts + 1)
    with contextlib.closing(ClingoProcess(facts, memory)) as clingo, contextlib.suppress(SolverLost):
        yield from clingo.add(Rule(gates.fact_atom(fact), [fact + 1]) for fact in range(facts))
        yield from clingo.add(gates.terminal_state())
        yield from clingo.add([gates.better_than(goal)])
        if (yield from clingo.solve()) is None:
            puzzle.highest_goal = int(goal)
