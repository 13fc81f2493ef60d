"""The set-up and the numbers of Babadi, Omoomi and Kendall, "EnHiC" (2015), for the games that we have versions of."""

START_CLOCK, PLAY_CLOCK = 1, 0.04
GAMES = ("aliens", "butterflies", "chase", "frogs", "sokoban", "zelda")

PLAYERS = {
    "random": "random",
    "lookahead": "lookahead",
    "genetic": "genetic",
    "mcts": "mcts",
    "auto": "auto",
    "enhic": "enhic",
    "fast": "enhic:fast=true",
    "random-free": "enhic:random=false",
    "preservation-free": "enhic:preservation=false",
    "by-path": "enhic:distance=path",
}
TABLE_1 = ("random", "lookahead", "genetic", "mcts", "auto", "enhic")
TABLE_2 = ("fast", "random-free", "preservation-free", "enhic", "by-path")

# In percent, for each of GAMES. Its scores are left out, as they depend on how many things a level holds.
VICTORIES = {
    "random": (4, 56, 12, 0, 0, 0),
    "lookahead": (36, 0, 0, 60, 0, 0),
    "genetic": (96, 92, 40, 40, 12, 4),
    "mcts": (8, 88, 12, 24, 0, 8),
    "enhic": (100, 100, 88, 100, 20, 28),
    "fast": (100, 64, 52, 8, 8, 0),
    "random-free": (100, 100, 12, 100, 0, 16),
    "preservation-free": (64, 100, 84, 84, 20, 20),
}
