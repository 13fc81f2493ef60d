"""The parts together. They take turns, and the one that last raised the goal gets more of the time."""

import functools
import random
import time
from collections.abc import Callable
from dataclasses import dataclass

from ggp.core.engine import Engine, Facts
from ggp.gdl.rulesheet import Rulesheet
from ggp.reasoner.written_goals import written_goal_range
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.runtime.quotas import obtainable_bytes
from ggp.search.interface import JointMoves, OnProgress, Result, Search, ignore_progress
from ggp.search.puzzles.breadth_and_beam import BeamSearch, breadth_first
from ggp.search.puzzles.distance import goal_distance
from ggp.search.puzzles.guides import DistanceGuide, GoalGuide, Guide, NoveltyGuide
from ggp.search.puzzles.nested import NestedSearch
from ggp.search.puzzles.options import PuzzleOptions
from ggp.search.puzzles.planning.planner import Planner
from ggp.search.puzzles.puzzle import Line, Puzzle, Work

# The parts' shares of the memory. Each of up to four beams gets one.
_BREADTH_SHARE = 0.36
_PLANNER_SHARE = 0.24
_BEAM_SHARE = 0.09
_BYTES_FOR_BATCHES = 24 << 20  # Set aside before the memory is shared out.
_LEADER_WEIGHT = 2
_PROOF_WEIGHT = 6  # For breadth-first search, once it is likely to finish.
_RELAXED_DEPTH = 32
_DELAY_SECONDS = 0.01
_DELAY_ITERATIONS = 50


@dataclass
class _Part:
    begin: Callable[[], Work]
    weight: float
    spent: float
    """Seconds, or iterations on a budget, divided by the weight."""
    can_exhaust: bool = False
    work: Work | None = None
    has_given_up: bool = False


class Portfolio(Search[Facts]):
    """The search for a puzzle, made of the parts that its options and its engine allow."""

    def __init__(self, engine: Engine, sheet: Rulesheet | None, root: Facts, options: PuzzleOptions, seed: int) -> None:
        role = engine.traits.puzzle_role
        assert role is not None
        self.engine = engine
        puzzle = Puzzle(engine, sheet, role, root, seed)
        self.puzzle = puzzle
        self.has_seen_everything = False
        self._sheet = sheet
        self._options = options
        self._memory = obtainable_bytes(options.memory)
        self._current: _Part | None = None
        self._leader: _Part | None = None
        self._parts: list[_Part] = []
        # Breadth-first search begins, as its lines are the shortest. The planner waits, as it needs a process.
        if options.breadth:
            begin = functools.partial(breadth_first, puzzle, self._bytes(_BREADTH_SHARE))
            self._parts.append(_Part(begin, weight=2, spent=0, can_exhaust=True))
        if options.nested:
            self._add(NestedSearch(puzzle).work)
        if options.beam:
            self._add_beam(GoalGuide(role))
            self._add_beam(NoveltyGuide(puzzle.stepper))
        if engine.propnet and puzzle.highest_goal in puzzle.goal_wires:
            if options.beam:
                self._add_distance_beams()
            if options.planner:
                self._add(Planner(puzzle, engine.propnet, self._bytes(_PLANNER_SHARE)).work, weight=2, delay=4)

    @property
    def best(self) -> Line:
        return self.puzzle.best

    @property
    def is_solved(self) -> bool:
        """Whether no line from the root is better than the best."""
        return self.has_seen_everything or self.best.goal >= self.puzzle.highest_goal

    @property
    def bounds(self) -> list[tuple[float, float]]:
        """The least and the most that each role gets with best play.

        The search is blind to the goals of onlookers, and lines that are equally good may differ in those.
        """
        # Read first, as another thread may be searching.
        is_solved = self.is_solved
        role = self.puzzle.role
        bounds: list[tuple[float, float]] = [
            written_goal_range(self._sheet, other) if self._sheet else self.engine.goal_range(other)
            for other in range(len(self.engine.roles))
        ]
        best = self.best
        if best.moves:
            bounds[role] = best.goal, best.goal if is_solved else self.puzzle.highest_goal
        return bounds

    def run(self, limit: Limit = UNLIMITED, on_progress: OnProgress = ignore_progress) -> int:
        """Let the parts take turns. The search ends early with a proof, or when all of them have given up."""
        self.puzzle.limit = limit
        iterations = 0
        while iterations < limit.iterations and not self.is_solved and not limit.is_up:
            active = (part for part in self._parts if not part.has_given_up)
            part = self._current or min(active, key=lambda part: part.spent, default=None)
            if not part:
                break
            iterations += self._step(part)
            on_progress(iterations)
        return iterations

    def result(self, role: int, rng: random.Random) -> Result | None:
        best = self.best
        highest = best.goal if self.is_solved else self.puzzle.highest_goal
        return Result(best.moves[0], best.goal, (best.goal, highest), best.moves) if best.moves else None

    def take_over(self, result: Result) -> None:
        numbers = [self.engine.move_number(self.puzzle.role, move) for move in result.line]
        for _ in self.puzzle.offer(numbers, "an earlier search"):
            pass

    def advance(self, joint_moves: JointMoves, position: Facts) -> None:
        """Start each part again from the new root, with what it has learnt of the puzzle."""
        if joint_moves:
            moves = [joint[self.puzzle.role] for joint in joint_moves]
            self.has_seen_everything &= self.puzzle.advance(moves, position)
            self.close()
            least = min((part.spent for part in self._parts if not part.has_given_up), default=0)
            for part in self._parts:
                part.spent = max(part.spent, least)
                part.has_given_up = False

    def close(self) -> None:
        self._current = None
        for part in self._parts:
            if part.work:
                part.work.close()
            part.work = None

    def _step(self, part: _Part) -> int:
        """Run a part until it next pauses, and charge it for that. Returns its iterations.

        A part keeps its turn until it has done an iteration, however long it waits for a process.
        """
        part.work = part.work or part.begin()
        started = time.perf_counter()
        goal = self.best.goal
        try:
            iterations = next(part.work)
        except StopIteration as end:
            # What lies past a limit of the sheet has not been seen.
            self.has_seen_everything = end.value and not self.engine.traits.can_be_stopped
            part.has_given_up = True
            iterations = 0
        if self.best.goal > goal:
            self._leader = part
        weight = part.weight * (_LEADER_WEIGHT if part is self._leader else 1)
        if self.puzzle.is_small and part.can_exhaust:
            weight *= _PROOF_WEIGHT
        part.spent += (iterations if self._options.iterations else time.perf_counter() - started) / weight
        self._current = None if iterations or part.has_given_up else part
        return iterations

    def _add_distance_beams(self) -> None:
        for name, depth in (("distance", 0), ("relaxed plan", _RELAXED_DEPTH)):
            distance = goal_distance(self.puzzle, depth)
            if distance and distance.size <= self._bytes(_BEAM_SHARE) // 2:
                self._add_beam(DistanceGuide(name, distance), taken=distance.size)

    def _add_beam(self, guide: Guide, taken: int = 0) -> None:
        self._add(BeamSearch(self.puzzle, guide, self._bytes(_BEAM_SHARE) - taken).work)

    def _add(self, begin: Callable[[], Work], weight: float = 1, delay: float = 1) -> None:
        unit = _DELAY_ITERATIONS if self._options.iterations else _DELAY_SECONDS
        self._parts.append(_Part(begin, weight, delay * unit))

    def _bytes(self, share: float) -> int:
        return int(share * max(self._memory // 4, self._memory - _BYTES_FOR_BATCHES))
