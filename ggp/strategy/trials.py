"""The searches that a network makes possible, and trial matches between them and plain playouts."""

import dataclasses
import math
import random
import time
from collections.abc import Sequence
from dataclasses import dataclass

from ggp.core.batch import MAX_PLIES
from ggp.core.engine import Engine, Facts
from ggp.core.profile import GameProfile
from ggp.evaluation.evaluator import NetworkValue
from ggp.evaluation.models.verdicts import BLEND, LEARNT, PLAYOUTS, Tally, favourite
from ggp.evaluation.network.forward import Network
from ggp.runtime.limit import Limit
from ggp.search.bestfirst.search import BestFirstSearch
from ggp.search.interface import Search
from ggp.search.mcts.config import SearchConfig
from ggp.search.mcts.search import TreeSearch
from ggp.search.options import AutoOptions, Method

_TRIAL_MEGABYTES = 32
_PAIRS = 8
_LEAST_MOVE_SECONDS = 0.002
_ODDS = 4  # Playouts gain more from a real clock than a network does, so on a short one they get more of the time.
_CLEAR_LEAD = 2.5  # In points above or below level. More trials would hardly change such a verdict.


def network_methods(profile: GameProfile) -> list[Method]:
    """Minimax needs the roles to take turns."""
    return [LEARNT, BLEND] if profile.has_one_mover else [BLEND]


@dataclass(frozen=True)
class Searches:
    """All that it takes to search a game by any method."""

    engine: Engine
    options: AutoOptions
    config: SearchConfig
    """For playouts."""
    network: Network

    def new(self, method: Method, state: Facts, seed: int) -> Search:
        engine = self.engine
        options = self.options
        config = self.config
        if method == LEARNT:
            threads = options.thread_count(engine)
            return BestFirstSearch(engine, state, self.network, threads=threads, megabytes=options.memory, seed=seed)
        if method == BLEND:
            value = NetworkValue(engine, self.network)
            config = dataclasses.replace(
                config, value=value, cut=options.cut, least_variance=0, mast=0, rave=0, exploration=1
            )
        return TreeSearch(engine, state, options, seed, config=config)


class Trials:
    """Pairs of matches between a method and playouts, on one thread and a short clock."""

    def __init__(self, searches: Searches, profile: GameProfile, rng: random.Random) -> None:
        options = dataclasses.replace(
            searches.options, threads=1, memory=min(searches.options.memory, _TRIAL_MEGABYTES)
        )
        self._searches = dataclasses.replace(searches, options=options)
        self._profile = profile
        self._rng = rng
        self._seats = searches.engine.traits.seats

    def run(self, methods: Sequence[Method], limit: Limit) -> dict[Method, Tally]:
        """Each pair goes to the method that looks best so far, until the time is up or the verdict is clear."""
        tallies = dict.fromkeys(methods, Tally())
        move_seconds = max(_LEAST_MOVE_SECONDS, limit.seconds / (_PAIRS * max(1, self._profile.mean_plies)))
        pairs_without_result = 0
        while limit.seconds and pairs_without_result < _PAIRS:
            method = favourite(methods, tallies)
            tally = tallies[method]
            if abs(tally.points - tally.pairs / 2) >= _CLEAR_LEAD or tally.pairs >= 2 * _PAIRS:
                break
            points = self.play_pair(method, move_seconds, _ODDS, limit)
            if points is None:
                pairs_without_result += 1
            else:
                tallies[method] = tally.plus(Tally(points, 1))
        return tallies

    def play_pair(self, method: Method, move_seconds: float, odds: float, limit: Limit) -> float | None:
        """1 if the method gets more in a seat than playouts do, each against the other; None if stopped or cut off.

        Playouts have `move_seconds`, and the method that time divided by the `odds`.
        """
        engine = self._searches.engine
        openings = self._profile.openings
        seat = self._rng.choice(self._seats)
        (opening,) = engine.unpack(openings[[self._rng.randrange(len(openings))]])
        seconds = {PLAYOUTS: move_seconds, method: move_seconds / odds}
        ours, theirs = (
            self._play(opening, seat, [self._player(own, opening, seconds[own]) for own in sides], limit)
            for sides in ((method, PLAYOUTS), (PLAYOUTS, method))
        )
        if ours is None or theirs is None:
            return None
        return 0.5 if ours == theirs else float(ours > theirs)

    def _player(self, method: Method, state: Facts, seconds: float) -> "_TrialPlayer":
        return _TrialPlayer(self._searches.new(method, state, self._rng.getrandbits(63)), seconds)

    def _play(self, state: Facts, seat: int, players: list["_TrialPlayer"], limit: Limit) -> int | None:
        """The goal of the seat, if the match ends. The first player has it, and the second all the others."""
        engine = self._searches.engine
        rng = self._rng
        seats = [[seat], [other for other in self._seats if other != seat]]
        for ply in range(MAX_PLIES + 1):
            if limit.is_up:
                break
            if engine.is_terminal(state) or not all(legal := engine.legal(state)):
                return engine.goals(state)[seat]
            if ply == MAX_PLIES:
                break
            moves = list(map(rng.choice, legal))
            for player, own in zip(players, seats, strict=True):
                choosers = [role for role in own if len(legal[role]) > 1]
                if choosers:
                    player.think(limit)
                for role in choosers:
                    best = player.search.best_move(role, rng)
                    moves[role] = best.move if best else moves[role]
            state = engine.advance(state, moves)
            for player in players:
                player.search.advance([moves], state)
        return None


class _TrialPlayer:
    """A search that finishes at least one round for each move. Else its move would be random."""

    def __init__(self, search: Search, seconds: float) -> None:
        self.search = search
        self._seconds = seconds

    def think(self, limit: Limit) -> None:
        began = time.monotonic()
        deadline = math.inf

        def after_a_round(_: int) -> None:
            nonlocal deadline
            deadline = began + self._seconds

        self.search.run(math.inf, limit.or_when(lambda: time.monotonic() > deadline), after_a_round)
