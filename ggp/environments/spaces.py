"""Observations as Gymnasium and PettingZoo take them. Their boxes hold numbers, so booleans become `int8`."""

import numpy as np
from gymnasium import spaces

from ggp.environments.backend import Observations
from ggp.environments.encoding import Encoding, numbering_of


def as_numbers(observations: Observations) -> Observations:
    """The same observations, in the type of their space."""
    return observations.view(np.int8) if observations.dtype == bool else observations


def space_of_observations(encoding: Encoding) -> spaces.Box:
    """The box that has every observation."""
    highest = as_numbers(numbering_of(encoding).highest())
    return spaces.Box(np.zeros_like(highest), highest, dtype=highest.dtype.type)
