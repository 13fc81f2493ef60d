"""The circuit's `Stepper`. A packed state is a row of bits, and a pass costs the same for one state as for 512."""

from collections.abc import Hashable, Iterator

import numpy as np

from ggp.core.stepper import MOST_CHILDREN_AT_ONCE, Children, LegalMoves, StateInfo, States, Stepper, percept_key
from ggp.reasoner.backends.vectors import LANES
from ggp.reasoner.compiler.compiled_game import CompiledGame
from ggp.reasoner.lanes import steps
from ggp.reasoner.lanes.simulator import LoadedTape
from ggp.runtime.arrays import IntTable, Longs, WordTable
from ggp.runtime.bits import set_bits, words_for

_GATES_AT_ONCE = 2_000_000  # A few milliseconds.
_MOST_MOVES_AT_ONCE = 1 << 22  # Legal or not, in all the parents that are being expanded.


class LaneStepper(Stepper):
    """A stepper that makes room for results, and leaves the work to the kernels in `steps`."""

    def __init__(self, compiled: CompiledGame, loaded: LoadedTape) -> None:
        self.facts = compiled.facts
        self.probes = compiled.probes
        self.words = words_for(len(compiled.facts))
        self._compiled = compiled
        self._loaded = loaded
        self.context = steps.new_step_context(loaded.tape, loaded.schedule)
        roles = len(compiled.first_percept) - 1
        self._roles = roles
        self._key = np.dtype(f"V{8 * self.words}")
        self._role_of_move = np.repeat(np.arange(roles), np.diff(compiled.propnet.first_move))
        self._role_of_percept = np.repeat(np.arange(roles), np.diff(compiled.first_percept))
        self._percept_keys = np.zeros(len(compiled.percepts), np.uint64)  # Each is made when it is first seen.
        self.pass_cost = loaded.ply_cost + 8 * (len(compiled.facts) + len(compiled.moves))
        size = min(MOST_CHILDREN_AT_ONCE, LANES * (1 + _GATES_AT_ONCE // self.pass_cost))
        self._parents_at_once = min(size, 1 + _MOST_MOVES_AT_ONCE // (1 + len(compiled.moves)))
        self._room = self.new_children(size)

    def new_children(self, count: int) -> Children:
        """Room for `steps.expand` to write in."""
        origins = np.empty(count, np.int32)
        moves = np.empty((count, self._roles), np.int32)
        return Children(origins, moves, np.empty((count, self.words), np.uint64), self._new_info(count))

    def new_parents(self, states: States) -> steps.Parents:
        """States, with room for `steps.find_legal_moves` to write in."""
        legal = np.empty((len(states), words_for(len(self._role_of_move))), np.uint64)
        return steps.Parents(self._checked(states), legal, np.empty(len(states), np.int32), np.zeros(2, np.int64))

    def with_legal_moves(self, states: States) -> steps.Parents:
        parents = self.new_parents(states)
        steps.find_legal_moves(self.context, parents)
        return parents

    def advance_with_percepts(self, states: States, moves: IntTable) -> tuple[States, WordTable]:
        """The next states, and all the roles' percepts as packed bits."""
        return self._advance(states, moves, words_for(len(self._percept_keys)))

    def inspect(self, states: States) -> StateInfo:
        info = self._new_info(len(states))
        steps.inspect(self.context, self._checked(states), info)
        return info

    def legal_moves(self, states: States) -> LegalMoves:
        parents = self.with_legal_moves(states)
        owners, slots = set_bits(parents.legal)
        moves = self.context.tape.slots.move[parents.modes[owners], slots]
        counts = np.bincount(owners * self._roles + self._role_of_move[moves], minlength=len(states) * self._roles)
        return LegalMoves(counts.astype(np.int32).reshape(len(states), self._roles), moves)

    def advance(self, states: States, moves: IntTable) -> States:
        return self._advance(states, moves, percept_words=0)[0]

    def advance_and_see(self, states: States, moves: IntTable) -> tuple[States, WordTable]:
        following, seen = self.advance_with_percepts(states, moves)
        owners, percepts = set_bits(seen)
        for new in np.unique(percepts[self._percept_keys[percepts] == 0]):
            self._percept_keys[new] = percept_key([self._compiled.percepts[new]])
        keys = np.zeros(moves.size, np.uint64)
        np.add.at(keys, owners * self._roles + self._role_of_percept[percepts], self._percept_keys[percepts])
        return following, keys.reshape(moves.shape)

    def expand(self, states: States, lead: int = 0) -> Iterator[Children]:
        origins, moves, after, info = self._room
        for first in range(0, len(states), self._parents_at_once):
            parents = self.with_legal_moves(states[first : first + self._parents_at_once])
            while count := steps.expand(self.context, parents, lead, *self._room):
                described = StateInfo._make([column[:count].copy() for column in info])
                yield Children(origins[:count] + first, moves[:count].copy(), after[:count].copy(), described)
                if count < len(origins):
                    break  # There was room for more, so these were the last.

    def best_order(self, states: States) -> Longs:
        modes = np.empty(len(states), np.int32)
        steps.find_modes(self.context.guards, self._checked(states), modes)
        return np.argsort(modes, kind="stable")

    def keys(self, states: States) -> list[Hashable]:
        keys: list[Hashable] = self._checked(states).view(self._key).ravel().tolist()
        return keys

    def hashes(self, states: States) -> Longs:
        hashes = np.empty(len(states), np.int64)
        steps.hash_states(self._checked(states), hashes)
        return hashes

    def bits(self, states: States) -> WordTable:
        return states

    def _advance(self, states: States, moves: IntTable, percept_words: int) -> tuple[States, WordTable]:
        assert moves.shape == (len(states), self._roles)
        assert 0 <= moves.min(initial=0) <= moves.max(initial=0) < len(self._role_of_move)
        following = np.empty(states.shape, np.uint64)
        seen = np.empty((len(states), percept_words), np.uint64)
        steps.advance(self.context, self._checked(states), np.ascontiguousarray(moves, np.int32), following, seen)
        return following, seen

    def _new_info(self, count: int) -> StateInfo:
        goals, goal_counts, legal_counts = np.empty((3, count, self._roles), np.int32)
        probes = np.empty((count, words_for(len(self.probes))), np.uint64)
        return StateInfo(np.empty(count, bool), goals, goal_counts, legal_counts, probes)

    def _checked(self, states: States) -> WordTable:
        """States in the form that the kernels take. Their width is checked here, since kernels check no bounds."""
        assert states.shape[1] == self.words
        return np.ascontiguousarray(states)
