"""The breadth-first search at the heart of enforced hill climbing, a batch of states at a time."""

import sys
from array import array
from collections import deque
from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np

from ggp.core.stepper import States
from ggp.core.terms import Term
from ggp.runtime.arrays import IntTable, Longs
from ggp.runtime.quotas import obtainable_bytes
from ggp.search.climbing.model import ForwardModel, Frames

_ROOT = -1
_BYTES_TO_KEEP_A_STATE = 100  # Besides the bytes of its key.


class NewStates(NamedTuple):
    """New states, which are the nodes from `first` on."""

    first: int
    frames: Frames


class _Edges(NamedTuple):
    """Moves that are yet to be made."""

    parents: Longs
    states: States
    joint_moves: IntTable


class BreadthFirst:
    """A search from one state. Each move is tried once in each state, with one draw of the other roles' moves."""

    def __init__(self, model: ForwardModel, root: Frames, budget: float, megabytes: int) -> None:
        self._states_tried = 0
        self._model = model
        self._budget = budget
        keys = self._model.stepper.keys(root.states)
        self._visited: set[Hashable] = set(keys)
        self._room = obtainable_bytes(megabytes) // (sys.getsizeof(keys[0]) + _BYTES_TO_KEEP_A_STATE)
        self._parents = array("q")
        self._moves = array("q")
        self._queue: deque[_Edges] = deque()
        self._queued = 0
        self._enqueue(root, _ROOT)

    def __iter__(self) -> Iterator[NewStates]:
        """Yield the new states of each batch, if any, until the states, the budget or the memory run out."""
        while self._queued and self._batch_size():
            edges = self._dequeue(self._batch_size())
            self._states_tried += len(edges.parents)
            states = self._model.step(edges.states, edges.joint_moves)
            new = [row for row, key in enumerate(self._model.stepper.keys(states)) if self._visit(key)]
            first = len(self._parents)
            frames = self._model.look(states[new])
            self._parents.extend(edges.parents[new].tolist())
            self._moves.extend(edges.joint_moves[new, self._model.role].tolist())
            if len(self._visited) + self._queued < self._room:
                self._enqueue(frames, first)
            yield NewStates(first, frames)

    @property
    def iterations(self) -> int:
        return self._model.iterations(self._states_tried)

    def path_to(self, node: int) -> list[Term]:
        """The role's moves from the root."""
        moves = []
        while node != _ROOT:
            moves.append(self._model.engine.move_text(self._moves[node]))
            node = self._parents[node]
        return moves[::-1]

    def _batch_size(self) -> int:
        """No more states than the budget is sure to pay for."""
        affordable = (self._budget - self.iterations) / self._model.most_iterations_a_state
        return max(0, int(min(self._model.batch_size, affordable)))

    def _visit(self, key: Hashable) -> bool:
        """Mark a state as visited. Returns whether it is new."""
        is_new = key not in self._visited
        self._visited.add(key)
        return is_new

    def _enqueue(self, frames: Frames, first: int) -> None:
        rows, moves = self._model.options(frames)
        self._queue.append(_Edges(first + rows, frames.states[rows], self._model.joint_moves(frames, rows, moves)))
        self._queued += len(rows)

    def _dequeue(self, most: int) -> _Edges:
        taken = []
        missing = min(most, self._queued)
        self._queued -= missing
        while missing:
            edges = self._queue.popleft()
            if len(edges.parents) > missing:
                self._queue.appendleft(_Edges._make(column[missing:] for column in edges))
            taken.append([column[:missing] for column in edges])
            missing -= len(taken[-1][0])
        return _Edges._make(map(np.concatenate, zip(*taken, strict=True)))
