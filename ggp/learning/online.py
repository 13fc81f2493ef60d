"""Learning within a match: on the start clock, and in the opponent's time."""

import numpy as np

from ggp.core.engine import Engine
from ggp.core.profile import GameProfile
from ggp.evaluation.models.folder import Found
from ggp.learning.selfplay import SelfPlayTrainer, new_knowledge
from ggp.learning.trainer import network_for
from ggp.runtime.limit import Limit

_PROOF_SHARE = 0.1
# On a budget.
_SAMPLES_AN_ITERATION = 100
_MOST_SAMPLES = 500_000


class OnlineTrainer:
    """A network for one match, which starts from a model or from nothing. The model's file stays as it is."""

    def __init__(self, engine: Engine, profile: GameProfile, found: Found | None, threads: int, seed: int) -> None:
        self._engine = engine
        self._profile = profile
        self._threads = threads
        self._rng = np.random.default_rng(seed)
        self._knowledge = (
            found.model.for_play if found else new_knowledge(engine, profile, self._rng, is_for_long=False)
        )
        self._trainer: SelfPlayTrainer | None = None
        self.network = network_for(engine, self._knowledge, found.names if found else {})

    @property
    def seconds(self) -> float:
        """All the training that the network has had."""
        return self._knowledge.seconds

    def train(self, limit: Limit) -> None:
        """Play against itself until the time is up, or it has seen as many states as the budget allows."""
        if not self._trainer:
            for_proofs = limit.share(_PROOF_SHARE)
            self._trainer = SelfPlayTrainer(
                self._engine, self._knowledge, self.network, self._profile, self._rng, self._threads, for_proofs
            )
        is_on_a_budget = limit.iterations < np.inf
        most_samples = min(_SAMPLES_AN_ITERATION * limit.iterations, _MOST_SAMPLES) if is_on_a_budget else np.inf
        while not limit.is_up and self._knowledge.samples < most_samples:
            self._trainer.run_round(limit)
