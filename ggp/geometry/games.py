"""`SampleGames`: a few random games on the circuit, which are played side by side and kept whole."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ggp.core.engine import Engine
from ggp.core.stepper import LegalMoves
from ggp.runtime.arrays import Flags, FlagTable, IntTable, Longs, WordTable
from ggp.runtime.bits import unpack_flags

_GAMES = 24
_MOST_PLIES = 128
NOBODY = -1


class Ply(NamedTuple):
    """One step of all the games that are still going on."""

    games: Longs
    before: WordTable
    legal: LegalMoves
    moves: IntTable
    after: WordTable


class SampleGames:
    """The same games every time. Their steps are listed ply by ply, and also all in one."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.plies: list[Ply] = []
        self.last_states = engine.pack([engine.initial]).repeat(_GAMES, axis=0)
        self._play()
        self.before = np.concatenate([ply.before for ply in self.plies])
        self.after = np.concatenate([ply.after for ply in self.plies])
        self.moves = np.concatenate([ply.moves for ply in self.plies])
        self.legal = LegalMoves(*map(np.concatenate, zip(*(ply.legal for ply in self.plies), strict=True)))
        chooses = self.legal.counts > 1
        self.movers: Longs = np.where(chooses.sum(axis=1) == 1, chooses.argmax(axis=1), NOBODY)
        """For each step, the one role that had a choice, or NOBODY."""

    def _play(self) -> None:
        stepper = self.engine.stepper()
        rng = np.random.default_rng(0)
        games = np.arange(_GAMES)
        while len(games) and len(self.plies) < _MOST_PLIES:
            legal = stepper.legal_moves(self.last_states[games])
            games = games[legal.is_live]
            legal = legal.only_states(legal.is_live)
            before = self.last_states[games]
            moves = legal.at_random(slice(None), rng)
            self.last_states[games] = stepper.advance(before, moves)
            self.plies.append(Ply(games, before, legal, moves, self.last_states[games]))


def truth_of(facts: Sequence[int], states: WordTable) -> FlagTable:
    """`[state, fact]`: whether each of some facts holds."""
    return unpack_flags(states).take(np.array(facts, np.intp), axis=1)


def may_change(engine: Engine) -> Flags:
    """For each fact, whether it is not certain to stay as it starts."""
    assert engine.trace
    facts = engine.trace.facts
    return np.asarray((facts != facts[0]).any(axis=0))
