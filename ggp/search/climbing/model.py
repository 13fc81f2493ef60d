"""The paper's forward model: one role moves as it is told, and all the others at random, in many states at once."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ggp.gdl.terms import Term
from ggp.reasoner.engine import Facts
from ggp.reasoner.game import Game, engine_of, rules_of
from ggp.runtime.arrays import Doubles, Ints, IntTable, Longs
from ggp.search.climbing.features import has_score
from ggp.search.worlds.engines import worlds_of
from ggp.search.worlds.interface import Flags, Sightings, States, spread

NO_MOVE = -1
_LARGEST_BATCH = 512  # With preservation, more would take too long for a move of 40 ms to end on time.


@dataclass(frozen=True)
class Frames:
    """Some states, and what holds in each. Moves are the engine's numbers."""

    states: States
    is_over: Flags
    """A dead end counts too."""
    goals: Ints
    """The role's own."""
    seen: Sightings
    moves: Ints
    firsts: NDArray[np.int64]  # [state, role]: where its legal moves begin in `moves`
    counts: IntTable  # [state, role]: how many they are

    def __len__(self) -> int:
        return len(self.states)


class ForwardModel:
    def __init__(self, game: Game, role: int, idle: Term | None) -> None:
        self.engine = engine_of(game)
        self.role = role
        self.worlds = worlds_of(self.engine, seed=0)
        self.batch_size = min(_LARGEST_BATCH, self.engine.playout_batch)
        """How many states to take between two looks at the clock."""
        self.rng = np.random.default_rng(0)
        self.has_score = has_score(rules_of(game), game.roles[role])
        self._idle = NO_MOVE if idle is None else self.engine.move_number(role, idle)

    def reseed(self, seed: int) -> None:
        self.rng = np.random.default_rng(seed)

    def frames_of(self, *states: Facts) -> Frames:
        return self.look(self.worlds.pack(states))

    def look(self, states: States) -> Frames:
        view = self.worlds.view(states)
        is_over, (counts, moves) = view.is_terminal | ~view.legal.is_live, view.legal
        return Frames(states, is_over, view.goals[:, self.role], view.seen, moves, view.legal.firsts, counts)

    def outcomes(self, frames: Frames) -> Doubles:
        """From -1 for a loss to 1 for a win. Where the rules keep a score of their own, there is nothing between."""
        return np.where(frames.goals >= 100, 1.0, -1.0) if self.has_score else frames.goals.clip(0, 100) / 50 - 1

    def options(self, frames: Frames) -> tuple[Longs, Ints]:
        """Every move of the role where play goes on, each with the row of its state."""
        rows, ranks = spread(np.where(frames.is_over, 0, frames.counts[:, self.role]))
        return rows, self.nth_moves(frames, rows, ranks)

    def nth_moves(self, frames: Frames, rows: Longs, ranks: Longs) -> Ints:
        """A rank beyond the role's last move starts again from its first."""
        return np.asarray(frames.moves[frames.firsts[rows, self.role] + ranks % frames.counts[rows, self.role]])

    def idle_moves(self, frames: Frames) -> Ints:
        """For each state: the idle move, or a forced one. `NO_MOVE` if the role must choose, or the game is over."""
        firsts, counts = frames.firsts[:, self.role], frames.counts[:, self.role]
        before = np.concatenate([[0], np.cumsum(frames.moves == self._idle)])
        moves = np.where(before[firsts + counts] > before[firsts], self._idle, NO_MOVE)
        moves[counts == 1] = frames.moves[firsts[counts == 1]]
        return np.where(frames.is_over, NO_MOVE, moves).astype(np.int32)

    def joint_moves(self, frames: Frames, rows: Longs, moves: Ints) -> IntTable:
        counts = frames.counts[rows]
        joint = frames.moves[frames.firsts[rows] + (self.rng.random(counts.shape) * counts).astype(np.int32)]
        joint[:, self.role] = moves
        return joint

    def advance(self, frames: Frames, rows: Longs, moves: Ints) -> Frames:
        """The paper's Adv, for these rows."""
        return self.look(self.worlds.advance(frames.states[rows], self.joint_moves(frames, rows, moves)))
