"""`ggp.load_model`: what training has learnt, for a program to ask."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import overload

import numpy as np
from numpy.typing import NDArray

from ggp.core.game import Game, State, engine_of, own_facts, role_index
from ggp.core.stepper import States
from ggp.core.terms import Term
from ggp.errors import UsageError
from ggp.evaluation.models.folder import Found, required_model
from ggp.reasoner.loading import load, on_circuit
from ggp.runtime.compile_workers import load_kernels
from ggp.wording import counted, printable

_STATES_AT_ONCE = 256  # To look a move ahead in so many takes little memory, even in a wide game.


def load_model(game: Game | str | os.PathLike[str], models: str | os.PathLike[str]) -> "TrainedModel":
    """The model for a game, from a folder of models or from its own file. The rules may have other names.

    Raises `UsageError` if there is none, and `ModelError` if a file is damaged.
    """
    game = game if isinstance(game, Game) else load(game, "prover")
    found = required_model(models, game)
    return TrainedModel(on_circuit(game), found)


class TrainedModel:
    """A network's guesses at states and moves, with no search. Get one from `ggp.load_model`."""

    def __init__(self, game: Game, found: Found) -> None:
        load_kernels("ggp.learning.trainer")
        from ggp.learning.trainer import evaluator_for  # Not at the top: it needs numba.

        knowledge = found.model.for_play
        self.game = game
        self.path = found.path.absolute()
        self.games = knowledge.games
        """The games of self-play in all its training."""
        self._engine = engine_of(game)
        self._evaluator = evaluator_for(self._engine, knowledge, found.names)
        self._lock = threading.Lock()  # An evaluator works for one thread at a time.

    def __repr__(self) -> str:
        return f"<TrainedModel of {self.game.name}, after {counted(self.games, 'game')}>"

    def __reduce__(self) -> tuple[Callable[[Game, Path], "TrainedModel"], tuple[Game, Path]]:
        return load_model, (self.game, self.path)

    def values(self, states: Iterable[State] | State) -> NDArray[np.float32]:
        """The goal that each role can expect, as `[state, role]`. Where the game is over, that is its goal.

        For one state that is not in a list, the result is `[role]`.
        """
        if isinstance(states, State):
            return self.values([states]).squeeze(axis=0)
        nothing = np.zeros((0, len(self.game.roles)), np.float32)
        return np.concatenate([nothing, *map(self._values, self._batches(states))])

    @overload
    def policy(self, states: State, role: str) -> dict[Term, float]: ...

    @overload
    def policy(self, states: Iterable[State], role: str) -> list[dict[Term, float]]: ...

    def policy(self, states: Iterable[State] | State, role: str) -> dict[Term, float] | list[dict[Term, float]]:
        """How likely each legal move is to be the role's best, the likeliest first. Many states give a list of these.

        It is empty where the game is over. Training leaves wins and losses in one move to the search's tactics, so the
        policy may miss them.
        """
        if isinstance(states, State):
            return self.policy([states], role)[0]
        index = role_index(self.game, role)
        return [policy for batch in self._batches(states) for policy in self._policies(batch, index)]

    def _batches(self, states: Iterable[State]) -> Iterator[States]:
        if not isinstance(states, Iterable):
            raise UsageError(f"expected a state or a list of states, not {printable(repr(states), 60)}")
        facts = [own_facts(self.game, state) for state in states]
        for first in range(0, len(facts), _STATES_AT_ONCE):
            yield self._engine.pack(facts[first : first + _STATES_AT_ONCE])

    def _values(self, states: States) -> NDArray[np.float32]:
        with self._lock:
            info = self._evaluator.stepper.inspect(states)
            guesses = self._evaluator.values(states, info)
        return np.where(info.is_live[:, None], guesses, info.goals).astype(np.float32)

    def _policies(self, states: States, role: int) -> list[dict[Term, float]]:
        policies: list[dict[Term, float]] = [{} for _ in states]
        with self._lock:
            legal = self._evaluator.stepper.legal_moves(states)
            live = np.flatnonzero(legal.is_live)
            if not len(live):
                return policies
            legal = legal.only_states(legal.is_live)
            is_chance = role == self._engine.traits.chance_role
            weights = np.ones_like(legal.moves) if is_chance else self._evaluator.judge(states[live], legal).priors
        for state, first, count in zip(live, legal.firsts[:, role], legal.counts[:, role], strict=True):
            moves = legal.moves[first : first + count]
            own = weights[first : first + count].astype(np.float64)
            order = np.argsort(-own, kind="stable")
            shares = (own[order] / own.sum()).tolist()
            policies[state] = dict(zip(map(self._engine.move_text, moves[order].tolist()), shares, strict=True))
        return policies
