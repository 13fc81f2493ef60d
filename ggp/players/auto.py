"""The `auto` player."""

import importlib
import math
import time
from typing import TYPE_CHECKING

from ggp.gdl.terms import Term
from ggp.players.mcts import Mcts
from ggp.players.player import Turn
from ggp.players.puzzle import PuzzlePlayer, is_puzzle_for
from ggp.reasoner.game import Game, engine_of
from ggp.search.autoconfig.profile import Budget
from ggp.search.options import AutoOptions
from ggp.search.puzzles.options import PuzzleOptions

if TYPE_CHECKING:
    from ggp.search.mcts.config import SearchConfig

_STUDY_SHARE_OF_A_MOVE, _STUDY_SHARE_OF_THE_START = 0.5, 0.8
_SECONDS_FOR_ANY_STUDY, _TIMES_LONGER_TO_STUDY_AGAIN = 3.0, 3.0


class Auto(Mcts):
    """Studies the game, and then searches it with the config that suit it. A puzzle goes to the puzzle solver."""

    options: AutoOptions

    def __init__(self, options: AutoOptions) -> None:
        super().__init__(options)
        self._puzzler = PuzzlePlayer(PuzzleOptions(iterations=options.iterations, memory=options.memory))
        self._is_puzzle = False
        self._study_share = _STUDY_SHARE_OF_THE_START
        self._seconds_for_the_study = math.inf

    def load_kernels(self) -> None:
        super().load_kernels()
        self._puzzler.load_kernels()
        importlib.import_module("ggp.search.autoconfig.choosing")

    def start(self, game: Game, role: Term, seconds: float) -> None:
        self._is_puzzle = self.options.puzzles and is_puzzle_for(game, role)

    def ponder(self, turn: Turn) -> None:
        (self._puzzler.ponder if self._is_puzzle else super().ponder)(turn)

    def choose(self, turn: Turn) -> None:
        self._study_share = _STUDY_SHARE_OF_A_MOVE
        if len(turn.legal) > 1 and self._can_study_better(turn):
            self._search = None
        (self._puzzler.choose if self._is_puzzle else super().choose)(turn)

    def stop(self) -> None:
        super().stop()
        self._puzzler.stop()

    def _can_study_better(self, turn: Turn) -> bool:
        """A circuit that comes just before the start clock ends must not spoil the whole match."""
        had, has = self._seconds_for_the_study, self._study_share * turn.time_left
        return self.is_clocked and had < _SECONDS_FOR_ANY_STUDY and has > _TIMES_LONGER_TO_STUDY_AGAIN * had

    def _config(self, turn: Turn) -> "SearchConfig":
        from ggp.search.autoconfig.choosing import study

        reserve = (1 - self._study_share) * turn.time_left if turn.time_left < math.inf else 0
        budget = Budget(lambda: max(0, turn.time_left - reserve), self.options.iterations or math.inf)
        began, config = time.monotonic(), study(engine_of(turn.game), self.options, turn.rng.getrandbits(64), budget)
        self._seconds_for_the_study = time.monotonic() - began + budget.time_left()  # Pondering may be cut short.
        return config
