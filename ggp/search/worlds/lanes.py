"""Many states at once in the lanes of the circuit."""

from collections.abc import Callable, Sequence

import numpy as np

from ggp.reasoner.batch import new_batch
from ggp.reasoner.engine import Facts
from ggp.reasoner.lanes.engine import Circuit
from ggp.reasoner.lanes.stepper import set_bits
from ggp.search.worlds.interface import Choices, Keys, Numbers, Sightings, States, View, Worlds, key_of


class LaneWorlds(Worlds):
    """A state is a row of packed bits, viewed as one item."""

    engine: Circuit

    def __init__(self, engine: Circuit, seed: int) -> None:
        super().__init__(engine)
        roles, compiled = np.arange(len(engine.roles)), engine.compiled
        self.probes = compiled.probes
        self._stepper = engine.stepper()
        self._simulator = engine.simulator(engine.search_batch, seed)
        self._words = engine.pack([engine.initial]).shape[1]
        self._role_of_move = np.repeat(roles, np.diff(engine.first_move))
        self._role_of_percept = np.repeat(roles, np.diff(compiled.first_percept))
        self._percept_keys = np.zeros(len(compiled.percepts), np.uint64)  # Each is made when it is first seen.

    def pack(self, states: Sequence[Facts]) -> States:
        return self._items(self.engine.pack(states))

    def unpack(self, states: States) -> list[Facts]:
        return list(map(self.engine.unpack, self._rows(states)))

    def choices(self, states: States) -> Choices:
        outlook = self._stepper.inspect(self._rows(states))
        outlook.legal[outlook.terminal != 0] = 0
        return self._listed(outlook.legal)

    def view(self, states: States) -> View:
        outlook = self._stepper.inspect(self._rows(states))
        seen = Sightings(len(states), *set_bits(outlook.probes))
        return View(outlook.terminal.view(bool), outlook.goals, self._listed(outlook.legal), seen)

    def advance(self, states: States, moves: Numbers) -> States:
        return self._items(self._stepper.advance(self._rows(states), moves))

    def advance_and_see(self, states: States, moves: Numbers) -> tuple[States, Keys]:
        following, seen = self._stepper.advance_and_see(self._rows(states), moves)
        owners, percepts = set_bits(seen)
        for new in np.unique(percepts[self._percept_keys[percepts] == 0]):
            self._percept_keys[new] = key_of([self.engine.compiled.percepts[new]])
        keys = np.zeros(moves.size, np.uint64)
        np.add.at(keys, owners * moves.shape[1] + self._role_of_percept[percepts], self._percept_keys[percepts])
        return self._items(following), keys.reshape(moves.shape)

    def play_out(self, states: States, should_stop: Callable[[], bool]) -> Numbers | None:
        batch = new_batch(len(states), len(self.engine.roles))
        self._simulator.start_from_packed(self._rows(states))
        return batch.goals if self._simulator.run(batch, len(states), should_stop) else None

    def _listed(self, legal: Keys) -> Choices:
        (owners, moves), roles = set_bits(legal), len(self.engine.roles)
        counts = np.bincount(owners * roles + self._role_of_move[moves], minlength=len(legal) * roles)
        return Choices(counts.astype(np.int32).reshape(len(legal), roles), moves)

    def _items(self, rows: Keys) -> States:
        return rows.reshape(-1).view(f"V{8 * self._words}")

    def _rows(self, states: States) -> Keys:
        return np.ascontiguousarray(states).view(np.uint64).reshape(len(states), self._words)
