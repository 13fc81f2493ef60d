"""`TreeParts`: what a tree search is made of, and setting it up for one root or for many."""

import dataclasses
import math
import random
from typing import NamedTuple

import numpy as np

from ggp.core.engine import Engine, PlayoutPolicy
from ggp.core.stepper import LegalMoves, States
from ggp.evaluation.evaluator import Evaluator, Judgement
from ggp.reasoner.proving.endings import Endings, unproven_endings
from ggp.runtime.quotas import obtainable_bytes
from ggp.search.mcts.best_line import BestLine
from ggp.search.mcts.cutoff import NO_CUTOFF, Cutoff
from ggp.search.mcts.expansion import Hints
from ggp.search.mcts.mast import MoveValues
from ggp.search.mcts.params import KernelParams
from ggp.search.mcts.roots import plant_roots
from ggp.search.mcts.rounds import Shared, TreeWorker
from ggp.search.mcts.settings import PLAIN, TreeSettings
from ggp.search.mcts.tree import FAR, NONE, new_tree
from ggp.search.options import TreeOptions

_LEVEL = 50


class TreeParts(NamedTuple):
    """`endings` shorten proofs, the `policy` plays the playouts, and the `evaluator` judges leaves or cut playouts."""

    settings: TreeSettings = PLAIN
    endings: Endings | None = None
    policy: PlayoutPolicy | None = None
    evaluator: Evaluator | None = None
    cutoff: Cutoff = NO_CUTOFF


def new_shared(engine: Engine, options: TreeOptions, parts: TreeParts, best_line: BestLine | None = None) -> Shared:
    """An empty tree, with all that its workers have in common."""
    settings = parts.settings
    if settings.puct and not (parts.evaluator and engine.vocabulary):
        raise ValueError("a search by priors needs an evaluator and the circuit")
    endings = parts.endings or unproven_endings(engine)
    if abs(endings.ranges).max() >= FAR:  # Edges keep their bounds in 16 bits.
        settings = dataclasses.replace(settings, solver=False)
    roles = len(engine.roles)
    tree = new_tree(
        endings if settings.solver else None,
        roles,
        obtainable_bytes(options.memory),
        with_amaf=settings.rave > 0,
        with_priors=settings.puct,
        with_states=settings.transpositions,
    )
    params = _params(engine, options, _cutoff(parts), settings, endings)
    move_values = None
    if engine.vocabulary and (settings.mast or settings.rave):
        move_values = MoveValues(engine.vocabulary.first_move, params.chance_role)
    tally = np.zeros((3, roles))
    return Shared(engine, settings, endings, tree, params, tally, move_values, best_line, tree.header["root"])


def new_worker(shared: Shared, parts: TreeParts, widths: tuple[int, int], rng: random.Random) -> TreeWorker:
    """A worker whose batches have at least and at most so many playouts."""
    return TreeWorker(shared, parts.policy or shared.engine, parts.evaluator, *widths, rng)


def clear(shared: Shared, workers: list[TreeWorker]) -> None:
    """Empty the tree."""
    tree = shared.tree
    for worker in workers:
        worker.descents.arena.room.fill(0)
    if tree.header["used"][0]:
        tree.by_state.fill(0)
    tree.header["used"] = 0
    tree.header["links"] = 0


def first_judgement(shared: Shared, evaluator: Evaluator | None, states: States, legal: LegalMoves) -> Judgement:
    """What is known of some roots before they are searched."""
    if evaluator and shared.settings.puct and legal.is_live.all():
        return evaluator.judge(states, legal)
    return Judgement(np.full(legal.counts.shape, _LEVEL, np.float32), np.zeros(0, np.float32))


def plant(shared: Shared, worker: TreeWorker, legal: LegalMoves, judgement: Judgement) -> None:
    """Make a node for each of `shared.roots`."""
    hints = Hints(shared.move_means, judgement.priors, worker.sorter)
    arena = worker.descents.arena
    plant_roots(shared.tree, arena, shared.params.root_ply, *legal, judgement.values, hints, shared.roots)


def _cutoff(parts: TreeParts) -> Cutoff:
    """Where the evaluator alone judges a leaf, one more ply is played all the same, since it may prove a win."""
    if parts.settings.puct:
        return NO_CUTOFF if parts.settings.playout_share else Cutoff(0, 1)
    return Cutoff(0, parts.settings.cut) if parts.evaluator else parts.cutoff


def _params(
    engine: Engine, options: TreeOptions, cutoff: Cutoff, settings: TreeSettings, endings: Endings
) -> KernelParams:
    return KernelParams(
        exploration=float(options.c * settings.exploration),
        scaled=settings.scaled,
        least_variance=float(settings.least_variance),
        urgency=options.urgency,
        chance_role=NONE if engine.traits.chance_role is None else engine.traits.chance_role,
        expand_after=float(options.expand_after or 1 if settings.puct else options.visits_to_expand(engine)),
        prune_gap=math.inf if options.prune is None else float(options.prune),
        prune_after=float(options.prune_after),
        cut_ply=cutoff.ply,
        least_playout=cutoff.least_playout,
        root_ply=0,
        solver=settings.solver,
        most_in_all=endings.most_in_all,
        ties_matter=len(endings.players) > 1 and not endings.is_duel,
        is_root_uniform=False,
        is_textbook=options.batch == 1 and not settings.mixed,
        mixed=settings.mixed,
        is_contended=options.thread_count(engine) > 1,
        rave=float(settings.rave),
        playouts_a_leaf=settings.playouts_a_leaf,
        virtual_loss=float(settings.virtual_loss),
        untried_gap=float(settings.untried_gap),
    )
