"""What the players that follow EnHiC's heuristic share, and its two baselines: `lookahead` and `genetic`."""

import math
import time
from abc import abstractmethod

import numpy as np

from ggp.core.game import Game, engine_of, facts_of
from ggp.core.terms import Term
from ggp.players.builtin import Searcher
from ggp.players.player import Turn, limit_of
from ggp.players.time_policy import PROBED_CIRCUIT_SHARE, before_the_next_batch, timeout_until
from ggp.reasoner.background import BackgroundBuild
from ggp.reasoner.game import rules_of
from ggp.reasoner.loading import on_prover
from ggp.runtime.limit import Limit
from ggp.search.climbing.features import Distance, by_path, declared, euclidean, with_feature_probes
from ggp.search.climbing.genetic import Evolution
from ggp.search.climbing.heuristic import Heuristic, Preservation
from ggp.search.climbing.idle import find_idle_move
from ggp.search.climbing.model import ForwardModel, Frames
from ggp.search.climbing.options import GeneticOptions, HeuristicOptions


class HeuristicPlayer(Searcher):
    """A player that searches by the heuristic. It prepares that, and leaves `_search` to a subclass."""

    options: HeuristicOptions
    _preservation: Preservation | None = None
    _needs_idle_move = False

    def __init__(self, options: HeuristicOptions) -> None:
        super().__init__(options)
        self._is_prepared = False
        self._probed: BackgroundBuild | None = None
        self._heuristic: Heuristic | None = None
        self._idle: Term | None = None
        self._distance: Distance = euclidean

    def start(self, game: Game, role: Term, seconds: float) -> None:
        """The heuristic's relations need a circuit of their own. Until that is built, the prover answers for them."""
        if self._is_prepared:  # Where the state is hidden, every move is a start.
            return
        self._is_prepared = True
        deadline = time.monotonic() + PROBED_CIRCUIT_SHARE * seconds
        sheet = with_feature_probes(rules_of(game), role)
        if sheet is not rules_of(game):
            self._probed = BackgroundBuild(on_prover(sheet))
            self._probed.begin()
        if self._needs_idle_move:
            self._idle = find_idle_move(game, game.roles.index(role), Limit.of(deadline - time.monotonic()))
        if self.options.distance == "path" and (links := declared(game, "arcade_link", role)):
            self._distance = by_path(links)
        if self._probed:
            self._probed.wait(timeout_until(deadline))
        if time.monotonic() < deadline:  # The first use of all this is slow, and should not be on a play clock.
            heuristic = self._heuristic_for(game, role)
            heuristic.values(heuristic.model.frames_of(facts_of(game.initial)))

    def choose(self, turn: Turn) -> None:
        turn.propose(turn.rng.choice(turn.legal), iterations=0)
        if len(turn.legal) > 1:
            heuristic = self._heuristic_for(turn.game, turn.role)
            heuristic.model.reseed(turn.rng.getrandbits(64))
            self._search(turn, heuristic, heuristic.model.frames_of(facts_of(turn.state)))

    def stop(self) -> None:
        if self._probed and self._probed.is_running:
            self._probed.cancel()
            self._is_prepared = False

    @abstractmethod
    def _search(self, turn: Turn, heuristic: Heuristic, root: Frames) -> None: ...

    def _heuristic_for(self, game: Game, role: Term) -> Heuristic:
        game = self._probed.game if self._probed else game
        if self._heuristic is None or self._heuristic.model.engine is not engine_of(game):
            model = ForwardModel(game, game.roles.index(role), self._idle)
            self._heuristic = Heuristic(model, self.options, self._distance, self._preservation)
        return self._heuristic


def out_of_time(turn: Turn) -> Limit:
    """The `limit` of a search that works in batches."""
    return before_the_next_batch(limit_of(turn))


class Lookahead(HeuristicPlayer):
    """One-step look-ahead: it tries each move once, and plays any of those that lead to the best state."""

    def _search(self, turn: Turn, heuristic: Heuristic, root: Frames) -> None:
        model = heuristic.model
        limit = out_of_time(turn)
        best = math.inf
        moves = model.rng.permutation(model.options(root)[1])[: self.options.iterations]
        for first in range(0, len(moves), model.batch_size):
            batch = moves[first : first + model.batch_size]
            values = heuristic.values(model.advance(root, np.zeros(len(batch), np.int64), batch))
            if values.min() < best:
                best = values.min()
                move = model.engine.move_text(int(batch[values.argmin()]))
            turn.propose(move, iterations=first + len(batch))
            if limit.is_up:
                break


class Genetic(HeuristicPlayer):
    """At each move it evolves new plans for the next few, and plays the first move of the best."""

    options: GeneticOptions

    def _search(self, turn: Turn, heuristic: Heuristic, root: Frames) -> None:
        evolution = Evolution(heuristic, root, self.options)
        proposed = None
        for move in evolution.best_moves(out_of_time(turn)):
            if move != proposed:
                proposed = move
                turn.propose(proposed, iterations=evolution.plans_tried)
        if proposed:
            turn.propose(proposed, iterations=evolution.plans_tried)
