"""Many states on the prover."""

import functools
from collections.abc import Callable, Sequence

import numpy as np

from ggp.gdl.rules import PROBE, Literal
from ggp.reasoner.batch import new_batch
from ggp.reasoner.engine import Facts
from ggp.reasoner.prover.engine import Prover
from ggp.search.worlds.interface import Choices, Keys, Numbers, Sightings, States, View, Worlds, key_of

_REMEMBERED_STATES = 1024
_ANY_PROBE = Literal((PROBE[0], "?p"))


class SerialWorlds(Worlds):
    """One state after another, for an engine that has no lanes."""

    engine: Prover

    def __init__(self, engine: Prover, seed: int) -> None:
        super().__init__(engine)
        self.probes: list[str] = []
        self._probe_numbers: dict[str, int] = {}
        self._simulator = engine.simulator(1, seed)
        self._choices_in = functools.lru_cache(_REMEMBERED_STATES)(functools.partial(_choices_in, engine))

    def pack(self, states: Sequence[Facts]) -> States:
        return np.fromiter(states, object, len(states))

    def unpack(self, states: States) -> list[Facts]:
        return list(states)

    def choices(self, states: States) -> Choices:
        return self._joined(list(map(self._choices_in, states)))

    def view(self, states: States) -> View:
        prover, legal, sightings = self.engine, [], list[tuple[int, int]]()
        is_terminal, goals = np.zeros(len(states), bool), np.zeros((len(states), len(prover.roles)), np.int32)
        for row, state in enumerate(states):
            is_terminal[row] = prover.is_terminal(state)
            goals[row] = [max(own, default=0) for own in prover.goal_values(state)]
            legal.append(_numbered(prover, prover.legal(state)))
            sightings += [(row, self._probe_number(x["?p"])) for x in prover.solutions([_ANY_PROBE], {}, state)]
        seen = Sightings(len(states), *np.array(sightings, np.int32).reshape(-1, 2).T)
        return View(is_terminal, goals, self._joined(legal), seen)

    def advance(self, states: States, moves: Numbers) -> States:
        texts = (list(map(self.engine.move_text, joint)) for joint in moves.tolist())
        return self.pack(list(map(self.engine.advance, states, texts)))

    def advance_and_see(self, states: States, moves: Numbers) -> tuple[States, Keys]:
        engine, following, keys = self.engine, [], np.zeros(moves.shape, np.uint64)
        for index, (state, numbers) in enumerate(zip(states, moves.tolist(), strict=True)):
            joint = list(map(engine.move_text, numbers))
            following.append(engine.advance(state, joint))
            keys[index] = [key_of(engine.percepts(state, joint, role)) for role in range(len(joint))]
        return self.pack(following), keys

    def play_out(self, states: States, should_stop: Callable[[], bool]) -> Numbers | None:
        batch = new_batch(len(states), len(self.engine.roles))
        self._simulator.start_from(list(states), [1] * len(states))
        return batch.goals if self._simulator.run(batch, len(states), should_stop) else None

    def _joined(self, each: list[Choices]) -> Choices:
        counts = np.array([one.counts for one in each], np.int32).reshape(len(each), len(self.engine.roles))
        return Choices(counts, np.concatenate([np.zeros(0, np.int32), *(one.moves for one in each)]))

    def _probe_number(self, probe: str) -> int:
        if probe not in self._probe_numbers:
            self._probe_numbers[probe] = len(self.probes)
            self.probes.append(probe)
        return self._probe_numbers[probe]


def _choices_in(prover: Prover, state: Facts) -> Choices:
    return _numbered(prover, [()] * len(prover.roles) if prover.is_terminal(state) else prover.legal(state))


def _numbered(prover: Prover, legal: Sequence[Sequence[str]]) -> Choices:
    moves = [prover.move_number(role, move) for role, own in enumerate(legal) for move in own]
    return Choices(np.array([list(map(len, legal))], np.int32), np.array(moves, np.int32))
