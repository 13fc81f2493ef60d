"""The numbers of a game's actions and features."""

import functools
import hashlib
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ggp.core.game import Game, State, engine_of, own_facts, state_of, traits_of
from ggp.core.observation import Observation
from ggp.core.terms import Term, canonical
from ggp.core.traits import seats_among
from ggp.errors import CircuitError, UsageError
from ggp.players.player import Turn
from ggp.reasoner.game import rules_of
from ggp.reasoner.loading import unpickle_game
from ggp.wording import printable, suggestion

if TYPE_CHECKING:
    from ggp.environments.planes import Planes
    from ggp.reasoner.lanes.engine import Circuit

Bits: TypeAlias = NDArray[np.bool_]


def circuit_of(game: Game) -> "Circuit":
    """A game's circuit, which lists all its facts and moves. Raises `CircuitError` if it has none."""
    if not isinstance(game, Game):
        raise UsageError(f"expected a game from ggp.load, not {printable(repr(game), 60)}")
    from ggp.reasoner.lanes.engine import Circuit  # Not at the top: it needs numba.

    engine = engine_of(game)
    if not isinstance(engine, Circuit):
        reason = f"{printable(game.name)} is on the prover ({game.engine_reason})"
        raise CircuitError(f"actions and features are numbered by a game's circuit, but {reason}")
    return engine


class Encoding:
    """How a game's moves and observations become numbers. It is the same for every seat, and fixed for a rulesheet.

    Action `a` is `moves[a]`, and feature `f` says whether `features[f]` holds. Where nothing is hidden, the features
    are the facts. Otherwise `is_hidden` is true, and they are `(sees PERCEPT)` for the last step, and `(seen PERCEPT)`
    and `(did MOVE)` for any step so far.

    `seats` are the roles but for chance, and `shape` is that of an observation. With `planes`, the features are laid
    out on the board, and the attribute `planes` names each plane. Raises `CircuitError` for a game without a circuit.
    """

    def __init__(self, game: Game, *, planes: bool = False) -> None:
        compiled = circuit_of(game).compiled
        seats = seats_among(game.roles)
        if not seats:
            raise UsageError(f"{printable(game.name)} has no role but chance")
        self.game = game
        self.seats = tuple(game.roles[seat] for seat in seats)
        self.is_hidden = traits_of(game).has_hidden_information
        self.moves = _of_any_seat(compiled.moves, compiled.propnet.first_move.tolist(), seats)
        percepts = _of_any_seat(compiled.percepts, compiled.first_percept.tolist(), seats)
        memory = [*_wrapped("sees", percepts), *_wrapped("seen", percepts), *_wrapped("did", self.moves)]
        self.features = tuple(map(Term, memory if self.is_hidden else compiled.facts))
        self._planes = _planes_of(game, self.features) if planes else None
        self.planes = self._planes.names if self._planes else ()
        self.shape: tuple[int, ...] = self._planes.shape if self._planes else (len(self.features),)
        self._actions = {str(move): action for action, move in enumerate(self.moves)}
        self._numbers = {str(feature): number for number, feature in enumerate(self.features)}

    def __repr__(self) -> str:
        return f"<Encoding of {self.game.name}: {len(self.moves)} actions, observations of shape {self.shape}>"

    def __deepcopy__(self, _: object) -> "Encoding":
        return self

    def __reduce__(self) -> tuple[Callable[..., "Encoding"], tuple[str, str, bool, str]]:
        source = rules_of(self.game).source
        return unpickle_encoding, (source.name, source.text, bool(self.planes), self._digest)

    def action_of(self, move: str) -> int:
        """The action for a move in KIF. Raises `UsageError` if the game has no such move."""
        action = self._actions.get(move if move in self._actions else canonical(str(move)))
        if action is None:
            hint = suggestion(str(move)[:200], self.moves[:1000], most=1)
            raise UsageError(f"{printable(str(move))} is no move of {printable(self.game.name)}{hint}")
        return action

    def mask_of(self, moves: Iterable[str]) -> Bits:
        """For each action, whether it is one of these moves."""
        mask = np.zeros(len(self.moves), bool)
        mask[list(map(self.action_of, moves))] = True
        return mask

    def observe(self, position: State | Turn) -> Bits:
        """The observation of a state, or of the seat whose turn it is. Where the state is hidden, it takes a turn."""
        if not self.is_hidden:
            return self._observation(own_facts(self.game, position.state if isinstance(position, Turn) else position))
        if not isinstance(position, Turn):
            raise UsageError("a seat of this game does not see the state, so give a Turn to observe")
        return observation_after(self, observations_in(position))

    def state_of(self, observation: ArrayLike) -> State:
        """The state that an observation shows, in a game where nothing is hidden. It is the reverse of `observe`."""
        if self.is_hidden:
            raise UsageError("an observation of this game does not tell the state")
        values = np.asarray(observation)
        if values.shape != self.shape:
            raise UsageError(f"an observation has the shape {self.shape}, not {values.shape}")
        flags = self._planes.flattened(values) if self._planes else values
        return state_of(self.game, frozenset(self.features[number] for number in np.flatnonzero(flags)))

    @functools.cached_property
    def _digest(self) -> str:
        """A hash of all the numbers that an environment's arrays depend on."""
        compiled = circuit_of(self.game).compiled
        lists = [compiled.facts, compiled.moves, compiled.percepts, self.planes]
        return hashlib.sha256(ascii([list(map(str, texts)) for texts in lists]).encode()).hexdigest()

    def _observation(self, holding: Iterable[str]) -> Bits:
        flags = np.zeros(len(self.features), bool)
        flags[[self._numbers[feature] for feature in holding]] = True
        return shaped(self, flags)


# The rest is for the project's own modules.


@functools.lru_cache(maxsize=8)
def encoding_of(game: Game, planes: bool) -> Encoding:
    """An encoding that is made once for a game."""
    return Encoding(game, planes=planes)


@functools.lru_cache(maxsize=8)  # Trainers make their many environments from one pickle.
def unpickle_encoding(name: str, text: str, planes: bool, digest: str) -> Encoding:
    """Make a pickled encoding again. Pickles hold the name of this function, so it must not move."""
    encoding = Encoding(unpickle_game(name, text, "circuit"), planes=planes)
    if encoding._digest != digest:
        raise UsageError(f"the pickle of {printable(encoding.game.name)} has other numbers for its actions or features")
    return encoding


def shaped(encoding: Encoding, flags: NDArray[Any]) -> Bits:
    """Features along the last axis, in the shape of observations."""
    return encoding._planes.laid_out(flags) if encoding._planes else flags


def feature_numbers(encoding: Encoding, kind: str, terms: Iterable[str]) -> list[int]:
    """The numbers of the features `(KIND TERM)`."""
    return [encoding._numbers[feature] for feature in _wrapped(kind, terms)]


def observation_after(encoding: Encoding, steps: Sequence[Observation]) -> Bits:
    """What a seat that is not shown the state observes after these steps."""
    return encoding._observation(features_after(encoding, steps))


def features_after(encoding: Encoding, steps: Sequence[Observation]) -> set[str]:
    """The features that hold for a seat that is not shown the state, after these steps."""
    percepts = [step.percepts or () for step in steps]
    latest = percepts[-1] if steps else ()
    ever = frozenset[str]().union(*percepts)
    made = (step.move for step in steps if step.move in encoding._actions)
    return {*_wrapped("sees", latest), *_wrapped("seen", ever), *_wrapped("did", made)}


def observations_in(turn: Turn) -> tuple[Observation, ...]:
    """The own move and the percepts of each step before a turn."""
    seat = turn.game.roles.index(turn.role)
    return tuple(Observation(joint[seat], seen) for joint, seen in zip(turn.history, turn.all_percepts, strict=True))


def _planes_of(game: Game, features: Sequence[Term]) -> "Planes":
    from ggp.environments.planes import Planes  # Not at the top: every player's process would load the boards.

    return Planes(game, features)


def _of_any_seat(texts: Sequence[str], firsts: Sequence[int], seats: Iterable[int]) -> tuple[Term, ...]:
    """The sorted texts that any of these seats has, from a list that goes role after role."""
    return tuple(map(Term, sorted({text for seat in seats for text in texts[firsts[seat] : firsts[seat + 1]]})))


def _wrapped(kind: str, terms: Iterable[str]) -> list[str]:
    return [f"({kind} {term})" for term in terms]
