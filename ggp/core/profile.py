"""`GameProfile`: what random games suggest of a game. What is certain of it is in its `GameTraits`."""

import math
import random
from collections import Counter
from typing import NamedTuple

import numpy as np

from ggp.core.batch import Batch
from ggp.core.engine import Engine
from ggp.core.sampling import random_games, states_after
from ggp.core.stepper import States
from ggp.runtime.arrays import Flags, IntTable
from ggp.runtime.limit import UNLIMITED, Limit

_MOST_GAMES = 1024
_MOST_STATES = 256
_SERIAL_GAMES = 8
_SERIAL_PLIES = 1000  # A serial engine plays more games, as long as they are short enough to fit into these.
_OPENING_SHARE = 0.15
_MOST_OPENING_PLIES = 8


class GameProfile(NamedTuple):
    """What random games have shown. It may decide how a search looks, but no proof may read it."""

    mean_plies: float
    goal_variance: float
    """That of the player whose goals vary most."""
    goal_sum: int | None
    """What the goals of several players always added up to, if they did."""
    usual_goals: tuple[int, ...]
    """The players' goals at the commonest ending."""
    usual_share: float
    """The share of the games that ended with them."""
    is_simultaneous: bool
    """Somewhere, several players had a choice at once."""
    opening_width: float
    """The usual number of moves to choose from in the opening."""
    mean_width: float
    """The mean number of moves of the role that has the most."""
    middles: States
    """States from anywhere along the games, in which play goes on."""
    endings: States
    """States in which games have ended. A serial engine gives none."""

    @property
    def digits(self) -> float:
        """Roughly how many digits the number of the game's lines of play has."""
        return self.mean_plies * math.log10(max(1, self.opening_width))

    @property
    def states(self) -> States:
        """States of all kinds."""
        return np.concatenate([self.middles, self.endings])


def profile_of(engine: Engine, seed: int, limit: Limit = UNLIMITED) -> GameProfile | None:
    """Play random games, and sum them up. None if the time runs out."""
    rng = random.Random(seed)
    games = _whole_games(engine, rng, limit)
    if not games:
        return None
    mean_plies = float(games.plies.mean())
    opening_plies = int(np.clip(_OPENING_SHARE * mean_plies, 1, _MOST_OPENING_PLIES))
    openings = _live_states(engine, range(1, opening_plies + 1), rng, limit)
    middles = _live_states(engine, range(int(mean_plies) + 1), rng, limit)
    if openings is None or middles is None:
        return None
    seats = engine.traits.seats
    counts = engine.stepper().inspect(np.concatenate([openings, middles])).legal_counts
    ((usual_goals, usual_games),) = Counter(map(tuple, games.goals[:, seats].tolist())).most_common(1)
    return GameProfile(
        mean_plies=mean_plies,
        goal_variance=goal_variance(engine, games),
        goal_sum=usual_sum(games.goals[:, seats]),
        usual_goals=usual_goals,
        usual_share=usual_games / len(games.goals),
        is_simultaneous=bool(several_choose(counts[:, seats]).any()),
        opening_width=float(np.median(counts[: len(openings), seats].max(axis=1, initial=0))),
        mean_width=float(counts[len(openings) :].max(axis=1).mean()),
        middles=middles,
        endings=games.end_states[:_MOST_STATES] if engine.vocabulary else middles[:0],
    )


def goal_variance(engine: Engine, games: Batch) -> float:
    """The variance of the goals in a batch, for the player whose goals vary most."""
    return float(games.goals[:, engine.traits.seats].var(axis=0).max(initial=0))


def usual_sum(goals: IntTable) -> int | None:
    """What the goals `[game, player]` of several players always add up to. A sum of 0 only says that nobody scored."""
    sums = np.unique(goals.sum(axis=1))
    return int(sums[0]) if goals.shape[1] > 1 and len(sums) == 1 and sums[0] > 0 else None


def several_choose(legal_counts: IntTable) -> Flags:
    """For each row of `[state, role]`, whether more than one of these roles has a choice."""
    return np.asarray((legal_counts > 1).sum(axis=1) > 1)


def _whole_games(engine: Engine, rng: random.Random, limit: Limit) -> Batch | None:
    simulator = engine.simulator(rng.getrandbits(64))
    if not engine.is_serial:
        return random_games(engine, simulator, min(_MOST_GAMES, engine.playout_batch), limit)
    few = random_games(engine, simulator, _SERIAL_GAMES, limit)
    affordable = int(min(_MOST_STATES, _SERIAL_PLIES / (1 + few.plies.mean()))) if few else 0
    more = random_games(engine, simulator, affordable, limit) if affordable > _SERIAL_GAMES else None
    return more or few


def _live_states(engine: Engine, plies: range, rng: random.Random, limit: Limit) -> States | None:
    """States after any of these numbers of plies. The initial one takes the place of those in which play is over."""
    count = _SERIAL_GAMES if engine.is_serial else _MOST_STATES
    states = states_after(engine, rng.choices(plies, k=count), rng, limit)
    if states is not None:
        states[~engine.stepper().inspect(states).is_live] = engine.pack([engine.initial])
    return states
