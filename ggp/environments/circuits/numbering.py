"""The actions and the features of a game in GDL, which its circuit lists."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ggp.core.engine import Facts
from ggp.core.game import Game, engine_of, traits_of
from ggp.core.terms import Term
from ggp.core.traits import seats_among
from ggp.environments.backend import Bits, Numbering, Stepping
from ggp.errors import CircuitError, UsageError
from ggp.reasoner.game import rules_of
from ggp.wording import printable

if TYPE_CHECKING:
    from ggp.environments.circuits.planes import Planes
    from ggp.reasoner.lanes.engine import Circuit


def circuit_of(game: Game) -> "Circuit":
    """A game's circuit, which lists all its facts and moves. Raises `CircuitError` if it has none."""
    from ggp.reasoner.lanes.engine import Circuit  # Not at the top: it needs numba.

    engine = engine_of(game)
    if not isinstance(engine, Circuit):
        reason = f"{printable(game.name)} is on the prover ({game.engine_reason})"
        raise CircuitError(f"actions and features are numbered by a game's circuit, but {reason}")
    return engine


def wrapped(kind: str, terms: Iterable[str]) -> list[str]:
    """The features `(KIND TERM)`."""
    return [f"({kind} {term})" for term in terms]


class CircuitNumbering(Numbering):
    """Each feature says whether a fact holds, or where the state is hidden, whether a seat remembers something."""

    dtype = np.dtype(bool)
    has_score = False

    def __init__(self, game: Game, planes: bool) -> None:
        self._circuit = circuit_of(game)
        compiled = self._circuit.compiled
        seats = seats_among(game.roles)
        if not seats:
            raise UsageError(f"{printable(game.name)} has no role but chance")
        self.source = rules_of(game).source
        self.moves = _of_any_seat(compiled.moves, compiled.propnet.first_move.tolist(), seats)
        percepts = _of_any_seat(compiled.percepts, compiled.first_percept.tolist(), seats)
        memory = [*wrapped("sees", percepts), *wrapped("seen", percepts), *wrapped("did", self.moves)]
        self._features = tuple(map(Term, memory if traits_of(game).has_hidden_information else compiled.facts))
        self.numbers = {str(feature): number for number, feature in enumerate(self._features)}
        self._planes = _planes_of(game, self._features) if planes else None
        self.planes = self._planes.names if self._planes else ()
        self.shape = self._planes.shape if self._planes else (len(self._features),)

    def features(self) -> tuple[Term, ...]:
        return self._features

    def highest(self) -> Bits:
        return np.ones(self.shape, bool)

    def observe(self, facts: Iterable[str]) -> Bits:
        flags = np.zeros(len(self._features), bool)
        flags[[self.numbers[feature] for feature in facts]] = True
        return self.shaped(flags)

    def shaped(self, flags: Bits) -> Bits:
        """Features along the last axis, in the shape of observations."""
        return self._planes.laid_out(flags) if self._planes else flags

    def facts_shown_by(self, observation: Bits) -> Facts:
        flags = self._planes.flattened(observation) if self._planes else observation
        return frozenset(self._features[number] for number in np.flatnonzero(flags))

    def all_numbered(self) -> list[Sequence[object]]:
        compiled = self._circuit.compiled
        return [compiled.facts, compiled.moves, compiled.percepts, self.planes]

    def stepping(self) -> Stepping:
        from ggp.environments.circuits.stepping import CircuitStepping  # Not at the top: it loads kernels.

        return CircuitStepping(self._circuit, self.moves, self.shaped)


def _planes_of(game: Game, features: Sequence[Term]) -> "Planes":
    # Not at the top: every player's process would load the boards.
    from ggp.environments.circuits.planes import Planes

    return Planes(game, features)


def _of_any_seat(texts: Sequence[str], firsts: Sequence[int], seats: Iterable[int]) -> tuple[Term, ...]:
    """The sorted texts that any of these seats has, from a list that goes role after role."""
    return tuple(map(Term, sorted({text for seat in seats for text in texts[firsts[seat] : firsts[seat + 1]]})))
