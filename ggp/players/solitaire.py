"""How `auto` plays alone against chance, where both move at every step, as in the arcade."""

import random

import numpy as np

from ggp.analysis.exhaustive import SolvedPlay
from ggp.core.game import Game, engine_of, facts_of
from ggp.core.traits import CHANCE
from ggp.players.player import Turn, limit_of
from ggp.players.studious import Studious
from ggp.players.time_policy import HINDSIGHT_SHARE
from ggp.search.hindsight import MOST_MOVES, Hindsight, Outlook
from ggp.search.interface import MoveStatistics, Search
from ggp.search.mcts.search import TreeSearch

_MOST_PLY_COST = 100_000
# A share of the highest goal, and one of the scenarios.
_LOST = 0.25
_LEAST_WINS = 0.5


def is_solitaire(game: Game) -> bool:
    """Whether there is one player, and chance."""
    return len(game.roles) == 2 and CHANCE in game.roles


class Solitaire(Studious):
    """Tree search, with a plan from hindsight. Random playouts seldom win a long game, and so set no store by life.

    Hindsight counts on luck, so it overrules the tree only where that has little to lose, or takes a needless risk.
    """

    _planner: Hindsight | None = None
    _outlook: Outlook | None = None

    def choose(self, turn: Turn) -> None:
        engine = engine_of(turn.game)
        role = turn.game.roles.index(turn.role)
        self._outlook = None
        is_real_time = 1 < len(turn.legal) <= MOST_MOVES and len(turn.game.legal(turn.state, CHANCE)) > 1
        if is_real_time and not engine.is_serial and engine.ply_cost <= _MOST_PLY_COST:
            turn.propose(turn.legal[0])
            highest_goal = max(1, engine.goal_range(role)[1])
            self._planner = self._planner or Hindsight(engine, role, highest_goal, turn.rng.getrandbits(63))
            limit = limit_of(turn).share(HINDSIGHT_SHARE)
            self._outlook = self._planner.outlook(facts_of(turn.state), limit)
        super().choose(turn)

    def stop(self) -> None:
        super().stop()
        self._planner = None
        self._outlook = None

    def _best_move(self, turn: Turn, search: Search, rng: random.Random) -> MoveStatistics | None:
        best = super()._best_move(turn, search, rng)
        outlook = self._outlook
        is_solved = isinstance(search, SolvedPlay) or (isinstance(search, TreeSearch) and search.is_solved)
        if not self._planner or not outlook or is_solved:
            return best
        planned = rng.choice(np.flatnonzero(outlook.merits == outlook.merits.max()).tolist())
        if outlook.wins[planned] < _LEAST_WINS:
            return best
        if best and best.mean > _LOST * self._planner.highest_goal:
            is_sure = outlook.wins[planned] == outlook.safety[planned] == 1
            if not is_sure or outlook.safety[turn.legal.index(best.move)] == 1:
                return best
        return MoveStatistics(0, best.mean if best else np.nan, turn.legal[planned])
