"""How a match looks to one role: all of it, or only the role's own moves and percepts."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable

from ggp.gdl.terms import Term
from ggp.reasoner.game import Game, JointMove, State, engine_of, legal_moves, rules_of
from ggp.reasoner.observation import Observation, Step
from ggp.search.hidden.belief import Belief


class Outlook(ABC):
    def __init__(self, seat: int) -> None:
        self.history: list[JointMove] = []
        self.percepts: list[tuple[Term, ...]] = []
        self.state: State | None = None
        self.belief: Belief | None = None
        self._seat = seat

    @abstractmethod
    def follow(self, game: Game, step: Step) -> None:
        """This is quick. Slow work waits for `legal`."""

    @abstractmethod
    def legal(self, game: Game, should_stop: Callable[[], bool]) -> tuple[Term, ...]: ...


class FullOutlook(Outlook):
    state: State

    def __init__(self, seat: int, game: Game) -> None:
        super().__init__(seat)
        self.state = game.initial

    def follow(self, game: Game, step: Step) -> None:
        assert not isinstance(step, Observation)
        role = game.roles[self._seat]
        self.percepts.append(game.sees(self.state, step, role) if rules_of(game).has_percepts else ())
        self.state = game.next(self.state, step)
        self.history.append(step)

    def legal(self, game: Game, should_stop: Callable[[], bool]) -> tuple[Term, ...]:
        return legal_moves(game, self.state)[self._seat]


class HiddenOutlook(Outlook):
    """It is never given the state or another role's move, so it has nothing to leak."""

    def __init__(self, seat: int, seed: int, effort: int) -> None:
        super().__init__(seat)
        self._seed = random.Random(f"belief {seed} {seat}").getrandbits(63)
        self._effort = effort
        self._observations: list[Observation] = []

    def follow(self, game: Game, step: Step) -> None:
        assert isinstance(step, Observation)
        self._observations.append(step)
        self.percepts.append(step.percepts or ())
        self.history.append(step.as_joint_move(self._seat, len(game.roles)))

    def legal(self, game: Game, should_stop: Callable[[], bool]) -> tuple[Term, ...]:
        if self.belief is None or self.belief.worlds.engine is not engine_of(game):
            self.belief = Belief(game, self._seat, self._seed, self._effort)
        self.belief.update(self._observations, should_stop)
        return self.belief.legal()
