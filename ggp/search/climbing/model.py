"""The paper's forward model: one role moves as it is told, and all the others at random, in many states at once."""

from dataclasses import dataclass, replace

import numpy as np

from ggp.core.engine import Facts
from ggp.core.game import Game, engine_of
from ggp.core.stepper import LegalMoves, States, spread
from ggp.core.terms import Term
from ggp.reasoner.game import rules_of
from ggp.runtime.arrays import Doubles, Flags, Ints, IntTable, Longs
from ggp.runtime.bits import set_bits
from ggp.search.climbing.features import Sightings, has_score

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
    legal: LegalMoves

    def __len__(self) -> int:
        return len(self.states)


class ForwardModel:
    """Steps `Frames` for one role."""

    def __init__(self, game: Game, role: int, idle: Term | None) -> None:
        self.engine = engine_of(game)
        self.role = role
        self.stepper = self.engine.stepper()
        self.batch_size = min(_LARGEST_BATCH, self.engine.playout_batch)
        """How many states to take between two looks at the clock."""
        self.rng = np.random.default_rng(0)
        self.has_score = has_score(rules_of(game), game.roles[role])
        self._idle = NO_MOVE if idle is None else self.engine.move_number(role, idle)

    def reseed(self, seed: int) -> None:
        self.rng = np.random.default_rng(seed)

    def frames_of(self, *states: Facts) -> Frames:
        return self.look(self.engine.pack(states))

    def look(self, states: States) -> Frames:
        info = self.stepper.inspect(states)
        seen = Sightings(len(states), *set_bits(info.probes))
        return Frames(states, ~info.is_live, info.goals[:, self.role], seen, self.stepper.legal_moves(states))

    def outcomes(self, frames: Frames) -> Doubles:
        """From -1 for a loss to 1 for a win. Where the rules keep a score of their own, there is nothing between."""
        return np.where(frames.goals >= 100, 1.0, -1.0) if self.has_score else frames.goals.clip(0, 100) / 50 - 1

    def options(self, frames: Frames) -> tuple[Longs, Ints]:
        """Every move of the role where play goes on, each with the row of its state."""
        rows, ranks = spread(np.where(frames.is_over, 0, frames.legal.counts[:, self.role]))
        return rows, self.nth_moves(frames, rows, ranks)

    def nth_moves(self, frames: Frames, rows: Longs, ranks: Longs) -> Ints:
        """A rank beyond the role's last move starts again from its first."""
        legal = frames.legal
        return np.asarray(legal.moves[legal.firsts[rows, self.role] + ranks % legal.counts[rows, self.role]])

    def idle_moves(self, frames: Frames) -> Ints:
        """For each state: the idle move, or a forced one. `NO_MOVE` if the role must choose, or the game is over."""
        firsts = frames.legal.firsts[:, self.role]
        counts = frames.legal.counts[:, self.role]
        before = np.concatenate([[0], np.cumsum(frames.legal.moves == self._idle)])
        moves = np.where(before[firsts + counts] > before[firsts], self._idle, NO_MOVE)
        moves[counts == 1] = frames.legal.moves[firsts[counts == 1]]
        return np.where(frames.is_over, NO_MOVE, moves).astype(np.int32)

    def joint_moves(self, frames: Frames, rows: Longs, moves: Ints) -> IntTable:
        joint = frames.legal.at_random(rows, self.rng)
        joint[:, self.role] = moves
        return joint

    def with_safest_moves(self, root: Frames, draws: int) -> Frames:
        """One state, with only those moves of the role that lose least often in so many tries each."""
        places = root.legal.of_role(self.role)[1]
        is_kept = np.ones(len(root.legal.moves), bool)
        moves = np.repeat(root.legal.moves[places], draws)
        following = self.advance(root, np.zeros(len(moves), np.int64), moves)
        losses = (following.is_over & (self.outcomes(following) < 0)).reshape(-1, draws).sum(axis=1)
        is_kept[places] = losses == losses.min()
        return replace(root, legal=root.legal.only_moves(is_kept))

    def advance(self, frames: Frames, rows: Longs, moves: Ints) -> Frames:
        """The paper's Adv, for these rows."""
        return self.look(self.stepper.advance(frames.states[rows], self.joint_moves(frames, rows, moves)))
