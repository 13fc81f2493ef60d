"""A line through a video game without chance, as `auto` would play it."""

import contextlib
import random

from ggp.core.engine import Facts
from ggp.core.game import Game, engine_of
from ggp.runtime.limit import Limit
from ggp.search.options import AutoOptions
from ggp.strategy.building import new_search
from ggp.strategy.choosing import choose_strategy
from ggp.strategy.plan import Root

# Of the time that is left. A win that is found at the first move has no detours.
_FIRST_MOVE_SHARE = 0.5
_MOVE_SHARE = 0.01


def planned_line(game: Game, state: Facts, megabytes: int, seed: int, limit: Limit) -> list[int]:
    """The numbers of the moves. They fall short of the end if the time runs out, or play passes a limit."""
    engine = engine_of(game)
    root = Root(game, 0, state, 0, seed)
    rng = random.Random(seed)
    line = list[int]()
    plan = choose_strategy(AutoOptions(memory=megabytes, threads=1), root, limit)
    with contextlib.closing(new_search(plan, root, limit)) as search:
        while not (engine.is_terminal(state) or limit.is_up or any(map(engine.is_stop, state))):
            search.run(limit.share(_MOVE_SHARE if line else _FIRST_MOVE_SHARE))
            result = search.result(root.seat, rng)
            if not result:
                break
            line.append(engine.move_number(root.seat, result.move))
            state = engine.advance(state, [result.move])
            search.advance([(result.move,)], state)
    return line
