"""The memory of a search by novelty."""

from collections.abc import Sequence
from typing import Annotated, TypeAlias

from ggp.runtime.structs import Byte, Int, Short, Struct
from ggp.vgdl.codes import LAST_TICK
from ggp.vgdl.layout import MAX_SIDE, MAX_STATE_BYTES, MAX_TYPES

TICKS = LAST_TICK + 2
MAX_STEPS = 1 << 16
MAX_EVENTS = 1 << 21
MOVES_AN_EVENT = 16
WALK_TALLIES = 1 << 15
EVENT_TALLIES = 1 << 22
NO_PARENT = -1


class Step(Struct):
    """A state on a walk."""

    state_at: int
    value: float
    """The rewards on the way from the root, discounted."""
    gain: float
    """The same, not discounted."""
    parent: Int
    move: Byte


class Event(Struct):
    """A state from which a walk can start. It is known by the moves from its parent until that walk is made."""

    state_at: int
    key: int
    value: float
    gain: float
    parent: Int
    moves_at: Int
    move_count: Short
    bonuses: Short
    """The rewards on the way to it that have left the scene as it was."""
    is_taken: bool


class Heap(Struct):
    """Numbers, with the least on top."""

    length: int
    keys: Annotated[list[int], MAX_EVENTS]


class Plan(Struct):
    """The best moves so far, from the root."""

    value: float
    length: int
    wins: bool
    moves: Annotated[list[Byte], TICKS]


class Planner(Struct):
    """One search, which can be stopped after any step and taken up again."""

    has_met_chance: bool
    is_over: bool
    """Whether it has run out of events, or of room."""
    root_tick: int
    first_moves: int
    """A bit for each move that it may begin with."""
    revisits: int
    """At how many different ticks a walk may come to the same place."""
    salt: int
    """What sets the keys of this pass apart from those of earlier ones, so that no tally needs clearing."""
    tally_mask: int
    turn: int
    oldest_event: int
    event_count: int
    most_events: int
    moves_end: int
    store_end: int
    # The walk that is being made.
    walk_event: int
    walk_scene: int
    next_step: int
    step_count: int
    steps_end: int
    best: Plan
    seed: Annotated[list[int], 1]
    is_restless: Annotated[list[Byte], MAX_TYPES]
    """The types that change though the avatar does nothing. They are no part of the scene."""
    prints: Annotated[list[int], MAX_TYPES]
    rolls: Annotated[list[Short], TICKS]
    """The one run of luck that it plans for, by tick."""
    discounts: Annotated[list[float], TICKS]
    idle_rewards: Annotated[list[float], TICKS]
    """What doing nothing would bring at each depth. Only what a move brings beyond that counts."""
    visits: Annotated[list[Int], (MAX_SIDE + 2) ** 2]
    """The ticks of the match that the avatar has spent in each cell."""
    walk_tallies: Annotated[list[int], WALK_TALLIES]
    event_tallies: Annotated[list[int], EVENT_TALLIES]
    steps: Annotated[list[Step], MAX_STEPS]
    events: Annotated[list[Event], MAX_EVENTS]
    by_progress: Heap
    by_score: Heap
    moves: Annotated[list[Byte], MOVES_AN_EVENT * MAX_EVENTS]
    aside: Annotated[list[Byte], MAX_STATE_BYTES]
    """Room for a state while something else is tried."""


PlannerBox: TypeAlias = Annotated[Sequence[Planner], 1, Planner.dtype]
