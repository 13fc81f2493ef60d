"""Everything that is wrong with a rulesheet, at once."""

from typing import NamedTuple

from ggp.authoring.lint import lint
from ggp.authoring.playtest import Profile, playtest
from ggp.errors import LimitError
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.source import TOP, Problem, Source, SourceError, error
from ggp.reasoner.game import Game
from ggp.reasoner.loading import on_prover, with_engine

_BUILD_SECONDS = 10.0


class Verdict(NamedTuple):
    """The problems of a rulesheet, with the game and its profile if it can be played."""

    problems: list[Problem]
    game: Game | None = None
    profile: Profile | None = None

    @property
    def ok(self) -> bool:
        return not any(problem.severity == "error" for problem in self.problems)


def check(source: Source, *, strict: bool = False, seconds: float = 2.0, engine: str = "auto") -> Verdict:
    """Read, lint and play-test a rulesheet.

    With `strict`, every warning is an error. `seconds` is the time for random play.
    """
    verdict = _check(source, seconds, engine)
    problems = sorted(verdict.problems, key=lambda problem: problem.position)
    return verdict._replace(problems=[x._replace(severity="error") for x in problems] if strict else problems)


def _check(source: Source, seconds: float, engine: str) -> Verdict:
    try:
        sheet = Rulesheet(source)
    except SourceError as failure:
        return Verdict([failure.problem])
    static = Verdict(sheet.problems + lint(sheet))
    if not static.ok:
        return static
    try:
        game = with_engine(on_prover(sheet), engine, _BUILD_SECONDS)
        faults, profile = playtest(game, seconds)
    except LimitError as failure:
        return Verdict([*static.problems, error(TOP, str(failure))])
    return Verdict(static.problems + faults, game, profile)
