"""The strategy for each method of playing with what self-play has learnt."""

import dataclasses

from ggp.evaluation.models.methods import LEARNT, PLAYOUTS, REPLIES, Method
from ggp.strategy.strategy import Algorithm, Evaluation, Strategy
from ggp.strategy.thresholds import THRESHOLDS


def strategy_for(method: Method, with_playouts: Strategy, has_replies: bool, *, is_brief: bool = False) -> Strategy:
    """It keeps the proofs and the tactics of the strategy with playouts. `blend` makes the replies if there are any.

    A search `is_brief` if it has only some dozens of leaves, as in self-play.
    """
    tree = with_playouts.tree
    if method in (PLAYOUTS, REPLIES):
        return dataclasses.replace(
            with_playouts, tree=dataclasses.replace(tree, has_replies=method == REPLIES and has_replies)
        )
    tree = dataclasses.replace(
        tree,
        puct=True,
        softens_priors=not is_brief,
        virtual_loss=THRESHOLDS.virtual_loss,
        untried_gap=THRESHOLDS.untried_gap,
        least_variance=0,
        mast=0,
        cut=0,
    )
    if method == LEARNT:
        tree = dataclasses.replace(tree, exploration=THRESHOLDS.exploration_with_priors, rave=0)
    else:
        tree = dataclasses.replace(
            tree,
            exploration=THRESHOLDS.exploration_of_a_blend * (THRESHOLDS.blend_with_rave if tree.rave else 1),
            playout_share=THRESHOLDS.playout_share,
            playouts_a_leaf=THRESHOLDS.playouts_a_leaf,
            has_replies=has_replies,
        )
    return Strategy(Algorithm.TREE, Evaluation.NETWORK, tree)
