"""The design of a network: what each row of its table of weights stands for.

There is a row for each fact, one for each state of a pattern, one of biases, and then the *heads*. A head gives one
role's value in the states where a given role moves. Model files rest on this order.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ggp.core.terms import parts_of
from ggp.runtime.arrays import FloatTable, IntTable

MOST_FACTS_IN_A_PATTERN = 6
MOST_PATTERNS = 1500
_FACT_SPREAD = 0.05
_HEAD_SPREAD = 0.1
_LEAST_FAMILY = 4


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
    def rows(self) -> int:
        return self.bias_row + 1 + (len(self.roles) + 1) * len(self.roles)

    def new_weights(self, units: int, rng: np.random.Generator) -> FloatTable:
        """Random weights. Two roles start with opposite values, which stay so if their goals are opposed."""
        weights = np.zeros((self.rows, units), np.float32)
        weights[: len(self.facts)] = rng.normal(0, _FACT_SPREAD, (len(self.facts), units))
        heads = weights[self.bias_row + 1 :].reshape(-1, len(self.roles), units)
        heads[:] = rng.normal(0, _HEAD_SPREAD, heads.shape[1:])
        if len(self.roles) > 1:
            heads[:, -1] = -heads[:, :-1].sum(axis=1)
        return weights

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
    weights: FloatTable  # [row, unit]
    seconds: float = 0
    games: int = 0
    samples: int = 0
