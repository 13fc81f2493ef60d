"""A policy for an evaluator that has none, by looking one move ahead."""

from typing import Self

import numpy as np

from ggp.core.stepper import LegalMoves, StateInfo, States, spread
from ggp.evaluation.evaluator import Evaluator, Judgement
from ggp.runtime.arrays import FloatTable

_POINTS_A_LOGIT = 4.0
_LOWEST_LOGIT = -12.0


class Lookahead(Evaluator):
    """Judges each move by the value of the state that it leads to, if the other roles make their first moves."""

    def __init__(self, inner: Evaluator) -> None:
        super().__init__(inner.engine)
        self._inner = inner

    def values(self, states: States, info: StateInfo) -> FloatTable:
        return self._inner.values(states, info)

    def judge(self, states: States, legal: LegalMoves) -> Judgement:
        """Where one player chooses, a state is worth what its best move leads to."""
        values = self.values(states, self.stepper.inspect(states))
        owners = spread(legal.counts.ravel())[0]
        tried = np.flatnonzero(legal.counts.ravel()[owners] > 1)
        parents, roles = np.divmod(owners[tried], legal.counts.shape[1])
        joint_moves = legal.moves[legal.firsts[parents]]
        joint_moves[np.arange(len(tried)), roles] = legal.moves[tried]
        children = self.stepper.advance(states[parents], joint_moves)
        theirs = self.values(children, self.stepper.inspect(children))
        worths = np.zeros(len(owners), np.float32)
        worths[tried] = theirs[np.arange(len(tried)), roles]
        best = np.full(legal.counts.size, -np.inf, np.float32)
        np.maximum.at(best, owners, worths)
        is_alone = ((legal.counts > 1).sum(axis=1) == 1)[parents] & (roles != self.engine.traits.chance_role)
        is_best = is_alone & (worths == best[owners])[tried]
        values[parents[is_best]] = theirs[is_best]
        logits = np.maximum((worths - best[owners]) / _POINTS_A_LOGIT, _LOWEST_LOGIT)
        return Judgement(values, legal.normalised(np.exp(logits, dtype=float).astype(np.float32)))

    def for_another_thread(self) -> Self:
        return type(self)(self._inner.for_another_thread())
