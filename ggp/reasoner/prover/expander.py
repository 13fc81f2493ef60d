"""Children one after another, for an engine that has no lanes. A state is its own key."""

import itertools
from collections.abc import Callable, Hashable, Iterator
from typing import cast

from ggp.reasoner.engine import Child, Engine, Expander, Facts


class SerialExpander(Expander):
    def __init__(self, engine: Engine, score: Callable[[Facts], float]) -> None:
        self._engine = engine
        self._score = score

    def key(self, state: Facts) -> Hashable:
        return state

    def children(self, key: Hashable, lead: int) -> Iterator[Child]:
        engine, state = self._engine, cast(Facts, key)
        legal = engine.legal(state)
        for lead_move in legal[lead]:
            for moves in itertools.product(*legal[:lead], [lead_move], *legal[lead + 1 :]):
                following = engine.advance(state, moves)
                goals = engine.goal_values(following)
                yield Child(
                    moves=[engine.move_number(role, move) for role, move in enumerate(moves)],
                    key=following,
                    is_terminal=engine.is_terminal(following),
                    goals=[max(own, default=0) for own in goals],
                    goal_counts=list(map(len, goals)),
                    legal_counts=list(map(len, engine.legal(following))),
                    score=self._score(following),
                )
