"""Everything that is wrong with a rulesheet, at once."""

import contextlib
from typing import NamedTuple

from ggp.authoring.lint import lint
from ggp.authoring.playtest import Profile, playtest
from ggp.core.game import Game, engine_of
from ggp.errors import LimitError
from ggp.gdl.brackets import worth_trying
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.source import TOP, Problem, Source, SourceError, error
from ggp.reasoner.loading import on_prover, with_engine
from ggp.runtime.limit import Limit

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

    With `strict`, every warning is an error. `seconds` is the time for random play, and half as much is for proofs.
    """
    verdict = _check(source, seconds, engine)
    problems = sorted(verdict.problems, key=lambda problem: problem.position)
    return verdict._replace(problems=[x._replace(severity="error") for x in problems] if strict else problems)


def static_problems(source: Source) -> tuple[Rulesheet | None, list[Problem]]:
    """The sheet if it can be played, and all that reading it shows to be wrong."""
    try:
        sheet = Rulesheet(source)
    except SourceError as failure:
        return None, [failure.problem]
    problems = sorted(_with_a_bracket_blamed(sheet, sheet.problems + lint(sheet)))
    return sheet if Verdict(problems).ok else None, problems


def _check(source: Source, seconds: float, engine: str) -> Verdict:
    sheet, problems = static_problems(source)
    if not sheet:
        return Verdict(problems)
    try:
        game = with_engine(on_prover(sheet), engine, _BUILD_SECONDS)
        faults, profile = playtest(game, seconds)
    except LimitError as failure:
        return Verdict([*problems, error(TOP, str(failure))])
    return Verdict(problems + faults, game, _with_proofs(profile, game, seconds / 2) if profile else None)


def _with_proofs(profile: Profile, game: Game, seconds: float) -> Profile:
    """Random play can refute that roles take turns, or that goals have a fixed sum. It takes a proof to confirm it."""
    engine = engine_of(game)
    if not engine.propnet:
        return profile
    from ggp.reasoner.proving.endings import prove_endings  # Not at the top: these need numba.
    from ggp.reasoner.proving.turns import takes_turns

    limit = Limit.of(seconds)
    return profile._replace(
        turn_taking_proven=not profile.simultaneous and takes_turns(engine, limit.share(0.5)),
        zero_sum_proven=profile.zero_sum and prove_endings(engine, limit).fixed_sum is not None,
    )


def _with_a_bracket_blamed(sheet: Rulesheet, problems: list[Problem]) -> list[Problem]:
    """A stray parenthesis may leave the rules playable. If it explains all the warnings, it takes their place."""
    for problem, _, mended in worth_trying(sheet.source) if problems and Verdict(problems).ok else ():
        with contextlib.suppress(SourceError):
            other = Rulesheet(Source(sheet.source.name, mended()))
            if not other.problems and not lint(other):
                return [problem._replace(severity="warning")]
    return problems
