"""Building the search that a strategy names. Nothing is chosen here.

Each search is imported where it is built, since that loads its kernels, and a player needs only its own.
"""

from typing import TYPE_CHECKING, Any

from ggp.core.game import engine_of
from ggp.reasoner.game import rules_if_any
from ggp.runtime.limit import Limit
from ggp.search.climbing.options import ClimbingOptions, GeneticOptions, HeuristicOptions
from ggp.search.hidden.belief import Belief
from ggp.search.hidden.determinized import Determinized
from ggp.search.interface import Search
from ggp.search.options import MinimaxOptions, TreeOptions
from ggp.search.puzzles.options import PuzzleOptions
from ggp.search.short_playouts import ShortPlayouts
from ggp.strategy.plan import Plan, Root
from ggp.strategy.strategy import Algorithm, Evaluation
from ggp.vgdl.game import VideoGame, video_engine_of

if TYPE_CHECKING:
    from ggp.search.climbing.searches import GuidedSearch
    from ggp.search.mcts.planting import TreeParts
    from ggp.search.mcts.search import TreeSearch

_CALIBRATION_SHARE = 0.5


def new_search(plan: Plan, root: Root, limit: Limit) -> Search[Any]:
    """The search for a plan, with its wrappers. The limit is for what has to be prepared before it can run."""
    strategy = plan.strategy
    search: Search[Any] = _BUILDERS[strategy.algorithm](plan, root, limit)
    if strategy.short_playouts:
        search = ShortPlayouts(search, root.seat, root.position, root.seed + 1)
    if strategy.hindsight:
        from ggp.search.hindsight import HindsightSearch

        search = HindsightSearch(search, root.seat, root.state, root.seed + 2)
    if strategy.determinized:
        assert isinstance(root.position, Belief)
        search = Determinized(search, root.position, root.seed + 3)
    return search


def new_tree_search(plan: Plan, root: Root, limit: Limit) -> "TreeSearch":
    """Tree search, without any wrapper."""
    from ggp.search.mcts.cutoff import calibrate
    from ggp.search.mcts.search import TreeSearch

    options = plan.options
    assert isinstance(options, TreeOptions)
    engine = engine_of(root.game)
    cutoff = calibrate(engine, root.seat, options, root.seed + 4, limit.share(_CALIBRATION_SHARE))
    parts = tree_parts(plan)._replace(cutoff=cutoff.seen_from(root.ply))
    keeps_best_line = options.has_a_tree and len(engine.roles) == 1
    return TreeSearch(engine, root.state, options, root.seed, parts, keeps_best_line=keeps_best_line)


def tree_parts(plan: Plan) -> "TreeParts":
    """What a plan's tree search is made of."""
    from ggp.search.mcts.planting import TreeParts

    strategy, _, findings = plan
    policy = findings.with_replies if strategy.tree.has_replies else findings.tactics.get(strategy.tree.decisive)
    return TreeParts(strategy.tree, findings.endings, policy, findings.evaluators.get(strategy.evaluation))


def _alpha_beta(plan: Plan, root: Root, limit: Limit) -> Search[Any]:
    from ggp.evaluation.standing import StandingEvaluator
    from ggp.evaluation.weights import WeightsEvaluator
    from ggp.search.alphabeta.search import MinimaxSearch

    assert isinstance(plan.options, MinimaxOptions)
    kind = WeightsEvaluator if plan.strategy.evaluation == Evaluation.WEIGHTS else StandingEvaluator
    return MinimaxSearch(kind(engine_of(root.game)), root.seat, plan.options, root.state)


def _puzzle(plan: Plan, root: Root, limit: Limit) -> Search[Any]:
    from ggp.search.puzzles.portfolio import Portfolio

    assert isinstance(plan.options, PuzzleOptions)
    search = Portfolio(engine_of(root.game), rules_if_any(root.game), root.state, plan.options, root.seed)
    search.puzzle.plies_played = root.ply
    return search


def _exact(plan: Plan, root: Root, limit: Limit) -> Search[Any]:
    from ggp.search.exact.search import SolvedPlay

    assert plan.findings.solved
    return SolvedPlay(engine_of(root.game), plan.findings.solved, root.state)


def _information_sets(plan: Plan, root: Root, limit: Limit) -> Search[Any]:
    from ggp.search.hidden.search import InformationSetSearch

    assert isinstance(plan.options, TreeOptions) and isinstance(root.position, Belief)
    return InformationSetSearch(root.position, root.seat, plan.options, root.seed)


def _equilibrium(plan: Plan, root: Root, limit: Limit) -> Search[Any]:
    from ggp.search.hidden.equilibrium import EquilibriumSearch

    assert plan.findings.regrets and isinstance(root.position, Belief)
    return EquilibriumSearch(plan.findings.regrets, _information_sets(plan, root, limit), root.seat, root.position)


def _by_the_heuristic(plan: Plan, root: Root, limit: Limit) -> Search[Any]:
    from ggp.search.climbing import searches
    from ggp.search.climbing.heuristic import heuristic_for

    kinds: dict[Algorithm, type[searches.GuidedSearch]] = {
        Algorithm.ENHIC: searches.RealTimeClimbing,
        Algorithm.EHC: searches.EnforcedHillClimbing,
        Algorithm.LOOKAHEAD: searches.OneStepLookahead,
        Algorithm.GENETIC: searches.GeneticSearch,
    }
    assert isinstance(plan.options, HeuristicOptions)
    if isinstance(root.game, VideoGame):
        return _in_a_video_game(plan.options, kinds[plan.strategy.algorithm], root)
    heuristic = heuristic_for(root.game, root.seat, plan.options, limit)
    return kinds[plan.strategy.algorithm](heuristic.model, heuristic, plan.options, root.state, root.seed)


def _in_a_video_game(options: HeuristicOptions, kind: type["GuidedSearch"], root: Root) -> Search[Any]:
    """The hill climbers are the same there, but the paper's baselines are those of its framework."""
    if isinstance(options, ClimbingOptions):
        from ggp.search.climbing.video.heuristic import VideoHeuristic

        heuristic = VideoHeuristic(root.game, options)
        return kind(heuristic.model, heuristic, options, root.state, root.seed)
    if isinstance(options, GeneticOptions):
        from ggp.search.climbing.video.genetic import VideoEvolution

        return VideoEvolution(video_engine_of(root.game), root.state, options, root.seed)
    from ggp.search.climbing.video.lookahead import VideoLookahead

    return VideoLookahead(video_engine_of(root.game), root.state, root.seed)


def _short_tree(plan: Plan, root: Root, limit: Limit) -> Search[Any]:
    from ggp.search.climbing.video.tree import ShortTreeSearch

    options = plan.options
    assert isinstance(options, TreeOptions) and options.horizon
    return ShortTreeSearch(video_engine_of(root.game), root.state, options.horizon, options.memory, root.seed)


def _novelty(plan: Plan, root: Root, limit: Limit) -> Search[Any]:
    from ggp.search.novelty.search import NoveltySearch

    return NoveltySearch(video_engine_of(root.game), root.state, plan.options.megabytes, root.seed)


_BUILDERS = {
    Algorithm.TREE: new_tree_search,
    Algorithm.ALPHA_BETA: _alpha_beta,
    Algorithm.PUZZLE: _puzzle,
    Algorithm.EXACT: _exact,
    Algorithm.INFORMATION_SETS: _information_sets,
    Algorithm.EQUILIBRIUM: _equilibrium,
    Algorithm.ENHIC: _by_the_heuristic,
    Algorithm.EHC: _by_the_heuristic,
    Algorithm.LOOKAHEAD: _by_the_heuristic,
    Algorithm.GENETIC: _by_the_heuristic,
    Algorithm.SHORT_TREE: _short_tree,
    Algorithm.NOVELTY: _novelty,
}
