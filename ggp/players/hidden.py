"""How `mcts` and `bandit` play when they are not shown the state, as does `auto` in a large game."""

import math

from ggp.core.game import engine_of
from ggp.players.builtin import Searcher
from ggp.players.player import Turn, belief_of, limit_of
from ggp.players.stopgap import Stopgap
from ggp.players.time_policy import now_and_then
from ggp.search.hidden.search import InformationSetSearch
from ggp.search.options import TreeOptions


class InformationSetMcts(Searcher):
    """Tree search over information sets. It plays the most visited move."""

    options: TreeOptions

    def __init__(self, options: TreeOptions) -> None:
        super().__init__(options)
        self._search: InformationSetSearch | None = None
        self._stopgap = Stopgap()

    def ponder(self, turn: Turn) -> None:
        self._search_at(turn).run(math.inf, limit_of(turn))

    def choose(self, turn: Turn) -> None:
        fallback = self._stopgap.first_choice(turn, turn.rng.random())
        turn.propose(fallback, iterations=0)
        if len(turn.legal) == 1:
            return
        search = self._search_at(turn)

        def propose(iterations: int) -> None:
            best = search.best_of(turn.legal)
            if best and self._stopgap.allows(best.move, iterations):
                turn.propose(best.move, value=best.mean, iterations=iterations)
            else:
                turn.propose(fallback, iterations=iterations)

        done = search.run(self.options.iterations or math.inf, limit_of(turn), now_and_then(propose))
        self._stopgap.note(turn, done)
        propose(done)

    def stop(self) -> None:
        self._search = None

    def _search_at(self, turn: Turn) -> InformationSetSearch:
        engine = engine_of(turn.game)
        belief = belief_of(turn)
        if not self._search or self._search.engine is not engine or self._search.is_crowded or belief.is_guess:
            seat = turn.game.roles.index(turn.role)
            seed = turn.rng.getrandbits(63)
            self._search = None  # Its memory is free before the next takes any.
            self._search = InformationSetSearch(engine, seat, self.options, seed, turn.time_left)
        self._search.start_from(belief.particles)
        return self._search
