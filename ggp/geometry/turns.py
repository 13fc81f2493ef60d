"""The facts that say whose turn it is."""

from collections.abc import Collection

import numpy as np

from ggp.geometry.games import NOBODY, SampleGames, truth_of
from ggp.geometry.geometry import Turn
from ggp.runtime.arrays import Flags, FlagTable
from ggp.runtime.bits import unpack_flags

_LEAST_SHARE = 0.15  # The number of a step tells the mover too, but each holds only once.
_MOST_EXCEPTIONS = 0.05  # A fact may name the last to move, who goes on after a capture now and then.


def find_turns(games: SampleGames, on_the_board: Collection[str]) -> tuple[Turn, ...]:
    """A turn for each role, if the facts told the mover in every step of the sample, or else in nearly all."""
    if ((games.legal.counts > 1).sum(axis=1) > 1).any():
        return ()
    return _turns(games, on_the_board, 0) or _turns(games, on_the_board, _MOST_EXCEPTIONS)


def _turns(games: SampleGames, on_the_board: Collection[str], exceptions: float) -> tuple[Turn, ...]:
    assert games.engine.vocabulary
    texts = games.engine.vocabulary.facts
    counts = games.legal.counts
    seen = np.flatnonzero(unpack_flags(np.bitwise_or.reduce(games.before))).tolist()
    facts = [fact for fact in seen if texts[fact] not in on_the_board]
    holds = truth_of(facts, games.before)
    turns = []
    for role in range(counts.shape[1]):
        own = holds[games.movers == role]
        others = holds[(games.movers != role) & (games.movers != NOBODY)]
        tells = (own.sum(axis=0) > _LEAST_SHARE * len(own)) & (others.sum(axis=0) <= exceptions * own.sum(axis=0))
        tells[tells] = ~_are_outdone(own[:, tells])
        if (~own[:, tells].any(axis=1)).sum() > exceptions * len(own):
            return ()
        at_its_widest = tells & holds[np.where(holds[:, tells].any(axis=1), counts[:, role], 0).argmax()]
        turns.append(Turn(*(tuple(texts[facts[i]] for i in np.flatnonzero(kept)) for kept in (tells, at_its_widest))))
    return tuple(turns)


def _are_outdone(holds: FlagTable) -> Flags:
    """For each fact, whether another holds whenever it does, and more often. That sets aside a short game's steps."""
    together = holds.T.astype(np.int64) @ holds
    counts = together.diagonal()
    return np.asarray(((together == counts[:, None]) & (counts > counts[:, None])).any(axis=1))
