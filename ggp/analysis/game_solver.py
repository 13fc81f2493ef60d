"""Solving a game that is no puzzle. Three methods take turns, each for longer every time, until one has the value.

Listing the states solves any game that is small enough. Tree search and minimax prove what lies near the start.
"""

import math
from collections.abc import Callable
from functools import cached_property

from ggp.analysis.analyst import Analyst
from ggp.analysis.choices import with_proof
from ggp.analysis.exhaustive import SolvedGame
from ggp.analysis.minimax import MinimaxProver
from ggp.analysis.solution import Analysis, Solution
from ggp.core.batch import MAX_PLIES
from ggp.core.engine import Engine, Facts
from ggp.core.game import JointMove
from ggp.core.graph import Exploration, edges_of_a_small_game
from ggp.runtime.limit import Limit
from ggp.search.exact.matrices import Values
from ggp.search.exact.ranges import have_met
from ggp.search.mcts.search import TreeSearch
from ggp.search.options import AutoOptions

# The methods' shares of the memory. There may be two trees.
_GRAPH_MEMORY = 5 / 8
_TREE_MEMORY = 1 / 8
_TABLE_MEMORY = 1 / 8
_FIRST_LISTING_SHARE = 0.25
_SEARCHING_SHARE = 0.7
_INDUCTION_SHARE = 0.8
_COMPARING_SHARE = 0.5
_FIRST_TURN_SECONDS = 0.02
_LONGEST_TURN_SHARE = 0.1
_LISTING_TURNS = 5
_SECONDS_AFTER_A_WIN_IN_ONE = 0.1
_PLAYING_SHARE = 0.6  # A long line needs the rest to reach its end.
# What one move of a line may take of the time that is left.
_MOVE_SHARE = 1 / 24
_PROVEN_MOVE_SHARE = 1 / 4


class GameSolver:
    """Solves one game, from the engine's initial state."""

    def __init__(self, engine: Engine, memory: int, limit: Limit, seed: int) -> None:
        self._engine = engine
        self._megabytes = memory >> 20
        self._limit = limit
        self._exploration: Exploration | None = Exploration(engine, int(_GRAPH_MEMORY * memory))
        options = AutoOptions(memory=max(1, int(_TREE_MEMORY * self._megabytes)), threads=1)
        self._analyst = Analyst(engine, options, limit.seconds, seed)
        self._iterations = 0

    def solve(self, patience: float) -> Solution:
        """The best solution that is found in time.

        After a proof, it takes up to `patience` more seconds over the values of the other moves.
        """
        searching_time = self._limit.share(_SEARCHING_SHARE)
        solution = self._list(searching_time.share(_FIRST_LISTING_SHARE), edges_of_a_small_game(self._engine))
        if solution:
            return solution
        solution = self._take_turns(searching_time)
        if solution:
            return solution
        comparing_time = self._limit.share(_COMPARING_SHARE)
        if self._has_a_proof():
            if patience < math.inf and self._search.is_solved and len(self._search.reading().line({})) == 1:
                patience = min(patience, _SECONDS_AFTER_A_WIN_IN_ONE)
            solution = self._list(Limit.of(min(patience / 2, searching_time.seconds)))
            if solution:
                return solution
            comparing_time = Limit.of(min(patience / 2, _COMPARING_SHARE * self._limit.seconds))
        self._exploration = None
        return self._solution(
            self._analyst.conclude(self._engine.initial, self._search, self._iterations, comparing_time)
        )

    @cached_property
    def _search(self) -> TreeSearch:
        return self._analyst.new_search(self._engine.initial)

    @cached_property
    def _minimax(self) -> MinimaxProver | None:
        """The minimax prover.

        A game with chance has none: to take chance for an opponent would prove next to nothing.
        """
        if self._engine.traits.chance_role is not None:
            return None
        return MinimaxProver(self._engine, self._analyst.endings, int(_TABLE_MEMORY * self._megabytes))

    def _take_turns(self, limit: Limit) -> Solution | None:
        """Run the methods by turns, until there is a proof, no time, or no method that can go on.

        Returns the solution if the whole game has been listed.
        """
        search = self._search
        minimax = self._minimax
        self._iterations = search.run(Limit(iterations=1))
        seconds = _FIRST_TURN_SECONDS
        longest = _LONGEST_TURN_SHARE * limit.seconds

        def turn(turns: int = 1) -> Limit:
            return limit.at_most(turns * seconds)

        while not limit.is_up:
            self._iterations += search.run(turn())
            if minimax and not self._has_a_proof():
                minimax.run(turn())
            if self._has_a_proof():
                break
            solution = self._list(turn(_LISTING_TURNS))
            if solution:
                return solution
            if search.is_solved and not self._exploration and (not minimax or minimax.is_over):
                break
            seconds = max(seconds, min(2 * seconds, longest))
        return None

    def _list(self, limit: Limit, most_edges: float = math.inf) -> Solution | None:
        """Go on listing the states, and solve the game if that comes to an end."""
        exploration = self._exploration
        if not exploration:
            return None
        graph = exploration.run(limit, most_edges)
        if exploration.is_over:
            self._exploration = None
        solved = graph and SolvedGame.solve(self._engine, graph, self._limit.share(_INDUCTION_SHARE))
        return solved.solution(self._limit.share(_INDUCTION_SHARE)) if solved else None

    def _has_a_proof(self) -> bool:
        return self._is_exact(self._search.reading().bounds) or self._is_proven_by_minimax()

    def _is_proven_by_minimax(self) -> bool:
        return self._minimax is not None and self._is_exact(self._minimax.bounds)

    def _is_exact(self, bounds: Values) -> bool:
        return have_met(bounds[self._analyst.endings.players])

    def _solution(self, analysis: Analysis) -> Solution:
        engine = self._engine
        players = self._analyst.endings.players
        method = "tree search"
        moves = analysis.line if analysis.is_exact or self._search.is_solved else analysis.line[:1]
        if not analysis.is_exact and self._minimax and self._is_proven_by_minimax():
            moves, goals = self._play_on([], self._by_minimax(self._minimax))
            analysis = with_proof(analysis, engine.roles, players, self._minimax.bounds, moves)
            method = "minimax"
        else:
            moves, goals = self._play_on(moves, self._by_tree_search())
        is_the_value = goals is not None and all(goals[role] == analysis.values[role] for role in players)
        if not analysis.is_exact:
            reason = "the game was not searched to its end, and the line is only play by tree search"
            if self._search.is_solved:
                reason = "the goals may depend on how ties are broken, or on which equilibrium is played"
        elif is_the_value:
            reason = "no role can expect more than its goal, or has to take less"
        else:
            reason = "the expected goals are exact, but the line does not give them"
        is_final = analysis.is_exact or self._search.is_solved
        return Solution(
            goals=goals,
            proven=analysis.is_exact and is_the_value,
            moves=moves if goals else [],
            reason=reason,
            method=method,
            bounds=analysis.bounds,
            estimates=None if is_final else analysis.values,
            values=analysis.values if is_final else None,
            exploitability=analysis.exploitability,
            choices=analysis.choices,
            is_exact=analysis.is_exact,
        )

    def _play_on(
        self, moves: list[JointMove], choose: Callable[[Facts], JointMove]
    ) -> tuple[list[JointMove], list[int] | None]:
        """A line that starts with these moves, and its goals. It has none if it does not come to an end in time."""
        engine = self._engine
        moves = list(moves)
        state = engine.initial
        for joint in moves:
            state = engine.advance(state, joint)
        while not engine.is_terminal(state) and all(engine.legal(state)):
            if len(moves) >= MAX_PLIES or self._limit.is_up:
                return moves, None
            moves.append(choose(state))
            state = engine.advance(state, moves[-1])
        return moves, engine.goals(state)

    def _by_minimax(self, minimax: MinimaxProver) -> Callable[[Facts], JointMove]:
        def choose(state: Facts) -> JointMove:
            return tuple(
                (len(own) > 1 and minimax.best_move(role, state, self._limit.share(_PROVEN_MOVE_SHARE))) or own[0]
                for role, own in enumerate(self._engine.legal(state))
            )

        return choose

    def _by_tree_search(self) -> Callable[[Facts], JointMove]:
        """A function that chooses moves by tree search. Its calls must follow one line."""
        search: TreeSearch | None = None
        last: list[JointMove] = []
        limit = self._limit.share(_PLAYING_SHARE)

        def choose(state: Facts) -> JointMove:
            nonlocal search
            search = search or self._analyst.new_search(state)
            search.advance(last, state)
            legal = self._engine.legal(state)
            if max(map(len, legal)) > 1:
                search.run(limit.share(_MOVE_SHARE))
            last[:] = [search.favourite()]
            return last[0]

        return choose
