"""Which method the results of trial matches speak for."""

from collections.abc import Mapping, Sequence

from ggp.evaluation.models.tallies import BLEND, LEARNT, PLAYOUTS, Method, Tally
from ggp.strategy.thresholds import THRESHOLDS, Thresholds

_PRIOR_PAIRS = 2


def favourite(
    methods: Sequence[Method], tallies: Mapping[Method, Tally], thresholds: Thresholds = THRESHOLDS
) -> Method:
    """The method that is expected to do best. Playouts are level with themselves, and win a tie."""
    priors = {LEARNT: thresholds.prior_of_learnt, BLEND: thresholds.prior_of_blend}

    def expected(method: Method) -> tuple[float, bool]:
        if method == PLAYOUTS:
            return 0.5, True
        prior = Tally(priors[method] * _PRIOR_PAIRS, _PRIOR_PAIRS)
        return prior.plus(tallies.get(method, Tally())).share, False

    return max(methods, key=expected)
