"""Random play as a teacher: what states are worth to the playouts of a policy. It is far cheaper than self-play."""

import numpy as np

from ggp.core.batch import CUT_OFF, MAX_PLIES, new_batch
from ggp.core.engine import Engine, PlayoutPolicy
from ggp.core.profile import GameProfile
from ggp.evaluation.network.design import Design, Knowledge
from ggp.evaluation.network.evaluator import NetworkEvaluator
from ggp.evaluation.network.optimiser import Rates
from ggp.evaluation.network.samples import Samples
from ggp.evaluation.scale import Scale
from ggp.learning.trainer import Lesson, Trainer, network_for
from ggp.runtime.arrays import BUNDLE, FloatTable, Longs, WordTable
from ggp.runtime.bits import pack_flags
from ggp.runtime.limit import Limit

_LEAST_GAMES = 2048  # On a budget.
_SHARE_FOR_FAMILIES = 0.6
_LEAK = 1.0  # That makes the network linear, so it stays sensible in states that random play never reaches.
_GAIN = 2
_GOALS_OF_A_WIN_DRAW_OR_LOSS = 3
_SNAPSHOTS = 10  # The states that are taken from a game of the mean length. A long one gives up to three times as many.
_TD_LAMBDA = 0.5  # For each snapshot.
_MOST_GAMES_AT_ONCE = 1024
_MOST_TEST_STATES = 20_000


class PlayoutTrainer(Trainer):
    """Learns from snapshots along batches of playouts. Its network is linear in the facts."""

    rates = Rates(0.005)
    samples_at_full_rate = 30_000

    def __init__(self, engine: Engine, policy: PlayoutPolicy, profile: GameProfile, rng: np.random.Generator) -> None:
        assert engine.vocabulary
        design = Design(tuple(map(str, engine.roles)), tuple(engine.vocabulary.facts), patterns=(), leak=_LEAK)
        knowledge = Knowledge(design, design.new_weights(BUNDLE, rng))
        self.evaluator = NetworkEvaluator(engine, network_for(engine, knowledge, {}))
        super().__init__(engine, knowledge, self.evaluator.network, rng)
        self._engine = engine
        self._goals_seen: set[float] = set()
        self._scale = Scale(engine)
        self._simulator = policy.simulator(int(rng.integers(2**63)))
        self._games = min(engine.playout_batch, _MOST_GAMES_AT_ONCE)
        self._gap = int(profile.mean_plies / _SNAPSHOTS) | 1  # Odd, so that each of two roles is seen at its turn.

    def train(self, limit: Limit) -> bool:
        """Learn until the time is up, or from as many games as the budget says. Returns whether anything was learnt.

        At first the network sees only the facts that have a family, such as pieces. Otherwise a score counter would
        take the credit for them, and would mislead the search at scores that random games never reach.
        """
        games = max(limit.iterations, _LEAST_GAMES)
        facts = self.latest.wiring.facts
        all_inputs = facts.inputs.copy()
        has_family = np.isin(facts.fact_rows, self.knowledge.design.families()[:, 0])
        if has_family.any():
            facts.inputs[:] = pack_flags(has_family[None])
            self._learn(limit.share(_SHARE_FOR_FAMILIES), _SHARE_FOR_FAMILIES * games)
        facts.inputs[:] = all_inputs
        self._learn(limit, games)
        return self.knowledge.samples > 0

    def for_play(self) -> NetworkEvaluator:
        """The evaluator for a search. Where a game is only won or lost, good play makes more of a lead than random."""
        weights = self.knowledge.weights.copy()
        if len(self._goals_seen) <= _GOALS_OF_A_WIN_DRAW_OR_LOSS:
            weights.dense[self.knowledge.design.bias_row + 1 :] *= _GAIN
        return NetworkEvaluator(self._engine, self.evaluator.network._replace(weights=weights))

    def reliability(self, limit: Limit) -> float:
        """The share of the true differences between new states that the network explains, for the first player.

        Two playouts from one state have only that state in common, so their covariance is all there is to explain.
        """
        role = self._engine.traits.seats[0]
        rows: list[FloatTable] = []  # [value, one playout's goal, another's][state]
        while sum(part.shape[1] for part in rows) < _MOST_TEST_STATES:
            snapshots, goals = self._play(limit)
            for states, games in snapshots:
                batch = new_batch(len(states), goals.shape[1])
                self._simulator.start_from(states)
                if limit.is_up or not self._simulator.run(batch, len(states), limit):
                    break
                values = self.evaluator.values_for(role, states, self.evaluator.stepper.inspect(states))
                rows.append(np.array([values, goals[games, role], batch.goals[:, role]], np.float32))
            if limit.is_up or not snapshots:
                break
        if sum(part.shape[1] for part in rows) < 2:
            return 0
        covariance = np.cov(np.hstack(rows))
        explained = max(0, covariance[0, 1] + covariance[0, 2] - covariance[0, 0])
        return float(explained / max(covariance[1, 2], explained, 1e-9))

    def _learn(self, limit: Limit, games: float) -> None:
        while self.knowledge.games < games and self.run_round(limit):
            pass

    def _exercises(self, samples: Samples) -> list[Samples]:
        return [samples.take(self._rng.permutation(len(samples.states)))]

    def _lesson(self, limit: Limit) -> Lesson | None:
        """The targets look ahead to the values of later snapshots, by TD(λ)."""
        snapshots, goals = self._play(limit)
        if snapshots:
            self._goals_seen.update(np.unique(goals[:, self._engine.traits.seats]).tolist())
        targets = self._scale.values_of(goals)
        parts = []
        for states, games in reversed(snapshots):
            info = self.evaluator.stepper.inspect(states)
            live = info.is_live
            parts.append(Samples.of_values(states[live], targets[games[live]]))
            values = self._scale.values_of(self.evaluator.values(states, info))
            targets[games] += (1 - _TD_LAMBDA) * (values - targets[games])
        return Lesson(Samples.joined(parts), self._games) if parts else None

    def _play(self, limit: Limit) -> tuple[list[tuple[WordTable, Longs]], FloatTable]:
        """For each snapshot its states and their games, and each game's goals. There are none if the time runs out."""
        states = self._engine.pack([self._engine.initial])
        batch = new_batch(self._games, len(self._engine.roles), end_words=states.shape[1])
        goals = np.zeros(batch.goals.shape, np.float32)
        playing = np.arange(self._games)
        snapshots: list[tuple[WordTable, Longs]] = []
        plies = 1 + int(self._rng.integers(self._gap))
        while True:
            is_last = len(snapshots) == 3 * _SNAPSHOTS
            batch.limits[:] = MAX_PLIES if is_last else plies
            self._simulator.start_from(states)
            if limit.is_up or not self._simulator.run(batch, len(playing), limit):
                return [], goals
            goals[playing] = batch.goals[: len(playing)]
            goes_on = batch.endings[: len(playing)] == CUT_OFF
            if is_last or not goes_on.any():
                return snapshots, goals
            states = batch.end_states[: len(playing)][goes_on]
            playing = playing[goes_on]
            snapshots.append((states, playing))
            plies = self._gap
