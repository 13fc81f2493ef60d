"""The set-up and the numbers of the paper."""

from typing import NamedTuple

START_CLOCK = 1
PLAY_CLOCK = 0.04
DISQUALIFYING_SECONDS = 0.05
LEVELS = (0, 1, 2, 3, 4)
RUNS = 5

TRAINING_2014 = (
    *("aliens", "boulderdash", "butterflies", "chase", "frogs"),
    *("missilecommand", "portals", "sokoban", "survivezombies", "zelda"),
)
TRAINING_2015 = (
    *("bait", "boloadventures", "brainman", "chipschallenge", "modality"),
    *("painter", "realportals", "realsokoban", "thecitadel", "zenpuzzle"),
)
VALIDATION_2014 = (
    *("camelRace", "digdug", "firestorms", "infection", "firecaster"),
    *("overload", "pacman", "seaquest", "whackamole", "eggomania"),
)
GAMES = (*TRAINING_2014, *TRAINING_2015, *VALIDATION_2014)

PLAYERS = {
    "random": "random",
    "lookahead": "lookahead",
    "genetic": "genetic",
    "mcts": "mcts:horizon=10",
    "fast": "enhic:fast=true",
    "random-free": "enhic:random=false",
    "preservation-free": "enhic:preservation=false",
    "enhic": "enhic",
    "auto": "auto",
}
"""The heading of each column, and its player. `auto` is not in the paper."""
QUOTED = "KB-FE-MCTS"
"""The column that the paper did not measure itself, and that we have no player for."""


class Table(NamedTuple):
    name: str
    games: tuple[str, ...]
    columns: tuple[str, ...]


TABLES = (
    Table("Table I", TRAINING_2014, ("random", "lookahead", "genetic", "mcts", QUOTED, "enhic", "auto")),
    Table("Table II", TRAINING_2014, ("fast", "random-free", "preservation-free", "enhic")),
    Table("Table III", TRAINING_2015, ("enhic", "auto")),
    Table("Table IV", VALIDATION_2014, ("enhic", "auto")),
)

# In the order of GAMES, as far as the paper goes. Victories are in percent.
VICTORIES: dict[str, tuple[float, ...]] = {
    "random": (4, 0, 56, 12, 0, 24, 4, 0, 0, 0),
    "lookahead": (36, 0, 0, 0, 60, 24, 0, 0, 12, 0),
    "genetic": (96, 0, 92, 40, 40, 48, 36, 12, 16, 4),
    "mcts": (8, 0, 88, 12, 24, 20, 12, 0, 44, 8),
    "KB-FE-MCTS": (100, 23.3, 100, 97.4, 28, 65.9, 37, 13.4, 53.9, 37),
    "fast": (100, 0, 64, 52, 8, 52, 0, 8, 16, 0),
    "random-free": (100, 0, 100, 12, 100, 40, 20, 0, 44, 16),
    "preservation-free": (64, 0, 100, 84, 84, 68, 20, 20, 32, 20),
    "enhic": (
        *(100, 0, 100, 88, 100, 72, 20, 20, 36, 28),
        *(8, 0, 16, 0, 32, 32, 0, 0, 20, 40),
        *(100, 0, 0, 92, 0, 8, 0, 8, 36, 84),
    ),
}
SCORES: dict[str, tuple[float, ...]] = {
    "random": (41.92, 2.2, 31.2, 3.68, -1.6, -0.56, 0.04, 0.48, 9.32, 0.36),
    "lookahead": (41.2, 0.4, 18, 0.08, 0.2, -1, 0, 0, 5.48, 0),
    "genetic": (64.44, 6.28, 30.4, 5.44, 0, 3.04, 0.36, 1, 37.76, 2.8),
    "mcts": (36.72, 9.96, 27.84, 4.04, -0.88, -1.44, 0.12, 0.16, 13.28, 0.08),
    "KB-FE-MCTS": (56.52, 18.24, 31.76, 9.78, -0.48, 4.54, 0.37, 0.7, 24.66, 0.9),
    "fast": (58.16, 0.56, 24.72, 6.12, -0.24, 1.68, 0, 1.08, 6.16, 1.88),
    "random-free": (62.24, 2.4, 29.76, 4.2, 1, 2.2, 0.2, 0.4, 49.48, 4),
    "preservation-free": (61.52, 4.44, 26, 8.84, 0.52, 5.04, 0.2, 1.32, 55.32, 4),
    "enhic": (
        *(67, 3.8, 26.96, 8.56, 1, 4.44, 0.2, 1.2, 50.68, 4.84),
        *(4.64, 0.52, 25.48, 1.24, 0.32, 727.04, 0, 0.08, 1.88, 25.8),
        *(1, 21.68, -0.2, 13.2, 6.28, 19.96, 105.08, 229, 17.76, 63.8),
    ),
}
