"""What minimax can prove of a game that is too large to list: the goal that each player can make sure of."""

import numpy as np

from ggp.core.engine import Engine, Facts
from ggp.core.terms import Term
from ggp.evaluation.standing import StandingEvaluator
from ggp.reasoner.proving.endings import Endings
from ggp.runtime.limit import Limit
from ggp.search.alphabeta.search import Finding, MinimaxSearch
from ggp.search.exact.matrices import Values
from ggp.search.options import MinimaxOptions


class MinimaxProver:
    """Bounds the goals by a paranoid search for each player, as if all the others were against it.

    That gives the least that the player can expect. The most follows from what the others are sure of, by the endings.
    """

    def __init__(self, engine: Engine, endings: Endings, megabytes: int) -> None:
        options = MinimaxOptions(memory=max(1, megabytes // max(1, len(endings.players))))
        self._initial = engine.initial
        self._endings = endings
        self._searches = {
            role: MinimaxSearch(StandingEvaluator(engine), role, options, engine.initial) for role in endings.players
        }
        self._open = list(endings.players)
        self.findings: dict[int, Finding] = {}
        """The exact results at the initial state, for the players that have one."""

    @property
    def is_over(self) -> bool:
        return not self._open

    @property
    def bounds(self) -> Values:
        """The proven bounds, as `[role, low or high]`."""
        bounds = self._endings.ranges.astype(np.float64)
        for role, finding in self.findings.items():
            bounds[role, 0] = finding.value
        return self._endings.narrow(bounds)

    def run(self, limit: Limit) -> None:
        """Search for each player whose value is open. The searches keep their tables, so a later run gets further."""
        for waiting, role in zip(range(len(self._open), 0, -1), list(self._open), strict=True):
            found = self._look(role, self._initial, limit.share(1 / waiting))
            if found and _is_final(found):
                self._open.remove(role)
                if found.is_exact:
                    self.findings[role] = found

    def best_move(self, role: int, state: Facts, limit: Limit) -> Term | None:
        if state == self._initial and role in self.findings:
            return self.findings[role].move
        found = self._look(role, state, limit)
        return found.move if found else None

    def _look(self, role: int, state: Facts, limit: Limit) -> Finding | None:
        found = None
        for found in self._searches[role].deepen(state, limit):
            if _is_final(found):
                break
        return found


def _is_final(found: Finding) -> bool:
    """Whether a deeper search is of no use. An estimate is always above 0, so a lower value is a certain loss."""
    return found.is_exact or found.value <= 0
