"""Proving that a renaming of facts, moves and roles is a symmetry of all the states that a game can reach.

A state and its image must both be terminal or both not, have the images of each other's legal moves and next states,
and at the end give the same goals to a role and its image. Then the whole game from the image is the image of the game
from the state. The image need not be reachable itself.
"""

import contextlib
import enum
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


class Renaming(NamedTuple):
    """The image of each fact, move and role."""

    facts: Longs
    moves: Longs
    roles: Longs

    def image_of(self, states: WordTable) -> WordTable:
        return pack_flags(unpack_flags(states, len(self.facts))[:, np.argsort(self.facts)])

    def after(self, first: "Renaming") -> "Renaming":
        return Renaming(self.facts[first.facts], self.moves[first.moves], self.roles[first.roles])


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
        self._propnet = engine.propnet
        self._goals = engine.vocabulary.goals
        self._failures = 0
        self._effort = _EFFORT_TIMES_GATES / max(1, engine.propnet.gate_count)

    def extent_of(self, renaming: Renaming) -> Extent:
        """Where a renaming is proven to be a symmetry: by structure, by listing a small game, or else by induction."""
        if self._limit.is_up or not _keeps_the_seats(self._engine, renaming):
            return Extent.UNPROVEN
        unlike = self._unlike_outputs(renaming)
        if not any(len(outputs.ours) for outputs in unlike):
            return Extent.ALL_STATES
        steps = self._all_steps
        if steps:
            engine = self._engine
            holds = holds_in_states(engine, renaming, steps.states) and holds_in_steps(engine, renaming, steps)
            return Extent.REACHABLE if holds else Extent.UNPROVEN
        with contextlib.suppress(Undecided):
            if self._failures < _MOST_FAILURES and self._effort > 0 and self._by_induction(renaming, *unlike):
                return Extent.REACHABLE
        self._failures += 1
        return Extent.UNPROVEN

    def _unlike_outputs(self, renaming: Renaming) -> list[_WirePairs]:
        """The outputs that may differ from their images, in three parts: terminal and legal, next, and goals."""
        propnet = self._propnet
        role_images = renaming.roles.tolist()
        place_of = {goal: place for place, goal in enumerate(self._goals)}
        goals = sorted({*place_of, *((role_images.index(role), value) for role, value in place_of)})
        places = np.array([place_of.get(goal, -1) for goal in goals], np.int32)
        their_places = np.array([place_of.get((role_images[role], value), -1) for role, value in goals], np.int32)
        ours = [np.concatenate([propnet.terminal, propnet.legal]), propnet.next, self._goal_wires[places]]
        theirs = [
            np.concatenate([propnet.terminal, propnet.legal[renaming.moves]]),
            propnet.next[renaming.facts],
            self._goal_wires[their_places],
        ]
        sources = np.argsort(np.concatenate([renaming.facts, len(renaming.facts) + renaming.moves]))
        are_alike = self._hasher.are_alike(sources, np.concatenate(ours), np.concatenate(theirs))
        unlike = np.split(~are_alike, np.cumsum([len(wires) for wires in ours[:-1]]))
        diagram = self._diagram_of_goals if unlike[-1].any() else None
        if diagram and diagram.equals_its_copy(sources, places, their_places, self._limit):
            unlike[-1][:] = False
        return [_WirePairs(*wires).only(is_unlike) for *wires, is_unlike in zip(ours, theirs, unlike, strict=True)]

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
    def _goal_wires(self) -> Ints:
        """The wires of the goals, and a last one that stands for any goal which is not in the rules."""
        return np.array([*self._propnet.goals, FALSE], np.int32)

    @cached_property
    def _diagram_of_goals(self) -> Diagram | None:
        return diagram_of(self._propnet, self._goal_wires, self._limit)

    @cached_property
    def _hasher(self) -> StructuralHasher:
        return StructuralHasher(self._propnet)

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
