"""A run of training: rounds of self-play, matches that find the best network, trials, and saving along the way."""

import dataclasses
import math
import random
import threading
import time
from collections.abc import Callable

import numpy as np

from ggp.core.game import Game, engine_of
from ggp.core.profile import GameProfile
from ggp.evaluation.evaluator import Evaluator
from ggp.evaluation.models.files import Checkpoint, write_model
from ggp.evaluation.models.folder import Found
from ggp.evaluation.models.methods import BLEND, LEARNT, METHODS, Trial
from ggp.evaluation.network.design import Knowledge
from ggp.evaluation.network.evaluator import NetworkEvaluator
from ggp.learning.designing import knowledge_for, may_have_a_policy
from ggp.learning.trainer import evaluator_for
from ggp.learning.troupe import Troupe
from ggp.runtime.limit import Limit
from ggp.search.options import AutoOptions
from ggp.strategy.choosing import choose_playouts
from ggp.strategy.coach import Coach
from ggp.strategy.plan import Plan, Root
from ggp.strategy.strategy import Evaluation
from ggp.strategy.study import Study
from ggp.strategy.trials import Trials
from ggp.strategy.verdicts import winner
from ggp.training.examiner import Examiner
from ggp.training.sample_file import SampleFile

_SAVE_SECONDS = 2.0
_PROVING_SHARE = 0.25  # The study takes a share of this in turn.
_STUDY_SHARE = 0.15
_MOST_STUDY_SECONDS = 2.5
# The time that is kept at the end for the last matches between networks.
_MATCH_SHARE = 0.1
_MOST_MATCH_SECONDS = 2.0
# The time that is kept after those for the trials of the search methods.
_TRIAL_SHARE = 0.1
_MOST_TRIAL_SECONDS = 120.0
_LEAST_TRIAL_SECONDS = 1.0
_TEACHER_TRIAL_SHARE = 0.04  # Of the time so far, at a checkpoint.
_GROWTH = 0.6  # The samples grow by this share from one checkpoint to the next.
# The samples between checkpoints, in multiples of the moves of their matches.
_LEAST_SPACING = 2
_MOST_SPACING = 100
_CHECKPOINTS_FROM_THE_END = 2
_SCORE_TO_KEEP = 45  # A network that has learnt more is mostly better, so it takes a clear loss to drop it.
_TRUSTED_GROWTH = 1.25  # A network with so many times the games is kept even if there was no time for a match.


class TrainingRun:
    """Trains a model in place, and keeps its file up to date."""

    def __init__(
        self,
        game: Game,
        found: Found,
        profile: GameProfile,
        rng: np.random.Generator,
        threads: int,
        on_checkpoint: Callable[[Checkpoint], None],
        began: float,
        seconds: float,
        sample_file: SampleFile | None,
    ) -> None:
        """`seconds` is the time of the run, which `began` at that reading of `time.perf_counter`."""
        self._game = game
        self._engine = engine_of(game)
        self._profile = profile
        self._rng = random.Random(int(rng.integers(2**63)))
        self._threads = threads
        self._on_checkpoint = on_checkpoint
        self._sample_file = sample_file
        self.path, self._model, self._names = found
        self._began = began
        self._earlier_seconds = found.model.latest.seconds
        self._saved = time.perf_counter()
        self._thread = threading.current_thread()
        self._seconds = seconds
        self._plan = self._plan_with_playouts()
        if not self._model.latest.design.moves and may_have_a_policy(self._engine):
            self._retire_the_network(rng)
        self._coach = Coach(game, self._plan, profile, self._model.latest, self._names, self._rng.getrandbits(63))
        self._coach.reply_rules = self._model.replies
        self._examiner = Examiner(self._engine, self._plan, profile, self._rng.getrandbits(63))

    def run(self, games: float, troupe: Troupe | None) -> None:
        """Go on until the time is up, or for so many games. However it ends, the model is saved. An error says so.

        The troupe, if there is one, takes the self-play off this machine.
        """
        try:
            self._train(games, troupe)
        except BaseException as failure:
            self._save()
            failure.add_note(f"What was learnt is saved in {self.path}.")
            raise
        finally:
            self._coach.rest()
        self._save()

    def _plan_with_playouts(self) -> Plan:
        """Tree search as `auto` would make it without learning. Self-play takes its tactics."""
        is_timed = self._seconds < math.inf
        options = AutoOptions(threads=1, iterations=None if is_timed else 1)
        study = Study(options, Root(self._game, 0, self._engine.initial, 0, self._rng.getrandbits(63)))
        study.profile = self._profile
        study.prove(Limit.of(self._seconds).share(_PROVING_SHARE))
        limit = Limit.of(self._seconds, options.iterations).share(_STUDY_SHARE).at_most(_MOST_STUDY_SECONDS)
        return Plan(choose_playouts(study, limit), options, study.findings)

    def _retire_the_network(self, rng: np.random.Generator) -> None:
        """Start a network with a policy in place of one without. The old one teaches it, and plays till beaten."""
        model = self._model
        model.best = model.best or model.latest
        fresh = knowledge_for(self._game, self._profile, rng)
        model.latest = dataclasses.replace(
            model.latest, design=fresh.design.renamed(self._names), weights=fresh.weights, samples=0
        )

    def _elder(self) -> Evaluator | None:
        """The retired network, while it still plays. An earlier run may have ended before it could teach."""
        best = self._model.best
        return self._evaluator_of(best) if best and best.design != self._model.latest.design else None

    def _train(self, games: float, troupe: Troupe | None) -> None:
        seconds = self._seconds
        latest = self._model.latest
        end = self._began + seconds
        last_game = latest.games + games
        trial_seconds = min(_TRIAL_SHARE * seconds, _MOST_TRIAL_SECONDS) if games == math.inf else 0
        if trial_seconds < _LEAST_TRIAL_SECONDS:
            trial_seconds = 0
        training = self._until(end - trial_seconds - min(_MATCH_SHARE * seconds, _MOST_MATCH_SECONDS))
        self._coach.begin(
            self._threads, training.with_iterations(games * self._profile.mean_plies), self._elder(), troupe
        )
        due = self._next_checkpoint()
        checkpoint_seconds = 0.0
        while True:
            lesson = self._coach.run_round(training)
            if lesson and self._sample_file:
                self._sample_file.add(lesson.samples)
            if training.is_up or latest.games >= last_game:
                break
            # So near the end, its matches would be cut off, and the last checkpoint would judge the same network.
            if latest.samples >= due and training.seconds > _CHECKPOINTS_FROM_THE_END * checkpoint_seconds:
                before = time.perf_counter()
                self._checkpoint(training)
                checkpoint_seconds = time.perf_counter() - before
                self._reconsider_the_teacher(training)
                due = self._next_checkpoint()
        self._coach.rest()
        self._checkpoint(self._until(end - trial_seconds / 2))
        if trial_seconds:
            self._hold_trials(self._until(end))

    def _until(self, deadline: float) -> Limit:
        """A limit that ends at a deadline. All long work keeps asking it, so it is also where the model is saved."""

        def time_left() -> float:
            if time.perf_counter() > self._saved + _SAVE_SECONDS and threading.current_thread() is self._thread:
                self._save()
            return max(0.0, deadline - time.perf_counter())

        return Limit(time_left)

    def _save(self) -> None:
        self._saved = time.perf_counter()
        self._model.latest.seconds = self._earlier_seconds + self._saved - self._began
        self.path = write_model(self.path, self._model)

    def _next_checkpoint(self) -> float:
        """The samples at which the next checkpoint is due. Checkpoints come further apart as training goes on.

        Counting samples, and not seconds, lets a budget repeat exactly.
        """
        samples = self._model.latest.samples
        plies = self._examiner.plies
        return samples + float(np.clip(_GROWTH * samples, _LEAST_SPACING * plies, _MOST_SPACING * plies))

    def _checkpoint(self, limit: Limit) -> None:
        """Play the matches for a point of the curve. The latest network becomes the best unless it loses to that."""
        model = self._model
        latest = NetworkEvaluator(self._engine, self._coach.network)
        best = self._evaluator_of(model.best) if model.best else None
        against_best, against_random, against_playouts = self._examiner.scores(latest, best, self._threads, limit)
        seconds = round(self._earlier_seconds + time.perf_counter() - self._began, 1)
        is_kept = self._is_trusted_unplayed() if against_best is None else against_best >= _SCORE_TO_KEEP
        point = Checkpoint(seconds, model.latest.games, against_random, against_playouts, against_best, is_kept)
        if is_kept:
            model.best = model.latest.copy()
            model.trials = []
            model.replies = self._coach.reply_rules
        model.curve.append(point)
        self._on_checkpoint(point)

    def _evaluator_of(self, knowledge: Knowledge) -> Evaluator:
        if knowledge.design != self._model.latest.design:
            return evaluator_for(self._engine, knowledge, self._names)
        return NetworkEvaluator(self._engine, self._coach.network._replace(weights=knowledge.weights))

    def _is_trusted_unplayed(self) -> bool:
        """Whether there is no other network, or the latest has learnt much since the last that was kept or beaten."""
        model = self._model
        judged = [point.games for point in model.curve if point.is_kept or point.against_best is not None]
        has_grown = model.latest.games >= _TRUSTED_GROWTH * max(judged, default=0)
        return not model.best or (has_grown and model.best.design == model.latest.design)

    def _reconsider_the_teacher(self, limit: Limit) -> None:
        """Playouts teach only until the network does better without them."""
        seconds = _TEACHER_TRIAL_SHARE * (time.perf_counter() - self._began)
        if self._coach.teacher == BLEND and limit.is_timed and seconds >= _LEAST_TRIAL_SECONDS:
            self._coach.rest()
            trial = self._trials(self._model.latest).hold(Trial(LEARNT, BLEND), limit.at_most(seconds))
            self._coach.teach_by(winner(trial))

    def _hold_trials(self, limit: Limit) -> None:
        """Find the method by which the best network plays best, and keep the trials in the model."""
        model = self._model
        assert model.best
        if model.best.design == model.latest.design:
            self._coach.find_replies()
            self._coach.build_replies()
            model.replies = self._coach.reply_rules
        else:
            self._plan.findings.with_replies = None  # The model keeps none for a retired network.
        model.trials = self._trials(model.best).knockout(METHODS, limit) or model.trials

    def _trials(self, knowledge: Knowledge) -> Trials:
        self._plan.findings.evaluators[Evaluation.NETWORK] = self._evaluator_of(knowledge)
        return Trials(self._plan, self._profile, self._rng)
