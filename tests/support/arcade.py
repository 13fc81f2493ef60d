"""Small arcade levels, drawn in a line."""

import ggp
from ggp.core.source import Source
from ggp.gdl.maps import level_rulesheet

# What the first character does at each spin of the wheel.
SPIN = {"up": "(spin 1)", "right": "(spin 2)", "down": "(spin 3)", "left": "(spin 5)"}


def level_text(game, rows, steps=100):
    return level_rulesheet(Source("level.map", "\n".join([f"game: {game}", f"steps: {steps}", *rows.split()]))).text


def level(game, rows, engine="prover", steps=100):
    return ggp.loads(level_text(game, rows, steps), engine)


def play(game, actions, chance):
    """Chance makes the same move at every step, unless it is given a list."""
    state = game.initial
    actions = actions.split()
    for action, move in zip(actions, [chance] * len(actions) if isinstance(chance, str) else chance, strict=True):
        state = game.next(state, [action, move])
    return state
