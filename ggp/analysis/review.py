"""Finding the moves of a match that lost the most."""

from collections.abc import Callable, Iterator, Sequence

from ggp.analysis.results import Analysis, MatchAnalysis, Mistake
from ggp.reasoner.engine import Engine, Facts
from ggp.reasoner.game import JointMove

LEAST_LOSS = 10.0
"""A short search is often wrong by less."""


def review(
    engine: Engine, states: Sequence[Facts], moves: Sequence[JointMove], analyse: Callable[[Facts], Analysis]
) -> MatchAnalysis:
    """`states` has one more than `moves`."""
    analyses, mistakes = list(map(analyse, states)), list[Mistake]()
    for step, joint in enumerate(moves, 1):
        has_one_chooser = sum(len(own) > 1 for own in engine.legal(states[step - 1])) == 1
        following = analyses[step] if has_one_chooser else None
        mistakes += _mistakes(engine, step, joint, analyses[step - 1], following)
    return MatchAnalysis([analysis.values for analysis in analyses], sorted(mistakes, key=lambda x: -x.loss))


def _mistakes(
    engine: Engine, step: int, joint: JointMove, before: Analysis, following: Analysis | None
) -> Iterator[Mistake]:
    """A move is judged by the position after it, which had a search of its own, unless others had a hand in that."""
    for seat, (role, move) in enumerate(zip(engine.roles, joint, strict=True)):
        own = [choice for choice in before.choices if choice.role == role]
        if not own or (best := own[0]).move == move or best.value is None:
            continue
        value = following.values[seat] if following else next(x.value for x in own if x.move == move)
        if value is not None and best.value - value >= LEAST_LOSS:
            yield Mistake(step, role, move, best.move, round(best.value - value, 1))
