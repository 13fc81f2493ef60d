"""Many games at once, as arrays."""

import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ggp.core.game import Game, JointMove, State, own_facts
from ggp.environments.checks import checked_actions, checked_rows, checked_seed
from ggp.environments.encoding import Bits, encoding_of, shaped
from ggp.environments.memories import Memories
from ggp.errors import UsageError
from ggp.runtime.bits import unpack_flags

Array = TypeVar("Array", bound=NDArray[Any])


class Timestep(NamedTuple):
    """What `VectorEnv.reset` and `step` return. The arrays are read-only, and no later step changes them."""

    observation: Bits
    """What each seat sees, as `[row, seat, feature]`, or with planes as `[row, seat, plane, y, x]`."""
    legal_mask: Bits
    """The legal actions, as `[row, seat, action]`. Every seat has one, if only to wait."""
    terminated: Bits
    """For each row, whether this step ended a game. The observation and the mask are already those of the next."""
    goals: NDArray[np.int32]
    """The goals of a game that has just ended, and otherwise 0, as `[row, seat]`."""
    truncated: Bits
    """For each row, whether this step cut a game off at a limit. That game starts again too, but has no goals."""


class VectorEnv:
    """`n` games side by side on the circuit, as arrays with a row for each.

    A step is one joint move in each row. The environment plays chance, and starts a game again when it ends. `seed`
    fixes chance and `random_actions`. `encoding` numbers the actions and the features, with or without `planes`.
    """

    def __init__(self, game: Game, n: int, *, seed: int | None = None, planes: bool = False) -> None:
        from ggp.environments.array_rules import ArrayRules  # Not at the top: it needs numba.

        self.encoding = encoding_of(game, planes)
        self.n = checked_rows(n, self.encoding)
        self._rules = ArrayRules(self.encoding)
        self._memories = Memories(self.encoding, self.n) if self.encoding.is_hidden else None
        self.reset(seed=secrets.randbits(64) if seed is None else seed)

    def __repr__(self) -> str:
        return f"<VectorEnv of {self.n:,} games of {self.encoding.game.name}>"

    def reset(self, *, seed: int | None = None, states: Sequence[State] | State | None = None) -> Timestep:
        """Begin all the games anew: from the initial state, or this once from one state, or from one for each row."""
        rules = self._rules
        packed = rules.start if states is None else self._packed([states] if isinstance(states, State) else states)
        over = np.flatnonzero(~rules.stepper.inspect(packed).is_live)
        if len(over):
            raise UsageError(f"the game in row {over[0]} is over before its first move")
        if seed is not None:
            self._luck, self._rng = np.random.default_rng(checked_seed(seed)).spawn(2)
        self._states = packed.repeat(self.n // len(packed), axis=0)
        self._plies = np.zeros(self.n, np.int32)
        self._reached = self._states
        self._moves: NDArray[np.int32] | None = None
        if self._memories:
            self._memories.forget(np.arange(self.n))
        has_ended, is_cut = np.zeros((2, self.n), bool)
        return self._timestep(has_ended, is_cut, np.zeros((self.n, len(rules.roles)), np.int32))

    def step(self, actions: ArrayLike) -> Timestep:
        """Make the actions `[row, seat]`. If any is not legal, it raises `IllegalMoveError` and makes none."""
        rules = self._rules
        chosen = checked_actions(actions, (self.n, len(rules.roles)), "row and seat")
        moves = rules.joint_moves(chosen, self._masks, self._luck)
        if self._memories:
            self._reached, percepts = rules.stepper.advance_with_percepts(self._states, moves)
            self._memories.note(chosen, percepts)
        else:
            self._reached = rules.stepper.advance(self._states, moves)
        self._states = self._reached.copy()
        self._moves = moves
        has_ended, is_cut, goals = rules.restart_the_finished(self._states, self._plies)
        if self._memories:
            self._memories.forget(np.flatnonzero(has_ended | is_cut))
        return self._timestep(has_ended, is_cut, goals)

    def random_actions(self) -> NDArray[np.int32]:
        """A legal action for each row and seat, each as likely as the others. It does not change what chance does."""
        return self._rules.random_actions(self._masks, self._rng)

    def state(self, row: int) -> State:
        """The whole state of a row's game, whatever the seats see of it."""
        return self._unpacked(self._states, row)

    def last_step(self, row: int) -> tuple[JointMove, State]:
        """A row's last joint move, with that of chance, and the state that it led to before any restart."""
        state = self._unpacked(self._reached, row)
        if self._moves is None:
            raise UsageError("no step has been made since the reset")
        return tuple(map(self._rules.circuit.move_text, self._moves[row].tolist())), state

    def _timestep(self, has_ended: Bits, is_cut: Bits, goals: NDArray[np.int32]) -> Timestep:
        encoding = self.encoding
        self._masks = self._rules.masks(self._states)
        if self._memories:
            features = self._memories.features()
        else:
            features = unpack_flags(self._states, len(encoding.features))[:, None]
        observation = np.broadcast_to(shaped(encoding, features), (*goals.shape, *encoding.shape))
        legal_mask = _frozen(self._masks.of_seats.view())
        return Timestep(observation, legal_mask, _frozen(has_ended), _frozen(goals), _frozen(is_cut))

    def _packed(self, states: Sequence[State]) -> NDArray[np.uint64]:
        if self._memories:
            raise UsageError("a game with hidden information begins at its start, since a state has no percepts")
        if len(states) not in (1, self.n):
            raise UsageError(f"give one state, or one for each of the {self.n:,} rows, not {len(states):,}")
        return self._rules.circuit.pack([own_facts(self.encoding.game, state) for state in states])

    def _unpacked(self, states: NDArray[np.uint64], row: int) -> State:
        if not 0 <= row < self.n:
            raise UsageError(f"there is no row {row}: they run from 0 to {self.n - 1:,}")
        return self._rules.state_in(states, row)


def _frozen(array: Array) -> Array:
    array.flags.writeable = False
    return array
