"""The paper's forward model: one role moves as it is told, and all the others at random, in many states at once."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ggp.core.engine import Facts
from ggp.core.game import Game, engine_of
from ggp.core.stepper import LegalMoves, StateInfo, States, spread
from ggp.core.terms import Term
from ggp.runtime.arrays import Doubles, Ints, IntTable, Longs
from ggp.search.climbing.features import has_score

NO_MOVE = -1
_LARGEST_BATCH = 512  # With preservation, more would take too long for a move of 40 ms to end on time.


class Frames:
    """Some states, and what holds in each. Moves are the engine's numbers."""

    def __init__(self, list_moves: Callable[[States], LegalMoves], states: States, info: StateInfo) -> None:
        self.states = states
        self.info = info
        self.is_over = ~info.is_live
        self._list_moves = list_moves

    def __len__(self) -> int:
        return len(self.states)

    @cached_property
    def legal(self) -> LegalMoves:
        return self._list_moves(self.states)


class ForwardModel:
    """Steps `Frames` for one role."""

    def __init__(self, game: Game, role: int, idle: Term | None) -> None:
        self.engine = engine_of(game)
        self.role = role
        self.stepper = self.engine.stepper()
        self.batch_size = min(_LARGEST_BATCH, self.engine.playout_batch)
        """How many states to take between two looks at the clock."""
        self.most_iterations_a_state = 1
        """What trying a state, and judging it, may take of a budget."""
        self.rng = np.random.default_rng(0)
        self.has_score = has_score(game, game.roles[role])
        self.idle = NO_MOVE if idle is None else self.engine.move_number(role, idle)

    def begin_search(self, seed: int, is_timed: bool) -> None:
        """Get ready for a search, which has either a clock or only a budget."""
        self.rng = np.random.default_rng(seed)

    def iterations(self, states_tried: int) -> int:
        """What the search has taken of its budget, now that it has tried so many states."""
        return states_tried

    def frames_of(self, *states: Facts) -> Frames:
        return self.look(self.engine.pack(states))

    def look(self, states: States) -> Frames:
        return Frames(self.legal_moves, states, self.stepper.inspect(states))

    def legal_moves(self, states: States) -> LegalMoves:
        """The moves that a search tries."""
        return self.stepper.legal_moves(states)

    def can_idle(self, moves: list[int]) -> bool:
        """Whether the idle move is legal in a state with these `options`."""
        return self.idle in moves

    def outcomes(self, frames: Frames) -> Doubles:
        """Each state's goal, from -1 for a loss to 1 for a win. Where the rules keep a score, nothing lies between."""
        goals = frames.info.goals[:, self.role]
        return np.where(goals >= 100, 1.0, -1.0) if self.has_score else goals.clip(0, 100) / 50 - 1

    def options(self, frames: Frames) -> tuple[Longs, Ints]:
        """Every move of the role where play goes on, each with the row of its state."""
        rows, ranks = spread(np.where(frames.is_over, 0, frames.legal.counts[:, self.role]))
        return rows, self.nth_moves(frames, rows, ranks)

    def nth_moves(self, frames: Frames, rows: Longs, ranks: Longs) -> Ints:
        """The role's move of a given rank in each row. A rank beyond its last move starts again from its first."""
        legal = frames.legal
        return np.asarray(legal.moves[legal.firsts[rows, self.role] + ranks % legal.counts[rows, self.role]])

    def idle_moves(self, frames: Frames) -> Ints:
        """For each state: the idle move, or a forced one. `NO_MOVE` if the role must choose, or the game is over."""
        firsts = frames.legal.firsts[:, self.role]
        counts = frames.legal.counts[:, self.role]
        before = np.concatenate([[0], np.cumsum(frames.legal.moves == self.idle)])
        moves = np.where(before[firsts + counts] > before[firsts], self.idle, NO_MOVE)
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
        narrowed = Frames(self.legal_moves, root.states, root.info)
        narrowed.legal = root.legal.only_moves(is_kept)
        return narrowed

    def advance(self, frames: Frames, rows: Longs, moves: Ints) -> Frames:
        """The states after the role makes these moves in these rows: the paper's Adv."""
        return self.look(self.step(frames.states[rows], self.joint_moves(frames, rows, moves)))

    def step(self, states: States, joint_moves: IntTable) -> States:
        return self.stepper.advance(states, joint_moves)
