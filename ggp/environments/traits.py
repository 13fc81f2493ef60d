"""What kind of game a rulesheet is, as OpenSpiel wants to be told."""

from typing import NamedTuple

import numpy as np

from ggp.environments.encoding import circuit_of
from ggp.environments.vector import VectorEnv
from ggp.gdl.rulesheet import CHANCE, seats_among
from ggp.reasoner.batch import MAX_PLIES
from ggp.reasoner.game import Game, engine_of

_ROWS, _STEPS, _MOST_FLAGS, _PLAYOUTS = 2048, 500, 10**8, 16_384


class Traits(NamedTuple):
    """The first two are what random games have shown. The others follow from the circuit."""

    is_simultaneous: bool
    goal_sum: int | None
    lowest_goal: int
    highest_goal: int
    most_plies: int
    moves_of_chance: list[str]

    @property
    def has_chance(self) -> bool:
        return len(self.moves_of_chance) > 1


def traits_of(game: Game) -> Traits:
    """They are the same on every run."""
    compiled, seats = circuit_of(game).compiled, seats_among(game.roles)
    goals = [0, *(goal for role, goal in compiled.tape.goals.tolist() if role in seats)]
    endings = game.playouts(game.initial, min(_PLAYOUTS, 4 * engine_of(game).playout_batch), seed=0)
    sums = np.unique(endings[:, seats].sum(axis=1))
    trace, chance = compiled.trace, game.roles.index(CHANCE) if CHANCE in game.roles else None
    return Traits(
        is_simultaneous=len(seats) > 1 and _has_shown_simultaneous_choices(game),
        goal_sum=int(sums[0]) if len(seats) > 1 and len(sums) == 1 else None,
        lowest_goal=min(goals),
        highest_goal=max(*goals, 1),
        most_plies=trace.repeats_from if trace.repeats_from == len(trace.facts) else MAX_PLIES,
        moves_of_chance=[] if chance is None else compiled.moves[compiled.propnet.moves_of(chance)],
    )


def _has_shown_simultaneous_choices(game: Game) -> bool:
    compiled = circuit_of(game).compiled
    rows = int(np.clip(_MOST_FLAGS / _STEPS / (len(compiled.moves) + len(compiled.facts)), 64, _ROWS))
    mask = (env := VectorEnv(game, rows, seed=0)).reset().legal_mask
    for _ in range(_STEPS):
        if ((np.count_nonzero(mask, axis=2) > 1).sum(axis=1) > 1).any():
            return True
        mask = env.step(env.random_actions()).legal_mask
    return False
