"""Finding the moves of a match that lost the most.

It goes from the end backwards. The value of the move that was played is then known from all that came after it, and
the time that the last positions do not need goes to those where the match was decided.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from ggp.analysis.results import MatchAnalysis, Mistake
from ggp.analysis.solution import Analysis
from ggp.core.engine import Engine, Facts
from ggp.core.game import JointMove
from ggp.runtime.limit import Limit

if TYPE_CHECKING:
    from ggp.analysis.analyst import Analyst

LEAST_LOSS = 10.0
"""A short search is often wrong by less."""

_LEAST_ITERATIONS_OF_A_MOVE = 25
_SHARES_AFTER_A_PROOF = 4  # The position before a proven one is the likeliest to be proven too.


def review(
    analyst: "Analyst",
    states: Sequence[Facts],
    moves: Sequence[JointMove],
    opening: int,
    limit: Limit,
    on_progress: Callable[[float], None],
) -> MatchAnalysis:
    """Analyse each position of a match.

    `states` has one more than `moves`. The first `opening` moves were given, and are nobody's mistakes.
    """
    engine = analyst.engine
    analyses = [analyst.analyse(states[-1], limit.share(1 / len(states)))]
    mistakes: list[Mistake] = []
    for step in range(len(moves), 0, -1):
        on_progress(1 - step / len(states))
        state = states[step - 1]
        joint = moves[step - 1]
        following = analyses[-1]
        choosers = [role for role, own in enumerate(engine.legal(state)) if len(own) > 1]
        if not choosers:
            analyses.append(following)
            continue
        shares = _SHARES_AFTER_A_PROOF if following.is_exact else 1
        own_time = limit.share(shares / (step - 1 + shares))
        if len(choosers) == 1 and choosers[0] in engine.traits.seats:
            analysis = analyst.analyse(state, own_time, hindsight=(joint, following))
        else:
            analysis = analyst.analyse(state, own_time)
        analyses.append(analysis)
        if step > opening:
            is_sure = _is_sure(analysis) and _is_sure(following)
            mistakes += (x for x in _mistakes(engine, step, joint, analysis) if is_sure or x.is_proven)
    values = [analysis.values for analysis in reversed(analyses)]
    mistakes.sort(key=lambda mistake: (-mistake.loss, mistake.step))
    decisive = _decisive(engine, values, mistakes) if analyses[0].is_exact else None
    model = next((analysis.model for analysis in analyses if analysis.model), None)
    unsure = [step for step, analysis in enumerate(reversed(analyses)) if not _is_sure(analysis)]
    return MatchAnalysis(values, mistakes, decisive, model, unsure)


def _is_sure(analysis: Analysis) -> bool:
    """Whether a position has had some search for each of its moves. On a busy machine it may not have."""
    return analysis.is_exact or analysis.iterations >= _LEAST_ITERATIONS_OF_A_MOVE * len(analysis.choices)


def _mistakes(engine: Engine, step: int, joint: JointMove, analysis: Analysis) -> Iterator[Mistake]:
    """The moves of one step that lost much. Each move's own expected value counts, so bad luck is no mistake."""
    for role, move in zip(engine.roles, joint, strict=True):
        own = [choice for choice in analysis.choices if choice.role == role]
        if own:
            best = own[0]
            played = next(choice for choice in own if choice.move == move)
            if best.value is not None and played.value is not None and best.value - played.value >= LEAST_LOSS:
                is_proven = best.bounds[0] > played.bounds[1]
                yield Mistake(step, role, move, best.move, round(best.value - played.value, 1), is_proven)


def _decisive(engine: Engine, values: list[list[float]], mistakes: list[Mistake]) -> Mistake | None:
    """Of a loser's mistakes, the last that it made while it was nearer to its best prospect than to its defeat."""
    seats = engine.traits.seats
    turning_points = []
    for mistake in mistakes:
        own = [row[engine.roles.index(mistake.role)] for row in values]
        has_lost = len(seats) == 1 or own[-1] < max(values[-1][seat] for seat in seats)
        if has_lost and own[mistake.step - 1] >= own[-1] + LEAST_LOSS:
            had_hope = 2 * own[mistake.step - 1] >= max(own) + own[-1]
            turning_points.append(((had_hope, mistake.step if had_hope else mistake.loss), mistake))
    return max(turning_points)[1] if turning_points else None
