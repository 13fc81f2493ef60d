"""Random play: the source of all that is sampled of a game. A sample may order a search, but never proves or prunes."""

import itertools
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ggp.core.batch import Batch, new_batch
from ggp.core.engine import Engine, Facts, Simulator
from ggp.core.stepper import States
from ggp.core.terms import Term
from ggp.runtime.limit import Limit


class RandomStep(NamedTuple):
    """One step of a random game."""

    before: Facts
    legal: tuple[tuple[Term, ...], ...]
    moves: tuple[Term, ...]
    after: Facts


def random_steps(engine: Engine, rng: random.Random) -> Iterator[RandomStep]:
    """The steps of one random game, made one at a time. The caller decides when a long game has gone on enough."""
    state = engine.initial
    while not engine.is_terminal(state):
        legal = engine.legal(state)
        if not all(legal):
            return
        moves = tuple(rng.choice(own) for own in legal)
        following = engine.advance(state, moves)
        yield RandomStep(state, legal, moves, following)
        state = following


def random_games(engine: Engine, simulator: Simulator, games: int, limit: Limit) -> Batch | None:
    """A batch of whole games, with their last states where the engine can give those. None if the time runs out."""
    initial = engine.pack([engine.initial])
    batch = new_batch(games, len(engine.roles), end_words=initial.shape[1] if engine.vocabulary else 0)
    simulator.start_from(initial)
    return batch if simulator.run(batch, games, limit) else None


def states_after(engine: Engine, plies: Sequence[int], rng: random.Random, limit: Limit) -> States | None:
    """For each number of plies, the state of a random game by then, which may be over. None if the time runs out."""
    if not engine.vocabulary:
        states = [_state_after(engine, count, rng, limit) for count in plies]
        return None if limit.is_up else engine.pack(states)
    initial = engine.pack([engine.initial])
    batch = new_batch(len(plies), len(engine.roles), end_words=initial.shape[1])
    batch.limits[:] = plies
    simulator = engine.simulator(rng.getrandbits(64))
    simulator.start_from(initial)
    return np.asarray(batch.end_states) if simulator.run(batch, len(plies), limit) else None


def _state_after(engine: Engine, plies: int, rng: random.Random, limit: Limit) -> Facts:
    state = engine.initial
    for step in itertools.islice(random_steps(engine, rng), 0 if limit.is_up else plies):
        state = step.after
        if limit.is_up:
            break
    return state
