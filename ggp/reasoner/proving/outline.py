"""What the last few gates before the goals prove by themselves, which takes no time even in a huge circuit.

All that lies behind them, such as whether there is a checkmate, may be true or false. It is often enough to show that
a win for one player leaves nothing to the other.
"""

import numpy as np

from ggp.core.engine import Engine
from ggp.core.propnet import Propnet
from ggp.reasoner.proving.formula import Formula
from ggp.reasoner.proving.gate_rules import in_cycles
from ggp.reasoner.proving.states import SymbolicState
from ggp.runtime.arrays import Ints
from ggp.runtime.limit import Limit

_MOST_GATES = 300
_MOST_ENDINGS = 24


def goals_in_outline(engine: Engine, limit: Limit) -> list[tuple[int, ...]]:
    """All the goals that the players may have together in any state, and perhaps more.

    It raises `Undecided` if they are many, or the time is up.
    """
    propnet = engine.propnet
    assert propnet and engine.vocabulary
    formula = Formula(_MOST_ENDINGS, limit)
    state = SymbolicState(formula, propnet, formula.free_atoms(len(propnet.next)))
    state.leave_open(_rim(propnet, propnet.goals))
    state.keep_to_the_trace(engine)
    goal_is = [state.goal_is(engine.vocabulary.goals, role) for role in engine.traits.seats]
    watched = [literal for own in goal_is for literal in own.values()]
    possible = []
    while (found := formula.example([], watched)) is not None:
        possible.append(tuple(next(goal for goal, literal in own.items() if literal in found) for own in goal_is))
        formula.forbid(found)
    return sorted(possible)


def _rim(propnet: Propnet, wires: Ints) -> Ints:
    """The gates at which a walk back from some wires ends, level by level, once it has met too many or a cycle."""
    may_pass = ~in_cycles(propnet)
    is_passed = np.arange(len(propnet.left)) < propnet.input_count
    rim = wires >> 1
    while True:
        rim = np.unique(rim[~is_passed[rim]])
        level = rim[may_pass[rim]]
        if not len(level) or is_passed[propnet.input_count :].sum() + len(level) > _MOST_GATES:
            return rim
        is_passed[level] = True
        rim = np.concatenate([rim, propnet.left[level] >> 1, propnet.right[level] >> 1])
