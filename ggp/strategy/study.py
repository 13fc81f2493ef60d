"""`Study`: all that `auto` can measure, prove and learn of a game. What follows from it is decided in `choosing.py`."""

import math
import random

import numpy as np

from ggp.core.engine import PlayoutPolicy
from ggp.core.game import engine_of
from ggp.core.graph import small_graph
from ggp.core.profile import GameProfile, goal_variance, profile_of
from ggp.core.sampling import random_games
from ggp.evaluation.models.folder import Found, find_model, warn
from ggp.learning.random_play import PlayoutTrainer
from ggp.reasoner.game import rules_if_any
from ggp.reasoner.proving.endings import prove_endings
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.runtime.notices import warn_once
from ggp.runtime.quotas import obtainable_bytes
from ggp.search.exact.solved import solve_graph
from ggp.search.hidden.regret import RegretMinimiser
from ggp.search.hidden.sampling import RegretSampler
from ggp.search.hidden.sequences import BYTES_A_HISTORY, count_histories, unfold
from ggp.search.options import AutoOptions
from ggp.strategy.amaf import amaf_correlation
from ggp.strategy.building import new_tree_search
from ggp.strategy.plan import Findings, Plan, Root
from ggp.strategy.pupil import Pupil
from ggp.strategy.strategy import Evaluation, Strategy

# The share of the time that is left for each kind of work. Most games need far less.
_LOOKING_SHARE = 0.3
_PROVING_SHARE = 0.35
_VALUE_SHARE = 0.6
_CYCLES_SHARE = 0.5
_SOLVING_SHARE = 0.03
_MOST_PROVING_SECONDS = 3.0

# Tactics cannot be interrupted while they are built, so their work is bounded beforehand.
_MOST_TACTICS_SECONDS = 2.0
_TACTICS_WORK_A_SECOND = 2e8
_GAME_GATES_A_SECOND = 150_000

_HISTORIES_AN_ITERATION = 50
_LEAST_HISTORIES = 20_000
_SERIAL_SLOWDOWN = 50
_DOUBT_IN_THE_COUNT = 3
_TOLERANCE = 0.005  # In points that a player could gain by leaving the equilibrium.


class Study:
    """The work on one game for one player. Whatever a search will need of it goes into the `findings`."""

    def __init__(self, options: AutoOptions, root: Root) -> None:
        self.options = options
        self.engine = engine_of(root.game)
        self.findings = Findings(self.engine)
        self.profile: GameProfile | None = None
        self.model: Found | None = None
        self._root = root
        self._playout_trainer: PlayoutTrainer | None = None
        self._rng = random.Random(root.seed)

    # Random games and proofs.

    def look(self, limit: Limit) -> GameProfile | None:
        """Make the `profile`, unless there is one or no time."""
        seed = self._rng.getrandbits(64)
        if not (self.profile or limit.is_up):
            self.profile = profile_of(self.engine, seed, limit.share(_LOOKING_SHARE))
        return self.profile

    def prove(self, limit: Limit) -> None:
        """Prove what can be proven of the endings. On a budget the effort is fixed, so that a seed repeats a match."""
        for_proofs = limit.share(_PROVING_SHARE).at_most(_MOST_PROVING_SECONDS)
        if not self.findings.endings:
            self.findings.endings = prove_endings(self.engine, for_proofs if self.options.is_clocked else UNLIMITED)

    def amaf_correlation(self, limit: Limit) -> float | None:
        assert self.profile
        return amaf_correlation(self.engine, self.profile.mean_plies, self._rng, limit)

    def build_tactics(self, level: int, limit: Limit) -> PlayoutPolicy | None:
        """Playouts that take wins at level 1, and at 2 also avoid losses, if they can be built in time."""
        engine = self.engine
        seconds = min(_MOST_TACTICS_SECONDS, limit.seconds / 2)
        if engine.propnet and engine.propnet.gate_count > _GAME_GATES_A_SECOND * seconds:
            return None
        assert self.findings.endings
        is_duel = self.findings.endings.is_duel
        policy = engine.without_blunders(engine.traits.seats, level, _TACTICS_WORK_A_SECOND * seconds, is_duel=is_duel)
        if policy:
            self.findings.tactics[level] = policy
        return policy

    def try_policy(self, policy: PlayoutPolicy, limit: Limit) -> tuple[float, float]:
        """The mean length of a policy's games, and the variance of their goals. Without time, they count as endless."""
        simulator = policy.simulator(self._rng.getrandbits(64))
        games = random_games(self.engine, simulator, self.engine.search_batch, limit.share(_LOOKING_SHARE))
        return (float(games.plies.mean()), goal_variance(self.engine, games)) if games else (math.inf, 0)

    # Solving.

    def solve_if_cyclic(self, limit: Limit) -> bool:
        """Solve a small game in which play can go round in a circle. Returns whether that was done."""
        if not (self.findings.endings and self.findings.endings.is_small):
            return False
        limit = limit.share(_CYCLES_SHARE)
        engine = self.engine.starting_from(self._root.state)
        graph = small_graph(engine, limit)
        solved = solve_graph(engine, graph, limit) if graph and graph.has_cycle else None
        self.findings.solved = None if limit.is_up else solved
        return self.findings.solved is not None

    def is_soon_solved(self, strategy: Strategy, limit: Limit) -> bool:
        """Whether a tree search ends by itself within a small share of a clock."""
        if not self.options.is_clocked:
            return False
        limit = limit.share(_SOLVING_SHARE)
        new_tree_search(Plan(strategy, self.options, self.findings), self._root, limit).run(limit)
        return not limit.is_up

    # Learning.

    def learn_playout_value(self, decisive: int, limit: Limit) -> bool:
        """Learn what states are worth in the playouts of a level of tactics. Returns whether there was time to."""
        assert self.profile
        policy = self.findings.tactics.get(decisive, self.engine)
        trainer = PlayoutTrainer(self.engine, policy, self.profile, np.random.default_rng(self._rng.getrandbits(64)))
        self._playout_trainer = trainer
        has_learnt = trainer.train(limit.share(_VALUE_SHARE))
        self.findings.evaluators[Evaluation.PLAYOUT_VALUE] = trainer.for_play()
        return has_learnt

    def reliability(self, limit: Limit) -> float:
        """The share of the true differences between states that the value of the playouts explains."""
        assert self._playout_trainer
        return self._playout_trainer.reliability(limit)

    def has_something_to_learn(self, limit: Limit) -> bool:
        """Whether the game lasts any time. Learning needs the `profile`, so one that was cut short is made now."""
        self.profile = self.profile or profile_of(self.engine, self._rng.getrandbits(64), limit)
        return self.profile is not None and self.profile.mean_plies > 0

    def find_model(self, is_required: bool) -> bool:
        """Look for the game's `model` in the options' folder. Returns whether there is one."""
        folder = self.options.models
        sheet = rules_if_any(self._root.game)
        self.model = find_model(folder, sheet, warn) if folder and sheet else None
        if folder and is_required and not self.model:
            warn_once(f"{folder} has no model for this game, so the player learns what it can in the time that it has.")
        return self.model is not None

    def enrol(self, with_playouts: Strategy) -> Pupil:
        """A network for this match, which starts from the model if there is one."""
        assert self.profile
        plan = Plan(with_playouts, self.options, self.findings)
        return Pupil(self._root.game, plan, self.profile, self.model, self._rng)

    # Hidden information.

    def affordable_histories(self, histories_a_second: int, limit: Limit) -> float:
        """The size of the largest game that there is time and memory to solve."""
        iterations = self.options.iterations
        in_time = _HISTORIES_AN_ITERATION * iterations if iterations else histories_a_second * limit.seconds
        most = max(in_time, _LEAST_HISTORIES) / (_SERIAL_SLOWDOWN if self.engine.is_serial else 1)
        return min(most, obtainable_bytes(self.options.memory) / BYTES_A_HISTORY)

    def count_histories(self, most: float, limit: Limit) -> float:
        """About how many histories the game has. A count past `most` stops there."""
        return count_histories(self.engine, most, self._rng.getrandbits(63), limit)

    def unfold(self, histories: float, most: float, limit: Limit) -> bool:
        """List all the histories for regret minimisation, unless there are too many. Returns whether that was done."""
        whole = unfold(self.engine, most, limit) if histories <= _DOUBT_IN_THE_COUNT * most else None
        if whole:
            self.findings.regrets = RegretMinimiser(whole, self.engine.traits.seats, _TOLERANCE)
        return whole is not None

    def sample_regrets(self, limit: Limit) -> float:
        """Minimise regrets in sampled games. Returns the share of their choices that it has come to know well."""
        sampler = RegretSampler(self.engine, obtainable_bytes(self.options.memory) // 2, self._rng.getrandbits(63))
        sampler.run(limit)
        self.findings.regrets = sampler
        return sampler.coverage
