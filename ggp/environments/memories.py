"""What the seats of many games know, where the state is hidden."""

import numpy as np
from numpy.typing import NDArray

from ggp.core.traits import seats_among
from ggp.environments.backend import Bits
from ggp.environments.circuits.numbering import circuit_of
from ggp.environments.encoding import Encoding, feature_numbers
from ggp.runtime.arrays import Longs, WordTable
from ggp.runtime.bits import unpack_flags

_ALL_ROWS = slice(None)


class Memories:
    """The features of each row and seat. They are made from its percepts and its actions, and never from a state."""

    def __init__(self, encoding: Encoding, rows: int) -> None:
        compiled = circuit_of(encoding.game).compiled
        self._percepts = [slice(*compiled.first_percept[role : role + 2]) for role in seats_among(encoding.game.roles)]
        self._sees = [feature_numbers(encoding, "sees", compiled.percepts[own]) for own in self._percepts]
        self._seen = [feature_numbers(encoding, "seen", compiled.percepts[own]) for own in self._percepts]
        self._did = np.array(feature_numbers(encoding, "did", encoding.moves))
        self._features = np.zeros((rows, len(encoding.seats), len(encoding.features)), bool)

    def note(self, actions: NDArray[np.int64], percepts: WordTable, rows: Longs | slice = _ALL_ROWS) -> None:
        """Take in a step of some rows: their actions `[row, seat]`, and the circuit's packed percepts."""
        flags = unpack_flags(percepts)
        features = self._features[rows]
        for seat, own in enumerate(self._percepts):
            features[:, seat, self._sees[seat]] = flags[:, own]
            features[:, seat, self._seen[seat]] |= flags[:, own]
        np.put_along_axis(features, self._did[actions][..., None], True, axis=2)
        self._features[rows] = features

    def forget(self, rows: Longs) -> None:
        self._features[rows] = False

    def features_of(self, rows: Longs, seats: Longs) -> Bits:
        """The features of one seat in each of these rows."""
        return self._features[rows, seats]

    def features(self) -> Bits:
        """A copy of all the features, as `[row, seat, feature]`."""
        return self._features.copy()
