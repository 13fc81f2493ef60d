"""Every number by which `auto` chooses its strategy."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Thresholds:
    """They were set by matches on public games. None of them decides what is proven, only where the effort goes."""

    # The shape of a game.
    wide: int = 16
    """With so many moves to choose from, a search is slow to judge each for itself."""
    placing_slack: float = 1.3
    """A game is about placing things if its length, and its number of moves, are within this of its opening's width."""
    large_digits: int = 8
    """A game is too large to solve if the number of its lines has more digits."""

    # Playouts without blunders.
    most_cost_of_tactics: float = 3.0
    """What a ply may cost with each further level of tactics, as a multiple of the level before."""
    most_gates_to_avoid_losses: int = 30_000
    sudden_ends: float = 0.9
    """Games end suddenly if taking wins shortens them to this share."""
    most_stretch: float = 2.5
    least_variance_kept: float = 0.6
    """Where it takes a blunder to decide a game, playouts without any get long or are drawn, and then tell nothing."""

    # Judging a move by its results wherever it was made. See `amaf.py` for the correlation.
    correlation_for_mast: float = 0.42
    correlation_for_rave: float = 0.52
    least_moves_a_ply_for_mast: float = 0.7
    """A move that is made again and again means something else each time."""
    most_moves_for_mast: int = 1000
    mast: float = 0.25
    rave: int = 300
    exploration_with_rave: float = 0.25

    # Cutting playouts short, and scoring them by a value that is learnt from random games.
    least_plies_to_cut: int = 30
    costly_playout: int = 400_000
    """In gates, as is the next."""
    slow_playout: int = 2_000_000
    reliable: float = 0.72
    """The share of the true differences between states that the value has to explain."""
    reliable_if_slow: float = 0.15

    # Learning by self-play.
    least_seconds_to_learn: float = 2.0
    moves_designed_a_second: int = 5000
    """A game with many moves needs longer, since nothing can stop the design of its network."""
    seconds_to_prove_before_learning: float = 3.0
    """The proofs take their share of this first, since only in a proven duel may the tree leave blunders out."""
    seconds_to_tune_playouts: float = 1.2
    """What the playouts get before learning begins, unless a tenth of the time is more, or half of it less."""
    training_share: float = 0.84
    """The trials get the rest."""
    telling_share: float = 0.25
    """Less training than this share of what a network has had would hardly show."""
    seconds_between_moves: float = 15.0
    """What a player counts on having in all its opponent's turns."""
    most_gates_of_a_teaching_playout: int = 4_000_000
    seconds_for_all_trials: float = 4.0
    """With less, the way in which the network was taught meets playouts, and no other is tried."""
    trial_odds: float = 2
    """Playouts gain more from a real clock than a network does, so in the trials they get this much more time."""
    regret_to_settle_for: float = 0.002
    """A trial ends once the wrong choice is expected to cost less than this share of the points."""

    # Searching with a network. The explorations are factors on the option `c`.
    exploration_with_priors: float = 7
    virtual_loss: float = 15
    untried_gap: float = 0.07
    exploration_of_a_blend: float = 4
    blend_with_rave: float = 0.3
    playout_share: float = 0.75
    playouts_a_leaf: int = 4

    # Chance and hidden information.
    most_ply_cost_for_hindsight: int = 100_000
    histories_a_second: int = 200_000
    """How large a game can be unfolded and solved in time."""
    times_larger_to_sample: int = 1000
    least_coverage: float = 0.9
    """A sampled equilibrium has to know this share of the choices that play comes to."""

    # Choosing again.
    seconds_for_any_choice: float = 3.0
    times_longer_to_choose_again: float = 3.0


THRESHOLDS = Thresholds()
