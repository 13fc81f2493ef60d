"""`Strategy`: how to play one game, as plain data that can be printed."""

from dataclasses import dataclass
from enum import StrEnum

from ggp.search.mcts.settings import PLAIN, TreeSettings


class Algorithm(StrEnum):
    """The searches that a strategy can name."""

    TREE = "tree search"
    ALPHA_BETA = "alpha-beta"
    PUZZLE = "the puzzle solvers"
    EXACT = "a solution of the whole game"
    INFORMATION_SETS = "tree search over information sets"
    EQUILIBRIUM = "an equilibrium"
    ENHIC = "enforced hill climbing in real time"
    EHC = "enforced hill climbing"
    LOOKAHEAD = "one step of look-ahead"
    GENETIC = "evolving plans"
    SHORT_TREE = "tree search with short playouts"
    NOVELTY = "planning by novelty"


class Evaluation(StrEnum):
    """The evaluators that a strategy can name."""

    PLAYOUT_VALUE = "a value learnt from random games"
    NETWORK = "a network learnt by self-play"
    STANDING = "goals and mobility"
    WEIGHTS = "an evaluation file"
    HEURISTIC = "the heuristic of EnHiC"


@dataclass(frozen=True)
class Strategy:
    """A search, what it evaluates states by, and what is wrapped around it."""

    algorithm: Algorithm
    evaluation: Evaluation | None = None
    tree: TreeSettings = PLAIN
    """The playout policy and the selection rule, for tree search."""
    short_playouts: bool = False
    hindsight: bool = False
    determinized: bool = False
    reasons: tuple[str, ...] = ()
    """Why it was chosen, in clauses. A player that always plays the same way has none."""

    def __str__(self) -> str:
        tree = self.tree if self.algorithm == Algorithm.TREE else PLAIN
        plays_out = tree.playout_share or not tree.puct
        parts = {
            str(self.evaluation): self.evaluation,
            "playouts that take wins": tree.decisive == 1 and plays_out,
            "playouts that take wins and avoid losses": tree.decisive == 2 and plays_out,
            "playouts that share in its values": tree.playout_share,
            "learnt replies": tree.has_replies,
            "MAST": tree.mast,
            "RAVE": tree.rave,
            "plans made with hindsight": self.hindsight,
        }
        used = " and ".join(part for part, is_used in parts.items() if is_used)
        what = f"{self.algorithm} with {used}" if used else str(self.algorithm)
        return f"{what}, because {'; '.join(self.reasons)}" if self.reasons else what
