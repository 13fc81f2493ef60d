"""The one place where a strategy is chosen. Nothing here knows the name of a game, a fact or a move.

What is certain of a game rules strategies out. What a `Study` measures, set against the `THRESHOLDS`, picks among the
rest, and where there is time for it, trial matches have the last word. An option that is given overrules all that.
"""

import dataclasses
import functools
import itertools
import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from ggp.core.game import Game, engine_of, traits_of
from ggp.core.profile import GameProfile
from ggp.errors import UsageError
from ggp.evaluation.models.checks import MAX_FACTS
from ggp.evaluation.models.methods import BLEND, LEARNT, METHODS, PLAYOUTS, REPLIES, Method, Trial
from ggp.runtime.limit import Limit
from ggp.search.climbing.options import ClimbingOptions, EnhicOptions, GeneticOptions, LookaheadOptions
from ggp.search.mcts.settings import TreeSettings
from ggp.search.options import AutoOptions, BanditOptions, LearnerOptions, MinimaxOptions, SearchOptions, TreeOptions
from ggp.search.puzzles.options import PuzzleOptions
from ggp.strategy.plan import Findings, MatchTraining, Plan, Root
from ggp.strategy.strategy import Algorithm, Evaluation, Strategy
from ggp.strategy.thresholds import THRESHOLDS
from ggp.strategy.verdicts import favourite
from ggp.vgdl.game import VideoGame
from ggp.wording import counted, printable

if TYPE_CHECKING:
    from ggp.strategy.study import Study

Setting = TypeVar("Setting")

_BY_THE_HEURISTIC = {
    EnhicOptions: Algorithm.ENHIC,
    ClimbingOptions: Algorithm.EHC,
    LookaheadOptions: Algorithm.LOOKAHEAD,
    GeneticOptions: Algorithm.GENETIC,
}


def check_options(options: SearchOptions, game: Game) -> None:
    """Raise `UsageError` if an option asks for a search that cannot play the game."""
    if isinstance(options, TreeOptions) and options.horizon and not isinstance(game, VideoGame):
        raise UsageError(f"the option horizon needs a video game, and {printable(game.name)} is none")


def choose_strategy(options: SearchOptions, root: Root, limit: Limit) -> Plan:
    """The strategy for a player with these options, and what was found out on the way to it."""
    is_video_game = isinstance(root.game, VideoGame)
    if is_video_game and isinstance(options, TreeOptions) and options.horizon:
        return Plan(Strategy(Algorithm.SHORT_TREE), options, Findings())
    if isinstance(options, LearnerOptions):
        methods = [options.method] if options.method else [LEARNT, BLEND]
        return _choose_for_the_game(options.as_auto(), methods, root, limit)
    if isinstance(options, AutoOptions):
        if is_video_game and not _asks_for_a_tree(options):
            return Plan(Strategy(Algorithm.NOVELTY, reasons=("the game is a video game",)), options, Findings())
        return _choose_for_the_game(options, _methods_allowed_by(options), root, limit)
    if isinstance(options, BanditOptions):
        algorithm = Algorithm.INFORMATION_SETS if root.is_hidden else Algorithm.TREE
        tree_options = options.as_tree()
        measures_a_cutoff = tree_options.goal_stability or tree_options.terminal_interval
        findings = Findings(engine_of(root.game) if measures_a_cutoff else None)
        return Plan(Strategy(algorithm, short_playouts=True), tree_options, findings)
    if isinstance(options, PuzzleOptions):
        return Plan(Strategy(Algorithm.PUZZLE), options, Findings())
    if isinstance(options, MinimaxOptions):
        strategy = Strategy(Algorithm.ALPHA_BETA, Evaluation.WEIGHTS if root.has_probes else Evaluation.STANDING)
    else:
        strategy = Strategy(_BY_THE_HEURISTIC[type(options)], Evaluation.HEURISTIC)
    return Plan(dataclasses.replace(strategy, determinized=root.is_hidden), options, Findings())


def is_worth_choosing_again(plan: Plan, seconds_it_had: float, limit: Limit) -> bool:
    """Whether a choice rests on measurements that were rushed, and there is now far more time for them."""
    was_rushed = plan.findings.engine is not None and seconds_it_had < THRESHOLDS.seconds_for_any_choice
    return was_rushed and limit.seconds > THRESHOLDS.times_longer_to_choose_again * seconds_it_had


def is_worth_training(training: MatchTraining, seconds: float = THRESHOLDS.seconds_between_moves) -> bool:
    """Whether so much more training would show in a network."""
    return seconds >= THRESHOLDS.telling_share * training.seconds


def _asks_for_playouts(options: AutoOptions) -> bool:
    """To set a part of the playouts is to ask for playouts."""
    parts = (options.mixed, options.decisive, options.mast, options.rave, options.value)
    return any(part is not None for part in parts)


def _asks_for_a_tree(options: AutoOptions) -> bool:
    return bool(options.method) or not options.puzzles or _asks_for_playouts(options)


def _methods_allowed_by(options: AutoOptions) -> list[Method]:
    learns = _given(options.learn, lambda: options.is_clocked and not _asks_for_playouts(options))
    if options.method:
        return [options.method]
    return list(METHODS) if learns or options.models else [PLAYOUTS]


def _choose_for_the_game(options: AutoOptions, methods: Sequence[Method], root: Root, limit: Limit) -> Plan:
    is_puzzle = traits_of(root.game).puzzle_role == root.seat and not root.is_hidden
    if is_puzzle and options.puzzles and not options.method:
        strategy = Strategy(Algorithm.PUZZLE, reasons=("no other role ever has a choice",))
        return Plan(strategy, PuzzleOptions(iterations=options.iterations, memory=options.memory), Findings())
    from ggp.strategy.study import Study  # Not at the top: it loads the kernels of all that `auto` may use.

    study = Study(options, root)
    strategy = _for_hidden_state(study, limit) if root.is_hidden else _for_open_state(study, methods, limit)
    return Plan(dataclasses.replace(strategy, short_playouts=True), options, study.findings)


def _given(option: Setting | None, otherwise: Callable[[], Setting]) -> Setting:
    return otherwise() if option is None else option


def _because(strategy: Strategy, reason: str) -> Strategy:
    return dataclasses.replace(strategy, reasons=(reason, *strategy.reasons))


# Where the state is hidden.


def _for_hidden_state(study: "Study", limit: Limit) -> Strategy:
    """An equilibrium if the game can be unfolded or sampled well, and else a search that needs none."""
    most = study.affordable_histories(THRESHOLDS.histories_a_second, limit)
    most_to_sample = THRESHOLDS.times_larger_to_sample * most
    histories = study.count_histories(most_to_sample, limit)
    if study.unfold(histories, most, limit):
        return Strategy(Algorithm.EQUILIBRIUM, reasons=("the state is hidden, and the game is small enough to solve",))
    may_sample = histories <= most_to_sample and len(study.engine.traits.seats) > 1 and not study.engine.is_serial
    if may_sample and study.sample_regrets(limit) >= THRESHOLDS.least_coverage:
        return Strategy(Algorithm.EQUILIBRIUM, reasons=("the state is hidden, and sampled games cover the play",))
    study.findings.regrets = None
    return Strategy(Algorithm.INFORMATION_SETS, reasons=("the state is hidden, and no equilibrium was in reach",))


# Where it is shown.


def _for_open_state(study: "Study", methods: Sequence[Method], limit: Limit) -> Strategy:
    """Tree search with playouts that suit the game, unless the game can be solved or a network does better."""
    needs_network = PLAYOUTS not in methods and _fits_a_network(study)
    may_use_network = _may_use_a_network(study, methods, limit)
    if may_use_network:
        study.prove(limit if study.model else limit.at_most(THRESHOLDS.seconds_to_prove_before_learning))
    strategy = choose_playouts(study, _time_for_playouts(limit) if may_use_network else limit)
    if not needs_network and strategy.tree.solver and study.solve_if_cyclic(limit):
        return Strategy(Algorithm.EXACT, reasons=("the game is small, and a tree would follow its cycles for ever",))
    if may_use_network and not needs_network and study.is_soon_solved(strategy, limit):
        strategy = _because(strategy, "it solves the game at once")
    elif may_use_network and study.has_something_to_learn(limit):
        strategy = _by_learning(study, strategy, methods, limit)
    if _suits_hindsight(study):
        return _because(dataclasses.replace(strategy, hindsight=True), "one player faces chance")
    default = "there was no time to find out more" if limit.is_up else "nothing that was measured calls for more"
    return strategy if strategy.reasons else _because(strategy, default)


def _suits_hindsight(study: "Study") -> bool:
    engine = study.engine
    is_alone_against_chance = len(engine.roles) == 2 and engine.traits.chance_role is not None
    is_fast = not engine.is_serial and engine.ply_cost <= THRESHOLDS.most_ply_cost_for_hindsight
    return study.options.puzzles and is_alone_against_chance and is_fast


# A network.


def _fits_a_network(study: "Study") -> bool:
    vocabulary = study.engine.vocabulary
    return vocabulary is not None and len(vocabulary.facts) <= MAX_FACTS


def _may_use_a_network(study: "Study", methods: Sequence[Method], limit: Limit) -> bool:
    options = study.options
    if set(methods) == {PLAYOUTS} or not _fits_a_network(study):
        return False
    is_required = PLAYOUTS not in methods
    assert study.engine.vocabulary
    seconds_to_design = len(study.engine.vocabulary.moves) / THRESHOLDS.moves_designed_a_second
    has_time = options.is_clocked and limit.seconds >= THRESHOLDS.least_seconds_to_learn + seconds_to_design
    return study.find_model(is_required) or is_required or _given(options.learn, lambda: has_time)


def _time_for_playouts(limit: Limit) -> Limit:
    return limit.share(0.5).at_most(max(THRESHOLDS.seconds_to_tune_playouts, limit.seconds / 10))


def _by_learning(study: "Study", with_playouts: Strategy, methods: Sequence[Method], limit: Limit) -> Strategy:
    """Train a network, or go on from a model, and take the method that its trials speak for."""
    options = study.options
    pupil = study.enrol(with_playouts)
    has_choice = PLAYOUTS in methods
    has_trials = len(methods) > 1 and options.is_clocked
    may_learn = options.is_clocked and options.learn is not False and pupil.can_learn
    for_training = limit.share(THRESHOLDS.training_share if has_trials else 1)
    if not study.model or (may_learn and is_worth_training(pupil, for_training.seconds)):
        pupil.train(for_training)
        pupil.trials = []
    if has_trials and not pupil.trials:
        is_thorough = limit.seconds >= THRESHOLDS.seconds_for_all_trials or not has_choice
        pupil.hold_trials(methods if is_thorough else [pupil.teacher, PLAYOUTS], limit)
    elif REPLIES in methods and not (has_choice or study.model):
        pupil.find_replies()
    # On a budget there are no trials, and then the network was asked for.
    may_keep_playouts = has_choice and options.is_clocked
    method = favourite(methods, pupil.trials) if pupil.trials or may_keep_playouts else pupil.first_choice(methods)
    if may_learn and method in (LEARNT, BLEND):
        study.findings.training = pupil
    return _because(pupil.strategy_for(method), _verdict(method, pupil.trials))


def _verdict(method: Method, trials: Sequence[Trial]) -> str:
    """Why a method is played, by the last of the trials that it was in."""
    last = next((trial for trial in reversed(trials) if method in (trial.method, trial.rival)), None)
    if not last:
        return "a network could not be tried in time" if method == PLAYOUTS else "what was learnt was asked for"
    share, other = (last.share, last.rival) if method == last.method else (1 - last.share, last.method)
    return f"it won {share:.0%} against method={other} in {counted(round(last.pairs), 'pair')} of trial matches"


# Playouts.


def choose_playouts(study: "Study", limit: Limit) -> Strategy:
    """Tree search, with the playouts and the selection rule that suit a game."""
    options = study.options
    engine = study.engine
    profile = study.look(limit)
    study.prove(limit)
    # Among three or more an equilibrium promises nothing, and far from the end the playouts' means play better.
    suits_mixing = len(engine.traits.seats) <= 2 or bool(profile and profile.digits <= THRESHOLDS.large_digits)
    tree = TreeSettings(
        solver=options.solver,
        transpositions=options.transpositions and engine.vocabulary is not None,
        slow_growth_when_full=True,
        scaled=options.scaled,
        least_variance=profile.goal_variance if profile else 0,
        mixed=_given(options.mixed, lambda: suits_mixing),
        usual_sum=profile.goal_sum if profile else None,
    )
    if not engine.vocabulary:
        return Strategy(Algorithm.TREE, tree=tree, reasons=(f"the {engine.name} allows only plain playouts",))
    if not profile:
        return Strategy(Algorithm.TREE, tree=tree, reasons=("there was no time to study the game",))
    return _Playouts(study, profile, limit).added_to(tree)


class _Playouts:
    """The choice of the parts that need a grounded game. Each measurement is made only if it can matter."""

    def __init__(self, study: "Study", profile: GameProfile, limit: Limit) -> None:
        assert study.engine.vocabulary
        self._study = study
        self._profile = profile
        self._limit = limit
        self._reasons: list[str] = []
        self._most_moves = max(end - first for first, end in itertools.pairwise(study.engine.vocabulary.first_move))
        self._cost = study.engine.ply_cost * profile.mean_plies
        self._is_wide = profile.opening_width >= THRESHOLDS.wide
        # Nearly all of many moves are legal from the start, and there are enough for none to be made twice.
        needed = max(profile.mean_plies, self._most_moves)
        self._is_about_placing = self._is_wide and needed <= THRESHOLDS.placing_slack * profile.opening_width

    def added_to(self, tree: TreeSettings) -> Strategy:
        options = self._study.options
        tree = dataclasses.replace(tree, decisive=self._decisive())
        has_value = self._has_a_value(tree.decisive)
        if has_value:
            tree = dataclasses.replace(tree, cut=options.cut, least_variance=0)
        mast = _given(options.mast, lambda: THRESHOLDS.mast if not has_value and self._suits_mast() else 0)
        rave = _given(options.rave, lambda: THRESHOLDS.rave if not has_value and self._suits_rave() else 0)
        exploration = THRESHOLDS.exploration_with_rave if rave and self._suits_rave() else 1
        if (mast and options.mast is None) or (rave and options.rave is None):
            measured = self._measured_correlation
            evidence = "there was no time to test that" if measured is None else f"correlation {measured:.2f}"
            self._reasons.append(f"a move that is good later seems good now ({evidence})")
        if options.decisive or options.value or options.mast or options.rave:
            self._reasons.append("the options ask for it")
        tree = dataclasses.replace(tree, mast=mast, rave=rave, exploration=exploration)
        evaluation = Evaluation.PLAYOUT_VALUE if has_value else None
        return Strategy(Algorithm.TREE, evaluation, tree, reasons=tuple(self._reasons))

    @functools.cached_property
    def _measured_correlation(self) -> float | None:
        return self._study.amaf_correlation(self._limit)

    @property
    def _correlation(self) -> float:
        """Measured if there is time, and otherwise guessed."""
        guess = THRESHOLDS.correlation_for_rave if self._is_about_placing else THRESHOLDS.correlation_for_mast
        return _given(self._measured_correlation, lambda: guess)

    def _suits_mast(self) -> bool:
        """Very many moves are never learnt. Where a board is filled, RAVE needs the playouts to stay random."""
        if self._profile.is_simultaneous or self._is_about_placing:
            return False
        least_moves = THRESHOLDS.least_moves_a_ply_for_mast * self._profile.mean_plies
        is_in_range = least_moves <= self._most_moves <= THRESHOLDS.most_moves_for_mast
        return is_in_range and self._correlation >= THRESHOLDS.correlation_for_mast

    def _suits_rave(self) -> bool:
        """RAVE pays among many moves, since the search is then slow to try each for itself."""
        is_wide_and_in_turns = self._is_wide and not self._profile.is_simultaneous
        return is_wide_and_in_turns and self._correlation >= THRESHOLDS.correlation_for_rave

    def _decisive(self) -> int:
        """The level of tactics. They pay if they cost little, and if taking wins makes games shorter."""
        study = self._study
        if study.options.decisive is not None:
            levels = range(study.options.decisive, 0, -1)
            return next((level for level in levels if study.build_tactics(level, self._limit)), 0)
        stretch = self._stretch_with_tactics(1, study.engine.ply_cost)
        if stretch > THRESHOLDS.sudden_ends:
            return 0
        self._reasons.append(f"taking wins makes random games {1 - stretch:.0%} shorter")
        cost = study.findings.tactics[1].ply_cost
        may_see_further = cost < THRESHOLDS.most_gates_to_avoid_losses
        return 2 if may_see_further and self._stretch_with_tactics(2, cost) <= THRESHOLDS.most_stretch else 1

    def _stretch_with_tactics(self, level: int, simpler_cost: int) -> float:
        """The length of games at this level, as a multiple of random ones'. Infinite if the level is of no use."""
        policy = self._study.build_tactics(level, self._limit)
        if not policy or policy.ply_cost > THRESHOLDS.most_cost_of_tactics * simpler_cost:
            return math.inf
        mean_plies, variance = self._study.try_policy(policy, self._limit)
        is_decided = variance >= THRESHOLDS.least_variance_kept * self._profile.goal_variance
        return mean_plies / max(self._profile.mean_plies, 1) if is_decided else math.inf

    def _has_a_value(self, decisive: int) -> bool:
        """Whether playouts are to be cut short. Those that see threats know more than so simple a value does."""
        study = self._study
        is_wanted = _given(study.options.value, lambda: decisive < 2 and self._may_suit_a_value())
        if not (is_wanted and _fits_a_network(study) and study.learn_playout_value(decisive, self._limit)):
            return False
        if study.options.value:
            return True
        reliability = study.reliability(self._limit)
        # Where whole playouts are slow, even a rough value is worth more than they are.
        enough = THRESHOLDS.reliable_if_slow if self._cost >= THRESHOLDS.slow_playout else THRESHOLDS.reliable
        if reliability < enough:
            return False
        self._reasons.append(f"the value explains {reliability:.0%} of the differences between states")
        return True

    def _may_suit_a_value(self) -> bool:
        """Cheap playouts, and those that fill a board, are hard to beat, unless all depends on when a move is made."""
        players = len(self._study.engine.traits.seats)
        if players < 2 or self._profile.is_simultaneous or self._profile.mean_plies < THRESHOLDS.least_plies_to_cut:
            return False
        # Slow games get only a rough value. Where all can score well, it trades away pieces that would score later.
        seems_a_duel = players == 2 and self._profile.goal_sum is not None
        is_costly = THRESHOLDS.costly_playout <= self._cost < (math.inf if seems_a_duel else THRESHOLDS.slow_playout)
        return (is_costly and not self._is_about_placing) or self._correlation < THRESHOLDS.correlation_for_mast
