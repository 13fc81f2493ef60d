"""What is proven of a game, as OpenSpiel wants it declared."""

from typing import NamedTuple

from ggp.core.game import Game
from ggp.environments.circuits.numbering import circuit_of
from ggp.reasoner.proving.endings import prove_endings
from ggp.reasoner.proving.lengths import most_choices
from ggp.reasoner.proving.turns import takes_turns


class ProvenFacts(NamedTuple):
    """What follows from the rules. A game counts as simultaneous and general-sum unless it is proven not to be."""

    is_simultaneous: bool
    goal_sum: int | None
    lowest_goal: int
    highest_goal: int
    most_decisions: int
    """The steps of a match in which a seat has a choice. Several at once count as one."""
    most_chance_nodes: int
    moves_of_chance: list[str]

    @property
    def has_chance(self) -> bool:
        return len(self.moves_of_chance) > 1


def prove_facts(game: Game) -> ProvenFacts:
    """Work out the facts of a game. No clock limits the proofs, so the result is the same on every run."""
    circuit = circuit_of(game)
    compiled = circuit.compiled
    seats = circuit.traits.seats
    chance = circuit.traits.chance_role
    lows, highs = zip(*map(circuit.goal_range, seats), strict=True)
    return ProvenFacts(
        is_simultaneous=not takes_turns(circuit),
        goal_sum=prove_endings(circuit).fixed_sum,
        lowest_goal=min(lows),
        highest_goal=max(*highs, 1),
        most_decisions=most_choices(circuit, seats),
        most_chance_nodes=most_choices(circuit, [] if chance is None else [chance]),
        moves_of_chance=[] if chance is None else compiled.moves[compiled.propnet.moves_of(chance)],
    )
