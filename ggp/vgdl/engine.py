"""`VgdlEngine`: a video game behind the interface that every search is written against."""

import functools
from collections.abc import Iterator, Sequence

import numpy as np

from ggp.core.batch import Batch
from ggp.core.engine import Engine, Facts, Simulator
from ggp.core.serial.stepper import SerialStepper
from ggp.core.stepper import Children, LegalMoves, StateInfo, States, Stepper, TooManyFacts, spread
from ggp.core.terms import Term
from ggp.core.traits import CHANCE, GameTraits
from ggp.runtime.arrays import Bytes, FlagTable, IntTable, WordTable
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.vgdl.codes import FIRST_ROLL, MOVES, ROLLS, STOP, Outcome
from ggp.vgdl.kernels import batches
from ggp.vgdl.kernels.forward import WIN
from ggp.vgdl.layout import STATE_FORMAT, Status
from ggp.vgdl.machine import Machine, goals_of, joined, statuses_of

PLAYER = "player"

_ROLL_TERMS = tuple(sorted(Term(f"(roll {roll})") for roll in range(ROLLS)))
_TERMS = (*map(Term, MOVES), Term("(stop sprites)"), *_ROLL_TERMS)
_NUMBERS = {str(term): number for number, term in enumerate(_TERMS)}
_CHILDREN_AT_ONCE = 256
_MOST_BYTES_AS_FACTS = 64 << 20


class VgdlEngine(Engine):
    """The engine of a video game. A packed state is `bytes`, and its one fact has those in hexadecimal."""

    name = "VGDL engine"
    search_batch = 1
    playout_batch = 16
    ply_cost = 1000

    def __init__(self, machine: Machine, digest: str) -> None:
        """`digest` marks the states of this game, so that no other game takes them for its own."""
        roles = (Term(PLAYER), Term(CHANCE)) if machine.outlook.has_chance else (Term(PLAYER),)
        self.machine = machine
        self.traits = GameTraits(roles, can_be_stopped=machine.outlook.can_grow)
        self.state_bytes = 2 * len(machine.initial)
        self._mark = f" {STATE_FORMAT} {digest[:16]} "
        self.initial = self.facts_of(machine.initial)

    def facts_of(self, state: bytes) -> Facts:
        """A packed state as facts."""
        name = "stop" if state[_OUTCOME] == Outcome.OVERFLOWED else "world"
        return frozenset([f"({name}{self._mark}{state.hex()})"])

    def bytes_of(self, state: Facts) -> bytes:
        """A state in its packed form."""
        (fact,) = state
        return bytes.fromhex(fact[fact.index(" ") + len(self._mark) : -1])

    def may_hold(self, fact: str) -> bool:
        return fact.startswith((f"(world{self._mark}", f"(stop{self._mark}"))

    def is_stop(self, term: str) -> bool:
        return term.startswith("(stop ")

    def is_terminal(self, state: Facts) -> bool:
        return self._status_byte(state, _OUTCOME) in (Outcome.WON, Outcome.LOST)

    def legal(self, state: Facts) -> tuple[tuple[Term, ...], ...]:
        is_stopped = self._status_byte(state, _OUTCOME) == Outcome.OVERFLOWED
        moves = _moves_with_a_bit(1 << STOP if is_stopped else self._status_byte(state, _MOVES))
        return (moves, _ROLL_TERMS)[: len(self.roles)]

    def advance(self, state: Facts, moves: Sequence[str]) -> Facts:
        numbers = np.array([[_NUMBERS[move] for move in moves]], np.int32)
        return self.facts_of(self.machine.advance([self.bytes_of(state)], numbers)[0])

    def percepts(self, state: Facts, moves: Sequence[str], role: int) -> tuple[Term, ...]:
        return ()

    def goal_values(self, state: Facts) -> tuple[tuple[int, ...], ...]:
        return ((int(goals_of(statuses_of([self.bytes_of(state)]))[0]),), (0,))[: len(self.roles)]

    def goal_range(self, role: int) -> tuple[int, int]:
        return 0, 0 if role else WIN

    def move_number(self, role: int, move: str) -> int:
        return _NUMBERS[move]

    def move_text(self, number: int) -> Term:
        return _TERMS[number]

    def pack(self, states: Sequence[Facts]) -> States:
        return _packed(list(map(self.bytes_of, states)))

    def unpack(self, states: States) -> list[Facts]:
        return list(map(self.facts_of, states))

    def simulator(self, seed: int) -> Simulator:
        return _Simulator(self.machine, seed)

    def stepper(self) -> Stepper:
        return _Stepper(self)

    def _status_byte(self, state: Facts, offset: int) -> int:
        (fact,) = state
        start = fact.index(" ") + len(self._mark) + 2 * offset
        return int(fact[start : start + 2], 16)


def _offset_in_status(field: str) -> int:
    assert Status.dtype.fields
    return Status.dtype.fields[field][1]


_OUTCOME = _offset_in_status("outcome")
_MOVES = _offset_in_status("moves")


@functools.cache
def _moves_with_a_bit(bits: int) -> tuple[Term, ...]:
    return tuple(term for number, term in enumerate(_TERMS[:FIRST_ROLL]) if bits >> number & 1)


def _packed(states: list[bytes]) -> States:
    return np.fromiter(states, object, len(states))


class _Stepper(SerialStepper):
    """A stepper that leaves the ticks to a kernel. Each state is a fact of its own, so `bits` has room for few."""

    def __init__(self, engine: VgdlEngine) -> None:
        super().__init__(engine, lambda _: ())
        self._machine = engine.machine
        self._roles = len(engine.roles)

    def inspect(self, states: States) -> StateInfo:
        statuses = statuses_of(states)
        is_terminal = (statuses["outcome"] == Outcome.WON) | (statuses["outcome"] == Outcome.LOST)
        goals = np.zeros((len(states), self._roles), np.int32)
        goals[:, 0] = goals_of(statuses)
        counts = self._counts(_move_flags(statuses))
        return StateInfo(is_terminal, goals, np.ones_like(goals), counts, np.zeros((len(states), 0), np.uint64))

    def legal_moves(self, states: States) -> LegalMoves:
        flags = _move_flags(statuses_of(states))
        counts = self._counts(flags)
        if self._roles > 1:
            flags = np.hstack([flags, np.repeat(counts[:, 1:] > 0, ROLLS, axis=1)])
        return LegalMoves(counts, np.broadcast_to(np.arange(flags.shape[1], dtype=np.int32), flags.shape)[flags])

    def advance(self, states: States, moves: IntTable) -> States:
        return _packed(self._machine.advance(states.tolist(), moves))

    def advance_and_see(self, states: States, moves: IntTable) -> tuple[States, WordTable]:
        return self.advance(states, moves), np.zeros(moves.shape, np.uint64)

    def expand(self, states: States, lead: int = 0) -> Iterator[Children]:
        rolls = ROLLS if self._roles > 1 else 1
        parents_at_once = max(1, _CHILDREN_AT_ONCE // (rolls * len(MOVES)))
        for first in range(0, len(states), parents_at_once):
            rows, own = np.nonzero(_move_flags(statuses_of(states[first : first + parents_at_once])))
            choices, ranks = spread(np.full(len(own), rolls))
            order = np.argsort(ranks, kind="stable") if lead else slice(None)
            parents = (first + rows[choices][order]).astype(np.int32)
            moves = np.stack([own[choices], FIRST_ROLL + ranks], axis=1)[order, : self._roles].astype(np.int32)
            for start in range(0, len(parents), _CHILDREN_AT_ONCE):
                part = slice(start, start + _CHILDREN_AT_ONCE)
                children = self.advance(states[parents[part]], moves[part])
                yield Children(parents[part], moves[part], children, self.inspect(children))

    def bits(self, states: States) -> WordTable:
        if (len(self.facts) + len(states)) * max(map(len, states), default=0) > _MOST_BYTES_AS_FACTS:
            raise TooManyFacts
        return super().bits(np.fromiter(self._engine.unpack(states), object, len(states)))

    def _counts(self, flags: FlagTable) -> IntTable:
        counts = np.empty((len(flags), self._roles), np.int32)
        counts[:, 0] = flags.sum(axis=1)
        counts[:, 1:] = ROLLS * (counts[:, :1] > 0)
        return counts


def _move_flags(statuses: States) -> FlagTable:
    """Which moves the player has, as `[state, move]`."""
    bits = np.where(statuses["outcome"] == Outcome.PLAYING, statuses["moves"], 0)
    bits[statuses["outcome"] == Outcome.OVERFLOWED] = 1 << STOP
    return np.asarray(bits[:, None] >> np.arange(FIRST_ROLL) & 1, bool)


class _Simulator(Simulator):
    def __init__(self, machine: Machine, seed: int) -> None:
        self._box = machine.new_box()
        self._seed = np.array([seed % 2**62], np.int64)
        self._starts: list[Bytes] = []

    def start_from(self, states: States) -> None:
        self._starts = [joined([state]) for state in states]

    def run(self, batch: Batch, playouts: int, limit: Limit = UNLIMITED) -> bool:
        for playout in range(playouts):
            if limit.is_up:
                return False
            batches.play_out(self._box, self._starts[playout % len(self._starts)], batch, playout, self._seed)
        return True
