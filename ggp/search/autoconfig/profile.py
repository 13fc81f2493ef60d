"""What random games of a game are like."""

import math
import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ggp.core.batch import Batch, new_batch
from ggp.core.engine import Engine, Simulator
from ggp.runtime.limit import Limit
from ggp.search.mcts.tree import NONE

_CIRCUIT_GAMES = 1024
_PROVER_GAMES = 8
# Short games are played more often.
_MOST_PROVER_GAMES = 256
_PROVER_PLIES = 1000
_OPENING_PLIES = 6
_DIGITS_OF_A_LARGE_GAME = 8  # Of its number of lines.


class GameProfile(NamedTuple):
    """What random games have shown. It may decide how a search looks, but never proves or prunes."""

    mean_plies: float
    goal_variance: float
    goal_sum: int
    """What the goals of several players always added up to, or NONE."""
    is_simultaneous: bool
    """In the opening, several players have a choice at once."""
    opening_width: float
    """The usual number of moves to choose from there."""
    is_graded: bool
    """There are more goals than for a win, a draw and a loss."""

    @property
    def is_large(self) -> bool:
        """Whether it has too many lines for a search to solve it."""
        return self.mean_plies * math.log10(max(1, self.opening_width)) > _DIGITS_OF_A_LARGE_GAME


def random_games(engine: Engine, simulator: Simulator, limit: Limit, games: int = 0) -> Batch | None:
    """A batch of whole games. None if it was stopped."""
    games = games or (_PROVER_GAMES if engine.is_serial else min(_CIRCUIT_GAMES, engine.playout_batch))
    batch = new_batch(games, len(engine.roles))
    simulator.start_from(engine.pack([engine.initial]))
    return batch if simulator.run(batch, games, limit) else None


def goal_variance(engine: Engine, batch: Batch) -> float:
    """The variance of the goals in a batch, for the player whose goals vary most."""
    return float(batch.goals[:, engine.traits.seats].var(axis=0).max(initial=0))


def profile_of(engine: Engine, seed: int, limit: Limit) -> GameProfile | None:
    """Play random games, and sum them up. None if it was stopped."""
    batch = random_games(engine, engine.simulator(seed), limit)
    if not batch:
        return None
    games = int(min(_MOST_PROVER_GAMES, _PROVER_PLIES / (1 + batch.plies.mean())))
    if engine.is_serial and games > _PROVER_GAMES:
        batch = random_games(engine, engine.simulator(seed), limit, games) or batch
    goals = batch.goals[:, engine.traits.seats]
    sums = np.unique(goals.sum(axis=1))
    goal_sum = int(sums[0]) if goals.shape[1] > 1 and len(sums) == 1 and sums[0] > 0 else NONE
    opening = list(_opening_choices(engine, random.Random(seed)))
    return GameProfile(
        mean_plies=float(batch.plies.mean()),
        goal_variance=goal_variance(engine, batch),
        goal_sum=goal_sum,
        is_simultaneous=any(sum(count > 1 for count in counts) > 1 for counts in opening),
        opening_width=float(np.median([max(counts, default=0) for counts in opening] or [0])),
        is_graded=len(np.unique(goals)) > 3,
    )


def _opening_choices(engine: Engine, rng: random.Random) -> Iterator[list[int]]:
    state = engine.initial
    for _ in range(_OPENING_PLIES):
        if engine.is_terminal(state) or not all(legal := engine.legal(state)):
            return
        yield [len(legal[role]) for role in engine.traits.seats]
        state = engine.advance(state, list(map(rng.choice, legal)))
