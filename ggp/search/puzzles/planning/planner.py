"""Clingo as a planner: it picks a set of moves, and a narrow beam finds an order in which they can be made."""

import contextlib
from collections.abc import Iterator

from ggp.core.propnet import Propnet
from ggp.reasoner.proving.gate_rules import GateRules
from ggp.reasoner.proving.solver import GroundRule
from ggp.search.puzzles.guides import GoalGuide
from ggp.search.puzzles.planning.clingo_process import ClingoProcess, SolverLost
from ggp.search.puzzles.planning.encoding import PlacementEncoding, better_than, terminal_state
from ggp.search.puzzles.planning.endings import with_dead_ends
from ggp.search.puzzles.planning.placements import Placements, measure_placements
from ggp.search.puzzles.puzzle import Puzzle, Work
from ggp.search.puzzles.sweep import Sweep

_MOST_FAILURES = 5
_ORDERING_WIDTH = 16


class Planner:
    """The part that asks clingo for a set of moves."""

    def __init__(self, puzzle: Puzzle, propnet: Propnet, memory: int) -> None:
        self._puzzle = puzzle
        self._propnet = propnet
        self._memory = memory
        self._has_given_up = False

    def work(self) -> Work:
        """Plan, and then try to prove the best line optimal.

        It gives up for good on a puzzle that its plans do not fit.
        """
        if self._has_given_up:
            return False
        placements = yield from measure_placements(self._puzzle)
        if placements:
            clingo = ClingoProcess(len(placements.moves), self._memory * 3 // 4)
            with contextlib.closing(clingo), contextlib.suppress(SolverLost):
                yield from self._plan(placements, clingo)
            self._has_given_up = True
            yield from try_to_lower_ceiling(self._puzzle, self._propnet, self._memory)
        return False

    def _plan(self, placements: Placements, clingo: ClingoProcess) -> Iterator[int]:
        puzzle = self._puzzle
        failures = 0
        encoding = PlacementEncoding(placements, self._propnet, puzzle.stepper.facts, puzzle.goal_wires)
        yield from clingo.add(encoding.rules(puzzle.root))
        while failures < _MOST_FAILURES:
            goal = puzzle.best.goal
            yield from clingo.add([better_than(goal, encoding.gates, puzzle.goal_wires)])
            chosen = yield from clingo.solve()
            if chosen is None:
                return
            sweep = Sweep(puzzle, "planner", self._memory // 4, guide=GoalGuide(puzzle.role), width=_ORDERING_WIDTH)
            yield from sweep.run(placements.moves[[atom - 1 for atom in chosen]], len(chosen))
            failures += puzzle.best.goal == goal
            yield from clingo.add([encoding.other_than(chosen)])


def try_to_lower_ceiling(puzzle: Puzzle, propnet: Propnet, memory: int) -> Iterator[int]:
    """Try to prove that the best line's goal is the highest.

    Clingo may make any facts true, reachable or not. If even so no ending beats the best line, that is a proof.
    """
    facts = len(propnet.next)
    goal = puzzle.best.goal
    if not goal >= 0:  # A state that has no goal would beat it.
        return
    vocabulary = puzzle.engine.vocabulary
    if not vocabulary or any(map(puzzle.engine.is_stop, vocabulary.moves)):
        return  # The gates say nothing of what lies past a limit of the sheet.
    if len(set(vocabulary.goals)) < len(vocabulary.goals):
        return  # Two spellings of a goal, such as 70 and 070, have two wires, and clingo would see only one.
    gates = GateRules(with_dead_ends(propnet), first_atom=facts + 1)
    with contextlib.closing(ClingoProcess(facts, memory)) as clingo, contextlib.suppress(SolverLost):
        yield from clingo.add(GroundRule(gates.facts[fact], [fact + 1]) for fact in range(facts))
        yield from clingo.add(terminal_state(gates, puzzle.goal_wires))
        yield from clingo.add([better_than(goal, gates, puzzle.goal_wires)])
        if (yield from clingo.solve()) is None:
            puzzle.highest_goal = int(goal)
