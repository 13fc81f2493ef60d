"""How the built-in searches play when they are not shown the state."""

import dataclasses
import importlib
import math
from typing import TYPE_CHECKING

from ggp.gdl.terms import Term
from ggp.players.builtin import Searcher
from ggp.players.mcts import Mcts, now_and_then
from ggp.players.player import Player, Turn, belief_of
from ggp.reasoner.game import Game, engine_of
from ggp.search.options import TreeOptions

if TYPE_CHECKING:
    from ggp.search.hidden.search import InformationSetSearch


def for_hidden_information(player: Player) -> Player:
    """The player itself, unless it is a built-in one that needs a state."""
    if isinstance(player, Mcts):
        return InformationSetMcts(player.options)
    return Determinizer(player) if isinstance(player, Searcher) else player


class InformationSetMcts(Searcher):
    """Tree search over information sets. It plays the most visited move."""

    def __init__(self, options: TreeOptions) -> None:
        self._options = options
        self._search: InformationSetSearch | None = None

    @property
    def is_clocked(self) -> bool:
        return self._options.iterations is None

    def load_kernels(self) -> None:
        importlib.import_module("ggp.search.hidden.search")

    def ponder(self, turn: Turn) -> None:
        self._search_at(turn).run(math.inf, lambda: turn.time_left == 0)

    def choose(self, turn: Turn) -> None:
        turn.propose(turn.rng.choice(turn.legal), iterations=0)
        if len(turn.legal) == 1:
            return
        search = self._search_at(turn)

        def propose(iterations: int) -> None:
            if best := search.best_of(turn.legal):
                turn.propose(best.move, value=best.mean, iterations=iterations)

        propose(search.run(self._options.iterations or math.inf, lambda: turn.time_left == 0, now_and_then(propose)))

    def stop(self) -> None:
        self._search = None

    def _search_at(self, turn: Turn) -> "InformationSetSearch":
        from ggp.search.hidden.search import InformationSetSearch  # Not at the top, since it needs numba.

        engine, belief = engine_of(turn.game), belief_of(turn)
        if not self._search or self._search.engine is not engine or self._search.is_crowded or belief.is_guess:
            seat, seed = turn.game.roles.index(turn.role), turn.rng.getrandbits(63)
            self._search = None  # Its memory is free before the next takes any.
            self._search = InformationSetSearch(engine, seat, self._options, seed, turn.time_left)
        self._search.start_from(belief.particles)
        return self._search


class Determinizer(Searcher):
    """At each move it draws one state from the particles, and has another player take that for the start of a match."""

    def __init__(self, player: Searcher) -> None:
        self._player = player

    @property
    def is_clocked(self) -> bool:
        return self._player.is_clocked

    def start(self, game: Game, role: Term, seconds: float) -> None:
        """Whatever the player builds now is in the cache for its later starts."""
        try:
            self._player.start(game, role, seconds)
        finally:
            self._player.stop()

    def choose(self, turn: Turn) -> None:
        def propose_if_safe(move: Term, value: float | None, iterations: int | None) -> None:
            if move in turn.legal:
                turn.propose(move, value=value, iterations=iterations)

        turn.propose(turn.rng.choice(turn.legal))
        if len(turn.legal) == 1:
            return
        state = turn.draw_states(1)[0]
        legal = turn.game.legal(state, turn.role)
        guess = dataclasses.replace(
            turn, state=state, legal=legal, history=(), _belief=None, _on_proposal=propose_if_safe
        )
        try:
            self._player.start(turn.game, turn.role, turn.time_left / 4)
            if legal and (move := self._player.choose(guess)):
                guess.propose(move)
        finally:
            self._player.stop()
