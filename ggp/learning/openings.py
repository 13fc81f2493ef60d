"""`Openings`: the states in which games of self-play begin.

Most are a few random moves in. Some lie anywhere along random games, where one side is often far ahead. Where random
play hardly ever scores, some lie just before the few endings in which it did.
"""

import random

import numpy as np

from ggp.core.batch import CUT_OFF, new_batch
from ggp.core.engine import Engine
from ggp.core.profile import GameProfile
from ggp.core.sampling import states_after
from ggp.runtime.arrays import IntTable, WordTable
from ggp.runtime.limit import UNLIMITED, Limit

_STOCK = 384
_MOST_RANDOM_PLIES = 6
_SHARE_ANYWHERE = 0.1
_SHARE_NEAR_ENDINGS = 0.35
_RARE_FROM = 0.85  # Other endings are rare if this share of the random games ends with the usual goals.
_ENOUGH_LINES = 200
_LONGEST_LINE = 512
_MOST_GATES_TO_FIND_LINES = 2e9
_GATES_TO_READ_A_BATCH = 200_000  # However short and cheap its games are.


def rare_lines(engine: Engine, profile: GameProfile, seed: int, limit: Limit) -> list[IntTable]:
    """The joint moves of random games that end with unusual goals. None are looked for where those are common."""
    if profile.usual_share < _RARE_FROM:
        return []
    lines: list[IntTable] = []
    seats = engine.traits.seats
    batch = new_batch(engine.search_batch, len(engine.roles), trail_plies=_LONGEST_LINE)
    batch.limits[:] = _LONGEST_LINE
    simulator = engine.simulator(seed)
    simulator.start_from(engine.pack([engine.initial]))
    gates = engine.ply_cost * profile.mean_plies + _GATES_TO_READ_A_BATCH
    for _ in range(1 + int(_MOST_GATES_TO_FIND_LINES / gates)):
        if len(lines) >= _ENOUGH_LINES or limit.is_up or not simulator.run(batch, len(batch.goals), limit):
            break
        is_rare = (batch.goals[:, seats] != profile.usual_goals).any(axis=1) & (batch.endings != CUT_OFF)
        lines += [batch.trails[game, : batch.plies[game]].copy() for game in np.flatnonzero(is_rare)]
    return lines


class Openings:
    """A source of states in which play goes on. Games that are played side by side keep in step in a round of turns."""

    def __init__(
        self, engine: Engine, profile: GameProfile, lines: list[IntTable], round_length: int, rng: np.random.Generator
    ) -> None:
        """`lines` lead to rare endings."""
        self._engine = engine
        self._mean_plies = int(profile.mean_plies)
        self._lines = lines
        self._round_length = round_length
        self._rng = rng
        self._stepper = engine.stepper()
        self._stocks: dict[int, WordTable] = {}

    def anywhere(self, count: int) -> WordTable:
        """About so many states from all along random games, at the start of a round."""
        near = int(_SHARE_NEAR_ENDINGS * count) if self._lines else 0
        return self._mixed(self._after(0, self._mean_plies, count - near), self._near_endings(0, near))

    def at_ply(self, ply: int, count: int) -> WordTable:
        """States for new games, at the same place in the round as a ply."""
        place = ply % self._round_length
        stock = self._stocks[place] if place in self._stocks else self._fresh(place)
        while len(stock) < count:
            stock = np.concatenate([stock, self._fresh(place)])
        states, self._stocks[place] = np.split(stock, [count])
        return states

    def _fresh(self, place: int) -> WordTable:
        near = int(_SHARE_NEAR_ENDINGS * _STOCK) if self._lines else 0
        anywhere = int(_SHARE_ANYWHERE * _STOCK)
        return self._mixed(
            self._after(place, min(_MOST_RANDOM_PLIES, self._mean_plies // 4), _STOCK - near - anywhere),
            self._after(place, self._mean_plies, anywhere),
            self._near_endings(place, near),
        )

    def _mixed(self, *parts: WordTable) -> WordTable:
        """Those of some states in which play goes on, in a random order, or else the initial one."""
        states = np.concatenate(parts)
        live = self._rng.permutation(states[self._stepper.inspect(states).is_live])
        return live if len(live) else self._engine.pack([self._engine.initial])

    def _after(self, place: int, most_plies: int, count: int) -> WordTable:
        plies = self._rng.choice(range(place, max(place, most_plies) + 1, self._round_length), count)
        states = states_after(self._engine, plies.tolist(), random.Random(int(self._rng.integers(2**63))), UNLIMITED)
        assert states is not None
        return states

    def _near_endings(self, place: int, count: int) -> WordTable:
        """States along the lines. One is as likely to be 1 or 2 plies from the end as 10 to 20."""
        initial = self._engine.pack([self._engine.initial])
        batch = new_batch(count, len(self._engine.roles), path_plies=_LONGEST_LINE, end_words=initial.shape[1])
        for game in range(count):
            line = self._lines[self._rng.integers(len(self._lines))]
            ply = len(line) - int(len(line) ** self._rng.random())
            ply = max(0, ply - (ply - place) % self._round_length)
            batch.paths[:ply, :, game] = line[:ply]
            batch.path_lengths[game] = ply
            batch.limits[game] = ply
        simulator = self._engine.simulator(0)
        simulator.start_from(initial)
        simulator.run(batch, count)
        return batch.end_states
