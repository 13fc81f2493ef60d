"""The set-up and the numbers of Agarwal and Singh, "General Game Playing" (2013). Its own player is our `mcts`."""

START_CLOCK = 10
PLAY_CLOCK = 5
CLOCKS = (1, 2, 5, 10)
"""Those of Figure 4. Figure 2 was not available, so it is run at the same ones."""

# The bundled game, and the public rulesheet that has the paper's name for it.
PUZZLES = {
    "buttons": "buttons",
    "maze": "maze",
    "snake": "snake_aaai2008",
    "peg": "peg",
    "memory": "memorySmall",
    "blocks_world": "blocksWorld",
}
CONTESTS = {
    "tic_tac_toe": "ticTacToe",
    "checkers": "checkers_potsdam",
    "minichess": "minichess",
    "connect_four": "conn4",
}

PLAYERS = ("random", "legal", "minimax", "bandit", "mcts")

# A win counts as 100 and a loss as 0.
FIGURE_1 = {
    "buttons": (0, 0, 0, 100, 100),
    "maze": (0, 0, 0, 100, 100),
    "snake": (6, 15, 15, 42, 100),
    "peg": (20, 0, 0, 48, 100),
    "memory": (25, 0, 0, 75, 100),
    "blocks_world": (0, 0, 0, 100, 100),
}

# The goals of its player and of the opponent, in each match that it reports.
FIGURE_3 = {
    "random": {"tic_tac_toe": "100/0", "checkers": "100/40", "minichess": "100/0", "connect_four": "100/0"},
    "bandit": {
        "tic_tac_toe": "100/0, 50/50",
        "checkers": "80/100, 100/90",
        "minichess": "100/0, 100/0",
        "connect_four": "100/0, 0/100",
    },
}

# Against the bandit, at each of CLOCKS.
FIGURE_4 = {
    "tic_tac_toe": ("100/0", "100/0", "50/50", "50/50"),
    "checkers": ("100/70", "100/80", "100/90", "100/80"),
    "minichess": ("100/0", "100/0", "100/0", "100/0"),
}
