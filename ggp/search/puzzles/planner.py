"""Clingo as a planner: it picks a set of moves, and a narrow beam finds an order in which they can be made."""

import contextlib
from collections.abc import Iterator

from ggp.reasoner.circuit.blueprint import Blueprint
from ggp.search.puzzles.ceiling import try_to_lower_ceiling
from ggp.search.puzzles.clingo_process import ClingoProcess, SolverLost
from ggp.search.puzzles.encoding import Encoding
from ggp.search.puzzles.guides import Greed
from ggp.search.puzzles.placements import Placements, measure_placements
from ggp.search.puzzles.puzzle import Puzzle, Steps
from ggp.search.puzzles.sweep import Sweep

_MOST_FAILURES = 5
_ORDERING_WIDTH = 16


class Planner:
    def __init__(self, puzzle: Puzzle, blueprint: Blueprint, memory: int) -> None:
        self._puzzle = puzzle
        self._blueprint = blueprint
        self._memory = memory
        self._has_given_up = False

    def steps(self) -> Steps:
        """It gives up for good on a puzzle that its plans do not fit."""
        if not self._has_given_up and (placements := (yield from measure_placements(self._puzzle))):
            clingo = ClingoProcess(len(placements.moves), self._memory * 3 // 4)
            with contextlib.closing(clingo), contextlib.suppress(SolverLost):
                yield from self._plan(placements, clingo)
            self._has_given_up = True
            yield from try_to_lower_ceiling(self._puzzle, self._blueprint.logic, self._memory)
        return False

    def _plan(self, placements: Placements, clingo: ClingoProcess) -> Iterator[int]:
        puzzle, failures = self._puzzle, 0
        encoding = Encoding(placements, self._blueprint, puzzle.goal_wires)
        yield from clingo.add(encoding.rules(puzzle.root))
        while failures < _MOST_FAILURES:
            yield from clingo.add([encoding.gates.better_than(goal := puzzle.best.goal)])
            if (chosen := (yield from clingo.solve())) is None:
                return
            sweep = Sweep(puzzle, "planner", self._memory // 4, guide=Greed(puzzle.role), width=_ORDERING_WIDTH)
            yield from sweep.run(placements.moves[[atom - 1 for atom in chosen]], len(chosen))
            failures += puzzle.best.goal == goal
            yield from clingo.add([encoding.other_than(chosen)])
