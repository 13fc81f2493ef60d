"""The bases of the project's own players: what they tell the code that runs them."""

import dataclasses

from ggp.core.game import Game
from ggp.core.terms import Term
from ggp.players.player import Player, Turn
from ggp.players.time_policy import DETERMINIZED_START_SHARE
from ggp.search.options import Options

_NO_OPTIONS = Options()


class BuiltIn(Player):
    """One of the project's own players. It watches its own clock, and so is never interrupted."""

    def __init__(self, options: Options = _NO_OPTIONS) -> None:
        self.options = options

    def explain(self) -> str | None:
        """How it has chosen to play this game and why, in a sentence or two. None if it had no choice to make."""
        return None


class Searcher(BuiltIn):
    """A player that wants the circuit, and may think when no move is asked for."""

    def ponder(self, turn: Turn) -> None:
        """Think about this position for as long as `turn.time_left` allows."""

    def for_hidden_information(self) -> "Searcher":
        """The player that takes its place where there is no state to search from."""
        return Determinizer(self)


class Determinizer(Searcher):
    """At each move it draws a state that fits the percepts, and has another player start a match from there."""

    def __init__(self, player: Searcher) -> None:
        super().__init__(player.options)
        self._player = player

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
            self._player.start(turn.game, turn.role, DETERMINIZED_START_SHARE * turn.time_left)
            if legal and (move := self._player.choose(guess)):
                guess.propose(move)
        finally:
            self._player.stop()
