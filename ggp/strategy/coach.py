"""`Coach`: sees a network through its training, from the warm-up to the replies, and lets strategies play with it."""

import math
from collections.abc import Mapping

import numpy as np

from ggp.core.game import Game, engine_of
from ggp.core.profile import GameProfile
from ggp.core.terms import rename
from ggp.evaluation.evaluator import Evaluator
from ggp.evaluation.models.methods import BLEND, LEARNT, Method, ReplyRule
from ggp.evaluation.network.design import Knowledge
from ggp.evaluation.network.symmetry import find_symmetries
from ggp.learning.labels import first_labels
from ggp.learning.openings import Openings, rare_lines
from ggp.learning.replies import ReplyFinder
from ggp.learning.selfplay import SelfPlayTrainer
from ggp.learning.trainer import Lesson, network_for
from ggp.learning.troupe import BackgroundTroupe, LocalTroupe, Troupe
from ggp.learning.warm_up import WarmUp
from ggp.runtime.limit import Limit
from ggp.search.mcts.planting import TreeParts
from ggp.strategy.building import tree_parts
from ggp.strategy.methods import strategy_for
from ggp.strategy.plan import Plan
from ggp.strategy.thresholds import THRESHOLDS

# The shares of the time that is left when training begins.
_SYMMETRIES_SHARE = 0.06
_RARE_LINES_SHARE = 0.08
_WARM_UP_SHARE = 0.2

_FITTING_SHARE = 0.5  # Of the threads. Fitting is under a third of the work, so these keep up.

_SAMPLES_FOR_REPLIES = 8000
_FIRST_REPLIES_AFTER = 2000
_GROWTH_FOR_NEW_REPLIES = 3
_MOST_WORK_FOR_REPLIES = 4e8


class Coach:
    """Trains some knowledge in place. The plan is that of tree search with playouts, whose findings get the replies."""

    def __init__(
        self, game: Game, plan: Plan, profile: GameProfile, knowledge: Knowledge, names: Mapping[str, str], seed: int
    ) -> None:
        self.knowledge = knowledge
        self.teacher: Method = BLEND if _needs_playouts(plan, profile, knowledge) else LEARNT
        self.reply_rules: list[ReplyRule] = []
        self._engine = engine_of(game)
        self._plan = plan
        self._profile = profile
        self._names = names
        self._rng = np.random.default_rng(seed)
        self._trainer: SelfPlayTrainer | None = None
        self._replies_due = knowledge.samples + _FIRST_REPLIES_AFTER
        self.network = network_for(self._engine, knowledge, names)

    def begin(self, threads: int, limit: Limit, elder: Evaluator | None = None, troupe: Troupe | None = None) -> None:
        """Get ready for self-play, once. A new network first learns from an elder one, or else from playouts.

        Without a troupe, the threads also play. Where no clock runs they keep in step, so that a seed repeats.
        """
        if self._trainer:
            return
        engine = self._engine
        rng = self._rng
        geometry = self.knowledge.design.geometry
        own_geometry = geometry and geometry.renamed({theirs: ours for ours, theirs in self._names.items()})
        symmetries = find_symmetries(engine, own_geometry, self._profile.states, rng, limit.share(_SYMMETRIES_SHARE))
        lines = rare_lines(engine, self._profile, self._seed(), limit.share(_RARE_LINES_SHARE))
        if not self.knowledge.samples:
            labels = elder or first_labels(engine, self._profile, bool(lines), self._seed())
            warm_up = WarmUp(self.knowledge, self.network, labels, Openings(engine, self._profile, lines, 1, rng), rng)
            warm_up.train(limit.share(_WARM_UP_SHARE))
        troupe = troupe or (BackgroundTroupe if limit.is_timed and threads > 1 else LocalTroupe)(threads)
        fitters = 1 if type(troupe) is LocalTroupe else math.ceil(_FITTING_SHARE * threads)
        self._trainer = SelfPlayTrainer(
            engine, self.knowledge, self.network, symmetries, self._profile, troupe, fitters, rng
        )
        self._trainer.start(self._teacher_parts(), lines, limit)

    def run_round(self, limit: Limit) -> Lesson | None:
        """Play for a moment, and learn from it. A teacher with playouts gets better replies now and then."""
        assert self._trainer
        lesson = self._trainer.run_round(limit)
        if self.teacher == BLEND and self.knowledge.samples >= self._replies_due and not limit.is_up:
            self._replies_due = _GROWTH_FOR_NEW_REPLIES * self.knowledge.samples
            self.find_replies()
            self.teach_by(BLEND)
        return lesson

    def rest(self) -> None:
        """Stop the self-play that goes on between rounds."""
        if self._trainer:
            self._trainer.troupe.rest()

    def teach_by(self, method: Method) -> None:
        assert self._trainer
        self.teacher = method
        self._trainer.troupe.teacher = self._teacher_parts()

    def find_replies(self) -> None:
        """Take the replies from the latest samples, if the game suits that. They still have to be built."""
        finder = self._reply_finder()
        samples = self._trainer and self._trainer.newest_samples(_SAMPLES_FOR_REPLIES)
        if finder and samples:
            self.reply_rules = finder.rules(samples)
            self._plan.findings.with_replies = None

    def build_replies(self) -> bool:
        """See to playouts that make the replies, on top of the plan's tactics. Returns whether there are any."""
        findings = self._plan.findings
        finder = self._reply_finder() if self.reply_rules and not findings.with_replies else None
        if finder:
            findings.with_replies = self._engine.without_blunders(
                self._engine.traits.seats,
                self._plan.strategy.tree.decisive,
                _MOST_WORK_FOR_REPLIES,
                is_duel=bool(findings.endings and findings.endings.is_duel),
                replies=finder.grounded(self.reply_rules),
            )
        return findings.with_replies is not None

    def _reply_finder(self) -> ReplyFinder | None:
        design = self.knowledge.design
        vocabulary = self._engine.vocabulary
        assert vocabulary
        if not (design.geometry and design.geometry.mirror and design.geometry.board.points):
            return None
        roles, facts, moves = (
            [rename(text, self._names) for text in own] for own in (self._engine.roles, *vocabulary[:2])
        )
        return ReplyFinder(design.geometry, facts, moves, roles.index(design.roles[0]))

    def _teacher_parts(self) -> TreeParts:
        strategy = strategy_for(
            self.teacher, self._plan.strategy, self.teacher == BLEND and self.build_replies(), is_brief=True
        )
        return tree_parts(self._plan._replace(strategy=strategy))

    def _seed(self) -> int:
        return int(self._rng.integers(2**63))


def _needs_playouts(plan: Plan, profile: GameProfile, knowledge: Knowledge) -> bool:
    """Whether a board is filled for something that no cell can see, and playouts are cheap."""
    geometry = knowledge.design.geometry
    assert plan.findings.engine
    is_affordable = plan.findings.engine.ply_cost * profile.mean_plies <= THRESHOLDS.most_gates_of_a_teaching_playout
    return (
        bool(plan.strategy.tree.rave)
        and is_affordable
        and not (geometry and (geometry.has_lines or geometry.shows_moves or geometry.chains))
    )
