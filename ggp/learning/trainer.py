"""The learning loop: some moves of self-play, and then fitting the network to what they have shown."""

import itertools
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ggp.core.engine import Engine
from ggp.core.profile import GameProfile
from ggp.evaluation.network.design import Design, Knowledge
from ggp.evaluation.network.evaluator import NetworkEvaluator
from ggp.evaluation.network.forward import Network, wire
from ggp.evaluation.network.optimiser import Optimiser, join_samples
from ggp.evaluation.network.patterns import find_patterns
from ggp.evaluation.network.symmetry import find_symmetries
from ggp.learning.selfplay import SelfPlay
from ggp.reasoner.proving.endings import prove_endings
from ggp.runtime.limit import UNLIMITED, Limit

_WIDE = 128
_NARROW = 64
_MOST_ROWS_IF_WIDE = 2000
_CHILDREN_A_MOVE = 8192
_LEAST_GAMES = 16
_MOST_GAMES = 256
_MOVES_A_ROUND = 16
_PASSES = 2
_RATE = 0.001
_SAMPLES_AT_FULL_RATE = 1_000_000
_AVERAGED_SHARE = 0.15
# A search is only as good as the network, so at first it is not worth its time.
_EXPANSIONS = 4
_SAMPLES_AT_ONE_PLY = 1_000_000


def new_knowledge(engine: Engine, profile: GameProfile, rng: np.random.Generator, *, is_for_long: bool) -> Knowledge:
    """A network for a game, which knows nothing yet. A wide one learns more in the end, and a narrow one sooner."""
    assert engine.vocabulary and engine.propnet
    patterns = find_patterns(engine.propnet, engine.vocabulary.facts, profile.states)
    design = Design(tuple(map(str, engine.roles)), tuple(engine.vocabulary.facts), tuple(patterns))
    units = _WIDE if is_for_long and design.rows <= _MOST_ROWS_IF_WIDE else _NARROW
    return Knowledge(design, design.new_weights(units, rng))


def network_for(engine: Engine, knowledge: Knowledge, names: Mapping[str, str]) -> Network:
    """The knowledge, wired to an engine. `names` turns the engine's symbols into those of the design."""
    assert engine.vocabulary
    return Network(wire(knowledge.design, engine.roles, engine.vocabulary.facts, names), knowledge.weights)


class Trainer:
    """Improves some knowledge in place. Its weights are a running mean of those in self-play, which are noisier."""

    def __init__(
        self,
        engine: Engine,
        knowledge: Knowledge,
        network: Network,
        profile: GameProfile,
        rng: np.random.Generator,
        threads: int = 1,
        limit: Limit = UNLIMITED,
    ) -> None:
        """`limit` is for the proofs: of symmetries, and of the endings by which searches stop at a win."""
        symmetries = find_symmetries(engine, network.wiring, profile.states, rng, limit)
        prove_endings(engine, limit)
        self._knowledge = knowledge
        self._rng = rng
        self._latest = network._replace(weights=knowledge.weights.copy())
        self._optimiser = Optimiser(self._latest, knowledge.design.families(), symmetries)
        games = int(np.clip(_CHILDREN_A_MOVE / profile.mean_children, _LEAST_GAMES, _MOST_GAMES))
        self._actors = [
            SelfPlay(NetworkEvaluator(engine, self._latest), own.choice(profile.middles, games), own)
            for own in rng.spawn(threads)
        ]

    def run_round(self, limit: Limit = UNLIMITED) -> None:
        """Play on all the threads, and fit on one. If it is stopped, it learns from the moves so far."""
        knowledge = self._knowledge
        began = time.monotonic()
        expansions = 1 if knowledge.samples < _SAMPLES_AT_ONE_PLY else _EXPANSIONS

        def play(actor: SelfPlay) -> int:
            moves = itertools.takewhile(lambda move: not (move and limit.is_up), range(_MOVES_A_ROUND))
            return sum(actor.move(expansions) for _ in moves)

        with ThreadPoolExecutor(len(self._actors)) as pool:
            knowledge.games += sum(pool.map(play, self._actors) if len(self._actors) > 1 else map(play, self._actors))
        samples = join_samples([actor.take_samples() for actor in self._actors])
        for _ in range(1 if limit.is_up else _PASSES):
            self._optimiser.fit(samples, _RATE / (1 + knowledge.samples / _SAMPLES_AT_FULL_RATE) ** 0.5, self._rng)
        knowledge.samples += len(samples.states)
        share = min(1, len(samples.states) / (_AVERAGED_SHARE * knowledge.samples))
        knowledge.weights += np.float32(share) * (self._latest.weights - knowledge.weights)
        knowledge.seconds += time.monotonic() - began
