"""Fitting a linear value to random playouts.

Facts that differ in some arguments alone, such as a white pawn on any square, share a further weight. So the worth
of a piece is learnt from all the squares together, long before that of any one square.
"""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ggp.core.batch import CUT_OFF, MAX_PLIES, new_batch
from ggp.core.engine import Engine, Simulator
from ggp.core.terms import parts_of
from ggp.runtime.arrays import Doubles, Floats, FloatTable, Ints, Longs, WordTable
from ggp.runtime.limit import Limit
from ggp.search.mcts.linear_value import add_to_facts, weigh_states

SNAPSHOTS = 10
"""The states that are taken from a game of the mean length."""
_MOST_ARGUMENTS = 5
_FACT_PENALTY = 300.0
_FAMILY_PENALTY = 60.0
_LOOKING_FURTHER = 0.5  # The lambda of TD(lambda), for each snapshot.
_PASSES = 4
_STEPS_A_PASS = 8


class Samples(NamedTuple):
    """States from along random games."""

    states: WordTable
    following: Ints  # [state]: the next one of its game, which comes later in the list, or -1
    goals: FloatTable  # [state, role]: at the end of its game
    depths: Ints  # [state]: how many of its game come before it


def sample_games(
    engine: Engine, simulator: Simulator, games: int, plies: tuple[int, int], limit: Limit
) -> Samples | None:
    """Play games, and keep states from along them.

    `plies` are those to the first state, and from each to the next. None if it was stopped.
    """
    states = engine.pack([engine.initial])
    batch = new_batch(games, len(engine.roles), end_words=states.shape[1])
    goals = np.zeros(batch.goals.shape, np.float32)
    playing = np.arange(games)
    stages = list[tuple[WordTable, Longs]]()
    while len(playing):
        is_last = len(stages) == 3 * SNAPSHOTS
        batch.limits[:] = MAX_PLIES if is_last else plies[1] if stages else plies[0]
        simulator.start_from(states)
        if not simulator.run(batch, len(playing), limit) or limit.is_up:
            return None
        goals[playing] = batch.goals[: len(playing)]
        goes_on = (batch.endings[: len(playing)] == CUT_OFF) & (not is_last)
        states = batch.end_states[: len(playing)][goes_on]
        playing = playing[goes_on]
        stages.append((states, playing))
    game_of = np.concatenate([playing for _, playing in stages])
    depths = np.repeat(np.arange(len(stages), dtype=np.int32), [len(playing) for _, playing in stages])
    by_game = np.argsort(game_of, kind="stable")
    following = np.full(len(game_of), -1, np.int32)
    following[by_game[:-1]] = np.where(np.diff(game_of[by_game]) == 0, by_game[1:], -1)
    return Samples(np.concatenate([states for states, _ in stages]), following, goals[game_of], depths)


def join(parts: Sequence[Samples]) -> Samples:
    """Several sets of samples as one."""
    offsets = itertools.accumulate((len(part.states) for part in parts), initial=0)
    shifted = [
        part._replace(following=np.where(part.following < 0, -1, part.following + offset))
        for part, offset in zip(parts, offsets, strict=False)
    ]
    return Samples(*map(np.concatenate, zip(*shifted, strict=True)))


def families(facts: Sequence[str]) -> tuple[Ints, Ints]:
    """Pairs of a fact and a family that it is in. Each fact is also a family of its own, with its own number."""
    members: dict[tuple[str, ...], list[int]] = {(fact,): [number] for number, fact in enumerate(facts)}
    for number, parts in enumerate(map(parts_of, facts)):
        if 2 < len(parts) <= 1 + _MOST_ARGUMENTS:
            for pattern in itertools.islice(itertools.product(*((part, "?") for part in parts[1:])), 1, None):
                members.setdefault((parts[0], *pattern), []).append(number)
    distinct = dict.fromkeys(map(tuple, members.values()))
    pairs = np.array([(fact, family) for family, own in enumerate(distinct) for fact in own], np.int32).reshape(-1, 2)
    return pairs[:, 0], pairs[:, 1]


class Fit:
    """Ridge regression by conjugate gradients, on targets that look ahead to its own later values."""

    def __init__(self, facts: Sequence[str], samples: Samples) -> None:
        self._samples = samples
        self._facts = len(facts)
        self._member, self._family = families(facts)
        counts = self._to_families(np.ones(len(samples.states), np.float32))
        shares = counts[: self._facts] / len(samples.states)
        self._penalty = np.where(np.arange(len(counts)) < self._facts, _FACT_PENALTY, _FAMILY_PENALTY)
        variances = np.bincount(self._family, (shares * (1 - shares))[self._member])
        self._scale = 1 / (len(samples.states) * variances + self._penalty)

    def weights(self, role: int, limit: Limit) -> tuple[Floats, float]:
        """For each fact, and the offset. It may be stopped at any time."""
        solution = np.zeros(len(self._penalty))
        targets = self._samples.goals[:, role].copy()
        for number in range(_PASSES):
            if number and not limit.is_up:
                targets = self._targets(role, self._centred(solution) + targets.mean())
            self._improve(solution, targets - targets.mean(), limit)
        return self._fact_weights(solution), float(targets.mean() - self._values(solution).mean())

    def _targets(self, role: int, values: Floats) -> Floats:
        following = self._samples.following
        targets = self._samples.goals[:, role].copy()
        values = values.clip(targets.min(), targets.max())
        for depth in range(self._samples.depths.max(), -1, -1):
            own = np.flatnonzero((self._samples.depths == depth) & (following >= 0))
            targets[own] = (1 - _LOOKING_FURTHER) * values[following[own]] + _LOOKING_FURTHER * targets[following[own]]
        return targets

    def _improve(self, solution: Doubles, targets: Floats, limit: Limit) -> None:
        if limit.is_up:
            return
        residual = self._to_families(targets - self._centred(solution)) - self._penalty * solution
        direction = self._scale * residual
        size = residual @ direction
        for _ in range(_STEPS_A_PASS):
            if size <= 0 or limit.is_up:
                return
            change = self._to_families(self._centred(direction)) + self._penalty * direction
            length = size / (direction @ change)
            solution += length * direction
            residual -= length * change
            previous = size
            size = residual @ (self._scale * residual)
            direction = self._scale * residual + size / previous * direction

    def _fact_weights(self, solution: Doubles) -> Floats:
        return np.bincount(self._member, solution[self._family], self._facts).astype(np.float32)

    def _values(self, solution: Doubles) -> Floats:
        weigh_states(
            self._samples.states,
            self._fact_weights(solution),
            values := np.empty(len(self._samples.states), np.float32),
        )
        return values

    def _centred(self, solution: Doubles) -> Floats:
        values = self._values(solution)
        return np.asarray(values - values.mean())

    def _to_families(self, amounts: Floats) -> Doubles:
        add_to_facts(self._samples.states, amounts.astype(np.float32), sums := np.zeros(self._facts, np.float32))
        return np.bincount(self._family, sums[self._member]).astype(np.float64)
