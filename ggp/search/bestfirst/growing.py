"""Growing a forest: making the children of its leaves on the circuit, and evaluating them."""

import numpy as np

from ggp.core.engine import Engine
from ggp.core.stepper import Children
from ggp.evaluation.evaluator import Evaluator
from ggp.evaluation.movers import movers_of
from ggp.evaluation.scale import Scale
from ggp.reasoner.proving.endings import prove_endings
from ggp.runtime.arrays import Floats, Ints, WordTable
from ggp.runtime.limit import Limit
from ggp.search.bestfirst.forest import NONE, Forest, Leaves, MoveTallies, attach, new_forest, node_bytes, select

_MOST_JOINT_MOVES = 400
_SAMPLED_JOINT_MOVES = 64


def forest_for(engine: Engine, most_bytes: int) -> Forest:
    """An empty forest for a game. It has room for the children of one state, however little memory it is given."""
    words = engine.state_bytes // 8
    scale = Scale(engine)
    room = max(min(most_bytes // node_bytes(len(engine.roles), words), 2**31 - 1), 4 * most_children(engine))
    return new_forest(room, words, _winning_values(engine, scale), scale.half_a_point)


def _winning_values(engine: Engine, scale: Scale) -> Floats:
    """For each role, the value above which one solved child solves its parent.

    A role's highest goal settles a state only if all its ways to that goal leave the others the same. This goes by what
    has been proven of the game so far, and takes no time for more.
    """
    endings = prove_endings(engine, Limit.of(0))
    if not (endings.are_wins_outright or endings.is_duel):
        return np.full(len(engine.roles), np.inf, np.float32)
    return scale.values_of(endings.ranges[:, 1]) - scale.half_a_point


def most_children(engine: Engine) -> int:
    """An upper bound on the number of children of one node."""
    assert engine.vocabulary
    return max(_MOST_JOINT_MOVES, *np.diff(engine.vocabulary.first_move).tolist())


class Grower:
    """Makes the leaves of a forest. It belongs to one thread at a time."""

    def __init__(self, evaluator: Evaluator, rng: np.random.Generator) -> None:
        engine = evaluator.engine
        assert engine.vocabulary
        self._engine = engine
        self._evaluator = evaluator
        self._scale = Scale(engine)
        self._stepper = evaluator.stepper
        self._rng = rng
        chances, totals, weights = np.zeros((3, len(engine.vocabulary.moves)))
        chance_role = engine.traits.chance_role
        self._tallies = MoveTallies(chances, totals, weights, NONE if chance_role is None else chance_role)

    def plant(self, forest: Forest, states: WordTable) -> None:
        """Empty the forest, and give it a root for each state. Their values mean nothing until they are expanded."""
        forest.size[0] = 0
        info = self._stepper.inspect(states)
        movers = movers_of(self._engine, info)
        values = self._scale.values_of(info.goals)
        parents = np.full(len(states), NONE, np.int32)
        moves = np.zeros(values.shape, np.int32)
        self.attach(forest, Leaves(parents, moves, states, movers, values))

    def select(self, forest: Forest, roots: Ints, exploration: float) -> Ints:
        """The leaves to expand next: at most one for each time that a root is named."""
        leaves = np.empty(len(roots), np.int32)
        return leaves[: select(forest, roots, exploration, leaves)]

    def expand(self, forest: Forest, leaves: Ints) -> Leaves:
        """The children of some leaves, with their values. There must be a leaf. The forest is only read."""
        leaves = leaves[self._stepper.best_order(forest.states[leaves])]
        states = forest.states[leaves]
        is_wide = forest.nodes["mover"][leaves] == forest.values.shape[1]
        if is_wide.any():
            is_wide &= self._stepper.inspect(states).legal_counts.prod(axis=1, dtype=float) > _MOST_JOINT_MOVES
        parts = [self._evaluated(children, leaves[~is_wide]) for children in self._stepper.expand(states[~is_wide])]
        if is_wide.any():
            parts.append(self._evaluated(self._some_children(states[is_wide]), leaves[is_wide]))
        return parts[0] if len(parts) == 1 else Leaves(*map(np.concatenate, zip(*parts, strict=True)))

    def attach(self, forest: Forest, leaves: Leaves) -> bool:
        """Add leaves to the forest. False if there is no room."""
        has_room = bool(forest.size[0] + len(leaves.parents) <= len(forest.nodes))
        if has_room:
            attach(forest, leaves, self._tallies)
        return has_room

    def _evaluated(self, children: Children, parents: Ints) -> Leaves:
        movers = movers_of(self._engine, children.info)
        values = self._scale.values_of(self._evaluator.values(children.states, children.info))
        return Leaves(parents[children.parents], children.moves, children.states, movers, values)

    def _some_children(self, states: WordTable) -> Children:
        """A random sample of children, for states with too many joint moves to make them all."""
        parents = np.repeat(np.arange(len(states), dtype=np.int32), _SAMPLED_JOINT_MOVES)
        moves = self._stepper.legal_moves(states).at_random(parents, self._rng)
        following = self._stepper.advance(states[parents], moves)
        return Children(parents, moves, following, self._stepper.inspect(following))
