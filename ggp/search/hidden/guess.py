"""Something to play from when no state that fits the percepts has been found."""

import random
from collections.abc import Sequence

from ggp.reasoner.engine import Engine, Facts
from ggp.reasoner.sight import Sight

_TRIES_ON_THE_CIRCUIT, _TRIES_ON_THE_PROVER = 64, 8


def guess_after(engine: Engine, states: Sequence[Facts], seat: int, sight: Sight, rng: random.Random) -> list[Facts]:
    """Of some random successors, those that contradict the sight least. The same states if play ends in all."""
    misfits: dict[Facts, int] = {}
    for _ in range(_TRIES_ON_THE_CIRCUIT if engine.search_lanes > 1 else _TRIES_ON_THE_PROVER):
        if all(legal := engine.legal(state := rng.choice(states))):
            moves = [rng.choice(own) for own in legal]
            moves[seat] = sight.move if sight.move in legal[seat] else moves[seat]
            wrong_percepts = set(engine.percepts(state, moves, seat)) ^ set(sight.percepts or ())
            if not engine.is_terminal(following := engine.advance(state, moves)):
                misfits[following] = len(wrong_percepts) + (moves[seat] != sight.move)
    least = min(misfits.values(), default=0)
    return [state for state, misfit in misfits.items() if misfit == least] or list(states)
