"""The paper's forward model: one role moves as it is told, and all the others at random, in many states at once."""

from dataclasses import dataclass

import numpy as np

from ggp.arrays import Doubles, Ints, IntTable, Longs
from ggp.gdl.terms import Term
from ggp.reasoner.engine import Engine, Facts
from ggp.reasoner.game import Game, engine_of, rules_of
from ggp.reasoner.prover.engine import Prover
from ggp.search.climbing.features import Sightings, has_score
from ggp.search.climbing.steps import Flags, ProverSteps, States, Steps

NO_MOVE = -1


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
    firsts: IntTable  # [state, role]: where its legal moves begin in `moves`
    counts: IntTable  # [state, role]: how many they are

    def __len__(self) -> int:
        return len(self.states)


def _steps_of(engine: Engine) -> Steps:
    if isinstance(engine, Prover):
        return ProverSteps(engine)
    from ggp.reasoner.circuit.engine import Circuit  # Not at the top, so that naming a player does not wait for numba.
    from ggp.search.climbing.lane_steps import LaneSteps

    assert isinstance(engine, Circuit)
    return LaneSteps(engine)


class ForwardModel:
    def __init__(self, game: Game, role: int, idle: Term | None) -> None:
        self.engine = engine_of(game)
        self.role = role
        self.steps = _steps_of(self.engine)
        self.rng = np.random.default_rng(0)
        self.has_score = has_score(rules_of(game), game.roles[role])
        self._idle = NO_MOVE if idle is None else self.engine.move_number(role, idle)

    def reseed(self, seed: int) -> None:
        self.rng = np.random.default_rng(seed)

    def frames_of(self, *states: Facts) -> Frames:
        return self.look(self.steps.pack(states))

    def look(self, states: States) -> Frames:
        view = self.steps.view(states)
        firsts = np.cumsum(view.counts, dtype=np.int32).reshape(view.counts.shape) - view.counts
        is_over = view.is_terminal | ~view.counts.all(axis=1)
        return Frames(states, is_over, view.goals[:, self.role], view.seen, view.moves, firsts, view.counts)

    def outcomes(self, frames: Frames) -> Doubles:
        """From -1 for a loss to 1 for a win. Where the rules keep a score of their own, there is nothing between."""
        return np.where(frames.goals >= 100, 1.0, -1.0) if self.has_score else frames.goals.clip(0, 100) / 50 - 1

    def options(self, frames: Frames) -> tuple[Longs, Ints]:
        """Every move of the role where play goes on, each with the row of its state."""
        counts = np.where(frames.is_over, 0, frames.counts[:, self.role])
        rows = np.repeat(np.arange(len(frames)), counts)
        ranks = np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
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
        return self.look(self.steps.advance(frames.states[rows], self.joint_moves(frames, rows, moves)))
