"""A `Simulator` that plays one playout after another."""

import random
from collections.abc import Sequence

from ggp.core.batch import CUT_OFF, DEAD_END, FORCED, MAX_PLIES, TERMINAL, UNCLEAR, Batch
from ggp.core.engine import Engine, Facts, Simulator
from ggp.core.stepper import States
from ggp.core.terms import Term
from ggp.runtime.arrays import Ints
from ggp.runtime.limit import UNLIMITED, Limit


class SerialSimulator(Simulator):
    """A simulator made of an engine's single steps."""

    def __init__(self, engine: Engine, seed: int) -> None:
        self._engine = engine
        self._rng = random.Random(seed)
        self._starts: list[Facts] = []

    def start_from(self, states: States) -> None:
        self._starts = self._engine.unpack(states)

    def run(self, batch: Batch, playouts: int, limit: Limit = UNLIMITED) -> bool:
        return all(self._play(batch, playout, limit) for playout in range(playouts))

    def _play(self, batch: Batch, playout: int, limit: Limit) -> bool:
        """Play one playout into the batch. Returns False if the time ran out first."""
        engine = self._engine
        state = self._starts[playout % len(self._starts)]
        path_length = int(batch.path_lengths[playout])
        leaf = path_length
        batch.leaf_counts[playout] = 0
        ply = 0
        ending = TERMINAL
        last_ply = int(batch.limits[playout])
        while ply < path_length or not engine.is_terminal(state):
            if limit.is_up:
                return False
            if ply < path_length:
                moves = self._moves_on_path(state, batch.paths[ply, :, playout])
            elif ply >= last_ply and not (ply == leaf and batch.leaf_moves.size):
                ending = CUT_OFF  # Without asking for the legal moves, which may be the slowest part of a step.
                break
            else:
                legal = engine.legal(state)
                if ply == leaf and batch.seeks_choice[playout] and ply < MAX_PLIES and set(map(len, legal)) == {1}:
                    leaf += 1
                    last_ply = min(last_ply + 1, MAX_PLIES)
                    batch.leaf_plies[playout] += 1
                elif ply == leaf and batch.leaf_moves.size:
                    self._list_moves(batch, playout, legal)
                if legal[0] and engine.is_stop(legal[0][0]):
                    last_ply = ply  # Play cannot go on past a stop.
                if ply >= last_ply or not all(legal):
                    ending = CUT_OFF if ply >= last_ply else DEAD_END
                    break
                moves = [self._rng.choice(own) for own in legal]
            if ply < batch.trails.shape[1]:
                batch.trails[playout, ply] = [engine.move_number(role, move) for role, move in enumerate(moves)]
            if ply < batch.goal_trails.shape[1]:
                values = engine.goal_values(state)
                batch.goal_trails[playout, ply] = [own[0] if len(own) == 1 else UNCLEAR for own in values]
            state = engine.advance(state, moves)
            ply += 1
        values = engine.goal_values(state)
        batch.goals[playout] = [max(own, default=0) for own in values]
        batch.goal_counts[playout] = [len(own) for own in values]
        batch.plies[playout] = ply
        batch.endings[playout] = ending
        return True

    def _moves_on_path(self, state: Facts, numbers: Ints) -> list[Term]:
        if numbers[0] == FORCED:
            return [own[0] for own in self._engine.legal(state)]
        return list(map(self._engine.move_text, numbers.tolist()))

    def _list_moves(self, batch: Batch, playout: int, legal: Sequence[Sequence[str]]) -> None:
        numbers = [self._engine.move_number(role, move) for role, own in enumerate(legal) for move in own]
        del numbers[batch.leaf_moves.shape[1] :]
        batch.leaf_counts[playout] = [len(own) for own in legal]
        batch.leaf_moves[playout, : len(numbers)] = numbers
