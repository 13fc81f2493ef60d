"""Whole histories that fit what one seat has seen, each as often as it is likely if all others move at random.

A pass forwards finds the states that fit after each step, and the joint moves between them. A draw then goes backwards
along those. The true history has no part in either, so nothing of it can leak.
"""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ggp.core.game import JointMove
from ggp.core.observation import UNKNOWN, Observation
from ggp.core.stepper import LegalMoves, Stepper, percept_key
from ggp.core.terms import Term
from ggp.core.traits import CHANCE
from ggp.environments.circuits.numbering import circuit_of
from ggp.environments.encoding import Encoding
from ggp.errors import LimitError
from ggp.runtime.arrays import Doubles, Flags, IntTable, Longs, WordTable
from ggp.search.hidden.particles import all_picks
from ggp.wording import printable

_EFFORTS = (1 << 16, 1 << 18, 1 << 20)  # The joint moves that are tried for a step, until some history fits.
_MOVES_AT_ONCE = 1 << 14


class InformationState(NamedTuple):
    """What one seat knows, which is all that a draw may depend on."""

    seat: int
    observations: tuple[Observation, ...]
    legal: tuple[Term, ...]
    """The seat's moves now. It has none once the game is over."""
    is_chance_next: bool = False
    """Whether chance is about to choose, and not a seat."""


class _Layer(NamedTuple):
    """The states that fit after some steps, and the *ways* to them from those of the step before."""

    states: WordTable
    weights: Doubles  # [state]
    parents: Longs  # [way]
    moves: IntTable  # [way, role]
    children: Longs  # [way]
    way_weights: Doubles  # [way]
    is_exact: bool


class Resampler:
    """Draws histories of one game. The distribution is exact unless a step has too many joint moves to try them all."""

    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding
        self._circuit = circuit_of(encoding.game)
        self._players = self._circuit.traits.seats
        self._layers = functools.lru_cache(maxsize=4)(self._fitting_layers)

    def draw(self, information: InformationState, lot: Callable[[], float]) -> list[JointMove]:
        """A history, drawn with the random numbers from 0 to 1 that `lot` gives. Raises `LimitError` if none fits."""
        layers = self._layers(information)
        state = _drawn(layers[-1].weights, lot())
        history = []
        for layer in reversed(layers[1:]):
            ways = np.flatnonzero(layer.children == state)
            way = ways[_drawn(layer.way_weights[ways], lot())]
            history.append(tuple(map(self._circuit.move_text, layer.moves[way].tolist())))
            state = layer.parents[way]
        return history[::-1]

    def _fitting_layers(self, information: InformationState) -> list[_Layer]:
        stepper = self._circuit.stepper()
        role = self._players[information.seat]
        start = self._circuit.pack([self._circuit.initial])
        no_ways = np.zeros(0, np.int64)
        first = _Layer(start, np.ones(1), no_ways, np.zeros((0, 0), np.int32), no_ways, np.zeros(0), is_exact=True)
        for effort in _EFFORTS:
            rng = np.random.default_rng(effort)  # So the same lots give the same history.
            layers = [first]
            for observation in information.observations:
                if len(layers[-1].states):
                    layers.append(self._following(stepper, layers[-1], role, observation, effort, rng))
            last = layers[-1]
            if len(last.states):
                fits = self._fit_now(stepper.legal_moves(last.states), information)
                if fits.any():
                    return [*layers[:-1], last._replace(weights=np.where(fits, last.weights, 0.0))]
            if last.is_exact:
                break
        name = printable(self._encoding.seats[information.seat])
        raise LimitError(f"no history was found that fits what {name} has seen, with {effort:,} tries for each step")

    def _following(
        self,
        stepper: Stepper,
        layer: _Layer,
        role: int,
        observation: Observation,
        effort: int,
        rng: np.random.Generator,
    ) -> _Layer:
        """The layer after one more step, which the role has observed so."""
        legal = stepper.legal_moves(layer.states)
        # The seat's own move is given, and says nothing about the state.
        others = np.delete(legal.counts, [] if observation.move == UNKNOWN else [role], axis=1)
        weights = layer.weights / others.clip(min=1).prod(axis=1, dtype=np.float64)
        if observation.move != UNKNOWN:
            is_open = np.ones(len(legal.moves), bool)
            own = legal.of_role(role)[1]
            is_open[own] = legal.moves[own] == self._number_of(role, observation.move)
            legal = legal.only_moves(is_open)
        parents, moves, weights, are_all = _joint_moves(legal, weights, effort, rng)
        wanted = np.uint64(percept_key(observation.percepts or ()))
        fits = np.zeros(len(parents), bool)
        reached = [layer.states[:0]]
        for start in range(0, len(parents), _MOVES_AT_ONCE):
            part = slice(start, start + _MOVES_AT_ONCE)
            states, keys = stepper.advance_and_see(layer.states[parents[part]], moves[part])
            fits[part] = keys[:, role] == wanted
            reached.append(states[fits[part]])
        states, children = _distinct(np.concatenate(reached))
        # However unlikely a way has become, it must stay possible.
        weights = np.maximum(weights[fits] / weights[fits].sum(), 1e-200)
        sums = np.bincount(children, weights, len(states)).astype(np.float64)
        return _Layer(states, sums, parents[fits], moves[fits], children, weights, layer.is_exact and are_all)

    def _fit_now(self, legal: LegalMoves, information: InformationState) -> Flags:
        """Whether each state gives the seat its moves, and is the same kind of node."""
        if not information.legal:
            return ~legal.is_live
        role = self._players[information.seat]
        states, places = legal.of_role(role)
        is_known = np.isin(legal.moves[places], [self._number_of(role, move) for move in information.legal])
        known_counts = np.bincount(states[is_known], minlength=len(legal.counts))
        has_the_moves = (known_counts == len(information.legal)) & (known_counts == legal.counts[:, role])
        choosers = [self._circuit.roles.index(CHANCE)] if information.is_chance_next else self._players
        return np.asarray(legal.is_live & has_the_moves & (legal.counts[:, choosers] > 1).any(axis=1))

    def _number_of(self, role: int, move: Term) -> int:
        """The number of a move, or -1 if the role never has it."""
        number = self._circuit.move_number(role, move)
        return number if self._circuit.compiled.moves[number : number + 1] == [move] else -1


def _joint_moves(
    legal: LegalMoves, weights: Doubles, effort: int, rng: np.random.Generator
) -> tuple[Longs, IntTable, Doubles, bool]:
    """All the joint moves in some states, or a fair sample of `effort` of them.

    Returns the state, the moves and the weight of each, and whether they are all there are.
    """
    counts = legal.counts.astype(np.int64)
    sizes = counts.prod(axis=1, dtype=np.float64)
    are_all = bool(sizes.sum() <= effort)
    if are_all:
        parents, picks = all_picks(counts)
        weights = weights[parents]
    else:
        parents = rng.choice(len(counts), effort, p=weights * sizes / (weights @ sizes))
        picks = rng.integers(counts[parents])
        weights = np.ones(effort)
    return parents, legal.moves[legal.firsts[parents] + picks], weights, are_all


def _distinct(states: WordTable) -> tuple[WordTable, Longs]:
    """Each state once, and the place of each among those."""
    rows = states.view(f"V{states.itemsize * states.shape[1]}").ravel()
    _, firsts, places = np.unique(rows, return_index=True, return_inverse=True)
    return states[firsts], places


def _drawn(weights: NDArray[np.float64], lot: float) -> int:
    ends = np.cumsum(weights)
    return int(min(np.searchsorted(ends, lot * ends[-1], side="right"), np.flatnonzero(weights)[-1]))
