"""Proving that a renaming of facts, moves and roles is a symmetry of all the states that a game can reach.

A state and its image must both be terminal or both not, have the images of each other's legal moves and next states,
and at the end give the same goals to a role and its image. Then the whole game from the image is the image of the game
from the state. The image need not be reachable itself.
"""

import contextlib
import enum
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ggp.core.engine import Engine
from ggp.core.graph import edges_of_a_small_game
from ggp.core.propnet import FALSE
from ggp.core.stepper import spread
from ggp.reasoner.proving.diagram import Diagram, diagram_of
from ggp.reasoner.proving.formula import Undecided
from ggp.reasoner.proving.reachable import Reachable
from ggp.reasoner.proving.states import SymbolicState
from ggp.reasoner.proving.structural_hashing import StructuralHasher
from ggp.runtime.arrays import Flags, Ints, IntTable, Longs, WordTable
from ggp.runtime.bits import pack_flags, unpack_flags
from ggp.runtime.limit import Limit

_EFFORT_PER_PROOF = 40
_EFFORT_TIMES_GATES = 400_000  # For all the proofs of a game, since a conflict costs more in a larger one.
_MOST_FAILURES = 2
_GATES_PER_SECOND = 2_000_000  # Even the quickest proof has to walk through them.


class Renaming(NamedTuple):
    """The image of each fact, move and role."""

    facts: Longs
    moves: Longs
    roles: Longs

    @classmethod
    def identity(cls, engine: Engine) -> "Renaming":
        assert engine.vocabulary
        return cls(*(np.arange(len(own)) for own in (engine.vocabulary.facts, engine.vocabulary.moves, engine.roles)))

    def image_of(self, states: WordTable) -> WordTable:
        return pack_flags(unpack_flags(states, len(self.facts)).take(np.argsort(self.facts), axis=1))

    def after(self, first: "Renaming") -> "Renaming":
        return Renaming(self.facts[first.facts], self.moves[first.moves], self.roles[first.roles])


class Goal(NamedTuple):
    """A goal that the rules may give."""

    role: int
    value: int
    spelling: int
    """This tells 70 from 070."""


def telling_goals(goals: list[tuple[int, int]]) -> dict[Goal, int]:
    """The goals that a result depends on, with their places in the list.

    A role gets the highest of its goals, and 0 without one. So a goal of 0 says nothing, unless some are lower.
    """
    has_lower = any(value < 0 for _, value in goals)
    spellings = Counter[tuple[int, int]]()
    places = {}
    for place, (role, value) in enumerate(goals):
        if value or has_lower:
            places[Goal(role, value, spellings[role, value])] = place
            spellings[role, value] += 1
    return places


class Transitions(NamedTuple):
    """Some states, and some legal joint moves in them."""

    states: WordTable
    parents: Longs  # [step]: the place of its state
    moves: IntTable  # [step, role]


def holds_in_states(engine: Engine, renaming: Renaming, states: WordTable) -> bool:
    """Whether the images of some states end when they do, and have the images of their legal moves and goals."""
    if not _keeps_the_seats(engine, renaming):
        return False
    stepper = engine.stepper()
    images = renaming.image_of(states)
    info = stepper.inspect(states)
    their_info = stepper.inspect(images)
    if not np.array_equal(info.is_terminal, their_info.is_terminal):
        return False
    if not np.array_equal(info.goals[~info.is_live], their_info.goals[~info.is_live][:, renaming.roles]):
        return False
    legal = stepper.legal_moves(states)
    their_legal = stepper.legal_moves(images)
    return np.array_equal(_pairs(legal.counts, renaming.moves[legal.moves]), _pairs(*their_legal))


def holds_in_steps(engine: Engine, renaming: Renaming, steps: Transitions) -> bool:
    """Whether the images of some steps lead to the images of their next states. It must hold in their states."""
    stepper = engine.stepper()
    images = renaming.image_of(steps.states)
    their_moves = renaming.moves[steps.moves][:, np.argsort(renaming.roles)].astype(np.int32)
    following = stepper.advance(steps.states[steps.parents], steps.moves)
    return np.array_equal(renaming.image_of(following), stepper.advance(images[steps.parents], their_moves))


def _keeps_the_seats(engine: Engine, renaming: Renaming) -> bool:
    """Whether a role's moves become those of its image, and chance stays chance."""
    assert engine.vocabulary
    owners = spread(np.diff(engine.vocabulary.first_move))[0]
    players = engine.traits.seats
    return np.array_equal(owners[renaming.moves], renaming.roles[owners]) and sorted(renaming.roles[players]) == players


def _is_one_to_one(renaming: Renaming) -> bool:
    return all(np.array_equal(np.sort(images), np.arange(len(images))) for images in renaming)


def _sources(renaming: Renaming) -> Longs:
    """For each fact and then each move, the one whose image it is."""
    return np.argsort(np.concatenate([renaming.facts, len(renaming.facts) + renaming.moves]))


def _pairs(counts: IntTable, moves: Ints | Longs) -> Longs:
    """Each state with each of its moves as one number, in rising order."""
    return np.sort(spread(counts.sum(axis=1))[0] << 32 | moves)


class Extent(enum.Enum):
    """The states in which a symmetry is proven to hold."""

    UNPROVEN = enum.auto()
    REACHABLE = enum.auto()
    ALL_STATES = enum.auto()


class _WirePairs(NamedTuple):
    """Wires of a state, and those of its image that should equal them."""

    ours: Ints
    theirs: Ints

    def only(self, kept: Flags) -> "_WirePairs":
        return _WirePairs(self.ours[kept], self.theirs[kept])


class SymmetryProver:
    """Proves symmetries of one game on the circuit."""

    def __init__(self, engine: Engine, limit: Limit) -> None:
        assert engine.propnet and engine.vocabulary
        self._engine = engine
        self._limit = limit
        propnet = engine.propnet
        self._propnet = propnet
        self._goals = telling_goals(engine.vocabulary.goals)
        self._choices = StructuralHasher(propnet, np.concatenate([propnet.terminal, propnet.legal]))
        self._following = StructuralHasher(propnet, propnet.next)
        # The last of these stands for any goal which is not in the rules.
        goal_wires = np.array([*propnet.goals[list(self._goals.values())], FALSE], np.int32)
        self._results = StructuralHasher(propnet, goal_wires)
        self._failures = 0
        self._effort = _EFFORT_TIMES_GATES / max(1, propnet.gate_count)

    def extent_by_structure(self, renaming: Renaming) -> Extent:
        """Where the gates alone show a renaming to be a symmetry. That is quick, and needs no search."""
        if not self._may_try(renaming) or any(len(outputs.ours) for outputs in self._unlike_outputs(renaming)):
            return Extent.UNPROVEN
        return Extent.ALL_STATES

    def extent_by_search(self, renaming: Renaming) -> Extent:
        """Where a renaming is proven to be a symmetry by listing a small game, or else by induction."""
        if not self._may_try(renaming):
            return Extent.UNPROVEN
        steps = self._all_steps
        if steps:
            engine = self._engine
            holds = holds_in_states(engine, renaming, steps.states) and holds_in_steps(engine, renaming, steps)
            return Extent.REACHABLE if holds else Extent.UNPROVEN
        if self._failures == _MOST_FAILURES or self._effort <= 0:
            return Extent.UNPROVEN
        with contextlib.suppress(Undecided):
            if self._by_induction(renaming, *self._unlike_outputs(renaming)):
                return Extent.REACHABLE
        self._failures += 1
        return Extent.UNPROVEN

    def _may_try(self, renaming: Renaming) -> bool:
        has_time = self._propnet.gate_count < _GATES_PER_SECOND * self._limit.seconds
        return has_time and _is_one_to_one(renaming) and _keeps_the_seats(self._engine, renaming)

    def _unlike_outputs(self, renaming: Renaming) -> Iterator[_WirePairs]:
        """The outputs that may differ from their images, in three parts: terminal and legal, next, and goals."""
        sources = _sources(renaming)
        yield self._unlike(self._choices, sources, slice(None), np.append(0, 1 + renaming.moves))
        yield self._unlike(self._following, sources, slice(None), renaming.facts)
        places = self._places_of_goals(renaming)
        goals = self._unlike(self._results, sources, *places)
        # A decision diagram shows that a count of pieces is the same in any order.
        diagram = self._diagram_of_goals if len(goals.ours) else None
        are_alike = diagram is not None and diagram.equals_its_copy(sources, *places, self._limit)
        yield goals.only(np.full(len(goals.ours), not are_alike))

    def _unlike(self, hasher: StructuralHasher, sources: Longs, own: slice | Ints, theirs: Longs | Ints) -> _WirePairs:
        pairs = _WirePairs(hasher.outputs[own], hasher.outputs[theirs])
        return pairs.only(~hasher.are_alike(sources, *pairs, self._limit))

    def _places_of_goals(self, renaming: Renaming) -> tuple[Ints, Ints]:
        """The places of the goals among the results, and those of their images."""
        images = renaming.roles.tolist()
        place_of = {goal: place for place, goal in enumerate(self._goals)}
        goals = sorted({*place_of, *(goal._replace(role=images.index(goal.role)) for goal in place_of)})
        places = [place_of.get(goal, -1) for goal in goals]
        their_places = [place_of.get(goal._replace(role=images[goal.role]), -1) for goal in goals]
        return np.array(places, np.int32), np.array(their_places, np.int32)

    def _by_induction(self, renaming: Renaming, choices: _WirePairs, following: _WirePairs, goals: _WirePairs) -> bool:
        """Whether no state differs from its image in these outputs. Circuit design calls such a test a miter."""
        reachable = self._reachable
        formula = reachable.formula
        allowed = min(_EFFORT_PER_PROOF, self._effort)
        formula.effort = allowed

        def image_of(state: SymbolicState) -> SymbolicState:
            facts = [state.facts[fact] for fact in np.argsort(renaming.facts)]
            moves = [state.moves[move] for move in np.argsort(renaming.moves)] if state.moves else []
            return SymbolicState(formula, self._propnet, facts, moves)

        def differ(state: SymbolicState, image: SymbolicState, outputs: _WirePairs) -> int:
            return formula.any_of(map(formula.differ, state.outputs(outputs.ours), image.outputs(outputs.theirs)))

        state = reachable.state
        step = reachable.step
        image = image_of(state)
        try:
            return (
                reachable.example([differ(state, image, choices)]) is None
                and reachable.example([differ(state, image, goals), state.is_over]) is None
                and reachable.example([differ(step, image_of(step), following)]) is None
            )
        finally:
            self._effort -= allowed - formula.effort

    @cached_property
    def _diagram_of_goals(self) -> Diagram | None:
        return diagram_of(self._propnet, self._results.outputs, self._limit)

    @cached_property
    def _reachable(self) -> Reachable:
        return Reachable(self._engine, self._limit)

    @cached_property
    def _all_steps(self) -> Transitions | None:
        """All the steps of the game, if it is small."""
        stepper = self._engine.stepper()
        states = self._engine.pack([self._engine.initial])
        met = set(stepper.keys(states))
        parents = [np.empty(0, np.int64)]
        moves = [np.empty((0, len(self._engine.roles)), np.int32)]
        room = edges_of_a_small_game(self._engine)
        first = 0
        while first < len(states):
            live = first + np.flatnonzero(stepper.inspect(states[first:]).is_live)
            first = len(states)
            for children in stepper.expand(states[live]):
                room -= len(children.parents)
                if room < 0 or self._limit.is_up:
                    return None
                parents.append(live[children.parents])
                moves.append(children.moves)
                new = {key: place for place, key in enumerate(stepper.keys(children.states)) if key not in met}
                met.update(new)
                states = np.concatenate([states, children.states[list(new.values())]])
        return Transitions(states, np.concatenate(parents), np.concatenate(moves))
