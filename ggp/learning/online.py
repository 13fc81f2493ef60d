"""Learning within a match: on the start clock, and in the opponent's time."""

import random
from collections.abc import Sequence

import numpy as np

from ggp.core.engine import Engine
from ggp.core.profile import GameProfile
from ggp.evaluation.models.folder import Found
from ggp.evaluation.models.verdicts import PLAYOUTS, Tally, favourite
from ggp.learning.trainer import Trainer, network_for, new_knowledge
from ggp.runtime.limit import Limit
from ggp.search.mcts.config import SearchConfig
from ggp.search.options import AutoOptions, Method
from ggp.strategy.trials import Searches, Trials, network_methods

_PROOF_SHARE = 0.1
_TELLING_SHARE = 0.25  # Less training than this share of what a network has had would hardly show.


class OnlineTrainer:
    """A network for one match, which starts from a model or from nothing, and what trials have shown of it."""

    def __init__(
        self,
        engine: Engine,
        options: AutoOptions,
        config: SearchConfig,
        profile: GameProfile,
        found: Found | None,
        seed: int,
    ) -> None:
        self._profile = profile
        self._rng = np.random.default_rng(seed)
        self._knowledge = (
            found.model.for_play if found else new_knowledge(engine, profile, self._rng, is_for_long=False)
        )
        self._trainer: Trainer | None = None
        self.searches = Searches(
            engine, options, config, network_for(engine, self._knowledge, found.names if found else {})
        )
        self.tallies: dict[Method, Tally] = found.model.tallies if found else {}

    def would_gain_from(self, seconds: float) -> bool:
        return seconds >= _TELLING_SHARE * self._knowledge.seconds

    def train(self, limit: Limit, most_samples: float = np.inf) -> None:
        """Play against itself until the time is up, or the network has seen so many states."""
        engine = self.searches.engine
        options = self.searches.options
        if not self._trainer:
            threads = options.thread_count(engine)
            for_proofs = limit.share(_PROOF_SHARE)
            self._trainer = Trainer(
                engine, self._knowledge, self.searches.network, self._profile, self._rng, threads, for_proofs
            )
        while limit.seconds and self._knowledge.samples < most_samples:
            self._trainer.run_round(limit)

    def hold_trials(self, methods: Sequence[Method], limit: Limit) -> None:
        """Play matches against playouts, with those of the methods that use the network."""
        trials = Trials(self.searches, self._profile, random.Random(int(self._rng.integers(2**63))))
        self.tallies = trials.run(self._suitable(methods), limit)

    def choose(self, methods: Sequence[Method]) -> Method:
        """The best of these, by the trials so far."""
        return favourite(self._suitable(methods) + [PLAYOUTS] * (PLAYOUTS in methods), self.tallies)

    def _suitable(self, methods: Sequence[Method]) -> list[Method]:
        return [method for method in network_methods(self._profile) if method in methods] or list(methods)
