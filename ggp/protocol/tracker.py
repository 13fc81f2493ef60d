"""The server's own view of a match, on the prover. It checks what the master reports, and knows a legal move."""

import itertools
import math

from ggp.errors import IllegalMoveError
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.source import Source
from ggp.gdl.terms import Term, canonical
from ggp.protocol.messages import MessageError, News, Start
from ggp.reasoner.game import JointMove, checked_move, checked_moves, legal_moves, role_index
from ggp.reasoner.loading import on_prover

_MOST_GUESSES = 20_000


class Tracker:
    """Any method may be slow, and so is called off the event loop."""

    def __init__(self, start: Start) -> None:
        self.sheet = Rulesheet.read(Source.from_text(start.rules, "START"))
        self.game = on_prover(self.sheet)
        self.seat = role_index(self.game, start.role)
        self.state = self.game.initial

    def read(self, news: News | None) -> JointMove | None:
        """The joint move that the news tells of. Raises an error if it cannot have been played."""
        if news is None:
            return None
        if not self.sheet.has_hidden_information:
            return checked_moves(self.game, self.state, news.terms) if news.terms else None
        try:
            return checked_moves(self.game, self.state, news.terms)  # Some masters know nothing of percepts.
        except IllegalMoveError:
            return self._deduce(news)

    def advance(self, moves: JointMove | None) -> tuple[Term, ...]:
        """Returns our legal moves afterwards."""
        if moves:
            self.state = self.game.next(self.state, moves)
        self.game.is_terminal(self.state)  # The game remembers it, so the next `read` is quick.
        return legal_moves(self.game, self.state)[self.seat]

    def _deduce(self, news: News) -> JointMove:
        """Dresden's master can offer a plain game in GDL-II, with percepts that show every move."""
        game, role = self.game, self.game.roles[self.seat]
        legal = list(legal_moves(game, self.state))
        if news.own_move:
            legal[self.seat] = (checked_move(news.own_move, legal[self.seat], role),)
        if math.prod(map(len, legal)) <= _MOST_GUESSES:
            percepts = tuple(sorted(set(map(canonical, news.terms))))
            fitting = [moves for moves in itertools.product(*legal) if game.sees(self.state, moves, role) == percepts]
            if not fitting:
                raise MessageError("no joint move gives these percepts")
            if len({game.next(self.state, moves) for moves in fitting}) == 1:
                return fitting[0]
        raise MessageError("this game hides moves from its players, and such games are not supported")
