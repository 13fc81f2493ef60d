"""The games that other libraries' own tests are run on."""

import pytest

from ggp.library import bundled_games
from tests.support.shared import SHARED, needs_shared

_PUBLIC = ["games/roshambo2", "games/3pConnectFour", "games/eightPuzzle", "games/gt_prisoner", "gdl2/montyhall"]
GAMES = [
    *bundled_games(),
    *(pytest.param(SHARED / "corpus" / f"{name}.kif", id=name, marks=needs_shared) for name in _PUBLIC),
]
