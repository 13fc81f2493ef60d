"""A match as far as it has gone: all of it, or only one role's own moves and percepts."""

from collections import deque
from collections.abc import Sequence

from ggp.core.game import Game, JointMove, State, engine_of, legal_moves, traits_of
from ggp.core.observation import Observation, Step
from ggp.core.terms import Term
from ggp.reasoner.background import BackgroundBuild
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.hidden.belief import LOW_EFFORT, Belief


class MatchView:
    """Follows a match step by step, for a player, a server, a referee or a spectator.

    A view with a `seat` also keeps that role's percepts. Once it `is_hidden` it has no state, but a belief.
    """

    def __init__(
        self, game: Game | BackgroundBuild, seat: int | None = None, *, kept_states: int | None = 2, seed: int = 0
    ) -> None:
        self.seat = seat
        self.moves: list[JointMove] = []
        """The joint moves so far. Where the state is hidden, the other roles' moves are unknown."""
        self.percepts: list[tuple[Term, ...]] = []
        self.observations: list[Observation] = []
        self.is_hidden = False
        self.belief: Belief | None = None
        self.belief_effort = LOW_EFFORT
        self._game = game
        self._seed = seed
        self.states = deque([self.game.initial], kept_states)
        """The latest states, or with `kept_states=None` all."""

    @property
    def game(self) -> Game:
        """The game, on the fastest engine so far."""
        return self._game.game if isinstance(self._game, BackgroundBuild) else self._game

    @property
    def state(self) -> State:
        assert not self.is_hidden
        return self.states[-1]

    def follow(self, step: Step | Sequence[str]) -> None:
        """Take in one step. This is quick: the belief waits for `legal`."""
        if isinstance(step, Observation):
            assert self.seat is not None
            self.is_hidden = True
            self.observations.append(step)
            self.percepts.append(step.percepts or ())
            self.moves.append(step.as_joint_move(self.seat, len(self.game.roles)))
        else:
            following = self.game.next(self.state, step)
            seen = self.sees(step)
            self.states.append(following)
            self.percepts.append(seen)
            self.moves.append(tuple(map(Term, step)))

    def catch_up(self, steps: Sequence[Step | Sequence[str]]) -> None:
        """Given all the steps of the match so far, follow those that are new."""
        for step in steps[len(self.moves) :]:
            self.follow(step)

    def sees(self, moves: Sequence[str]) -> tuple[Term, ...]:
        """What the seat perceives if these moves are made now."""
        if self.seat is None or not traits_of(self.game).has_percepts:
            return ()
        return self.game.sees(self.state, moves, self.game.roles[self.seat])

    def legal(self, limit: Limit = UNLIMITED) -> tuple[Term, ...]:
        """The seat's moves. Where the state is hidden, they are worked out from the observations."""
        assert self.seat is not None
        game = self.game
        if not self.is_hidden:
            return legal_moves(game, self.state)[self.seat]
        if self.belief is None or self.belief.engine is not engine_of(game):
            self.belief = Belief(game, self.seat, self._seed, self.belief_effort)
        self.belief.update(self.observations, limit)
        return self.belief.legal()
