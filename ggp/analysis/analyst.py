"""Analysing one position after another of the same game.

A small game is solved outright. Otherwise a *focused* search runs as `auto` would, which finds proofs soonest, and a
*uniform* search then tries all the moves alike, so that their values can be compared. Given a model, both are
guided by its network. That changes where they look and what they estimate, but not what counts as a proof.
"""

import dataclasses
import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

# Loaded now, or solving a small game would spend its time on that.
import scipy.optimize  # noqa: F401
import scipy.sparse.csgraph  # noqa: F401

from ggp.analysis.appraisal import Appraisal, values_so_far
from ggp.analysis.choices import move_value, rounded_bounds
from ggp.analysis.exhaustive import SolvedGame
from ggp.analysis.solution import Analysis
from ggp.core.engine import Engine, Facts
from ggp.core.game import Game, JointMove
from ggp.core.graph import small_graph
from ggp.evaluation.models.folder import Found
from ggp.evaluation.models.methods import BLEND, LEARNT, METHODS, Method, Trial
from ggp.reasoner.proving.endings import Endings, prove_endings, unproven_endings
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.exact.matrices import Values
from ggp.search.mcts.reading import Reading
from ggp.search.mcts.search import TreeSearch
from ggp.search.options import AutoOptions
from ggp.strategy.building import new_tree_search
from ggp.strategy.choosing import choose_playouts
from ggp.strategy.plan import Plan, Root
from ggp.strategy.study import Study
from ggp.strategy.verdicts import favourite

_LISTING_SHARE = 0.25
_SOLVING_SHARE = 0.5
_PROVING_SHARE = 0.25
_MOST_PROVING_SECONDS = 5.0
_STUDY_SHARE = 0.2
_MOST_STUDY_SECONDS = 2.0
_FOCUSED_SHARE = 0.4


class Analyst:
    """Analyses states that the engine's initial one can lead to."""

    def __init__(
        self,
        engine: Engine,
        options: AutoOptions,
        seconds: float,
        seed: int,
        is_hidden: bool = False,
        model: Found | None = None,
    ) -> None:
        """`seconds` is the time for all its work, of which the study of the game gets a share.

        Where information is hidden, what it finds by seeing the whole state is no proof.
        """
        self.engine = engine
        self._options = dataclasses.replace(options, value=False, mixed=True)
        self._seconds = math.inf if options.iterations else seconds
        self._root = Root(Game(engine.name, engine), 0, engine.initial, 0, seed)
        self._is_hidden = is_hidden
        self._model = model
        self._may_list = not is_hidden

    @cached_property
    def endings(self) -> Endings:
        return prove_endings(self.engine, self._share(_PROVING_SHARE, _MOST_PROVING_SECONDS))

    def analyse(self, state: Facts, limit: Limit, hindsight: tuple[JointMove, Analysis] | None = None) -> Analysis:
        """Analyse a state. Later positions should come before earlier ones.

        `hindsight` is a lone chooser's move and what is known after it. All the time then goes to finding a better one.
        """
        engine = self.engine
        if engine.is_terminal(state) or not all(engine.legal(state)):
            goals = list(map(float, engine.goals(state)))
            return Analysis(goals, True, [], [], 0, [(goal, goal) for goal in goals])
        solved = self._solve_if_small(state, limit) if self._may_list else None
        if solved:
            return solved.analysis()
        self._may_list = False
        legal = engine.legal(state)
        compares_moves = not hindsight and sum(len(legal[role]) > 1 for role in self.endings.players) == 1
        budget = self._options.iterations or math.inf
        share = _FOCUSED_SHARE if compares_moves else 1
        focused = self.new_search(state)
        if hindsight:
            focused.assume(hindsight[0], hindsight[1].values, hindsight[1].bounds)
        done = focused.run(Limit(iterations=1))  # However late it is.
        done += focused.run(limit.share(share).with_iterations(max(0.0, np.floor(share * budget) - done)))
        analysis = self.conclude(state, focused, done, limit if compares_moves else None)
        return without_proofs(analysis, engine) if self._is_hidden else analysis

    def new_search(self, state: Facts) -> TreeSearch:
        return new_tree_search(self._plan, self._root._replace(position=state), UNLIMITED)

    def conclude(self, state: Facts, focused: TreeSearch, done: int, limit: Limit | None) -> Analysis:
        """The analysis after a focused search of so many iterations. Given a limit, a uniform search comes first.

        That needs a tree of its own while the position is open, or the favourite move would stay better known.
        """
        legal = self.engine.legal(state)
        if limit is None or sum(len(legal[role]) > 1 for role in self.endings.players) != 1:
            return self._appraise(state, done, focused.reading())
        uniform = focused if focused.is_solved else self.new_search(state)
        uniform.search_uniformly()
        budget = (self._options.iterations or math.inf) - done
        first_half = uniform.run(limit.share(0.5).with_iterations(np.floor(budget / 2)))
        halfway = values_so_far(uniform.reading())
        done += first_half + uniform.run(limit.with_iterations(budget - first_half))
        return self._appraise(state, done, focused.reading(), uniform.reading(), halfway)

    def _appraise(
        self, state: Facts, done: int, focused: Reading, uniform: Reading | None = None, halfway: Values | None = None
    ) -> Analysis:
        model = self._model.path if self._model else None
        appraisal = Appraisal(self.engine, self.endings, state, focused, uniform, halfway, is_by_network=bool(model))
        return appraisal.analysis(done, self._plan.strategy.tree.usual_sum)._replace(model=model)

    @cached_property
    def _plan(self) -> Plan:
        study = Study(self._options, self._root)
        study.findings.endings = self.endings
        limit = self._share(_STUDY_SHARE, _MOST_STUDY_SECONDS).with_iterations(self._options.iterations)
        strategy = choose_playouts(study, limit)
        if self._model:
            study.model = self._model
            study.look(UNLIMITED)  # A pupil needs the profile, however late it is.
            strategy = study.enrol(strategy).strategy_for(best_use_of_a_network(self._model.model.trials))
        return Plan(strategy, self._options, study.findings)

    def _share(self, share: float, most_seconds: float) -> Limit:
        return Limit.of(min(share * self._seconds, most_seconds) if self._seconds < math.inf else math.inf)

    def _solve_if_small(self, state: Facts, limit: Limit) -> SolvedGame | None:
        engine = self.engine.starting_from(state)
        graph = small_graph(engine, limit.share(_LISTING_SHARE))
        return SolvedGame.solve(engine, graph, limit.share(_SOLVING_SHARE)) if graph else None


def best_use_of_a_network(trials: Sequence[Trial]) -> Method:
    """Of the methods that ask the network, the one that a model's trials speak for, or else `learnt`."""
    winner = favourite(METHODS, trials)
    return winner if winner in (LEARNT, BLEND) else favourite((LEARNT, BLEND), trials)


def without_proofs(analysis: Analysis, engine: Engine) -> Analysis:
    """An analysis with its bounds taken out, since it has seen what the players cannot."""
    ranges = unproven_endings(engine).ranges.astype(np.float64)
    choices = []
    for own in analysis.choices:
        value = math.nan if own.value is None else own.value
        bounds = ranges[engine.roles.index(own.role)]
        choices.append(move_value(own.role, own.move, value, bounds, own.line, own.visits, own.margin))
    return analysis._replace(is_exact=False, choices=choices, bounds=rounded_bounds(ranges), exploitability=None)
