"""The player for games in which only one role has choices."""

import math

from ggp.core.game import Game, engine_of, facts_of, traits_of
from ggp.core.terms import Term
from ggp.errors import UsageError
from ggp.players.builtin import Searcher
from ggp.players.player import Turn, limit_of
from ggp.reasoner.game import rules_if_any
from ggp.runtime.limit import UNLIMITED
from ggp.search.puzzles.options import PuzzleOptions
from ggp.search.puzzles.portfolio import Portfolio
from ggp.wording import printable


def is_puzzle_for(game: Game, role: Term) -> bool:
    """Whether the role sees everything, and no other ever has a choice."""
    traits = traits_of(game)
    return traits.puzzle_role == game.roles.index(role) and not traits.has_hidden_information


class PuzzlePlayer(Searcher):
    """Plays the best line that it has found, and searches on from each state until that line is proven the best."""

    options: PuzzleOptions
    _search: Portfolio | None = None

    def start(self, game: Game, role: Term, seconds: float) -> None:
        self.stop()
        if not is_puzzle_for(game, role):
            raise UsageError(
                f"this game is no puzzle for {printable(role)}, since it hides its state or has another chooser"
            )

    def ponder(self, turn: Turn) -> None:
        self._search_at(turn).run(limit=limit_of(turn))

    def choose(self, turn: Turn) -> None:
        search = self._search_at(turn)
        fallback = turn.rng.choice(turn.legal)
        proposed = None

        def propose(iterations: int | None = None) -> None:
            nonlocal proposed
            proposed = search.best
            if proposed.moves:
                turn.propose(proposed.moves[0], value=proposed.goal, iterations=iterations)
            else:
                turn.propose(fallback, iterations=iterations)

        def is_up() -> bool:
            if search.best is not proposed:
                propose()
            return turn.time_left == 0

        propose(
            search.run(0 if len(turn.legal) == 1 else self.options.iterations or math.inf, UNLIMITED.or_when(is_up))
        )

    def stop(self) -> None:
        if self._search:
            self._search.close()
        self._search = None

    def _search_at(self, turn: Turn) -> Portfolio:
        engine = engine_of(turn.game)
        root = facts_of(turn.state)
        old = self._search
        if old:
            old.advance([joint[old.puzzle.role] for joint in turn.history[old.puzzle.plies_played :]], root)
            if old.engine is engine or old.is_proven:
                return old
            old.close()
        self._search = Portfolio(engine, rules_if_any(turn.game), root, self.options, turn.rng.getrandbits(64))
        self._search.puzzle.plies_played = len(turn.history)
        if old:
            self._search.puzzle.best = old.best
        return self._search
