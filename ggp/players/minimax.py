"""The `minimax` player."""

import time

from ggp.core.game import Game, engine_of, facts_of
from ggp.core.terms import Term
from ggp.evaluation.standing import Evaluation, LinearEvaluation
from ggp.gdl.weights import with_probes
from ggp.players.builtin import Searcher
from ggp.players.player import Turn, limit_of
from ggp.players.time_policy import timeout_until
from ggp.reasoner.background import BackgroundBuild
from ggp.reasoner.game import rules_of
from ggp.reasoner.loading import on_prover
from ggp.search.alphabeta.search import MinimaxSearch
from ggp.search.options import MinimaxOptions


class Minimax(Searcher):
    """Searches one ply deeper at a time, and plays the move of the deepest search that it finishes."""

    options: MinimaxOptions
    _search: MinimaxSearch | None = None
    _probed: BackgroundBuild | None = None

    def start(self, game: Game, role: Term, seconds: float) -> None:
        """An evaluation file needs a circuit of its own. If the file does not fit, play goes on without it.

        The search takes its memory now, and not on a play clock.
        """
        if self.options.eval:
            deadline = time.monotonic() + seconds
            self._probed = BackgroundBuild(on_prover(with_probes(rules_of(game), self.options.eval)))
            self._probed.begin()
            self._probed.wait(timeout_until(deadline))
        self._search_for(game, role)

    def choose(self, turn: Turn) -> None:
        turn.propose(turn.legal[0], iterations=0)
        if len(turn.legal) == 1:
            return
        search = self._search_for(turn.game, turn.role)
        best = None
        for best in search.deepen(facts_of(turn.state), limit_of(turn)):
            turn.propose(best.move, value=best.value, iterations=search.nodes)
        if best:
            turn.propose(best.move, value=best.value, iterations=search.nodes)

    def stop(self) -> None:
        self._search = None
        if self._probed:
            self._probed.cancel()

    def _search_for(self, game: Game, role: Term) -> MinimaxSearch:
        engine = engine_of(self._probed.game if self._probed else game)
        seat = game.roles.index(role)
        if self._search is None or self._search.engine is not engine:
            evaluation = (LinearEvaluation if self._probed else Evaluation)(engine.roles, seat)
            self._search = MinimaxSearch(engine, seat, self.options, evaluation)
        return self._search
