"""The space of each engine."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ggp.reasoner.engine import Engine, Facts
from ggp.reasoner.lanes.engine import Circuit
from ggp.reasoner.lanes.stepper import set_bits
from ggp.runtime.arrays import Ints, IntTable, WordTable
from ggp.runtime.intrinsics import count_bits
from ggp.runtime.jit import kernel
from ggp.runtime.words import word_of
from ggp.search.states.space import Brood, Space, TooManyFacts, bits_of

_GATES_AT_ONCE = 1_000_000  # A few milliseconds.
_MOST_PASSES = 16
_MOST_LISTED_MOVES = 1 << 18
_SPARE_WORDS = 64


def space_of(engine: Engine) -> Space:
    return _LaneSpace(engine) if isinstance(engine, Circuit) else _SerialSpace(engine)


class _LaneSpace(Space):
    def __init__(self, circuit: Circuit) -> None:
        self.engine = circuit
        self.facts = circuit.compiled.facts
        self.words = circuit.pack([circuit.initial]).shape[1]
        self._circuit = circuit
        self._stepper = circuit.stepper()
        self._first_move = np.array(circuit.first_move, np.int32)
        pass_cost = circuit.loaded.ply_cost + 8 * (len(self.facts) + circuit.first_move[-1])
        self._children_at_once = circuit.search_batch * min(_MOST_PASSES, 1 + _GATES_AT_ONCE // pass_cost)
        self._parents_at_once = min(self._children_at_once, 1 + _MOST_LISTED_MOVES // (1 + circuit.first_move[-1]))

    def pack(self, states: Sequence[Facts]) -> WordTable:
        return self._circuit.pack(states)

    def broods(self, states: WordTable) -> Iterator[Brood]:
        for first in range(0, len(states), self._parents_at_once):
            legal = self._stepper.inspect(states[first : first + self._parents_at_once]).legal
            for parents, moves in self._joint_moves(legal):
                children = self._stepper.advance(states.take(first + parents, axis=0), moves)
                outlook = self._stepper.inspect(children)
                counts = self._legal_counts(outlook.legal)
                yield Brood(first + parents, moves, children, outlook.terminal.view(bool), outlook.goals, counts)

    def _joint_moves(self, legal: WordTable) -> Iterator[tuple[NDArray[np.intp], IntTable]]:
        """A child's place among its siblings is read as one digit for each role."""
        counts, (_, listed) = self._legal_counts(legal), set_bits(legal)
        starts = (np.cumsum(counts) - counts.ravel()).reshape(counts.shape)
        sizes = counts.prod(axis=1, dtype=np.float64).clip(max=2**40).astype(np.int64)
        ends = np.cumsum(sizes)
        for first in range(0, ends[-1], self._children_at_once):
            places = np.arange(first, min(first + self._children_at_once, ends[-1]))
            parents = np.searchsorted(ends, places, "right")
            places -= (ends - sizes)[parents]
            moves = np.empty((len(places), counts.shape[1]), np.int32)
            for role in reversed(range(counts.shape[1])):
                places, digits = np.divmod(places, counts[:, role][parents]) if role else (places, places)
                moves[:, role] = listed[starts[:, role][parents] + digits]
            yield parents, moves

    def _legal_counts(self, legal: WordTable) -> IntTable:
        counts = np.zeros((len(legal), len(self._first_move) - 1), np.int32)
        _count_moves(legal, self._first_move, counts)
        return counts


@kernel
def _count_moves(legal: WordTable, first_move: Ints, counts: IntTable) -> None:
    for role in range(counts.shape[1]):
        first, end = first_move[role], first_move[role + 1]
        for word in range(first >> 6, (end >> 6) + 1):
            own = -1 << (first & 63) if word == first >> 6 else -1
            own &= ~(-1 << (end & 63)) if word == end >> 6 else -1
            for state in range(len(legal)):
                counts[state, role] += count_bits(word_of(legal, state, word) & own)


class _SerialSpace(Space):
    """One child at a time, since each can take long."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.facts = []
        self.words = _SPARE_WORDS + len(engine.initial) // 4
        self._numbers: dict[str, int] = {}

    def pack(self, states: Sequence[Facts]) -> WordTable:
        flags = np.zeros((len(states), 64 * self.words), bool)
        for row, state in zip(flags, states, strict=True):
            for fact in sorted(state - self._numbers.keys()):
                if len(self.facts) == len(row):
                    raise TooManyFacts
                self._numbers[fact] = len(self.facts)
                self.facts.append(fact)
            row[list(map(self._numbers.__getitem__, state))] = True
        return np.packbits(flags, axis=1, bitorder="little").view(np.uint64)

    def broods(self, states: WordTable) -> Iterator[Brood]:
        engine = self.engine
        for parent, row in enumerate(states):
            state = frozenset(map(self.facts.__getitem__, np.flatnonzero(bits_of(row)).tolist()))
            for moves in itertools.product(*engine.legal(state)):
                child = engine.advance(state, moves)
                is_terminal = engine.is_terminal(child)
                yield Brood(
                    parents=np.array([parent]),
                    moves=np.array([list(itertools.starmap(engine.move_number, enumerate(moves)))], np.int32),
                    states=self.pack([child]),
                    terminal=np.array([is_terminal]),
                    goals=np.array([[max(own, default=0) for own in engine.goal_values(child)]], np.int32),
                    legal_counts=np.array([list(map(len, engine.legal(child)))], np.int32),
                )
