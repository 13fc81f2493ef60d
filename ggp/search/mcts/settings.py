"""What `auto` adds to plain tree search in one game. Each part works without the others."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class TreeSettings:
    """The choices that `AutoOptions` may leave open, as plain data. The defaults give the textbook's search."""

    # The tree.
    solver: bool = False
    transpositions: bool = False
    slow_growth_when_full: bool = False
    """As memory fills, leaves need more visits to join the tree."""

    # The selection rule.
    exploration: float = 1
    """A factor on the option `c`."""
    scaled: bool = False
    least_variance: float = 0
    """Results that are all alike may only mean that a refutation has not been found yet."""
    rave: int = 0
    puct: bool = False
    """Explore by the evaluator's priors, as AlphaZero does, in place of UCB."""
    softens_priors: bool = False
    """Go by their square roots. A policy is taught by short searches, and is too sure of itself for a long one."""
    virtual_loss: float = 0
    """With priors, by how many points a playout that is still running counts below the mean of its move."""
    untried_gap: float = 0
    """With priors, how much less than its node an untried move is taken to be worth, as a share of the exploration."""
    mixed: bool = False
    usual_sum: int | None = None
    """What the players' goals have added up to in random games. It shapes estimates and mixing, and never bounds."""

    # The playouts.
    decisive: int = 0
    mast: float = 0
    cut: int = 0
    """The plies of a playout before the evaluator scores it, if there is one."""
    playout_share: float = 0
    """With priors, the evaluator judges the leaf itself, and whole playouts have this share in its value."""
    playouts_a_leaf: int = 1
    has_replies: bool = False
    """Whether playouts prefer the learnt replies to the last move."""


PLAIN = TreeSettings()
