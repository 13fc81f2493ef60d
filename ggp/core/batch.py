"""A batch of playouts: what a search asks of an engine, and what it gets back."""

from typing import NamedTuple

import numpy as np

from ggp.runtime.arrays import Flags, IntCube, Ints, IntTable, WordTable
from ggp.runtime.memory import paged_zeros

MAX_PLIES = 10_000
"""A playout, an episode or a match is cut off after this many joint moves, and then has no result."""

# How a playout ended.
TERMINAL = 0
DEAD_END = 1
CUT_OFF = 2

UNCLEAR = -1
"""What stands for the goal of a role that has none, or several."""

FORCED = -1
"""What stands in a path for the only move that is legal."""

UNRANKED = -1
"""What stands in a ranking for the moves of a role that is to stay random."""


class Batch(NamedTuple):
    """The paths and the results of many playouts.

    Each playout follows its path from its start state to a *leaf*, and plays on at random from there.

    Moves are the engine's move numbers. The fields from `leaf_states` on are for the circuit alone. They are packed
    bits, with one for each fact or move, and are left out where they have no columns.
    """

    paths: IntCube  # [ply, role, playout]
    path_lengths: Ints  # [playout]
    limits: Ints  # [playout]: the ply at which it is cut off, from its leaf to MAX_PLIES
    lists_moves: Flags  # [playout]: whether the moves at its leaf are wanted
    seeks_choice: Flags  # [playout]: whether that leaf moves on, and its limit with it, while no role has a choice
    leaf_plies: Ints  # [playout]: it grows by one for each ply that the leaf moves on
    leaf_counts: IntTable  # [playout, role]: the number of legal moves at the leaf; 0 if it is terminal
    leaf_moves: IntTable  # [playout, :]: those moves, role after role, if they all fit
    goals: IntTable  # [playout, role]: the highest goal at the end, or 0
    goal_counts: IntTable  # [playout, role]: how many goals held there
    plies: Ints  # [playout]: the length of the whole playout, its path included
    endings: Ints  # [playout]: TERMINAL, DEAD_END or CUT_OFF
    made: IntCube  # [ply, role, playout]: the moves made, as many as fit
    to_beat: Ints  # Empty, or a goal of the first role and a length. Only better playouts then need their trails.
    goal_trails: IntCube  # [playout, ply, role]: the goal before each move, or UNCLEAR; as many as fit
    leaf_states: WordTable  # [playout, word]
    end_states: WordTable  # [playout, word]
    played: WordTable  # [playout, word]: the moves made at any time
    ranking: Ints  # Empty, or all the moves, role after role, each role's best first.
    greed: Ints  # [0]: in how many of 8 random choices a playout takes its first legal move in the ranking instead

    @property
    def trails(self) -> IntCube:
        """The moves made, as `[playout, ply, role]`."""
        return self.made.transpose(2, 0, 1)


def new_batch(
    playouts: int,
    roles: int,
    *,
    path_plies: int = 0,
    leaf_moves: int = 0,
    trail_plies: int = 0,
    goal_plies: int = 0,
    leaf_words: int = 0,
    end_words: int = 0,
    move_words: int = 0,
) -> Batch:
    """A batch with room for what is to be recorded. Whatever gets no room is skipped."""

    def zeros(*shape: int) -> IntTable:
        return paged_zeros((playouts, *shape), np.int32)

    return Batch(
        paths=paged_zeros((path_plies, roles, playouts), np.int32),
        path_lengths=zeros(),
        limits=zeros() + MAX_PLIES,
        lists_moves=np.ones(playouts, bool),
        seeks_choice=np.zeros(playouts, bool),
        leaf_plies=zeros(),
        leaf_counts=zeros(roles),
        leaf_moves=zeros(leaf_moves),
        goals=zeros(roles),
        goal_counts=zeros(roles),
        plies=zeros(),
        endings=zeros(),
        made=paged_zeros((trail_plies, roles, playouts), np.int32),
        to_beat=np.zeros(0, np.int32),
        goal_trails=zeros(goal_plies, roles),
        leaf_states=np.zeros((playouts, leaf_words), np.uint64),
        end_states=np.zeros((playouts, end_words), np.uint64),
        played=np.zeros((playouts, move_words), np.uint64),
        ranking=np.zeros(0, np.int32),
        greed=np.zeros(1, np.int32),
    )
