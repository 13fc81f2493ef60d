"""Searching one position after another of the same game."""

import dataclasses
import math
import time
from collections.abc import Callable

from ggp.analysis.results import Analysis
from ggp.gdl.rulesheet import seats_among
from ggp.reasoner.engine import Engine, Facts
from ggp.search.autoconfig.choosing import study
from ggp.search.autoconfig.profile import Budget
from ggp.search.interface import MoveValue
from ggp.search.mcts.search import TreeSearch
from ggp.search.mcts.tree import NONE
from ggp.search.options import AutoOptions

_STUDY_SHARE, _MOST_STUDY_SECONDS = 0.3, 2.0


class Analyst:
    """The tree search of `auto`, without the shortcuts that would make a value look exact when it is not."""

    def __init__(self, engine: Engine, seconds: float, iterations: int | None, seed: int) -> None:
        """`seconds` is the time for all its work, of which the study of the game gets a share."""
        self._engine, self._seed, self._seats = engine, seed, seats_among(engine.roles)
        self._options = AutoOptions(iterations=iterations, value=False, mixed=True)
        end = time.monotonic() + (math.inf if iterations else min(_STUDY_SHARE * seconds, _MOST_STUDY_SECONDS))
        budget = Budget(lambda: max(0.0, end - time.monotonic()), iterations or math.inf)
        config = study(engine, self._options, seed, budget)
        tactics = config.tactics if len(self._seats) == 2 and config.goal_sum != NONE else None
        self._config = dataclasses.replace(config, tactics=tactics, hasty_winners=False)

    def analyse(self, state: Facts, seconds: float) -> Analysis:
        """Once the position is solved, the rest of the time or the budget goes into the values of its other moves."""
        engine, end = self._engine, time.monotonic() + seconds
        if engine.is_terminal(state) or not all(legal := engine.legal(state)):
            return Analysis(list(map(float, engine.goals(state))), True, [], [], 0)
        budget = self._options.iterations or math.inf
        search, done = self._search(state, budget, lambda: time.monotonic() > end)
        choosers = [role for role in self._seats if len(legal[role]) > 1]
        choices = [choice for role in choosers for choice in search.move_values(role)]
        if search.is_solved and sum(len(own) > 1 for own in legal) == 1:
            for place in (waiting := [place for place, choice in enumerate(choices) if not choice.is_exact]):
                share = 1 / (len(waiting) - waiting.index(place))
                until = time.monotonic() + share * (end - time.monotonic())
                closer = self._look_closer(state, choices[place], share * (budget - done), until)
                choices[place], done = closer, done + closer.visits - choices[place].visits
        values, line = [round(value, 3) for value in search.expected_goals()], search.best_line()
        ranked = sorted(map(_rounded, choices), key=lambda choice: self._rank(choice, line[0], search.is_solved))
        return Analysis(values, search.is_solved, ranked, line, done)

    def _search(self, state: Facts, iterations: float, should_stop: Callable[[], bool]) -> tuple[TreeSearch, int]:
        """It makes one playout, however late it is."""
        search = TreeSearch(self._engine, state, self._options, self._seed, config=self._config)
        done = search.run(1)
        return search, done + search.run(iterations - done, should_stop)

    def _look_closer(self, state: Facts, choice: MoveValue, iterations: float, until: float) -> MoveValue:
        engine, role = self._engine, self._engine.roles.index(choice.role)
        following = engine.advance(state, choice.line[0])
        if engine.is_terminal(following) or not all(engine.legal(following)):
            return choice._replace(value=float(engine.goals(following)[role]), is_exact=True)
        if iterations < 1 or time.monotonic() > until:
            return choice
        whole = iterations if iterations == math.inf else int(iterations)
        search, done = self._search(following, whole, lambda: time.monotonic() > until)
        value, line = search.expected_goals()[role], [choice.line[0], *search.best_line()]
        return choice._replace(value=value, visits=choice.visits + done, is_exact=search.is_solved, line=line)

    def _rank(self, choice: MoveValue, best: tuple[str, ...], is_solved: bool) -> tuple[float, ...]:
        """A mean of few visits may be luck, so until all is solved the visits say more."""
        role, value = self._engine.roles.index(choice.role), -math.inf if choice.value is None else choice.value
        merits = (value, choice.visits) if is_solved else (choice.visits, value)
        return role, choice.move != best[role], -merits[0], -merits[1]


def _rounded(choice: MoveValue) -> MoveValue:
    return choice._replace(value=choice.value and round(choice.value, 3))
