"""Many games at once, as arrays."""

import importlib
import operator
import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ggp.environments.encoding import Bits, circuit_of, encoding_of, shaped
from ggp.environments.memories import Memories
from ggp.errors import IllegalMoveError, UsageError
from ggp.gdl.rulesheet import CHANCE, seats_among
from ggp.reasoner.game import Game, JointMove, State, own_facts, state_of
from ggp.runtime.bits import unpack_flags
from ggp.runtime.quotas import usable_memory
from ggp.wording import printable

Array = TypeVar("Array", bound=NDArray[Any])


class Timestep(NamedTuple):
    """What `reset` and `step` return. The arrays are read-only, and no later step changes them."""

    observation: Bits
    """`[row, seat, feature]`, or `[row, seat, plane, y, x]`."""
    legal_mask: Bits
    """`[row, seat, action]`. Every seat has a legal action, if only to wait."""
    terminated: Bits
    """`[row]`: this step ended a game. The observation and the mask are already those of the next."""
    goals: NDArray[np.int32]
    """`[row, seat]`: the goals of the game that has just ended, and otherwise 0."""
    truncated: Bits
    """`[row]`: this step cut a game off at the limit of steps. It starts again too, but has no goals."""


class VectorEnv:
    """`n` games side by side on the circuit. A step is one joint move in each, and the environment plays chance."""

    def __init__(self, game: Game, n: int, *, seed: int | None = None, planes: bool = False) -> None:
        self._circuit = circuit = circuit_of(game)
        self._kernels = importlib.import_module("ggp.environments.kernels")  # Not at the top: it needs numba.
        self.encoding = encoding = encoding_of(game, planes)
        self.n = _checked_rows(n, len(encoding.seats) * (len(encoding.moves) + 2 * int(np.prod(encoding.shape))))
        self._stepper, self._start = circuit.stepper(), circuit.pack([circuit.initial])
        self._roles = np.array(seats_among(game.roles), np.int32)
        self._chance = game.roles.index(CHANCE) if CHANCE in game.roles else None
        self._number_the_moves()
        self._memories = Memories(encoding, self.n) if encoding.is_hidden else None
        self.reset(seed=secrets.randbits(64) if seed is None else seed)

    def __repr__(self) -> str:
        return f"<VectorEnv of {self.n:,} games of {self.encoding.game.name}>"

    def reset(self, *, seed: int | None = None, states: Sequence[State] | State | None = None) -> Timestep:
        """Begin all the games anew: from the initial state, or this once from one state, or from one for each row."""
        packed = self._start if states is None else self._packed([states] if isinstance(states, State) else states)
        if len(over := np.flatnonzero(~self._stepper.inspect(packed).is_live)):
            raise UsageError(f"the game in row {over[0]} is over before its first move")
        if seed is not None:
            self._luck, self._rng = np.random.default_rng(_checked_seed(seed)).spawn(2)
        self._states, self._plies = packed.repeat(self.n // len(packed), axis=0), np.zeros(self.n, np.int32)
        self._reached = self._states
        self._moves: NDArray[np.int32] | None = None
        if self._memories:
            self._memories.forget(np.ones(self.n, bool))
        has_ended, is_cut = np.zeros((2, self.n), bool)
        return self._timestep(has_ended, is_cut, np.zeros((self.n, len(self._roles)), np.int32))

    def step(self, actions: ArrayLike) -> Timestep:
        """Make the actions `[row, seat]`. If any is not legal, it raises `IllegalMoveError` and makes none."""
        chosen, moves = self._checked(actions), np.empty((self.n, len(self._circuit.roles)), np.int32)
        if (fault := self._kernels.find_moves(chosen, self._mask, self._move_of, self._roles, moves)) >= 0:
            row, seat = divmod(fault, len(self._roles))
            raise self._refusal(row, seat, int(chosen[row, seat]))
        if self._chance is not None:
            moves[:, self._chance] = self._moves_of_chance.start + self._drawn(self._chance_mask, self._luck)
        if self._memories:
            self._reached, percepts = self._stepper.advance_with_percepts(self._states, moves)
            self._memories.note(chosen, percepts)
        else:
            self._reached = self._stepper.advance(self._states, moves)
        self._states, self._moves = self._reached.copy(), moves
        info = self._stepper.inspect(self._states)
        has_ended, is_cut = np.empty((2, self.n), bool)
        goals = np.zeros(chosen.shape, np.int32)
        self._kernels.finish_games(info, self._roles, self._start, self._plies, self._states, has_ended, is_cut, goals)
        if self._memories:
            self._memories.forget(has_ended | is_cut)
        return self._timestep(has_ended, is_cut, goals)

    def random_actions(self) -> NDArray[np.int32]:
        """A legal action for each row and seat, each as likely as the others. It does not change what chance does."""
        return self._drawn(self._mask.reshape(-1, len(self.encoding.moves)), self._rng).reshape(self.n, -1)

    def state(self, row: int) -> State:
        """The whole state of a row's game, whatever the seats see of it."""
        return self._unpacked(self._states, row)

    def last_step(self, row: int) -> tuple[JointMove, State]:
        """A row's last joint move, with that of chance, and the state that it led to before any restart."""
        state = self._unpacked(self._reached, row)
        if self._moves is None:
            raise UsageError("no step has been made since the reset")
        return tuple(map(self._circuit.move_text, self._moves[row].tolist())), state

    def _number_the_moves(self) -> None:
        """The circuit numbers them role after role, and keeps the legal ones in slots that depend on its mode."""
        compiled, width = self._circuit.compiled, len(self.encoding.moves)
        first, slots = compiled.propnet.first_move.tolist(), compiled.tape.slots.move
        self._move_of = np.zeros((len(self._roles), width), np.int32)
        columns, chance_columns = np.full((2, len(compiled.moves)), -1, np.int32)
        for seat, role in enumerate(self._roles):
            own = np.arange(first[role], first[role + 1])
            actions = np.array([self.encoding.action_of(compiled.moves[move]) for move in own], np.int32)
            self._move_of[seat, actions], columns[own] = own, seat * width + actions
        self._moves_of_chance = range(0) if self._chance is None else range(*first[self._chance : self._chance + 2])
        chance_columns[self._moves_of_chance] = range(len(self._moves_of_chance))
        self._columns, self._chance_columns = columns.take(slots, mode="clip"), chance_columns.take(slots, mode="clip")

    def _timestep(self, has_ended: Bits, is_cut: Bits, goals: NDArray[np.int32]) -> Timestep:
        parents, encoding = self._stepper.with_legal_moves(self._states), self.encoding
        self._kernels.mark_legal(parents, self._columns, mask := np.zeros((self.n, self._move_of.size), bool))
        self._mask, self._chance_mask = mask, np.zeros((self.n, len(self._moves_of_chance)), bool)
        if self._chance is not None:
            self._kernels.mark_legal(parents, self._chance_columns, self._chance_mask)
        if self._memories:
            features = self._memories.features()
        else:
            features = unpack_flags(self._states, len(encoding.features))[:, None]
        observation = np.broadcast_to(shaped(encoding, features), (*goals.shape, *encoding.shape))
        legal_mask = _frozen(mask.reshape(*goals.shape, -1))
        return Timestep(observation, legal_mask, _frozen(has_ended), _frozen(goals), _frozen(is_cut))

    def _drawn(self, mask: Bits, rng: np.random.Generator) -> NDArray[np.int32]:
        self._kernels.draw(mask, rng.random(len(mask)), drawn := np.empty(len(mask), np.int32))
        return drawn

    def _checked(self, actions: ArrayLike) -> NDArray[np.int64]:
        chosen, shape = np.asarray(actions), (self.n, len(self._roles))
        if chosen.shape != shape:
            raise UsageError(f"the actions must have the shape {shape}, for each row and seat, not {chosen.shape}")
        if chosen.dtype.kind not in "iu":
            raise UsageError(f"actions are whole numbers, not {chosen.dtype}")
        return np.array(chosen, np.int64, order="C")

    def _refusal(self, row: int, seat: int, action: int) -> IllegalMoveError:
        moves, role = self.encoding.moves, printable(self.encoding.seats[seat])
        move = printable(moves[action]) if 0 <= action < len(moves) else f"beyond the {len(moves):,} that there are"
        return IllegalMoveError(f"row {row}, seat {seat} ({role}): action {action}, {move}, is not legal")

    def _packed(self, states: Sequence[State]) -> NDArray[np.uint64]:
        if self._memories:
            raise UsageError("a game with hidden information begins at its start, since a state has no percepts")
        if len(states) not in (1, self.n):
            raise UsageError(f"give one state, or one for each of the {self.n:,} rows, not {len(states):,}")
        return self._circuit.pack([own_facts(self.encoding.game, state) for state in states])

    def _unpacked(self, states: NDArray[np.uint64], row: int) -> State:
        if not 0 <= row < self.n:
            raise UsageError(f"there is no row {row}: they run from 0 to {self.n - 1:,}")
        return state_of(self.encoding.game, self._circuit.unpack(states[[row]])[0])


def _checked_rows(n: int, row_bytes: int) -> int:
    most = usable_memory() // (2 * row_bytes + 256)
    if not isinstance(n, int | np.integer) or not 1 <= n <= most:
        raise UsageError(f"the number of games must be from 1 to the {most:,} that fit into memory, not {n!r}")
    return operator.index(n)


def _checked_seed(seed: int) -> int:
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise UsageError(f"a seed is a whole number from 0, not {printable(repr(seed), 60)}")
    return seed


def _frozen(array: Array) -> Array:
    array.flags.writeable = False
    return array
