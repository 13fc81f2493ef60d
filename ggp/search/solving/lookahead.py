"""What minimax can tell of a game that is too large to search whole."""

import time

from ggp.gdl.rulesheet import seats_among
from ggp.reasoner.batch import MAX_PLIES
from ggp.reasoner.engine import Engine, Facts
from ggp.reasoner.game import JointMove
from ggp.search.alphabeta.evaluation import Evaluation
from ggp.search.alphabeta.search import Finding, MinimaxSearch
from ggp.search.options import MinimaxOptions
from ggp.search.solving.solution import NO_SOLUTION, Solution

_ROOT_SHARE = 0.6
_MOVE_SHARE, _PROVEN_MOVE_SHARE = 1 / 24, 1 / 4  # Of the time that is left.


def solve_by_lookahead(engine: Engine, memory: int, deadline: float) -> Solution:
    """Estimate a game by minimax.

    Each role searches as if all the others were against it, and then they play a line.
    """
    players = seats_among(engine.roles)
    options = MinimaxOptions(memory=max(1, (memory >> 20) // max(1, len(players))))
    searches = {role: MinimaxSearch(engine, role, options, Evaluation(engine.roles, role)) for role in players}
    seconds = _ROOT_SHARE * (deadline - time.monotonic()) / max(1, len(players))
    findings = {role: found for role in players if (found := _look(searches[role], engine.initial, seconds))}
    is_exact = len(findings) == len(players) and all(map(_is_exact, findings.values()))

    state, moves = engine.initial, list[JointMove]()
    while not engine.is_terminal(state) and all(legal := engine.legal(state)):
        if len(moves) == MAX_PLIES or time.monotonic() > deadline:
            return NO_SOLUTION
        joint = [own[0] for own in legal]
        for role in (role for role in players if len(legal[role]) > 1):
            seconds = (deadline - time.monotonic()) * (_PROVEN_MOVE_SHARE if is_exact else _MOVE_SHARE)
            if found := (_look(searches[role], state, seconds) if moves else findings.get(role)):
                joint[role] = found.move
        moves.append(tuple(joint))
        state = engine.advance(state, joint)

    goals = engine.goals(state)
    if is_exact and len(players) == len(goals) and all(findings[role].value == goals[role] for role in players):
        return Solution(goals, True, moves, "each role can make sure of its goal, and of no more", "minimax")
    depth = min((found.depth for found in findings.values()), default=0)
    reason = f"the game was not searched to its end, and the line is play by a search of depth {depth} or so"
    estimates = [round(findings[role].value, 1) if role in findings else 0 for role in range(len(goals))]
    return Solution(
        goals, False, moves, reason, "minimax", estimates=estimates if len(findings) == len(players) else None
    )


def _look(search: MinimaxSearch, state: Facts, seconds: float) -> Finding | None:
    deadline, found = time.monotonic() + seconds, None
    for found in search.deepen(state, lambda: time.monotonic() > deadline):
        if _is_exact(found):
            break
    return found


def _is_exact(found: Finding) -> bool:
    """An estimate is always above 0, so a value of 0 is a loss that cannot be avoided."""
    return found.is_exact or found.value == 0
