"""The `auto` player."""

import math
import time

from ggp.gdl.terms import Term
from ggp.players.builtin import Searcher
from ggp.players.hidden import InformationSetMcts
from ggp.players.mcts import Mcts
from ggp.players.player import Turn
from ggp.players.puzzle import PuzzlePlayer, is_puzzle_for
from ggp.players.time_policy import STUDY_SHARE_OF_A_MOVE, STUDY_SHARE_OF_THE_START, is_worth_studying_again
from ggp.reasoner.game import Game, engine_of
from ggp.search.autoconfig.choosing import study
from ggp.search.autoconfig.profile import Budget
from ggp.search.mcts.config import SearchConfig
from ggp.search.options import AutoOptions
from ggp.search.puzzles.options import PuzzleOptions


class Auto(Searcher):
    """Hands a game to the player that suits it: the puzzle solver, or tree search that is configured for the game."""

    options: AutoOptions

    def __init__(self, options: AutoOptions) -> None:
        super().__init__(options)
        self._player: Searcher = StudiousMcts(options)

    def for_hidden_information(self) -> Searcher:
        return InformationSetMcts(self.options)

    def start(self, game: Game, role: Term, seconds: float) -> None:
        if self.options.puzzles and is_puzzle_for(game, role):
            self._player = PuzzlePlayer(PuzzleOptions(iterations=self.options.iterations, memory=self.options.memory))
        self._player.start(game, role, seconds)

    def ponder(self, turn: Turn) -> None:
        self._player.ponder(turn)

    def choose(self, turn: Turn) -> str | None:
        return self._player.choose(turn)

    def stop(self) -> None:
        self._player.stop()


class StudiousMcts(Mcts):
    """Tree search that studies the game before it plants a tree."""

    options: AutoOptions
    _study_share = STUDY_SHARE_OF_THE_START
    _study_seconds = math.inf

    def choose(self, turn: Turn) -> None:
        self._study_share = STUDY_SHARE_OF_A_MOVE
        has_more_time = is_worth_studying_again(self._study_seconds, self._study_share * turn.time_left)
        if len(turn.legal) > 1 and self.options.is_clocked and has_more_time:
            self._search = None
        super().choose(turn)

    def _config(self, turn: Turn) -> SearchConfig:
        reserve = (1 - self._study_share) * turn.time_left if turn.time_left < math.inf else 0
        budget = Budget(lambda: max(0, turn.time_left - reserve), self.options.iterations or math.inf)
        began, config = time.monotonic(), study(engine_of(turn.game), self.options, turn.rng.getrandbits(64), budget)
        self._study_seconds = time.monotonic() - began + budget.time_left()  # Pondering may be cut short.
        return config
