"""Evolving short plans of moves."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ggp.core.terms import Term
from ggp.runtime.arrays import Doubles
from ggp.runtime.limit import Limit
from ggp.search.climbing.model import ForwardModel, Frames
from ggp.search.climbing.options import GeneticOptions

Plans: TypeAlias = NDArray[np.int64]
"""[plan, step]: a gene, which picks among whatever moves are legal by then."""

_POPULATION = 64
_GENES = 1 << 30
_DISCOUNT = 0.9  # For each step, since later ones are less sure to come.


class Evolution:
    """A genetic search from one state.

    Each generation is played out afresh, so a plan that was only lucky does not last.
    """

    def __init__(
        self, model: ForwardModel, costs_of: Callable[[Frames], Doubles], root: Frames, options: GeneticOptions
    ) -> None:
        self.plans_tried = 0
        self._costs_of = costs_of
        self._model = model
        self._root = root
        self._options = options

    def best_moves(self, limit: Limit) -> Iterator[Term]:
        """The first move of the best plan, for each generation."""
        model = self._model
        options = self._options
        budget = limit.iterations
        plans = model.rng.integers(_GENES, size=(options.population or _POPULATION, options.length))
        while self.plans_tried < budget:
            costs = self._costs(plans[: int(min(len(plans), budget - self.plans_tried))], limit)
            # A generation that was cut short counts only if there is no other.
            if len(costs) == len(plans) or 0 < len(costs) == self.plans_tried:
                move = model.nth_moves(self._root, np.zeros(1, np.int64), plans[[costs.argmin()], 0])
                yield model.engine.move_text(int(move[0]))
            if len(costs) < len(plans):
                return
            plans = self._breed(plans, costs)

    def _costs(self, plans: Plans, limit: Limit) -> Doubles:
        costs = np.zeros(0)
        batch_size = self._model.batch_size
        while len(costs) < len(plans) and not limit.is_up:
            costs = np.append(costs, self._play(plans[len(costs) : len(costs) + batch_size]))
        self.plans_tried += len(costs)
        return costs

    def _play(self, plans: Plans) -> Doubles:
        """The discounted sum of the values along each plan. An ending keeps its value for the remaining steps."""
        model = self._model
        playing = np.arange(len(plans))
        costs, values = np.zeros((2, len(plans)))
        frames = self._root
        rows = np.zeros(len(plans), np.int64)
        for step in range(self._options.length):
            if len(playing):
                frames = model.advance(frames, rows, model.nth_moves(frames, rows, plans[playing, step]))
                values[playing] = self._costs_of(frames)
                rows = np.flatnonzero(~frames.is_over)
                playing = playing[rows]
            costs += values * _DISCOUNT**step
        return np.asarray(costs)

    def _breed(self, plans: Plans, costs: Doubles) -> Plans:
        """The next generation, by tournament selection, uniform crossover and mutation. The best plan stays."""
        rng = self._model.rng
        one, other = rng.integers(len(plans), size=(2, 2, len(plans)))
        mothers, fathers = plans[np.where(costs[one] <= costs[other], one, other)]
        children: Plans = np.where(rng.random(plans.shape) < 0.5, mothers, fathers)
        mutates = rng.random(plans.shape) < 1 / self._options.length
        children[mutates] = rng.integers(_GENES, size=mutates.sum())
        children[0] = plans[costs.argmin()]
        return children
