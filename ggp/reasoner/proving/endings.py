"""How the goals of a game can go together, as far as that is proven: a fixed sum, or what a win leaves the others."""

import dataclasses
import itertools
import weakref
from collections.abc import Iterator
from functools import cached_property
from typing import TypeAlias

import numpy as np

from ggp.core.engine import Engine
from ggp.core.graph import StateGraph, small_graph
from ggp.reasoner.proving.formula import Undecided
from ggp.reasoner.proving.outline import goals_in_outline
from ggp.reasoner.proving.reachable import Reachable
from ggp.runtime.arrays import DoubleTable, IntCube, IntTable
from ggp.runtime.limit import UNLIMITED, Limit

_Goals: TypeAlias = tuple[int, ...]

_MOST_SURPRISES = 24
_EFFORT = 80  # A hopeless proof, as at Hex, gets slower with each slice, and few others need so many.
_LEAST_GATES_OF_A_COUNT = 1000  # With fewer, clingo does as well by itself.
_LISTING_SHARE = 0.4
_proven: "weakref.WeakKeyDictionary[Engine, Endings]" = weakref.WeakKeyDictionary()


@dataclasses.dataclass(frozen=True, eq=False)
class Endings:
    """All the ways in which a game can end, dead ends included, and perhaps more. Nothing here rests on a sample."""

    ranges: IntTable  # [role, lowest or highest]: 0 is always within, as a role without a goal gets that.
    players: list[int]
    possible: IntTable | None = None  # [ending, player]: their goals. None if no more than the ranges is known.
    is_small: bool = False
    """Whether the endings were read from the game's `small_graph`."""

    @cached_property
    def sums(self) -> tuple[int, int]:
        """The least and the most that the players' goals add up to."""
        goals = self.ranges[self.players].T if self.possible is None else self.possible
        sums = goals.sum(axis=1)
        return int(sums.min()), int(sums.max())

    @property
    def fixed_sum(self) -> int | None:
        least, most = self.sums
        return least if least == most and len(self.players) > 1 else None

    @property
    def is_duel(self) -> bool:
        """Whether the game has two players, and one's gain is the other's loss."""
        return len(self.players) == 2 and self.fixed_sum is not None

    @cached_property
    def endless(self) -> DoubleTable:
        """`[role, least or most]`: what play that never ends may be worth, since the rules do not say.

        That is anything from a role's lowest goal up to an even share, which is 50 for two players and 0 for one.
        """
        lowest = self.ranges[:, 0]
        share = lowest + np.diff(self.ranges)[:, 0] / max(1, len(self.players))
        return np.column_stack([lowest, share if len(self.players) > 1 else lowest]).astype(np.float64)

    @cached_property
    def most_in_all(self) -> float:
        """The most that the players can expect together. One can expect this, less what the others are sure of."""
        least, most = self.endless[self.players].T
        return float((least.sum() + most - least).max(initial=self.sums[1]))

    @cached_property
    def wins(self) -> IntCube:
        """`[winner, role, lowest or highest]`: the goals, given that a player gets its highest."""
        wins = np.tile(self.ranges, (len(self.ranges), 1, 1))
        for place, winner in enumerate(self.players):
            highest = self.ranges[winner, 1]
            wins[winner, winner] = highest
            if self.possible is not None:
                won = self.possible[self.possible[:, place] == highest]
                if len(won):
                    wins[winner, self.players] = np.column_stack([won.min(axis=0), won.max(axis=0)])
        return wins

    def narrow(self, bounds: DoubleTable) -> DoubleTable:
        """The bounds `[role, low or high]` on expected goals that follow from these."""
        bounds = bounds.clip(self.ranges[:, :1], self.ranges[:, 1:])
        for winner in self.players:
            if bounds[winner, 0] >= self.ranges[winner, 1]:
                bounds = bounds.clip(self.wins[winner, :, :1], self.wins[winner, :, 1:])
        low, high = bounds[self.players].T
        bounds[self.players, 1] = np.maximum(low, np.minimum(high, self.most_in_all - low.sum() + low))
        return bounds


def unproven_endings(engine: Engine) -> Endings:
    """What the goals that stand in the rules tell by themselves."""
    ranges = np.array([engine.goal_range(role) for role in range(len(engine.roles))], np.int32)
    return Endings(ranges, engine.traits.seats)


def endings_in(engine: Engine, graph: StateGraph) -> Endings:
    """The endings of a game whose states are all listed."""
    unproven = unproven_endings(engine)
    goals = graph.goals[graph.is_over][:, unproven.players]
    return Endings(unproven.ranges, unproven.players, np.unique(goals, axis=0)) if goals.size else unproven


def prove_endings(engine: Engine, limit: Limit = UNLIMITED) -> Endings:
    """What can be proven in time, by listing a small game, in outline, or by induction.

    A finished proof is kept with the engine.
    """
    if engine in _proven:
        return _proven[engine]
    for_listing = limit.share(_LISTING_SHARE)
    graph = small_graph(engine, for_listing)
    if graph:
        return _proven.setdefault(engine, dataclasses.replace(endings_in(engine, graph), is_small=True))
    is_final = not for_listing.is_up  # With more time, a list might tell more than induction does.
    endings = _in_outline(engine, limit)
    if endings.is_duel:
        return _proven.setdefault(engine, endings) if is_final else endings
    try:
        for possible in _by_induction(engine, endings, limit):
            endings = Endings(endings.ranges, endings.players, np.array(possible, np.int32))
    except Undecided:
        is_final = not limit.is_timed
    return _proven.setdefault(engine, endings) if is_final else endings


def _in_outline(engine: Engine, limit: Limit) -> Endings:
    """What the gates nearest to the goals prove. Past a limit of the sheet there may be any endings."""
    unproven = unproven_endings(engine)
    vocabulary = engine.vocabulary
    if len(unproven.players) < 2 or not (engine.propnet and vocabulary) or any(map(engine.is_stop, vocabulary.moves)):
        return unproven
    try:
        return dataclasses.replace(unproven, possible=np.array(goals_in_outline(engine, limit), np.int32))
    except Undecided:
        return unproven


def _by_induction(engine: Engine, unproven: Endings, limit: Limit) -> Iterator[list[_Goals]]:
    """Ever shorter lists of the possible endings. It starts from the likely ones, and adds any that it cannot rule out.

    That a game never ends with no goal for anybody is often the hardest part, so that comes last.
    """
    if len(unproven.players) < 2:
        return
    reachable = Reachable(engine, limit, _EFFORT)
    assert engine.propnet and engine.vocabulary
    if len(engine.propnet.cone(engine.propnet.goals)) > _LEAST_GATES_OF_A_COUNT:
        reachable.tabulate(engine.propnet.goals)
    formula = reachable.formula
    stops = list(itertools.compress(reachable.state.legal, map(engine.is_stop, engine.vocabulary.moves)))
    if stops and reachable.example([formula.any_of(stops)]) is not None:
        return  # Past a limit of the sheet there may be any endings.
    goal_is = [reachable.state.goal_is(engine.vocabulary.goals, role) for role in unproven.players]
    watched = [literal for own in goal_is for literal in own.values()]

    def ends_with(goals: _Goals) -> list[int]:
        return [own[goal] for own, goal in zip(goal_is, goals, strict=True)]

    likely = _likely_endings(engine, reachable, goal_is)
    nothing = (0,) * len(goal_is)
    possible = sorted({*likely, nothing})
    is_known = [formula.all_of(ends_with(goals)) for goals in possible]
    while (found := reachable.example([reachable.state.is_over, -formula.any_of(is_known)], watched)) is not None:
        if len(possible) > len(likely) + _MOST_SURPRISES:
            return
        possible.append(tuple(next(goal for goal, literal in own.items() if literal in found) for own in goal_is))
        is_known.append(formula.all_of(ends_with(possible[-1])))
    yield possible
    if likely and nothing not in likely and reachable.example([reachable.state.is_over, *ends_with(nothing)]) is None:
        yield [goals for goals in possible if goals != nothing]


def _likely_endings(engine: Engine, reachable: Reachable, goal_is: list[dict[int, int]]) -> list[_Goals]:
    """The endings of random games. If two players always shared one sum, the other ways to share it are added."""
    info = engine.stepper().inspect(reachable.sample)
    seen = set(map(tuple, info.goals[~info.is_live][:, engine.traits.seats].tolist()))
    sums = set(map(sum, seen))
    if len(goal_is) == 2 and len(sums) == 1:
        (total,) = sums
        seen |= {(goal, total - goal) for goal in goal_is[0] if total - goal in goal_is[1]}
    return sorted(seen)
