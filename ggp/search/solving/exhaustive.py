"""The value of a game whose states all fit in memory."""

from collections.abc import Callable

import numpy as np

from ggp.gdl.rulesheet import CHANCE
from ggp.reasoner.engine import Engine
from ggp.search.solving.graph import explore
from ggp.search.solving.induction import Induction
from ggp.search.solving.solution import Solution
from ggp.search.states.engines import space_of
from ggp.wording import counted


def solve_exhaustively(
    engine: Engine, memory: int, stop_exploring: Callable[[], bool], should_stop: Callable[[], bool]
) -> Solution | None:
    """None if there are too many states, or play can go on for ever."""
    space, chance = space_of(engine), engine.roles.index(CHANCE) if CHANCE in engine.roles else None
    graph = explore(space, engine.initial, memory, stop_exploring)
    if graph is None or not (induction := Induction(graph, chance)).run(should_stop):
        return None
    state, moves = 0, []
    while graph.legal_counts[state, 0]:
        child = induction.best_child(state)
        joint_moves = np.concatenate([brood.moves for brood in space.broods(graph.states[state : state + 1])])
        moves.append(tuple(map(engine.move_text, joint_moves[child].tolist())))
        state = graph.edges[graph.first[state] + child]
    goals = graph.goals[state].tolist()
    bounds = list(zip(induction.low[0].round(6).tolist(), induction.high[0].round(6).tolist(), strict=True))
    players = [role for role in range(len(goals)) if role != chance]
    proven = all(bounds[role] == (goals[role], goals[role]) for role in players)
    reason = f"all {counted(len(graph.states), 'state')} were searched"
    if not proven and all(bounds[role][0] == bounds[role][1] for role in players):
        reason += ", and the expected goals are exact, but the line is only one that chance may take"
    elif not proven and ((graph.legal_counts[:, players] > 1).sum(axis=1) > 1).any():
        reason += ", but roles choose at the same time, and mixed strategies are not computed"
    elif not proven:
        reason += ", but the goals depend on how a role chooses between moves that are equally good for it"
    return Solution(goals, proven, moves, reason, "backward induction", bounds=bounds)
