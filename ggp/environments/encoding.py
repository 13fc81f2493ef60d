"""The numbers of a game's actions and features."""

import functools
import hashlib
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ggp.core.game import Game, State, own_facts, state_of, traits_of
from ggp.core.observation import Observation
from ggp.core.terms import canonical
from ggp.core.traits import seats_among
from ggp.environments.backend import Bits, Numbering, Observations
from ggp.environments.circuits.numbering import CircuitNumbering, wrapped
from ggp.environments.video.numbering import VideoNumbering
from ggp.errors import UsageError
from ggp.players.player import Turn
from ggp.reasoner.loading import unpickle_game
from ggp.vgdl.game import VideoGame, unpickle_video_game
from ggp.vgdl.source import is_vgdl
from ggp.wording import printable, suggestion


class Encoding:
    """How a game's moves and observations become numbers. It is the same for every seat, and fixed for a rulesheet.

    Action `a` is `moves[a]`, and feature `f` says whether `features[f]` holds. Where nothing is hidden, the features
    are the facts. Otherwise `is_hidden` is true, and they are `(sees PERCEPT)` for the last step, and `(seen PERCEPT)`
    and `(did MOVE)` for any step so far.

    In a video game a feature says how far it holds, such as how much of a cell `(sprite TYPE X Y)` covers. So `dtype`
    is `float32` there, and otherwise `bool`.

    `seats` are the roles but for chance, and `shape` is that of an observation. With `planes`, the features are laid
    out on the board, and the attribute `planes` names each plane. Raises `CircuitError` for a game in GDL that has no
    circuit.
    """

    def __init__(self, game: Game, *, planes: bool = False) -> None:
        if not isinstance(game, Game):
            raise UsageError(f"expected a game from ggp.load, not {printable(repr(game), 60)}")
        numbering = VideoNumbering(game, planes) if isinstance(game, VideoGame) else CircuitNumbering(game, planes)
        self._numbering: Numbering = numbering
        self.game = game
        self.seats = tuple(game.roles[seat] for seat in seats_among(game.roles))
        self.is_hidden = traits_of(game).has_hidden_information
        self.moves = numbering.moves
        self.features = numbering.features()
        self.planes = numbering.planes
        self.shape = numbering.shape
        self.dtype = numbering.dtype
        self._actions = {str(move): action for action, move in enumerate(self.moves)}

    def __repr__(self) -> str:
        return f"<Encoding of {self.game.name}: {len(self.moves)} actions, observations of shape {self.shape}>"

    def __deepcopy__(self, _: object) -> "Encoding":
        return self

    def __reduce__(self) -> tuple[Callable[..., "Encoding"], tuple[str, str, bool, str]]:
        source = self._numbering.source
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

    def observe(self, position: State | Turn) -> Observations:
        """The observation of a state, or of the seat whose turn it is. Where the state is hidden, it takes a turn."""
        if not self.is_hidden:
            state = position.state if isinstance(position, Turn) else position
            return self._numbering.observe(own_facts(self.game, state))
        if not isinstance(position, Turn):
            raise UsageError("a seat of this game does not see the state, so give a Turn to observe")
        return observation_after(self, observations_in(position))

    def state_of(self, observation: ArrayLike) -> State:
        """The state that an observation shows, in a game in GDL where nothing is hidden. It undoes `observe`."""
        if self.is_hidden:
            raise UsageError("an observation of this game does not tell the state")
        values = np.asarray(observation)
        if values.shape != self.shape:
            raise UsageError(f"an observation has the shape {self.shape}, not {values.shape}")
        return state_of(self.game, self._numbering.facts_shown_by(values))

    @functools.cached_property
    def _digest(self) -> str:
        """A hash of all the numbers that an environment's arrays depend on."""
        lists = self._numbering.all_numbered()
        return hashlib.sha256(ascii([list(map(str, texts)) for texts in lists]).encode()).hexdigest()


# The rest is for the project's own modules.


@functools.lru_cache(maxsize=8)
def encoding_of(game: Game, planes: bool) -> Encoding:
    """An encoding that is made once for a game."""
    return Encoding(game, planes=planes)


@functools.lru_cache(maxsize=8)  # Trainers make their many environments from one pickle.
def unpickle_encoding(name: str, text: str, planes: bool, digest: str) -> Encoding:
    """Make a pickled encoding again. Pickles hold the name of this function, so it must not move."""
    game = unpickle_video_game(name, text) if is_vgdl(text) else unpickle_game(name, text, "circuit")
    encoding = Encoding(game, planes=planes)
    if encoding._digest != digest:
        raise UsageError(f"the pickle of {printable(encoding.game.name)} has other numbers for its actions or features")
    return encoding


def numbering_of(encoding: Encoding) -> Numbering:
    """The part of an encoding that depends on the kind of game."""
    return encoding._numbering


def shaped(encoding: Encoding, flags: Bits) -> Bits:
    """What seats remember, along the last axis, in the shape of observations."""
    assert isinstance(encoding._numbering, CircuitNumbering)
    return encoding._numbering.shaped(flags)


def feature_numbers(encoding: Encoding, kind: str, terms: Iterable[str]) -> list[int]:
    """The numbers of the features `(KIND TERM)`, in a game whose state is hidden."""
    assert isinstance(encoding._numbering, CircuitNumbering)
    return [encoding._numbering.numbers[feature] for feature in wrapped(kind, terms)]


def observation_after(encoding: Encoding, steps: Sequence[Observation]) -> Bits:
    """What a seat that is not shown the state observes after these steps."""
    return encoding._numbering.observe(features_after(encoding, steps))


def features_after(encoding: Encoding, steps: Sequence[Observation]) -> set[str]:
    """The features that hold for a seat that is not shown the state, after these steps."""
    percepts = [step.percepts or () for step in steps]
    latest = percepts[-1] if steps else ()
    ever = frozenset[str]().union(*percepts)
    made = (step.move for step in steps if step.move in encoding._actions)
    return {*wrapped("sees", latest), *wrapped("seen", ever), *wrapped("did", made)}


def observations_in(turn: Turn) -> tuple[Observation, ...]:
    """The own move and the percepts of each step before a turn."""
    seat = turn.game.roles.index(turn.role)
    return tuple(Observation(joint[seat], seen) for joint, seen in zip(turn.history, turn.all_percepts, strict=True))
