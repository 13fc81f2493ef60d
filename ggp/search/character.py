"""What random games of a game are like."""

import random
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ggp.gdl.rulesheet import CHANCE
from ggp.reasoner.batch import Batch, new_batch
from ggp.reasoner.circuit.engine import Circuit
from ggp.reasoner.engine import Engine, Simulator
from ggp.search.tree import NONE

_CIRCUIT_GAMES, _PROVER_GAMES = 1024, 8
_OPENING_PLIES = 6
_WIDE = 16
_SLACK = 1.3


class Character(NamedTuple):
    mean_plies: float
    goal_sum: int
    """What the goals of two players always added up to, or NONE."""
    is_graded: bool
    """There are more goals than for a win, a draw and a loss."""


def players_of(engine: Engine) -> list[int]:
    return [role for role, name in enumerate(engine.roles) if name != CHANCE]


def random_games(engine: Engine, simulator: Simulator, should_stop: Callable[[], bool]) -> Batch | None:
    games = min(_CIRCUIT_GAMES, engine.playout_lanes) if isinstance(engine, Circuit) else _PROVER_GAMES
    batch = new_batch(games, len(engine.roles))
    simulator.start_from([engine.initial], [games])
    return batch if simulator.run(batch, games, should_stop) else None


def character_of(engine: Engine, seed: int, should_stop: Callable[[], bool]) -> Character | None:
    """None if it was stopped."""
    if not (batch := random_games(engine, engine.simulator(_CIRCUIT_GAMES, seed), should_stop)):
        return None
    goals = batch.goals[:, players_of(engine)]
    sums = np.unique(goals.sum(axis=1))
    goal_sum = int(sums[0]) if goals.shape[1] == 2 and len(sums) == 1 and sums[0] > 0 else NONE
    return Character(float(batch.plies.mean()), goal_sum, len(np.unique(goals)) > 3)


def is_about_placing(circuit: Circuit, character: Character, rng: random.Random) -> bool:
    """Nearly all of many moves are legal from the start, and there are enough for none to be made twice."""
    state, widest = circuit.initial, 0
    for _ in range(_OPENING_PLIES):
        if circuit.is_terminal(state) or not all(legal := circuit.legal(state)):
            break
        widest, state = max(widest, *map(len, legal)), circuit.advance(state, list(map(rng.choice, legal)))
    return widest >= _WIDE and max(character.mean_plies, *np.diff(circuit.first_move)) <= _SLACK * widest
