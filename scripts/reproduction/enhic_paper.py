"""The set-up and the numbers of Babadi, Omoomi and Kendall, "EnHiC" (2015)."""

START_CLOCK = 1
PLAY_CLOCK = 0.04
GAMES = (
    *("aliens", "boulderdash", "butterflies", "chase", "frogs"),
    *("missile_command", "portals", "sokoban", "survive_zombies", "zelda"),
)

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

# Where `enhic` falls short of the paper, each with one thing changed, and then with those that help.
CAUSE_GAMES = ("butterflies", "frogs", "zelda")
CAUSE_BUDGET = 4000
CAUSES = ("", "k_distance=10000", "draws=24", "beta=0", "k_npc=0", "draws=24,beta=0,k_npc=0")

# In percent, for each of GAMES. Its scores are left out, as they depend on how many things a level holds.
VICTORIES = {
    "random": (4, 0, 56, 12, 0, 24, 4, 0, 0, 0),
    "lookahead": (36, 0, 0, 0, 60, 24, 0, 0, 12, 0),
    "genetic": (96, 0, 92, 40, 40, 48, 36, 12, 16, 4),
    "mcts": (8, 0, 88, 12, 24, 20, 12, 0, 44, 8),
    "enhic": (100, 0, 100, 88, 100, 72, 20, 20, 36, 28),
    "fast": (100, 0, 64, 52, 8, 52, 0, 8, 16, 0),
    "random-free": (100, 0, 100, 12, 100, 40, 20, 0, 44, 16),
    "preservation-free": (64, 0, 100, 84, 84, 68, 20, 20, 32, 20),
}
