"""A particle filter: weighted states, and those that follow them after one more observation."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ggp.core.engine import Engine
from ggp.core.observation import UNKNOWN, Observation
from ggp.core.stepper import LegalMoves, States, percept_key, spread
from ggp.core.terms import Term
from ggp.gdl.percepts import Clue, clues_in
from ggp.gdl.rules import Rule
from ggp.runtime.arrays import IntTable, WordTable
from ggp.runtime.limit import Limit

MOST_EFFORT = 131_072
_ESCALATION = 8
_MOST_STATES = 8192
_PASSES_BETWEEN_CHECKS = 4

Indices: TypeAlias = NDArray[np.int64]
Weights: TypeAlias = NDArray[np.float64]


class Particles(NamedTuple):
    """States that the match may be in."""

    states: States
    weights: Weights
    """How likely each state is, if the other roles move at random. They add up to 1."""
    views: WordTable  # [state, role]: on one of the ways to that state
    is_exact: bool
    """Whether these are all the states that fit, and not a sample."""

    @classmethod
    def evenly(cls, states: States, roles: int, *, is_exact: bool) -> "Particles":
        return cls(states, np.full(len(states), 1 / len(states)), first_views(len(states), roles), is_exact)

    def draw(self, count: int, rng: np.random.Generator) -> Indices:
        return _draw(self.weights, count, rng)

    def only(self, chosen: Indices) -> "Particles":
        weights = self.weights[chosen]
        return Particles(self.states[chosen], weights / weights.sum(), self.views[chosen], self.is_exact)


def first_views(count: int, roles: int) -> WordTable:
    """So many rows of the roles' views before anything has happened."""
    return np.tile(np.array([percept_key([f"role {n}"]) for n in range(roles)], np.uint64), (count, 1))


def extended(views: WordTable, moves: IntTable, percepts: WordTable) -> WordTable:
    """Views after one more step. A *view* is a hash of all that a role has done and seen: its information set."""
    mixed = (views ^ views >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9) + moves.astype(np.uint64)
    return (mixed ^ mixed >> np.uint64(32)) * np.uint64(0x94D049BB133111EB) + percepts


class _Trials(NamedTuple):
    """Joint moves to try, each in the state of one particle."""

    parents: Indices
    moves: IntTable  # [trial, role]
    weights: Weights
    are_all: bool


class ParticleFilter:
    """Makes joint moves in the states of particles, and keeps the results that give one role's percepts."""

    def __init__(self, engine: Engine, sees_rules: Sequence[Rule], seat: int, rng: np.random.Generator) -> None:
        self.tried = 0
        """How many joint moves it has made."""
        self._engine = engine
        self._stepper = engine.stepper()
        self._sees_rules = sees_rules
        self._seat = seat
        self._rng = rng

    def advance(
        self,
        particles: Particles,
        observation: Observation,
        effort: int,
        limit: Limit,
        *,
        ends: bool = False,
    ) -> Particles:
        """The particles after one more observation: those where play goes on, or with `ends`, where it does not.

        It tries `effort` joint moves at random, or all if there are no more; and many more while none of them fits.
        """
        legal, weights = self._candidates(particles, observation)
        while True:
            trials = self._trials(legal, weights, effort)
            following = self._try(particles, trials, observation.percepts, limit, ends)
            if len(following.states) or trials.are_all or effort >= MOST_EFFORT or limit.is_up:
                return following
            effort = min(_ESCALATION * effort, MOST_EFFORT)

    def _try(
        self,
        particles: Particles,
        trials: _Trials,
        percepts: Sequence[str] | None,
        limit: Limit,
        ends: bool,
    ) -> Particles:
        found = []
        untried = len(trials.parents)
        wanted = np.uint64(percept_key(percepts or ()))
        for part in self._parts(untried):
            parents = trials.parents[part]
            moves = trials.moves[part]
            states, keys = self._stepper.advance_and_see(particles.states[parents], moves)
            fits = np.flatnonzero((keys[:, self._seat] == wanted) | (percepts is None))
            fits = fits[self._stepper.legal_moves(states[fits]).is_live != ends]
            if len(fits):
                views = extended(particles.views[parents[fits]], moves[fits], keys[fits])
                found.append((states[fits], trials.weights[part][fits], views))
            self.tried += len(parents)
            untried -= len(parents)
            if limit.is_up:
                break
        is_exact = particles.is_exact and trials.are_all and not untried
        if not found:
            return Particles(particles.states[:0], particles.weights[:0], particles.views[:0], is_exact)
        states, weights, views = map(np.concatenate, zip(*found, strict=True))
        return self._thinned(_merged(Particles(states, weights, views, is_exact), self._stepper.keys(states)))

    def _candidates(self, particles: Particles, observation: Observation) -> tuple[LegalMoves, Weights]:
        """The moves that the observation leaves open, and the weight of a joint move in each state."""
        engine = self._engine
        legal = self._stepper.legal_moves(particles.states)
        seer = engine.roles[self._seat]
        is_open = np.ones(len(legal.moves), np.bool_)
        clues = [clue for percept in observation.percepts or () for clue in clues_in(percept, seer, self._sees_rules)]
        if observation.move != UNKNOWN:
            clues.append(Clue(seer, [(observation.move, {})]))
        for clue in (clue for clue in clues if clue.mover in engine.roles):
            places = legal.of_role(engine.roles.index(Term(clue.mover)))[1]
            numbers = np.unique(legal.moves[places[is_open[places]]]).tolist()
            is_open[places] &= np.isin(legal.moves[places], [x for x in numbers if clue.allows(engine.move_text(x))])
        by_chance = np.delete(legal.counts, [] if observation.move == UNKNOWN else [self._seat], axis=1)
        return legal.only_moves(is_open), particles.weights / by_chance.clip(min=1).prod(axis=1, dtype=np.float64)

    def _trials(self, legal: LegalMoves, weights: Weights, effort: int) -> _Trials:
        counts = legal.counts.astype(np.int64)
        ways = counts.prod(axis=1, dtype=np.float64)
        are_all = bool(ways.sum() <= effort)
        if are_all:
            parents, picks = all_picks(counts)
            weights = weights[parents]
        else:
            parents = _draw(weights * ways, effort, self._rng)
            picks = self._rng.integers(counts[parents])
            weights = np.ones(effort)
        order = self._rng.permutation(len(parents))  # Any first part of them is then a fair sample.
        return _Trials(parents[order], legal.moves[legal.firsts[parents] + picks][order], weights[order], are_all)

    def _parts(self, count: int) -> Iterator[slice]:
        size = _PASSES_BETWEEN_CHECKS * self._engine.search_batch
        return (slice(first, first + size) for first in range(0, count, size))

    def _thinned(self, particles: Particles) -> Particles:
        """Resample the particles if there are too many."""
        if len(particles.states) <= _MOST_STATES:
            return particles
        kept, counts = np.unique(particles.draw(_MOST_STATES, self._rng), return_counts=True)
        return Particles(particles.states[kept], counts / _MOST_STATES, particles.views[kept], is_exact=False)


def all_picks(counts: NDArray[Any]) -> tuple[Indices, Indices]:
    """Every joint move of states with these numbers of moves: its state, and the rank of each role's move in it."""
    parents, ranks = spread(counts.prod(axis=1, dtype=np.int64))
    return parents, ranks[:, None] // (np.cumprod(counts, axis=1)[parents] // counts[parents]) % counts[parents]


def _merged(particles: Particles, keys: list[Hashable]) -> Particles:
    """Each state once, with the weights of all the ways to it."""
    firsts: dict[Hashable, int] = {}
    originals = [firsts.setdefault(key, index) for index, key in enumerate(keys)]
    weights = np.bincount(originals, particles.weights, len(originals)).astype(np.float64)
    # However unlikely a state has become, it must stay possible.
    return particles._replace(weights=np.maximum(weights, 1e-200)).only(np.array(list(firsts.values())))


def _draw(weights: Weights, count: int, rng: np.random.Generator) -> Indices:
    """Systematic resampling: evenly spaced draws along the weights, as fair as independent ones and less noisy."""
    ends = np.cumsum(weights)
    points = (np.arange(count) + rng.random()) * (ends[-1] / max(1, count))
    drawn: Indices = np.searchsorted(ends, points, side="right")
    return drawn.clip(max=np.flatnonzero(weights)[-1])
