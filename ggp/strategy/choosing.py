"""Looking at a game during the start clock, to configure the search of `auto`. Nothing here knows a name."""

import dataclasses
import functools
import itertools
import math
import random
from collections.abc import Callable
from typing import TypeVar

from ggp.core.engine import Engine, PlayoutPolicy, Vocabulary
from ggp.core.profile import GameProfile, goal_variance, profile_of
from ggp.core.sampling import random_games
from ggp.reasoner.proving.endings import Endings, prove_endings
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.autoconfig.value_training import ValueTrainer
from ggp.search.mcts.config import SearchConfig
from ggp.search.options import AutoOptions
from ggp.strategy.amaf import amaf_correlation

Setting = TypeVar("Setting")

_PROVING_SHARE = 0.35
_MOST_PROVING_SECONDS = 3.0

_WORK_A_SECOND = 2e8
_GAME_GATES_A_SECOND = 150_000
_MOST_COST_OF_SEEING = {1: 3.0, 2: 2.8}  # For each depth, as a multiple of the depth before.
_MOST_GATES_TO_SEE_FURTHER = 30_000
_SUDDEN_ENDS = 0.9
_MOST_STRETCH = 2.5
_LEAST_VARIANCE_KEPT = 0.6

_LOW_CORRELATION = 0.3
_SOME_CORRELATION = 0.42
_HIGH_CORRELATION = 0.52
_MAST = 0.25
_MAST_MOVES_A_PLY = 0.7
_MOST_MAST_MOVES = 1000
_WIDE = 16
_SLACK = 1.3
_RAVE = 300
_EXPLORATION_WITH_RAVE = 0.25

_LEAST_PLIES_TO_CUT = 30
# In gates.
_CHEAP_PLAYOUT = 400_000
_SLOW_PLAYOUT = 2_000_000
_RELIABLE = 0.72
_RELIABLE_IF_TIMING_MATTERS = 0.4
_RELIABLE_IF_SLOW = 0.15


def study(
    engine: Engine, options: AutoOptions, seed: int, limit: Limit, endings: Endings | None = None
) -> SearchConfig:
    """Choose how to search a game. An option that is given is followed, as far as the engine and the time allow."""
    rng = random.Random(seed)
    profile = profile_of(engine, rng.getrandbits(64), limit.share(0.3))
    endings = endings or prove_endings(engine, _time_to_prove(limit) if options.is_clocked else UNLIMITED)
    config = SearchConfig(
        scaled=options.scaled,
        least_variance=profile.goal_variance if profile else 0,
        slow_growth_when_full=True,
        solver=options.solver,
        mixed=_given(options.mixed, lambda: _suits_mixing(engine, profile)),
        usual_sum=profile.goal_sum if profile else None,
        endings=endings,
    )
    vocabulary = engine.vocabulary
    if not vocabulary:
        return config
    config = dataclasses.replace(config, transpositions=options.transpositions)
    return _Study(engine, vocabulary, options, profile, endings, rng, limit).complete(config) if profile else config


def _time_to_prove(limit: Limit) -> Limit:
    return Limit.of(min(_PROVING_SHARE * limit.seconds, _MOST_PROVING_SECONDS))


def _given(option: Setting | None, otherwise: Callable[[], Setting]) -> Setting:
    return otherwise() if option is None else option


def _suits_mixing(engine: Engine, profile: GameProfile | None) -> bool:
    """Among three or more an equilibrium promises nothing, and far from the end the playouts' means play better."""
    return len(engine.traits.seats) <= 2 or bool(profile and profile.digits <= 8)


@dataclasses.dataclass
class _Study:
    """The choices that need a grounded game."""

    engine: Engine
    vocabulary: Vocabulary
    options: AutoOptions
    profile: GameProfile
    endings: Endings
    rng: random.Random
    limit: Limit

    def complete(self, config: SearchConfig) -> SearchConfig:
        options = self.options
        (depth, tactics) = self._tactics()
        config = dataclasses.replace(config, tactics=tactics)
        # Playouts that see threats know more than a linear value does.
        if _given(options.value, lambda: depth < 2 and self._may_suit_a_value()):
            config = self._with_value(config)
        mast = _given(options.mast, lambda: _MAST if not config.value and self._suits_mast() else 0)
        rave = _given(options.rave, lambda: _RAVE if not config.value and self._suits_rave() else 0)
        exploration = _EXPLORATION_WITH_RAVE if rave and self._suits_rave() else 1
        return dataclasses.replace(config, mast=mast, rave=rave, exploration=exploration)

    @functools.cached_property
    def _correlation(self) -> float:
        """Measured if there is time, and otherwise guessed."""
        measured = amaf_correlation(self.engine, self.profile.mean_plies, self.rng, self.limit)
        return _given(measured, lambda: _HIGH_CORRELATION if self._is_about_placing() else _SOME_CORRELATION)

    @property
    def _most_moves(self) -> int:
        return max(end - first for first, end in itertools.pairwise(self.vocabulary.first_move))

    @property
    def _playout_cost(self) -> float:
        return self.engine.ply_cost * self.profile.mean_plies

    @property
    def _seems_a_duel(self) -> bool:
        return self.profile.goal_sum is not None and len(self.engine.traits.seats) == 2

    @property
    def _is_wide(self) -> bool:
        return self.profile.opening_width >= _WIDE

    def _timing_matters(self) -> bool:
        """Among few moves the search sees most of it for itself."""
        return self._correlation < (_SOME_CORRELATION if self._is_wide else _LOW_CORRELATION)

    def _is_about_placing(self) -> bool:
        """Nearly all of many moves are legal from the start, and there are enough for none to be made twice."""
        needed = max(self.profile.mean_plies, self._most_moves)
        return self._is_wide and needed <= _SLACK * self.profile.opening_width

    def _suits_mast(self) -> bool:
        """A move that is made again and again, or at the same time as another, means something else each time.

        Very many moves are never learnt. Where a board is filled, RAVE needs the playouts to stay random.
        """
        if self.profile.is_simultaneous or self._is_about_placing():
            return False
        is_in_range = _MAST_MOVES_A_PLY * self.profile.mean_plies <= self._most_moves <= _MOST_MAST_MOVES
        return is_in_range and self._correlation >= _SOME_CORRELATION

    def _suits_rave(self) -> bool:
        """Among few moves, the search soon knows better itself."""
        return self._is_wide and not self.profile.is_simultaneous and self._correlation >= _HIGH_CORRELATION

    def _may_suit_a_value(self) -> bool:
        """Cheap playouts, and those that fill a board, are hard to beat, unless all depends on when a move is made."""
        is_in_turns = len(self.engine.traits.seats) > 1 and not self.profile.is_simultaneous
        if not is_in_turns or self.profile.mean_plies < _LEAST_PLIES_TO_CUT:
            return False
        # Slow games get only a rough value. Where all can score well, it trades away pieces that would score later.
        most_cost = math.inf if self._seems_a_duel else _SLOW_PLAYOUT
        is_costly = _CHEAP_PLAYOUT <= self._playout_cost < most_cost and not self._is_about_placing()
        return is_costly or self._timing_matters()

    def _tactics(self) -> tuple[int, PlayoutPolicy | None]:
        """They pay if they cost little, and games end suddenly, so that taking wins makes them shorter."""
        if self.options.decisive is not None:
            policies = ((depth, self._policy(depth)) for depth in range(self.options.decisive, 0, -1))
            return next((pair for pair in policies if pair[1]), (0, None))
        shallow, stretch = self._tried(1, self.engine)
        if not shallow or stretch > _SUDDEN_ENDS:
            return 0, None
        deep = self._tried(2, shallow)[0] if shallow.ply_cost < _MOST_GATES_TO_SEE_FURTHER else None
        return (2, deep) if deep else (1, shallow)

    def _tried(self, depth: int, simpler: PlayoutPolicy) -> tuple[PlayoutPolicy | None, float]:
        """The policy if it is of use, and the length of its games as a multiple of random ones'.

        Where it takes a blunder to decide a game, playouts without any are drawn or never end, and tell nothing.
        """
        policy = self._policy(depth)
        if not policy or policy.ply_cost > _MOST_COST_OF_SEEING[depth] * simpler.ply_cost:
            return None, 1
        simulator = policy.simulator(self.rng.getrandbits(64))
        batch = random_games(self.engine, simulator, min(1024, self.engine.playout_batch), self.limit.share(0.25))
        if not batch or goal_variance(self.engine, batch) < _LEAST_VARIANCE_KEPT * self.profile.goal_variance:
            return None, 1
        stretch = batch.plies.mean() / max(self.profile.mean_plies, 1)
        return policy if stretch <= _MOST_STRETCH else None, stretch

    def _policy(self, depth: int) -> PlayoutPolicy | None:
        """Building cannot be interrupted, so it gets only as much work as there is time for."""
        propnet = self.engine.propnet
        seconds = min(2.0, self.limit.seconds / 2)
        if propnet and propnet.gate_count > _GAME_GATES_A_SECOND * seconds:
            return None
        players = self.engine.traits.seats
        work = _WORK_A_SECOND * seconds
        return self.engine.without_blunders(players, depth, work, is_duel=self.endings.is_duel)

    def _with_value(self, config: SearchConfig) -> SearchConfig:
        trainer = ValueTrainer(
            self.engine, self.vocabulary.facts, config.tactics or self.engine, self.profile, self.rng
        )
        value = trainer.learn(self.limit)
        if not value:
            return config
        if not self.options.value and not self._is_enough(trainer.reliability(value, self.limit)):
            return config
        return dataclasses.replace(config, value=value, cut=self.options.cut, least_variance=0)

    def _is_enough(self, reliability: float) -> bool:
        """Where whole playouts are slow or blind to timing, even a rough value is worth more than they are."""
        if reliability >= (_RELIABLE_IF_SLOW if self._playout_cost >= _SLOW_PLAYOUT else _RELIABLE):
            return True
        return reliability >= _RELIABLE_IF_TIMING_MATTERS and self._timing_matters()
