"""Learning a value for a game, and finding out how good it is."""

import random

import numpy as np

from ggp.core.batch import new_batch
from ggp.core.engine import Engine, PlayoutPolicy
from ggp.core.profile import GameProfile
from ggp.runtime.limit import Limit
from ggp.search.autoconfig.regression import SNAPSHOTS, Fit, Samples, join, sample_games
from ggp.search.mcts.linear_value import Value, weigh_states
from ggp.search.mcts.tree import NONE

_MOST_SAMPLE_BYTES = 48 << 20
_BYTES_BESIDE_A_STATE = 48
_GAMES_AT_ONCE = 2048
_MOST_TEST_STATES = 20_000
_GAIN = 2.0


class ValueTrainer:
    """Fits a linear value of the facts to the playouts of a policy."""

    def __init__(
        self, engine: Engine, facts: list[str], policy: PlayoutPolicy, profile: GameProfile, rng: random.Random
    ) -> None:
        self._engine = engine
        self._facts = facts
        self._simulator = policy.simulator(rng.getrandbits(64))
        self._profile = profile
        self._rng = rng
        self._held_back: Samples | None = None

    def learn(self, limit: Limit) -> Value | None:
        """None if there was no time to play enough."""
        engine = self._engine
        profile = self._profile
        parts = self._play(limit)
        if len(parts) < 2:
            return None
        held_back = min(1 + len(parts) // 6, 1 + _MOST_TEST_STATES // len(parts[0].states))
        self._held_back = join(parts[:held_back])
        fit = Fit(self._facts, join(parts[held_back:]))
        goal_sum = profile.goal_sum if len(engine.roles) == 2 and profile.goal_sum else NONE
        weights = np.zeros((len(engine.roles), len(self._facts)), np.float32)
        offsets = np.zeros(len(weights), np.float32)
        learners = engine.traits.seats if goal_sum == NONE else [0]
        for done, role in enumerate(learners):
            weights[role], offsets[role] = fit.weights(role, limit.share(0.5 / (len(learners) - done)))
        return Value(
            weights,
            offsets,
            0.0 if len(np.unique(self._held_back.goals[:, engine.traits.seats])) > 3 else _GAIN,
            goal_sum,
        )

    def reliability(self, value: Value, limit: Limit) -> float:
        """The share of the true differences between new states that the value explains.

        Two playouts from one state have only that state in common, so their covariance is all there is to explain.
        """
        assert self._held_back
        states = self._held_back.states
        role = self._engine.traits.seats[0]
        goals = []
        at_once = self._engine.playout_batch
        limit = limit.share(0.8)
        order = np.random.default_rng(self._rng.getrandbits(64)).permutation(len(states))
        for first in range(0, len(states), at_once):
            own = states[order[first : first + at_once]]
            self._simulator.start_from(own)
            batch = new_batch(len(own), len(value.weights))
            if not self._simulator.run(batch, len(own), limit):
                break
            goals += batch.goals[:, role].tolist()
        tested = order[: len(goals)]
        if len(tested) < 2:
            return 0
        values = np.empty(len(tested), np.float32)
        weigh_states(states[tested], value.weights[role], values)
        covariance = np.cov([values, self._held_back.goals[tested, role], goals])
        explained = max(0, covariance[0, 1] + covariance[0, 2] - covariance[0, 0])
        return float(explained / max(covariance[1, 2], explained, 1e-9))

    def _play(self, limit: Limit) -> list[Samples]:
        parts = list[Samples]()
        size = 0
        limit = limit.share(0.5)
        games = min(self._engine.playout_batch, _GAMES_AT_ONCE)
        gap = int(self._profile.mean_plies / SNAPSHOTS) | 1  # Odd, so that each of two roles is seen at its turn.
        while size < _MOST_SAMPLE_BYTES and (len(parts) < 2 or len(parts) * games < limit.iterations):
            part = sample_games(self._engine, self._simulator, games, (1 + self._rng.randrange(gap), gap), limit)
            if not part or not len(part.states):
                break
            parts.append(part)
            size += part.states.nbytes + _BYTES_BESIDE_A_STATE * len(part.states)
        return parts
