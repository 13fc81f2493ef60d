"""`Pupil`: a network for one match, which learns on the start clock and in the opponent's time."""

import math
import random
from collections.abc import Collection

import numpy as np

from ggp.core.game import Game, engine_of
from ggp.core.profile import GameProfile
from ggp.evaluation.lookahead import Lookahead
from ggp.evaluation.models.folder import Found
from ggp.evaluation.models.methods import BLEND, REPLIES, Method, Trial
from ggp.evaluation.network.evaluator import NetworkEvaluator
from ggp.learning.designing import knowledge_for
from ggp.runtime.limit import Limit
from ggp.search.options import TreeOptions
from ggp.strategy.coach import Coach
from ggp.strategy.methods import strategy_for
from ggp.strategy.plan import Plan
from ggp.strategy.strategy import Evaluation, Strategy
from ggp.strategy.trials import Trials, replies_pay

# On a budget.
_SAMPLES_AN_ITERATION = 10
_MOST_SAMPLES = 50_000


class Pupil:
    """It starts from a model or from nothing. The model's file stays as it is."""

    def __init__(self, game: Game, plan: Plan, profile: GameProfile, found: Found | None, rng: random.Random) -> None:
        """The plan is that of tree search with playouts. Its findings get the network."""
        assert isinstance(plan.options, TreeOptions)
        engine = engine_of(game)
        self._plan = plan
        self._profile = profile
        self._rng = rng
        self._threads = plan.options.thread_count(engine)
        weights_rng = np.random.default_rng(rng.getrandbits(63))
        knowledge = found.model.for_play if found else knowledge_for(game, profile, weights_rng)
        self._coach = Coach(game, plan, profile, knowledge, found.names if found else {}, rng.getrandbits(63))
        self._coach.reply_rules = found.model.replies if found else []
        self.trials: list[Trial] = found.model.trials if found else []
        self.can_learn = bool(knowledge.design.moves)
        """A model without a policy only plays. It looks a move ahead for its priors."""
        evaluator = NetworkEvaluator(engine, self._coach.network)
        plan.findings.evaluators[Evaluation.NETWORK] = evaluator if self.can_learn else Lookahead(evaluator)

    @property
    def seconds(self) -> float:
        """All the training that the network has had."""
        return self._coach.knowledge.seconds

    @property
    def teacher(self) -> Method:
        """The method by which it plays itself."""
        return self._coach.teacher

    def train(self, limit: Limit) -> None:
        """Play against itself until the time is up, or it has seen as many states as the budget allows."""
        is_on_a_budget = limit.iterations < math.inf
        most_samples = min(_SAMPLES_AN_ITERATION * limit.iterations, _MOST_SAMPLES) if is_on_a_budget else math.inf
        self._coach.begin(self._threads, limit.with_iterations(most_samples))
        try:
            while not limit.is_up and self._coach.knowledge.samples < most_samples:
                self._coach.run_round(limit)
        finally:
            self._coach.rest()

    def find_replies(self) -> None:
        """Take the replies from the latest samples, if the game suits that."""
        self._coach.find_replies()

    def hold_trials(self, methods: Collection[Method], limit: Limit) -> None:
        """Find out which of some methods plays best."""
        if REPLIES in methods and not limit.is_up:
            self._coach.find_replies()
        if {REPLIES, BLEND} & {*methods}:
            self._coach.build_replies()
        self.trials = Trials(self._plan, self._profile, self._rng).knockout(methods, limit)

    def first_choice(self, methods: Collection[Method]) -> Method:
        """The method to take of some, without any trial."""
        return self.teacher if self.teacher in methods else next(iter(methods))

    def strategy_for(self, method: Method) -> Strategy:
        """The strategy for a method. The replies are built if it needs them."""
        has_replies = method == REPLIES or (method == BLEND and replies_pay(self.trials))
        return strategy_for(method, self._plan.strategy, has_replies and self._coach.build_replies())
