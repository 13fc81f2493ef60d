"""The built-in players by name."""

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
    """A built-in player: the class of its options, a line on how it chooses, and the modules that it runs on."""

    options: type[Options]
    summary: str
    modules: tuple[str, ...] = ()
    """Importing these loads their kernels, or compiles them the first time on a machine. No clock should run then."""
    player_class: str = "search_player:SearchPlayer"

    @property
    def searches(self) -> bool:
        return issubclass(self.options, SearchOptions)

    def load(self) -> type[BuiltIn]:
        """The player's class, with all that it needs loaded."""
        if self.searches:
            load_circuit_kernels(*self.modules)
        player_class: type[BuiltIn] = pkgutil.resolve_name(f"ggp.players.{self.player_class}")
        return player_class


_ALPHA_BETA = ("ggp.search.alphabeta.search", "ggp.evaluation.weights")
_TREES = ("ggp.search.mcts.search", "ggp.search.hidden.search")
_CLIMBING = ("ggp.search.climbing.searches", "ggp.search.climbing.heuristic")
_AUTO = (
    *_TREES,
    "ggp.strategy.study",
    "ggp.search.exact.search",
    "ggp.search.hidden.equilibrium",
    "ggp.search.hindsight",
    "ggp.search.puzzles.portfolio",
)

BUILT_IN = {
    "legal": Listing(Options, "The first legal move, in the order of their text", player_class="trivial:Legal"),
    "random": Listing(Options, "Any legal move", player_class="trivial:Random"),
    "minimax": Listing(MinimaxOptions, "Alpha-beta with iterative deepening", _ALPHA_BETA),
    "bandit": Listing(BanditOptions, "Flat Monte Carlo: UCB over the moves at the root, and no tree", _TREES),
    "mcts": Listing(TreeOptions, "Monte Carlo tree search", _TREES),
    "enhic": Listing(EnhicOptions, "Enforced hill climbing for real time", _CLIMBING),
    "ehc": Listing(ClimbingOptions, "Classic enforced hill climbing", _CLIMBING),
    "lookahead": Listing(LookaheadOptions, "One-step look-ahead, by a heuristic", _CLIMBING),
    "genetic": Listing(GeneticOptions, "A genetic planner", _CLIMBING),
    "learner": Listing(LearnerOptions, "Search with a network that it has trained by self-play", _AUTO),
    HUMAN: Listing(Options, "You, at the terminal", player_class="human:Human"),
    "auto": Listing(AutoOptions, "The strongest. It studies the game, and picks its method", _AUTO),
}
