"""Playouts one after another, for an engine that has no lanes."""

import random
from collections.abc import Callable, Sequence

from ggp.reasoner.batch import CUT_OFF, DEAD_END, TERMINAL, UNCLEAR, Batch
from ggp.reasoner.engine import Engine, Facts, Simulator, never


class SerialSimulator(Simulator):
    def __init__(self, engine: Engine, seed: int) -> None:
        self._engine = engine
        self._rng = random.Random(seed)
        self._starts: list[Facts] = []

    def start_from(self, states: Sequence[Facts], lanes_each: Sequence[int]) -> None:
        self._starts = [state for state, lanes in zip(states, lanes_each, strict=True) for _ in range(lanes)]

    def run(self, batch: Batch, lanes: int, should_stop: Callable[[], bool] = never) -> bool:
        return all(self._play(batch, lane, should_stop) for lane in range(lanes))

    def _play(self, batch: Batch, lane: int, should_stop: Callable[[], bool]) -> bool:
        engine, state, leaf = self._engine, self._starts[lane], int(batch.path_lengths[lane])
        batch.leaf_counts[lane] = 0
        ply, ending, limit = 0, TERMINAL, int(batch.limits[lane])
        while ply < leaf or not engine.is_terminal(state):
            if should_stop():
                return False
            if ply < leaf:
                moves = [engine.move_text(number) for number in batch.paths[lane, ply]]
            else:
                legal = engine.legal(state)
                if ply == leaf and batch.leaf_moves.size:
                    self._list_moves(batch, lane, legal)
                if ply >= limit or not all(legal):
                    ending = CUT_OFF if ply >= limit else DEAD_END
                    break
                moves = [self._rng.choice(own) for own in legal]
            if ply < batch.trails.shape[1]:
                batch.trails[lane, ply] = [engine.move_number(role, move) for role, move in enumerate(moves)]
            if ply < batch.goal_trails.shape[1]:
                batch.goal_trails[lane, ply] = [x[0] if len(x) == 1 else UNCLEAR for x in engine.goal_values(state)]
            state = engine.advance(state, moves)
            ply += 1
        values = engine.goal_values(state)
        batch.goals[lane] = [max(own, default=0) for own in values]
        batch.goal_counts[lane] = [len(own) for own in values]
        batch.plies[lane], batch.endings[lane] = ply, ending
        return True

    def _list_moves(self, batch: Batch, lane: int, legal: Sequence[Sequence[str]]) -> None:
        numbers = [self._engine.move_number(role, move) for role, own in enumerate(legal) for move in own]
        del numbers[batch.leaf_moves.shape[1] :]
        batch.leaf_counts[lane] = [len(own) for own in legal]
        batch.leaf_moves[lane, : len(numbers)] = numbers
