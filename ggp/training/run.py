"""A run of training: rounds of self-play, matches that find the best network, trials, and saving along the way."""

import math
import time
from collections.abc import Callable

import numpy as np

from ggp.core.game import Game, engine_of
from ggp.core.profile import GameProfile
from ggp.evaluation.evaluator import Evaluator
from ggp.evaluation.models.files import Checkpoint, write_model
from ggp.evaluation.models.folder import Found
from ggp.evaluation.network.evaluator import NetworkEvaluator
from ggp.evaluation.playouts import PlayoutEvaluator
from ggp.learning.arena import score_against
from ggp.learning.selfplay import SelfPlayTrainer
from ggp.learning.trainer import network_for
from ggp.runtime.limit import Limit
from ggp.search.options import AutoOptions
from ggp.strategy.choosing import choose_playouts, network_strategies
from ggp.strategy.plan import Root
from ggp.strategy.strategy import Evaluation
from ggp.strategy.study import Study

_SAVE_SECONDS = 2.0
_PROOF_SHARE = 0.25  # The most that proving symmetries may take. Most games need a few hundredths of a second.
# The time that is kept at the end for the last matches between networks.
_MATCH_SHARE = 0.05
_MOST_MATCH_SECONDS = 20.0
# The time that is kept after those for the trials of the search methods.
_TRIAL_SHARE = 0.1
_MOST_TRIAL_SECONDS = 30.0
_LEAST_TRIAL_SECONDS = 1.0
_STUDY_SHARE = 0.25  # Of the time for the trials.
_PAIRS = 128  # The most pairs of matches between two networks.
_PAIRS_WITH_FIXED_OPPONENTS = 32
_LEAST_PAIRS = 16
_EXPANSIONS = 3  # For each move of those matches.
_CHILDREN_IN_THE_MATCHES = 500_000
_GROWTH = 0.5  # The samples grow by this share from one checkpoint to the next.
# The samples between checkpoints, in multiples of the states that their matches expand.
_LEAST_SPACING = 8
_MOST_SPACING = 200
_TRUSTED_GROWTH = 1.25  # A network with so many times the games is kept even if there was no time for a match.
_MOST_PLAYOUTS = 32
_PLAYOUT_GATES = 250_000_000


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
        seconds: float,
    ) -> None:
        """`seconds` is the time of the run, which begins now."""
        engine = engine_of(game)
        self._game = game
        self._engine = engine
        self._profile = profile
        self._rng = rng
        self._on_checkpoint = on_checkpoint
        self._path = found.path
        self._model = found.model
        self._network = network_for(engine, found.model.latest, found.names)
        self._pairs = int(
            np.clip(_CHILDREN_IN_THE_MATCHES / profile.mean_plies / profile.mean_children, _LEAST_PAIRS, _PAIRS)
        )
        self._began = time.monotonic()
        self._earlier_seconds = found.model.latest.seconds
        self._saved = self._began
        self._seconds = seconds
        self._trainer = SelfPlayTrainer(
            engine, found.model.latest, self._network, profile, rng, threads, Limit.of(_PROOF_SHARE * seconds)
        )

    def run(self, games: float) -> None:
        """Go on until the time is up, or for so many games. However it ends, the model is saved. An error says so."""
        try:
            self._train(games)
        except BaseException as failure:
            self._save()
            failure.add_note(f"What was learnt is saved in {self._path}.")
            raise
        self._save()

    def _train(self, games: float) -> None:
        seconds = self._seconds
        latest = self._model.latest
        end = self._began + seconds
        last_game = self._model.latest.games + games
        trial_seconds = min(_TRIAL_SHARE * seconds, _MOST_TRIAL_SECONDS) if games == math.inf else 0
        if trial_seconds < _LEAST_TRIAL_SECONDS:
            trial_seconds = 0
        end_of_training = end - trial_seconds - min(_MATCH_SHARE * seconds, _MOST_MATCH_SECONDS)
        due = self._next_checkpoint()
        while True:
            self._trainer.run_round(Limit.of(end_of_training - time.monotonic()))
            if not self._time_until(end_of_training) or latest.games >= last_game:
                break
            if latest.samples >= due:
                self._checkpoint(Limit(lambda: self._time_until(end_of_training)))
                due = self._next_checkpoint()
        self._checkpoint(Limit(lambda: self._time_until(end - trial_seconds / 2)))
        if trial_seconds:
            self._hold_trials(Limit(lambda: self._time_until(end)))

    def _time_until(self, deadline: float) -> float:
        """The seconds until a deadline. All long work keeps asking this, so it is also where the model is saved."""
        if time.monotonic() > self._saved + _SAVE_SECONDS:
            self._save()
        return max(0.0, deadline - time.monotonic())

    def _save(self) -> None:
        self._saved = time.monotonic()
        self._model.latest.seconds = self._earlier_seconds + self._saved - self._began
        write_model(self._path, self._model)

    def _next_checkpoint(self) -> float:
        """The samples at which the next checkpoint is due. Checkpoints come further apart as training goes on.

        Counting samples, and not seconds, lets a budget repeat exactly.
        """
        samples = self._model.latest.samples
        searched = 2 * self._pairs * self._profile.mean_plies * _EXPANSIONS
        return samples + float(np.clip(_GROWTH * samples, _LEAST_SPACING * searched, _MOST_SPACING * searched))

    def _checkpoint(self, limit: Limit) -> None:
        """Play the matches for a point of the curve. The latest network becomes the best unless it loses to that."""
        engine = self._engine
        model = self._model
        latest = NetworkEvaluator(self._engine, self._network)

        def score(other: Evaluator | None, pairs: int, expansions: int) -> float | None:
            return score_against(latest, other, self._profile.openings[:pairs], expansions, self._rng, limit)

        against_best = None
        if model.best is not None:
            against_best = score(
                NetworkEvaluator(engine, self._network._replace(weights=model.best)), self._pairs, _EXPANSIONS
            )
        pairs = min(self._pairs, _PAIRS_WITH_FIXED_OPPONENTS)
        playouts = self._playouts_of_the_fixed_opponent()
        against_random = score(None, pairs, 1)
        against_playouts = score(PlayoutEvaluator(engine, playouts, 0), pairs, 1) if playouts else None
        seconds = self._earlier_seconds + time.monotonic() - self._began
        is_kept = self._is_trusted_unplayed() if against_best is None else against_best >= 50
        point = Checkpoint(
            round(seconds, 1), model.latest.games, against_random, against_playouts, against_best, is_kept
        )
        if is_kept:
            model.best = model.latest.weights.copy()
            model.tallies = {}
        model.curve.append(point)
        self._on_checkpoint(point)

    def _is_trusted_unplayed(self) -> bool:
        """Whether the latest network has learnt much since the last one that was kept or beaten."""
        judged = [point.games for point in self._model.curve if point.is_kept or point.against_best is not None]
        return self._model.latest.games >= _TRUSTED_GROWTH * max(judged, default=0)

    def _playouts_of_the_fixed_opponent(self) -> int:
        """The playouts that the fixed opponent makes for each of its moves.

        They are the same in every run on a game, and none where even one would take long.
        """
        profile = self._profile
        engine = self._engine
        gates = (
            profile.mean_children
            * profile.mean_plies**2
            * engine.ply_cost
            / engine.search_batch
            * _PAIRS_WITH_FIXED_OPPONENTS
            / 2
        )
        return int(min(_MOST_PLAYOUTS, 2 ** math.floor(math.log2(_PLAYOUT_GATES / gates))))

    def _hold_trials(self, limit: Limit) -> None:
        """Play each search method that uses the network against playouts, and keep the tallies in the model."""
        assert self._model.best is not None
        study = Study(
            AutoOptions(threads=1), Root(self._game, 0, self._engine.initial, 0, int(self._rng.integers(2**63)))
        )
        with_playouts = choose_playouts(study, limit.share(_STUDY_SHARE))
        study.profile = self._profile
        best = NetworkEvaluator(self._engine, self._network._replace(weights=self._model.best))
        study.findings.evaluators[Evaluation.NETWORK] = best
        candidates = network_strategies(self._profile, with_playouts, study.options.cut)
        tallies = study.hold_trials(with_playouts, candidates, limit)
        self._model.tallies = {method: tally for method, tally in tallies.items() if tally.pairs}
