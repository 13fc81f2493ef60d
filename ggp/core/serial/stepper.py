"""A `Stepper` that takes one state after another. Its packed states are arrays of `Facts`."""

import functools
import itertools
from collections.abc import Callable, Hashable, Iterator, Sequence

import numpy as np

from ggp.core.engine import Engine, Facts
from ggp.core.serial.numbering import Numbering
from ggp.core.stepper import Children, LegalMoves, StateInfo, States, Stepper, TooManyFacts, percept_key
from ggp.runtime.arrays import IntTable, WordTable
from ggp.runtime.bits import pack_numbers

_REMEMBERED_STATES = 1024
_SPARE_WORDS = 64


class SerialStepper(Stepper):
    """A stepper made of an engine's single steps."""

    def __init__(self, engine: Engine, probes_in: Callable[[Facts], Sequence[str]]) -> None:
        self._engine = engine
        self._probes_in = probes_in
        self._facts = Numbering()
        self._probes = Numbering()
        self._legal_in = functools.lru_cache(_REMEMBERED_STATES)(functools.partial(_legal_numbers, engine))
        self.facts = self._facts.texts
        self.probes = self._probes.texts
        self.words = _SPARE_WORDS + len(engine.initial) // 4

    def inspect(self, states: States) -> StateInfo:
        is_terminal = np.empty(len(states), bool)
        probes = []
        goals, goal_counts, legal_counts = np.zeros((3, len(states), len(self._engine.roles)), np.int32)
        for row, state in enumerate(states):
            legal = self._legal_in(state)
            values = self._engine.goal_values(state)
            is_terminal[row] = not legal
            legal_counts[row] = list(map(len, legal)) or 0
            goals[row] = [max(own, default=0) for own in values]
            goal_counts[row] = list(map(len, values))
            probes.append(list(map(self._probes.number, sorted(self._probes_in(state)))))
        return StateInfo(is_terminal, goals, goal_counts, legal_counts, pack_numbers(probes, len(self.probes)))

    def legal_moves(self, states: States) -> LegalMoves:
        roles = len(self._engine.roles)
        lists = [own for state in states for own in self._legal_in(state) or [[]] * roles]
        counts = np.array(list(map(len, lists)), np.int32).reshape(len(states), roles)
        return LegalMoves(counts, np.fromiter(itertools.chain.from_iterable(lists), np.int32))

    def advance(self, states: States, moves: IntTable) -> States:
        return self._engine.pack(list(map(self._engine.advance, states, self._texts(moves))))

    def advance_and_see(self, states: States, moves: IntTable) -> tuple[States, WordTable]:
        engine = self._engine
        following = []
        keys = np.zeros(moves.shape, np.uint64)
        for row, (state, joint) in enumerate(zip(states, self._texts(moves), strict=True)):
            following.append(engine.advance(state, joint))
            keys[row] = [percept_key(engine.percepts(state, joint, role)) for role in range(len(joint))]
        return engine.pack(following), keys

    def expand(self, states: States, lead: int = 0) -> Iterator[Children]:
        """Yield one child at a time, since each can take long."""
        for parent, legal in enumerate(map(self._legal_in, states)):
            for lead_move in legal[lead] if legal else ():
                for joint in itertools.product(*legal[:lead], [lead_move], *legal[lead + 1 :]):
                    moves = np.array([joint], np.int32)
                    child = self.advance(states[parent : parent + 1], moves)
                    yield Children(np.array([parent], np.int32), moves, child, self.inspect(child))

    def keys(self, states: States) -> list[Hashable]:
        return list(states)

    def bits(self, states: States) -> WordTable:
        rows = [list(map(self._facts.number, sorted(state))) for state in states]
        if len(self.facts) > 64 * self.words:
            raise TooManyFacts
        return pack_numbers(rows, 64 * self.words - 1)

    def _texts(self, moves: IntTable) -> list[list[str]]:
        return [list(map(self._engine.move_text, joint)) for joint in moves.tolist()]


def _legal_numbers(engine: Engine, state: Facts) -> list[list[int]]:
    """The moves of each role. Empty in a terminal state."""
    legal = () if engine.is_terminal(state) else engine.legal(state)
    return [[engine.move_number(role, move) for move in own] for role, own in enumerate(legal)]
