"""What the parts share: the position to solve, and the best line from it."""

import math
import operator
from collections.abc import Generator, Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.random import default_rng

from ggp.core.engine import Engine, Facts
from ggp.core.game import JointMove
from ggp.core.terms import Term
from ggp.gdl.rulesheet import Rulesheet
from ggp.reasoner.written_goals import written_goal_range
from ggp.runtime.arrays import Words
from ggp.runtime.bits import pack_numbers
from ggp.runtime.limit import UNLIMITED
from ggp.search.puzzles.structure import Counters

Work: TypeAlias = Generator[int, None, bool]
"""A part at work. It returns True if it has shown that no line is better than the best."""

_LONG_ENOUGH = 200


class Line(NamedTuple):
    """Moves that end the game: in a terminal state, or where a role has no legal move."""

    goal: float
    moves: tuple[Term, ...]
    finder: str
    all_goals: tuple[int, ...] = ()


NO_LINE = Line(-math.inf, (), "")


class Puzzle:
    """A position to solve, and what has been found out about it."""

    def __init__(self, engine: Engine, sheet: Rulesheet | None, role: int, root: Facts, seed: int) -> None:
        self.engine = engine
        self.role = role
        self.root = root
        self.stepper = engine.stepper()
        self.counters = Counters(sheet) if sheet else frozenset[str]()
        self._counter_bits = np.zeros(self.stepper.words, np.uint64)
        self._facts_sorted_out = 0
        self.rng = default_rng(seed)
        self.best = NO_LINE
        self.plies_played = 0
        self.plays_for_time = True
        """Whether the longer of two lines is better short of the highest goal: it leaves more ways to improve on it."""
        self.is_small = False
        """Whether all its states have been seen, with counters set aside."""
        self.limit = UNLIMITED
        self.goal_wires: dict[int, int] = {}
        """If the engine has gates, the wire of each of the role's goals."""
        if engine.propnet and engine.vocabulary:
            self.goal_wires = engine.propnet.goal_wires(engine.vocabulary.goals, role)
        is_all_known = self.goal_wires and not engine.traits.can_be_stopped
        goal_range = written_goal_range(sheet, role) if sheet and not is_all_known else engine.goal_range(role)
        self.highest_goal = goal_range[1]
        """An upper bound on the goal of any line."""
        self.only_moves = [own[0] if own else None for own in engine.legal(root)]
        """The move of each onlooker. Without one at the root, the game is over."""

    @property
    def counter_bits(self) -> Words:
        """The counters among the facts that the stepper has met, as packed bits."""
        new = self.stepper.facts[self._facts_sorted_out : 64 * self.stepper.words]
        if new:
            numbers = [number for number, fact in enumerate(new, self._facts_sorted_out) if fact in self.counters]
            self._counter_bits |= pack_numbers([numbers], 64 * self.stepper.words - 1)[0]
            self._facts_sorted_out += len(new)
        return self._counter_bits

    def joint(self, move: Term) -> JointMove:
        return tuple(own if own and role != self.role else move for role, own in enumerate(self.only_moves))

    def merit(self, goal: float, plies: int) -> tuple[float, int]:
        """What lines are compared by: the goal, and then the length."""
        wants_long = self.plays_for_time and goal < self.highest_goal
        return goal, min(self.plies_played + plies, _LONG_ENOUGH) if wants_long else -plies

    def would_gain(self, goal: float, plies: int) -> bool:
        return self.merit(goal, plies) > self.merit(self.best.goal, len(self.best.moves))

    def offer(self, numbers: Sequence[int], finder: str) -> Generator[int, None, None]:
        """Replay a line one state at a time, and keep it if it is legal, ends the game, and beats the best."""
        engine = self.engine
        state = self.root
        moves = tuple(map(self.engine.move_text, numbers))
        for move in moves:
            if engine.is_terminal(state) or not all(map(operator.contains, engine.legal(state), self.joint(move))):
                return
            state = engine.advance(state, self.joint(move))
            yield 0
        goals = tuple(engine.goals(state))
        is_over = engine.is_terminal(state) or not all(engine.legal(state))
        if is_over and self.would_gain(goals[self.role], len(moves)):
            self.best = Line(goals[self.role], moves, finder, goals)

    def advance(self, moves: Sequence[str], root: Facts) -> bool:
        """Follow the role's moves to a new root. False if play has left the best line, which is then lost."""
        follows = tuple(moves) == self.best.moves[: len(moves)]
        self.best = self.best._replace(moves=self.best.moves[len(moves) :]) if follows else NO_LINE
        self.root = root
        self.plies_played += len(moves)
        return follows


def shorten_best_line(puzzle: Puzzle) -> Iterator[int]:
    """Drop the moves between two states that differ only in their counters, unless that costs some of the goal."""

    def place_of(state: Facts) -> Facts:
        return frozenset(fact for fact in state if fact not in puzzle.counters)

    engine = puzzle.engine
    state = puzzle.root
    places = [place_of(state)]
    numbers = list[int]()
    for move in puzzle.best.moves[:-1]:
        state = engine.advance(state, puzzle.joint(move))
        place = place_of(state)
        if place in places:
            earlier = places.index(place)
            del numbers[earlier:]
            del places[earlier + 1 :]
        else:
            places.append(place)
            numbers.append(engine.move_number(puzzle.role, move))
        yield 0
    numbers += [engine.move_number(puzzle.role, move) for move in puzzle.best.moves[-1:]]
    if len(numbers) < len(puzzle.best.moves):
        yield from puzzle.offer(numbers, puzzle.best.finder)
