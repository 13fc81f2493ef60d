"""What the seats of many games know, where the state is hidden."""

import numpy as np
from numpy.typing import NDArray

from ggp.environments.encoding import Bits, Encoding, circuit_of, feature_numbers
from ggp.gdl.rulesheet import seats_among
from ggp.runtime.arrays import WordTable
from ggp.runtime.bits import unpack_flags


class Memories:
    """The features of each row and seat. They are made from its percepts and its actions, and never from a state."""

    def __init__(self, encoding: Encoding, rows: int) -> None:
        compiled = circuit_of(encoding.game).compiled
        self._percepts = [slice(*compiled.first_percept[role : role + 2]) for role in seats_among(encoding.game.roles)]
        self._sees, self._seen = (
            [feature_numbers(encoding, kind, compiled.percepts[own]) for own in self._percepts]
            for kind in ("sees", "seen")
        )
        self._did = np.array(feature_numbers(encoding, "did", encoding.moves))
        self._features = np.zeros((rows, len(encoding.seats), len(encoding.features)), bool)

    def note(self, actions: NDArray[np.int64], percepts: WordTable) -> None:
        """Take in a step: the actions `[row, seat]`, and the circuit's packed percepts."""
        flags = unpack_flags(percepts)
        for seat, own in enumerate(self._percepts):
            self._features[:, seat, self._sees[seat]] = flags[:, own]
            self._features[:, seat, self._seen[seat]] |= flags[:, own]
        np.put_along_axis(self._features, self._did[actions][..., None], True, axis=2)

    def forget(self, rows: Bits) -> None:
        self._features[rows] = False

    def features(self) -> Bits:
        """`[row, seat, feature]`."""
        return self._features.copy()
