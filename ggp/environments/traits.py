"""What kind of game a rulesheet is, as OpenSpiel wants to be told."""

from typing import NamedTuple

from ggp.environments.encoding import circuit_of
from ggp.gdl.rulesheet import CHANCE, seats_among
from ggp.reasoner.batch import MAX_PLIES
from ggp.reasoner.game import Game
from ggp.reasoner.proving.endings import prove_endings
from ggp.reasoner.proving.turns import takes_turns


class Traits(NamedTuple):
    """What follows from the rules. A game counts as simultaneous and general-sum unless it is proven not to be."""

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
    circuit = circuit_of(game)
    compiled, seats = circuit.compiled, seats_among(game.roles)
    goals = [0, *(goal for role, goal in compiled.tape.goals.tolist() if role in seats)]
    trace, chance = compiled.trace, game.roles.index(CHANCE) if CHANCE in game.roles else None
    return Traits(
        is_simultaneous=not takes_turns(circuit),
        goal_sum=prove_endings(circuit).fixed_sum,
        lowest_goal=min(goals),
        highest_goal=max(*goals, 1),
        most_plies=trace.repeats_from if trace.repeats_from == len(trace.facts) else MAX_PLIES,
        moves_of_chance=[] if chance is None else compiled.moves[compiled.propnet.moves_of(chance)],
    )
