"""`Samples`: states with the values and the policy that a network should learn for them."""

from typing import NamedTuple, Self

import numpy as np

from ggp.core.stepper import LegalMoves, spread
from ggp.runtime.arrays import Floats, FloatTable, Ints, IntTable, Longs, WordTable
from ggp.runtime.intrinsics import lowest_bit
from ggp.runtime.jit import kernel
from ggp.runtime.words import set_bit, word_of

NO_MOVE = -1


class Symmetries(NamedTuple):
    """Ways to turn a state into one of the same worth. The first changes nothing."""

    facts: IntTable  # [symmetry, fact]: its image
    moves: IntTable  # [symmetry, move]
    roles: IntTable  # [symmetry, role]


class Samples(NamedTuple):
    """States in which play goes on, and what is to be learnt of them."""

    states: WordTable
    values: FloatTable  # [state, role], from -1 to 1
    previous: Ints  # [state]: the move by which a lone player has brought it about, or NO_MOVE
    counts: IntTable  # [state, role]: how many moves it has a share for
    moves: Ints  # State after state, and role after role.
    shares: Floats  # For each of those moves, how likely it is to be its role's best.

    @classmethod
    def of_values(cls, states: WordTable, values: FloatTable) -> Self:
        """Samples that say nothing of moves."""
        return cls(
            states,
            values,
            np.full(len(states), NO_MOVE, np.int32),
            np.zeros(values.shape, np.int32),
            np.zeros(0, np.int32),
            np.zeros(0, np.float32),
        )

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @property
    def legal(self) -> LegalMoves:
        return LegalMoves(self.counts, self.moves)

    def take(self, places: Longs, first_moves: Longs | None = None) -> Self:
        """Some of the samples. It saves time to give the place of each sample's first move."""
        first_moves = self.legal.firsts[:, 0] if first_moves is None else first_moves
        counts = self.counts[places]
        owners, ranks = spread(counts.sum(axis=1))
        moves = first_moves[places][owners] + ranks
        return type(self)(
            self.states[places],
            self.values[places],
            self.previous[places],
            counts,
            self.moves[moves],
            self.shares[moves],
        )

    def turned(self, symmetries: Symmetries, rng: np.random.Generator) -> Self:
        """Each sample in a random one of its images. The moves keep their order, even where the roles are swapped."""
        if len(symmetries.facts) == 1:
            return self
        chosen = rng.integers(len(symmetries.facts), size=len(self.states))
        states = np.zeros_like(self.states)
        _turn_states(self.states, symmetries.facts, chosen, states)
        values = np.empty_like(self.values)
        np.put_along_axis(values, symmetries.roles[chosen], self.values, axis=1)
        moves = symmetries.moves[chosen.repeat(self.counts.sum(axis=1)), self.moves]
        previous = np.where(self.previous == NO_MOVE, self.previous, symmetries.moves[chosen, self.previous])
        return self._replace(states=states, values=values, previous=previous, moves=moves)


@kernel
def _turn_states(states: WordTable, images: IntTable, chosen: Longs, turned: WordTable) -> None:
    for state in range(len(states)):
        for word in range(states.shape[1]):
            bits = word_of(states, state, word)
            while bits:
                set_bit(turned, state, images[chosen[state], 64 * word + lowest_bit(bits)])
                bits &= bits - 1
