"""`Forest`: a short tree search in each of many states at once, which fills the lanes as one short search could not."""

import math
import random
from typing import NamedTuple

import numpy as np

from ggp.core.engine import Engine
from ggp.core.stepper import LegalMoves, States, spread
from ggp.runtime.arrays import DoubleTable, Floats, FloatTable, Ints, IntTable, Longs
from ggp.runtime.jit import inlined, kernel
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.mcts.bounds import value_of
from ggp.search.mcts.params import KernelParams
from ggp.search.mcts.planting import TreeParts, clear, first_judgement, new_shared, new_worker, plant
from ggp.search.mcts.proofs import edge_to_play, mean_of_edge
from ggp.search.mcts.selection import overall_variance
from ggp.search.mcts.tree import NONE, Tree, move_count
from ggp.search.options import TreeOptions

_WIDEST_BATCH = 2048
_LEAST_ROUNDS = 8
_COSTLY_PLY = 50_000
_KEPT_OF_THE_TALLY = 0.5
_FLATTENING = 0.7
_TRUST_IN_PRIORS = 0.85
_TRUST_IN_MEANS = 16.0
_VISITS_OF_DOUBT = 0.5
_MOST_GAIN = 20.0


class Outcome(NamedTuple):
    """What the searches have found."""

    legal: LegalMoves
    shares: Floats
    """For each of those moves, how likely it is to be its role's best. Empty unless the search was to teach."""
    best: IntTable  # [root, role]: the move to play
    values: FloatTable  # [root, role]: the goals that those moves lead to


class _Trust(NamedTuple):
    """How a policy is improved."""

    in_priors: float
    in_means: float
    """The logits that a move gains for each point by which it leads."""
    doubt: float
    """So many visits at the usual mean are added to each move's own."""


class Forest:
    """The one tree search, with a root for each state. It keeps no tree from one call to the next."""

    def __init__(self, engine: Engine, options: TreeOptions, seed: int, parts: TreeParts) -> None:
        self.engine = engine
        self._evaluator = parts.evaluator.for_another_thread() if parts.evaluator else None
        self._rng = np.random.default_rng(seed)
        self._shared = new_shared(engine, options, parts)
        self._worker = new_worker(self._shared, parts, (1, _WIDEST_BATCH), random.Random(seed))
        self._stepper = engine.stepper()

    def search(
        self, states: States, leaves: float, limit: Limit = UNLIMITED, noise: float = 0, stop: Limit = UNLIMITED
    ) -> Outcome:
        """Search states in which play goes on, until each has had so many leaves or the time is up.

        There is always one round, unless `stop` is up, which ends even a playout. With `noise`, the roots also try
        moves that their priors speak against.
        """
        shared = self._shared
        worker = self._worker
        clear(shared, [worker])
        shared.tally *= _KEPT_OF_THE_TALLY
        shared.roots = np.empty(len(states), np.int64)
        legal = self._sensible_moves(states)
        if not legal.is_live.all():
            raise ValueError("a state in which play is over cannot be searched")
        judgement = first_judgement(shared, self._evaluator, states, legal)
        plant(shared, worker, legal, judgement._replace(priors=self._noisy(judgement.priors, legal, noise)))
        together = shared.settings.playouts_a_leaf
        at_once = self._leaves_at_once(len(states), leaves) * together
        worker.simulator.start_from(states.repeat(at_once, axis=0))
        done = 0
        while not done or (done < leaves * together and not limit.is_up):
            worker.descend_with(at_once * len(states))
            if not worker.play(stop):
                worker.retract()
                break
            worker.back_up()
            done += at_once
        return self._outcome(legal, judgement.values, judgement.priors if noise else judgement.priors[:0])

    def _leaves_at_once(self, roots: int, leaves: float) -> int:
        """So many that the lanes are full, as long as that leaves some rounds to learn from each other."""
        settings = self._shared.settings
        lanes = 2 * self.engine.search_batch
        # Leaves that are judged take longer than their lanes, unless a ply is costly.
        if settings.puct and not settings.playout_share:
            lanes = self.engine.search_batch // (2 if self.engine.ply_cost < _COSTLY_PLY else 1)
        return int(max(1, min(lanes / settings.playouts_a_leaf / roots, leaves / _LEAST_ROUNDS)))

    def _sensible_moves(self, states: States) -> LegalMoves:
        """The moves that the tree would list in these states, without any that the tactics know for blunders."""
        batch = self._worker.batch
        roots = slice(len(states))
        for zeroed in (batch.path_lengths, batch.limits, batch.seeks_choice):
            zeroed[roots] = 0
        batch.lists_moves[roots] = True
        self._worker.simulator.start_from(states)
        self._worker.simulator.run(batch, len(states))
        counts = batch.leaf_counts[roots].copy()
        if not 0 < counts.sum(axis=1).max() <= batch.leaf_moves.shape[1]:
            return self._stepper.legal_moves(states)
        return LegalMoves(counts, batch.leaf_moves[spread(counts.sum(axis=1))])

    def _noisy(self, priors: Floats, legal: LegalMoves, noise: float) -> Floats:
        if not (noise and len(priors)):
            return priors
        # In doubles, whose last bits may differ from one processor to another without changing the floats.
        weights = np.exp(_FLATTENING * np.log(priors, dtype=float) + noise * self._rng.standard_normal(len(priors)))
        return legal.normalised(weights.astype(np.float32))

    def _outcome(self, legal: LegalMoves, values: FloatTable, priors: Floats) -> Outcome:
        """A root that had no room in the tree keeps its first values and priors, and gets a random move."""
        shared = self._shared
        outcome = Outcome(legal, priors.copy(), legal.at_random(slice(None), self._rng), values)
        deviation = math.sqrt(_variance(shared.tally, shared.params))
        doubt = float(_VISITS_OF_DOUBT * shared.settings.playouts_a_leaf)
        trust = _Trust(float(_TRUST_IN_PRIORS), _TRUST_IN_MEANS / deviation, doubt)
        places = np.empty(legal.moves.max() + 1, np.int32)
        _read_roots(shared.tree, shared.params.chance_role, shared.roots, outcome, trust, places)
        return outcome._replace(shares=legal.normalised(outcome.shares)) if len(priors) else outcome


@inlined
def _mean(tree: Tree, number: int) -> float:
    edge = tree.edges[number]
    return float(min(max(mean_of_edge(tree, number), edge.low), edge.high))


@inlined
def _lead(tree: Tree, number: int, usual: float, trust: _Trust) -> float:
    """By how much a move seems better than usual. With RAVE, its results from later in the playouts count too."""
    edge = tree.edges[number]
    if len(tree.amaf) and edge.low < edge.high:
        return float(edge.mean - usual)
    return float((_mean(tree, number) - usual) * edge.visits / (edge.visits + trust.doubt))


@inlined
def _improve(tree: Tree, root: int, role: int, shares: Floats, places: Ints, trust: _Trust) -> int:
    """Move a role's priors towards the moves that have done better than usual. Returns the best edge that was tried.

    Unlike the shares of the visits, this improves on the priors after even a few leaves, as in Gumbel AlphaZero.
    """
    first = tree.first_edge[root, role]
    end = tree.first_edge[root, role + 1]
    visits = 0
    usual = 0.0
    for number in range(first, end):
        visits += tree.edges[number].visits
        usual += tree.edges[number].visits * _mean(tree, number)
    best = first
    for number in range(first, end):
        edge = tree.edges[number]
        shares[places[edge.move]] **= trust.in_priors
        if edge.visits or len(tree.amaf):
            lead = _lead(tree, number, usual / max(1, visits), trust)
            shares[places[edge.move]] *= math.exp(min(max(trust.in_means * lead, -_MOST_GAIN), _MOST_GAIN))
        if edge.visits:
            is_better = shares[places[edge.move]] > shares[places[tree.edges[best].move]]
            best = number if is_better or not tree.edges[best].visits else best
    return int(best)


@inlined
def _read_root(
    tree: Tree, chance_role: int, root: int, outcome: Outcome, state: int, places: Ints, trust: _Trust
) -> None:
    """A lone player's best move tells more of a state than the mean of all that it has tried."""
    is_solved = tree.nodes[root].is_solved
    telling = root
    for role in range(outcome.best.shape[1]):
        if role != chance_role:
            best = _improve(tree, root, role, outcome.shares, places, trust) if len(outcome.shares) else NONE
            edge = tree.edges[edge_to_play(tree, root, role) if is_solved or best == NONE else best]
            outcome.best[state, role] = edge.move
            if role == tree.nodes[root].chooser and edge.child != NONE and not is_solved:
                telling = edge.child
    for role in range(outcome.best.shape[1]):
        outcome.values[state, role] = value_of(tree, telling, role)


@kernel
def _read_roots(tree: Tree, chance_role: int, roots: Longs, outcome: Outcome, trust: _Trust, places: Ints) -> None:
    """Fill in an outcome, whose shares start as the priors. `places` is room for the place of each move in it."""
    first = 0
    for state in range(len(roots)):
        end = first + move_count(outcome.legal.counts[state])
        for place in range(first, end):
            places[outcome.legal.moves[place]] = place
        if roots[state] != NONE:
            _read_root(tree, chance_role, roots[state], outcome, state, places, trust)
        first = end


@kernel
def _variance(tally: DoubleTable, params: KernelParams) -> float:
    return overall_variance(tally, params)
