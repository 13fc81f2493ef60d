"""The players `auto` and `learner`."""

import dataclasses
from collections.abc import Sequence

from ggp.core.game import Game
from ggp.core.terms import Term
from ggp.evaluation.models.verdicts import BLEND, LEARNT
from ggp.players.builtin import Searcher
from ggp.players.equilibrium import EquilibriumPlayer
from ggp.players.player import Turn
from ggp.players.puzzle import PuzzlePlayer, is_puzzle_for
from ggp.players.solitaire import Solitaire, is_solitaire
from ggp.players.studious import Studious
from ggp.search.options import AutoOptions, LearnerOptions, Method
from ggp.search.puzzles.options import PuzzleOptions


class Auto(Searcher):
    """Hands a game to the player that suits it: the puzzle solver, or a search that is chosen for the game."""

    options: AutoOptions

    def __init__(self, options: AutoOptions, methods: Sequence[Method] = ()) -> None:
        super().__init__(options)
        self._methods = methods or options.methods
        self._player: Searcher = Studious(options, self._methods)

    def for_hidden_information(self) -> Searcher:
        return EquilibriumPlayer(self.options)

    def start(self, game: Game, role: Term, seconds: float) -> None:
        if self.options.puzzles and not self.options.method and is_puzzle_for(game, role):
            self._player = PuzzlePlayer(PuzzleOptions(iterations=self.options.iterations, memory=self.options.memory))
        elif self.options.puzzles and is_solitaire(game):
            self._player = Solitaire(self.options, self._methods)
        self._player.start(game, role, seconds)

    def ponder(self, turn: Turn) -> None:
        self._player.ponder(turn)

    def choose(self, turn: Turn) -> str | None:
        return self._player.choose(turn)

    def stop(self) -> None:
        self._player.stop()


class Learner(Auto):
    """`auto`, but always with a network, wherever there can be one."""

    def __init__(self, options: LearnerOptions) -> None:
        methods = (options.method,) if options.method else (LEARNT, BLEND)
        super().__init__(AutoOptions(**dataclasses.asdict(options), puzzles=False), methods)
