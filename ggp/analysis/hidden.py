"""The equilibrium of a small game with hidden information, and how to tell it in the game's own terms."""

from collections.abc import Iterator

import numpy as np

from ggp.analysis.solution import MOST_RULES, Solution, StrategyRule, strategy_rule
from ggp.core.engine import Engine
from ggp.reasoner.proving.endings import Endings, unproven_endings
from ggp.runtime.limit import Limit
from ggp.search.hidden.regret import RegretMinimiser
from ggp.search.hidden.sequences import BYTES_A_HISTORY, WholeGame, count_histories, unfold
from ggp.wording import counted

_TOLERANCE = 1e-4
_LEAST_REACH = 1e-3


def solve_with_hidden_information(engine: Engine, memory: int, for_unfolding: Limit, limit: Limit) -> Solution | None:
    """Solve a game by counterfactual regret minimisation. None if it has too many histories."""
    whole = _whole_game(engine, memory / BYTES_A_HISTORY, for_unfolding)
    if not whole:
        return None
    seats = engine.traits.seats
    form = whole.form
    roles = range(len(engine.roles))
    minimiser = RegretMinimiser(whole, seats, _TOLERANCE)
    minimiser.run(limit)
    values, replies = np.array([[minimiser.value(role), minimiser.best_reply(role)] for role in roles]).T
    likeliest = int((form.chances * minimiser.reach[form.endings].prod(axis=1)).argmax())
    bounds = None
    endings = Endings(unproven_endings(engine).ranges, seats, form.goals[:, seats].astype(np.int32))
    if len(seats) == 1 or endings.is_duel:
        floors = values.copy()
        floors[seats] = values[seats] if len(seats) == 1 else form.goals[0, seats].sum() - replies[seats[::-1]]
        bounds = list(zip(floors.round(3).tolist(), replies.round(3).tolist(), strict=True))
    return Solution(
        goals=form.goals[likeliest].astype(int).tolist(),
        proven=False,
        moves=[tuple(map(engine.move_text, moves)) for moves in whole.joint_moves(whole.ending_histories[likeliest])],
        reason=f"the game hides information, so the line is only the likeliest of {counted(len(form.goals), 'ending')}",
        method="regret minimisation",
        bounds=bounds,
        values=values.round(3).tolist(),
        strategy=_rules(engine, whole, minimiser),
        exploitability=round(float((replies - values)[seats].mean()), 6),
    )


def _whole_game(engine: Engine, most: float, limit: Limit) -> WholeGame | None:
    return unfold(engine, most, limit) if count_histories(engine, 10 * most, 0, limit) <= 10 * most else None


def _rules(engine: Engine, whole: WholeGame, minimiser: RegretMinimiser) -> list[StrategyRule]:
    """The strategy's rules for the first information sets that a role's own play allows, the shortest first."""
    form = whole.form
    reach = minimiser.reach
    allowed = np.flatnonzero(reach[form.before] > _LEAST_REACH)
    rules = []
    for number in allowed[np.argsort(whole.set_histories[allowed], kind="stable")][:MOST_RULES]:
        role = int(form.owners[number])
        own = slice(*form.first[number : number + 2])
        after = list(_as_seen_by(engine, role, whole.joint_moves(whole.set_histories[number])))
        moves = list(map(engine.move_text, whole.moves[own].tolist()))
        rules.append(strategy_rule(engine.roles[role], after, moves, (reach[own] / reach[own].sum()).tolist()))
    return sorted(rules, key=lambda rule: (len(rule["after"]), rule["role"], rule["after"]))


def _as_seen_by(engine: Engine, role: int, joint_moves: list[list[int]]) -> Iterator[str]:
    """A role's own choices and percepts along a line."""
    state = engine.initial
    for numbers in joint_moves:
        moves = list(map(engine.move_text, numbers))
        if len(engine.legal(state)[role]) > 1:
            yield moves[role]
        yield from engine.percepts(state, moves, role)
        state = engine.advance(state, moves)
