"""The facts that say whose turn it is."""

from collections.abc import Collection

import numpy as np

from ggp.geometry.games import NOBODY, SampleGames, truth_of
from ggp.geometry.geometry import Turn
from ggp.runtime.bits import unpack_flags

_LEAST_SHARE = 0.15  # The number of a step tells the mover too, but each holds only once.


def find_turns(games: SampleGames, on_the_board: Collection[str]) -> tuple[Turn, ...]:
    """A turn for each role, if the facts told the mover in every step of the sample."""
    assert games.engine.vocabulary
    texts = games.engine.vocabulary.facts
    counts = games.legal.counts
    if ((counts > 1).sum(axis=1) > 1).any():
        return ()
    seen = np.flatnonzero(unpack_flags(np.bitwise_or.reduce(games.before))).tolist()
    facts = [fact for fact in seen if texts[fact] not in on_the_board]
    holds = truth_of(facts, games.before)
    turns = []
    for role in range(counts.shape[1]):
        own = holds[games.movers == role]
        others = holds[(games.movers != role) & (games.movers != NOBODY)]
        tells = (own.sum(axis=0) > _LEAST_SHARE * len(own)) & ~others.any(axis=0)
        if not own[:, tells].any(axis=1).all():
            return ()
        at_its_widest = tells & holds[counts[:, role].argmax()]
        turns.append(Turn(*(tuple(texts[facts[i]] for i in np.flatnonzero(kept)) for kept in (tells, at_its_widest))))
    return tuple(turns)
