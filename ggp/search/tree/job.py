"""When a search has done enough."""

from collections.abc import Callable
from dataclasses import dataclass

from ggp.search.tree.worker import Shared

_MOST_VISITS = 2**31 - 2**20
_ROUNDS_FOR_A_SHORTER_WIN = 80


@dataclass
class Job:
    """`should_stop` ends even a round that has begun."""

    shared: Shared
    should_stop: Callable[[], bool]
    on_progress: Callable[[int], None]
    done: int = 0
    done_when_unsolved: int = 0

    def wants_more(self) -> bool:
        tree, line = self.shared.tree, self.shared.best_line
        root = tree.nodes[tree.header["root"][0]]
        if not root["is_solved"]:
            self.done_when_unsolved = self.done
        elif not self._may_win_sooner():
            return False
        is_spent = root["visits"] > _MOST_VISITS or (line and (line.is_perfect or line.is_stuck))
        return not is_spent and not self.should_stop()

    def _may_win_sooner(self) -> bool:
        tree, root = self.shared.tree, self.shared.tree.header["root"][0]
        highest = 2 * tree.nodes["chooser"][root] + 1
        is_slow_win = tree.nodes["distance"][root] > 1 and tree.bounds[root, highest] == tree.goal_range[highest]
        patience = _ROUNDS_FOR_A_SHORTER_WIN * self.shared.engine.search_lanes
        return bool(is_slow_win) and self.done < self.done_when_unsolved + patience

    def note(self, descents: int) -> None:
        """They are backed up. Only the thread that runs the search calls this."""
        self.done += descents
        self.on_progress(self.done)
