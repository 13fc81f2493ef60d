"""The `bandit` player."""

import dataclasses
import math

from ggp.players.mcts import Mcts
from ggp.quotas import default_megabytes
from ggp.search.options import BanditOptions, TreeOptions


class Bandit(Mcts):
    """Flat Monte Carlo: UCB chooses among the moves at the root, and everything after them is random.

    That is tree search with a tree that never grows, so it has nothing to keep from move to move.
    """

    keeps_best_line = False

    def __init__(self, options: BanditOptions) -> None:
        super().__init__(
            TreeOptions(
                **dataclasses.asdict(options), urgency=False, expand_after=math.inf, memory=min(64, default_megabytes())
            )
        )
