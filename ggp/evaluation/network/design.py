"""The design of a network: what each row of its weights stands for. Model files rest on this order.

The *dense* table has a row for each fact, one for each state of a pattern, one of biases, and then the *heads*. A head
gives one role's value in the states where a given role moves. With a geometry, the rows for the pooled units of the
cells come last. `sharing` describes the other table.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ggp.core.terms import parts_of, rename
from ggp.evaluation.network.sharing import POOLS, Sharing
from ggp.geometry.geometry import Geometry
from ggp.runtime.arrays import BUNDLE, FloatTable, IntTable, new_bundles

MOST_FACTS_IN_A_PATTERN = 6
MOST_PATTERNS = 1500
_FACT_SPREAD = 0.05
_HEAD_SPREAD = 0.1
_POOL_SPREAD = 0.12
_READING_SPREAD = 0.15
_CELL_BIAS = 0.1  # Units start out switched on.
_LEAST_FAMILY = 4


class Weights(NamedTuple):
    """All that a network has learnt."""

    dense: FloatTable  # [row, unit of the hidden layer]
    shared: FloatTable  # [row]: a bundle

    def copy(self) -> Self:
        shared = new_bundles(len(self.shared))
        shared[:] = self.shared
        return type(self)(self.dense.copy(), shared)


class Pattern(NamedTuple):
    """Facts that count together, by their numbers."""

    facts: tuple[int, ...]
    blockers: tuple[int, ...]
    """Each rules out one of the facts, as a rival's piece on a cell of the line does."""


@dataclass(frozen=True)
class Design:
    """A network's inputs and outputs, under the names of the rules that it was first trained on."""

    roles: tuple[str, ...]
    facts: tuple[str, ...]
    patterns: tuple[Pattern, ...]
    moves: tuple[tuple[str, ...], ...] = ()
    """Those of each role. Without them the network has no policy."""
    geometry: Geometry | None = None
    leak: float = 0.02
    """The slope of a hidden unit below zero. Without one, most units die in training."""

    def renamed(self, names: Mapping[str, str]) -> Self:
        """The same design with other symbols. Its rows stay as they are."""

        def renamed(texts: Iterable[str]) -> tuple[str, ...]:
            return tuple(rename(text, names) for text in texts)

        moves = tuple(map(renamed, self.moves))
        geometry = self.geometry and self.geometry.renamed(names)
        return replace(self, roles=renamed(self.roles), facts=renamed(self.facts), moves=moves, geometry=geometry)

    @cached_property
    def sharing(self) -> Sharing:
        return Sharing(self.moves, self.geometry)

    @cached_property
    def pattern_states(self) -> list[tuple[int, int]]:
        """A pattern and a *code*, with a bit for each of its facts that is true. One fact alone has its own row."""
        return [
            (number, code)
            for number, pattern in enumerate(self.patterns)
            for code in range(1 << len(pattern.facts))
            if code.bit_count() >= max(2, len(pattern.facts) - 3)
        ]

    @property
    def bias_row(self) -> int:
        return len(self.facts) + len(self.pattern_states)

    @property
    def first_pool_row(self) -> int:
        return self.bias_row + 1 + (len(self.roles) + 1) * len(self.roles)

    @property
    def rows(self) -> int:
        return self.first_pool_row + (POOLS * BUNDLE if self.geometry else 0)

    def new_weights(self, units: int, rng: np.random.Generator) -> Weights:
        """Random weights. Two roles start with opposite values, which stay so if their goals are opposed."""
        dense = np.zeros((self.rows, units), np.float32)
        dense[: len(self.facts)] = rng.normal(0, 0 if self.geometry else _FACT_SPREAD, (len(self.facts), units))
        heads = dense[self.bias_row + 1 : self.first_pool_row].reshape(-1, len(self.roles), units)
        heads[:] = rng.normal(0, _HEAD_SPREAD, heads.shape[1:])
        if len(self.roles) > 1:
            heads[:, -1] = -heads[:, :-1].sum(axis=1)
        if self.geometry and self.geometry.mirror:
            heads[1] = -heads[0]
        dense[self.first_pool_row :] = rng.normal(0, _POOL_SPREAD, dense[self.first_pool_row :].shape)
        sharing = self.sharing
        shared = new_bundles(sharing.size)
        shared[sharing.main_readings] = rng.normal(0, _READING_SPREAD, (len(sharing.main_readings), BUNDLE))
        kinds = shared[sharing.first_kind : sharing.first_place]
        kinds[:] = rng.normal(_CELL_BIAS, _FACT_SPREAD, kinds.shape)
        return Weights(dense, shared)

    def families(self) -> IntTable:
        """Pairs of a row and a *family* of rows that mean much the same, such as a white pawn on any square."""
        parts = list(map(parts_of, self.facts))
        members: dict[object, list[int]] = defaultdict(list)
        for row, (name, *arguments) in enumerate(parts):
            for place, argument in enumerate(arguments if len(arguments) > 2 else ()):
                members[name, place, argument].append(row)
        for row, (number, code) in enumerate(self.pattern_states, len(self.facts)):
            own = self.patterns[number].facts
            members[tuple(sorted(parts[fact][-1] for fact in own)), code.bit_count()].append(row)
        large = [rows for rows in members.values() if len(rows) >= _LEAST_FAMILY]
        pairs = sorted((row, family) for family, rows in enumerate(large) for row in rows)
        return np.array(pairs, np.int32).reshape(-1, 2)


@dataclass
class Knowledge:
    """A design with its weights, and what has gone into them."""

    design: Design
    weights: Weights
    seconds: float = 0
    games: int = 0
    samples: int = 0

    def copy(self) -> Self:
        return replace(self, weights=self.weights.copy())
