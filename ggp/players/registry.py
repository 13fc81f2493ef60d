"""The built-in players by name. A player's module is imported only to create it, since that loads its kernels."""

import pkgutil
from typing import NamedTuple

from ggp.players.builtin import BuiltIn
from ggp.reasoner.loading import load_circuit_kernels
from ggp.search.climbing.options import ClimbingOptions, EnhicOptions, GeneticOptions, LookaheadOptions
from ggp.search.options import (
    AutoOptions,
    BanditOptions,
    LearnerOptions,
    MinimaxOptions,
    Options,
    SearchOptions,
    TreeOptions,
)

HUMAN = "human"


class Listing(NamedTuple):
    """A built-in player: its module and class, the class of its options, and how it chooses."""

    location: str
    options: type[Options]
    summary: str

    @property
    def searches(self) -> bool:
        return issubclass(self.options, SearchOptions)

    def load(self) -> type[BuiltIn]:
        """The player's class. The first time on a machine, this compiles its kernels."""
        if self.searches:
            load_circuit_kernels(f"ggp.players.{self.location.partition(':')[0]}")
        player_class: type[BuiltIn] = pkgutil.resolve_name(f"ggp.players.{self.location}")
        return player_class


BUILT_IN = {
    "legal": Listing("trivial:Legal", Options, "The first legal move, in the order of their text"),
    "random": Listing("trivial:Random", Options, "Any legal move"),
    "minimax": Listing("minimax:Minimax", MinimaxOptions, "Alpha-beta with iterative deepening"),
    "bandit": Listing("mcts:Bandit", BanditOptions, "Flat Monte Carlo: UCB over the moves at the root, and no tree"),
    "mcts": Listing("mcts:Mcts", TreeOptions, "Monte Carlo tree search"),
    "enhic": Listing("climbing:Enhic", EnhicOptions, "Enforced hill climbing for real time"),
    "ehc": Listing("climbing:Ehc", ClimbingOptions, "Classic enforced hill climbing"),
    "lookahead": Listing("heuristic:Lookahead", LookaheadOptions, "One-step look-ahead, by the heuristic of enhic"),
    "genetic": Listing("heuristic:Genetic", GeneticOptions, "A genetic planner, by the heuristic of enhic"),
    "learner": Listing("auto:Learner", LearnerOptions, "Search with a network that it has trained by self-play"),
    HUMAN: Listing("human:Human", Options, "You, at the terminal"),
    "auto": Listing("auto:Auto", AutoOptions, "The strongest. It studies the game, and picks its method"),
}
