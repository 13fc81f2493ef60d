"""Supplies: things that a game runs out of, such as empty cells, pegs, or the steps that pawns have left to go.

If no step adds to a supply and every choice takes from it, a match has no more choices than the supply has items at
the start. Random steps suggest supplies. Until `Reachable` has proven one, it is only a guess.
In proofs of termination, the size of a supply is called a ranking function.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.optimize import LinearConstraint, milp
from scipy.sparse import csr_array

from ggp.core.engine import Engine
from ggp.reasoner.proving.formula import Formula
from ggp.reasoner.proving.invariants import groups_of
from ggp.reasoner.proving.states import SymbolicState
from ggp.runtime.arrays import Flags, FlagTable, Longs, WordTable
from ggp.runtime.bits import unpack_flags

_STEPS_PER_STATE = 8
_MOST_ITEMS = 50_000
_MOST_NODES = 20


class Item(NamedTuple):
    """One thing that can be used up. It is left while any of its facts is true, or else while none is."""

    facts: tuple[int, ...]
    is_left_while_true: bool

    def is_left_in(self, is_true: FlagTable) -> Flags:
        """Whether the item is left in each of some states, given as `[fact, state]`."""
        return np.asarray(is_true[list(self.facts)].any(axis=0) == self.is_left_while_true)

    def is_left(self, formula: Formula, facts: Sequence[int]) -> int:
        """The literal that says that the item is left, given those of a state's facts."""
        holds = formula.any_of(facts[fact] for fact in self.facts)
        return holds if self.is_left_while_true else -holds


Supply: TypeAlias = tuple[Item, ...]
"""The items of a supply. An item counts as often as it is listed."""


class SampledSteps(NamedTuple):
    """Some steps of a game. The first is from its initial state."""

    before: FlagTable  # [fact, step]
    after: FlagTable  # [fact, step]
    has_choice: Flags  # [step]

    def taken(self, item: Item) -> Longs:
        """1 for each step that uses the item up, and -1 for each that brings it back."""
        return item.is_left_in(self.before).astype(np.int64) - item.is_left_in(self.after)

    def size_of(self, supply: Supply) -> int:
        """How many items a supply has at the start."""
        return sum(int(item.is_left_in(self.before[:, :1])[0]) for item in supply)

    def with_one_more(self, before: Sequence[bool], after: Sequence[bool], has_choice: bool) -> "SampledSteps":
        return SampledSteps(
            np.column_stack([self.before, before]),
            np.column_stack([self.after, after]),
            np.append(self.has_choice, has_choice),
        )


def random_steps(engine: Engine, states: WordTable, roles: Sequence[int]) -> SampledSteps:
    """A few steps on from each of these states, with whether any of these roles has a choice."""
    stepper = engine.stepper()
    rng = np.random.default_rng(0)
    before = []
    after = []
    has_choice = []
    for _ in range(_STEPS_PER_STATE):
        legal = stepper.legal_moves(states)
        live = np.flatnonzero(legal.is_live)
        if not len(live):
            break
        before.append(states[live])
        states = stepper.advance(states[live], legal.at_random(live, rng))
        after.append(states)
        has_choice.append((legal.counts[live][:, list(roles)] > 1).any(axis=1))
    old, new = (unpack_flags(np.concatenate(part), len(stepper.facts)).T.copy() for part in (before, after))
    return SampledSteps(old, new, np.concatenate(has_choice))


def guess_supplies(facts: Sequence[str], steps: SampledSteps) -> list[Supply]:
    """The supplies of a plain form that fit the steps, the smallest first."""
    candidates = dict.fromkeys(filter(None, _plain_supplies(facts, steps)))
    fitting = [supply for supply in candidates if (sum(map(steps.taken, supply)) >= steps.has_choice).all()]
    return sorted(fitting, key=steps.size_of)


def guess_weighted_supply(steps: SampledSteps) -> Supply | None:
    """The smallest supply that fits the steps if a fact may stand for many items, found by an integer program."""
    changes = csr_array(steps.after.T.astype(np.int8) - steps.before.T)
    costs = steps.before[:, 0] + 1 / _MOST_ITEMS  # Of the supplies that are as small at the start, the plainest.
    shrinks = LinearConstraint(changes, ub=-steps.has_choice.astype(np.float64))
    result = milp(costs, constraints=shrinks, integrality=1, options={"node_limit": _MOST_NODES, "mip_rel_gap": 0.05})
    if result.x is None or result.x.sum() > _MOST_ITEMS:
        return None
    weights = np.rint(result.x).astype(np.int64)
    return tuple(Item((fact,), True) for fact in np.repeat(np.arange(len(weights)), weights).tolist())


def fails_to_shrink(supply: Supply, step: SymbolicState, has_choice: int) -> int:
    """The literal that says that a step adds to the supply, or is a choice that takes nothing from it."""
    formula = step.formula
    gained_or_not_lost = []
    for item, count in Counter(supply).items():
        old = item.is_left(formula, step.facts)
        new = item.is_left(formula, step.next_facts)
        gained_or_not_lost += [formula.all_of([-old, new]), -formula.all_of([old, -new])] * count
    grows = formula.at_least(len(supply) + 1, gained_or_not_lost)
    lasts = formula.at_least(len(supply), gained_or_not_lost)
    return formula.any_of([grows, formula.all_of([has_choice, lasts])])


def _plain_supplies(facts: Sequence[str], steps: SampledSteps) -> Iterator[Supply]:
    rises = (steps.after & ~steps.before).max(axis=1)
    falls = (steps.before & ~steps.after).max(axis=1)
    for groups in groups_of(facts):
        for is_left_while_true in (True, False):
            # There may be an item for each group, such as a cell with any content.
            yield tuple(Item(group, is_left_while_true) for group in groups)
            # Or there may be one for each fact of one group, such as the cells with one content.
            for group in groups:
                if (falls if is_left_while_true else rises)[list(group)].any():
                    yield tuple(Item((fact,), is_left_while_true) for fact in group)
    # All the facts that were not seen to change back, for a game whose choices use up things of several kinds.
    is_true = steps.before[:, 0]
    one_way = np.flatnonzero(np.where(is_true, ~rises, ~falls))
    yield tuple(Item((fact,), bool(is_true[fact])) for fact in one_way.tolist())
