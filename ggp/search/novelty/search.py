"""`NoveltySearch`: how `auto` plays a video game from move to move."""

import random

import numpy as np

from ggp.core.engine import Facts
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.interface import JointMoves, OnProgress, Result, Search, ignore_progress
from ggp.search.novelty.planner import Planning
from ggp.vgdl.codes import LAST_TICK, MOVES, NIL, EndsIf
from ggp.vgdl.engine import VgdlEngine
from ggp.vgdl.machine import statuses_of

_RESERVE_SECONDS = 0.001
_DANGER_SHARE = 0.3
_TICKS_WITHOUT_A_LIMIT = 50_000

# A move may be this much more dangerous than the safest. The longer nothing is gained, the more is dared.
_LEAST_DARING = 0.01
_MOST_DARING = 0.3
_PATIENCE = 600

_SHARE_BEFORE_A_COURSE = 0.4
_SHARE_TO_TRY_WAITING = 0.7
_SPELL = 50  # The ticks of a wait are counted in so many.


class NoveltySearch(Search[Facts]):
    """Plans anew at each move while chance has a say, and keeps to the safest moves.

    Where nothing is left to chance it knows its *course*, the moves that it is about to make. It then searches on from
    the end of those, move after move. While waiting costs nothing, the course is to wait.
    """

    engine: VgdlEngine

    def __init__(self, engine: VgdlEngine, state: Facts, megabytes: int, seed: int) -> None:
        self.engine = engine
        self._planning = Planning(engine.machine, megabytes, seed)
        endings = engine.machine.description.rules.endings
        timeouts = [ending.fields for ending in endings if ending.ending_class.ends_if == EndsIf.TIME_IS_UP]
        self._wins_by_lasting = any(timeout["win"] for timeout in timeouts)
        self._last_tick = min([LAST_TICK, *(timeout["limit"] for timeout in timeouts)])
        self._plan: list[int] = []
        self._is_on_course = False
        """Whether the plan is certain. Unless it wins, the search that is under way starts at its end."""
        self._is_waiting = False
        self._has_more = False
        self._is_won = False
        self._best_score = 0
        self._last_gain = 0
        self._take_on(state)

    def advance(self, joint_moves: JointMoves, position: Facts) -> None:
        made = [MOVES.index(joint[0]) for joint in joint_moves]
        if not made and self.engine.bytes_of(position) == self._state:
            return
        is_as_planned = bool(made) and made == self._plan[: len(made)]
        self._plan = self._plan[len(made) :] if is_as_planned else []
        self._is_on_course &= is_as_planned
        self._is_won &= is_as_planned
        self._take_on(position)

    def run(self, limit: Limit = UNLIMITED, on_progress: OnProgress = ignore_progress) -> int:
        if self._is_won or not self._has_an_avatar or limit.is_up:
            return 0
        if not limit.is_timed and limit.iterations == np.inf:
            limit = limit.with_iterations(_TICKS_WITHOUT_A_LIMIT)
        limit = limit.less(min(_RESERVE_SECONDS, limit.seconds / 10))
        before = self._planning.ticks
        if self._is_on_course:
            self._search_ahead(limit)
        else:
            self._search_here(limit)
        return self._planning.ticks - before

    def result(self, role: int, rng: random.Random) -> Result | None:
        return Result(self.engine.move_text(self._plan[0] if self._plan else NIL), 100 if self._is_won else None)

    @property
    def is_solved(self) -> bool:
        return self._is_won

    def _take_on(self, state: Facts) -> None:
        self._state = self.engine.bytes_of(state)
        self._has_an_avatar = self._planning.visit(self._state)
        status = statuses_of([self._state])[0]
        self._tick = int(status["tick"])
        self._moves = int(status["moves"])
        if status["score"] > self._best_score:
            self._best_score = int(status["score"])
            self._last_gain = self._tick

    def _search_here(self, limit: Limit) -> None:
        planning = self._planning
        end = planning.ticks + limit.iterations
        safest = self._safest_moves(_share_of(limit, _DANGER_SHARE))
        planning.begin(self._state, sum(1 << move for move in safest), self._plan)
        has_more = planning.search(_share_of(limit, _SHARE_BEFORE_A_COURSE))
        if planning.has_met_chance:
            planning.search(limit.with_iterations(end - planning.ticks))
        self._plan = planning.plan or safest[:1]
        if not planning.has_met_chance or (planning.wins and planning.rehearse(self._state, self._plan)[1]):
            self._set_course(limit, may_wait=has_more)

    def _search_ahead(self, limit: Limit) -> None:
        """Either search, or take up what was found. There may not be time for both."""
        planning = self._planning
        if self._has_more and self._plan:
            self._has_more = planning.search(limit)
            return
        if self._is_waiting and planning.rehearse(self._state, planning.plan) == (len(planning.plan), planning.wins):
            self._plan = []  # What was found for after the wait does as well now.
        if planning.wins or not self._plan:
            self._plan += planning.plan
            self._set_course(limit, may_wait=self._has_more and not self._is_waiting)

    def _set_course(self, limit: Limit, *, may_wait: bool) -> None:
        """Make the plan the course if it is certain, or else wait, and begin a search at the end of that."""
        planning = self._planning
        certain, self._is_won = planning.rehearse(self._state, self._plan)
        if self._is_won:
            return
        end = planning.rehearsed_state
        idle_states = self._idle_states(limit.share(_SHARE_TO_TRY_WAITING)) if may_wait else []
        self._is_waiting = len(idle_states) > 1
        if self._is_waiting:
            spells = len(idle_states) // 2
            self._plan = [NIL] * spells * _SPELL
            end = idle_states[spells - 1]
        self._is_on_course = self._is_waiting or 0 < certain == len(self._plan)
        self._has_more = True
        if self._is_on_course:
            planning.begin(end, int(statuses_of([end])[0]["moves"]), is_long=True)

    def _idle_states(self, limit: Limit) -> list[bytes]:
        """The state after each spell of waiting, up to the last tick or while there is time. Empty if it is unsafe."""
        states = [self._state]
        while len(states) * _SPELL <= self._last_tick - self._tick and not limit.is_up:
            if self._planning.rehearse(states[-1], [NIL] * _SPELL)[0] < _SPELL:
                return []
            states.append(self._planning.rehearsed_state)
        return states[1:]

    def _safest_moves(self, limit: Limit) -> list[int]:
        """The moves that are hardly more dangerous than any, the safest first."""
        legal = [move for move in range(len(MOVES)) if self._moves >> move & 1]
        if self.engine.traits.chance_role is None:
            return legal
        dangers = self._planning.dangers(self._state, limit)
        impatience = 0 if self._wins_by_lasting else min(1, (self._tick - self._last_gain) / _PATIENCE)
        most = dangers[legal].min() + _LEAST_DARING + _MOST_DARING * impatience**2
        return sorted((move for move in legal if dangers[move] <= most), key=dangers.__getitem__)


def _share_of(limit: Limit, share: float) -> Limit:
    return limit.share(share).with_iterations(share * limit.iterations)
