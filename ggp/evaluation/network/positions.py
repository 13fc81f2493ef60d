"""`Positions`: states with all else that a network is told of them, such as who moves and what each side could do."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ggp.core.batch import new_batch
from ggp.core.engine import Engine
from ggp.core.stepper import LegalMoves, StateInfo
from ggp.evaluation.movers import OVER, movers_of
from ggp.evaluation.network.sight.lookout import Lookout
from ggp.evaluation.network.sight.sightings import Sightings
from ggp.geometry.geometry import Geometry
from ggp.runtime.arrays import Ints, IntTable, WordTable
from ggp.runtime.bits import pack_numbers
from ggp.runtime.intrinsics import index
from ggp.runtime.jit import frequent_kernel, inlined
from ggp.runtime.words import word_of

_MOST_SHOWN_MOVES = 1023
_NO_MOVES = LegalMoves(np.zeros((0, 0), np.int32), np.zeros(0, np.int32))
_NOTHING_SHOWN = np.zeros((0, 0), np.int32)


class TurnFacts(NamedTuple):
    """The facts that say whose turn it is. There are no rows if the design knows none."""

    of_role: WordTable  # [role]: packed
    opening: WordTable  # [role]: those that give it its widest choice


class Positions(NamedTuple):
    """Some states as a network takes them."""

    states: WordTable
    movers: Ints  # [state]
    counts: IntTable  # [state, role]: how many of its moves are to get a prior. There may be no rows.
    first_moves: Ints  # [state]: where those start in `moves`
    moves: Ints
    shown_counts: IntTable  # [listing, role]. Each state has a listing of its legal moves, and then one of the rival's.
    shown: IntTable  # [listing, :]
    sightings: Sightings


def wire_turns(geometry: Geometry | None, facts: Sequence[str], seats: Sequence[int]) -> TurnFacts:
    """The turn facts of an engine, whose facts are given in the design's symbols."""
    turns = [geometry.turns[seat] for seat in seats] if geometry and geometry.turns else []
    number_of = {fact: number for number, fact in enumerate(facts)}

    def packed(lists: list[tuple[str, ...]]) -> WordTable:
        return pack_numbers(([number_of[fact] for fact in own if fact in number_of] for own in lists), len(facts))

    return TurnFacts(packed([turn.facts for turn in turns]), packed([turn.opening for turn in turns]))


class PositionMaker:
    """Makes positions of states. It belongs to one thread, and each call overwrites what the last has listed."""

    def __init__(self, engine: Engine, turns: TurnFacts, lookout: Lookout, shows_moves: bool) -> None:
        self._engine = engine
        self._lookout = lookout
        self._turns = turns
        self._stepper = engine.stepper()
        self._simulator = engine.simulator(0) if shows_moves else None
        self._batch = new_batch(0, len(engine.roles))

    def positions(self, states: WordTable, legal: LegalMoves = _NO_MOVES, info: StateInfo | None = None) -> Positions:
        """The positions for states in which play goes on, unless `info` says otherwise."""
        states = np.ascontiguousarray(states)
        if len(self._turns.of_role):
            movers = np.empty(len(states), np.int32)
            _movers_by_facts(self._turns, states, movers)
            if info:
                movers[~info.is_live] = OVER
        else:
            movers = movers_of(self._engine, info or self._stepper.inspect(states))
        sizes = legal.counts.sum(axis=1, dtype=np.int32)
        first_moves = sizes.cumsum(dtype=np.int32) - sizes
        listings = self._listings(states, movers)
        sightings = self._lookout.sightings(states, movers)
        return Positions(states, movers, legal.counts, first_moves, legal.moves, *listings, sightings)

    def _listings(self, states: WordTable, movers: Ints) -> tuple[IntTable, IntTable]:
        """The legal moves of each state, and between two roles those of the same state with the other to move."""
        if not self._simulator or not len(states):
            return _NOTHING_SHOWN, _NOTHING_SHOWN
        if len(self._turns.of_role) == 2:
            states = np.concatenate([states, states])
            _pass_the_turn(self._turns, movers, states[len(movers) :])
        if len(self._batch.goals) < len(states):
            self._batch = new_batch(2 * len(states), len(self._engine.roles), leaf_moves=_MOST_SHOWN_MOVES)
            self._batch.limits[:] = 0
        self._simulator.start_from(states)
        self._simulator.run(self._batch, len(states))
        return self._batch.leaf_counts[: len(states)], self._batch.leaf_moves


@inlined
def shown_count(positions: Positions, listing: int) -> int:
    """How many moves a listing has, as far as they have fitted."""
    count = 0
    for own in positions.shown_counts[index(listing)]:
        count += own
    return int(min(count, positions.shown.shape[1]))


@frequent_kernel
def _movers_by_facts(turns: TurnFacts, states: WordTable, movers: Ints) -> None:
    for state in range(len(states)):
        movers[state] = len(turns.of_role)
        for role in range(len(turns.of_role)):
            for word in range(states.shape[1]):
                if word_of(states, state, word) & word_of(turns.of_role, role, word):
                    movers[state] = role


@frequent_kernel
def _pass_the_turn(turns: TurnFacts, movers: Ints, states: WordTable) -> None:
    """Give each state to the role that does not move. No game need reach what comes out, which is only looked at."""
    for state in range(len(states)):
        rival = 0 if movers[state] == 1 else 1
        for word in range(states.shape[1]):
            others = states[state, word] & ~(turns.of_role[0, word] | turns.of_role[1, word])
            states[state, word] = others | turns.opening[rival, word]
