"""Everything that is wrong with a rulesheet, at once."""

import contextlib
from typing import NamedTuple

from ggp.authoring.dead_rules import dead_rules
from ggp.authoring.lint import lint
from ggp.authoring.random_play import RandomProfile, play_at_random
from ggp.core.game import Game, engine_of
from ggp.core.source import TOP, Problem, Source, SourceError, error
from ggp.errors import LimitError
from ggp.gdl.brackets import worth_trying
from ggp.gdl.rulesheet import Rulesheet
from ggp.reasoner.loading import build_limit, on_prover, with_engine
from ggp.runtime.limit import Limit

_BUILD_SECONDS = 10.0


class Verdict(NamedTuple):
    """The problems of a rulesheet, with the game and its profile if it can be played."""

    problems: list[Problem]
    game: Game | None = None
    profile: RandomProfile | None = None

    @property
    def ok(self) -> bool:
        return not any(problem.severity == "error" for problem in self.problems)


def check(source: Source, *, strict: bool = False, seconds: float = 2.0, engine: str = "auto") -> Verdict:
    """Read, lint and play-test a rulesheet.

    With `strict`, every warning is an error. Random play takes `seconds`, and each kind of proof up to as much.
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
        game = on_prover(sheet)
        if engine != "prover":
            game = with_engine(game, engine, build_limit(_BUILD_SECONDS))
        faults, profile, lines = play_at_random(game, seconds)
        if profile and profile.max_depth != 0:  # Or no rule has had its chance.
            faults += dead_rules(game, lines, problems, seconds)
    except LimitError as failure:
        return Verdict([*problems, error(TOP, str(failure))])
    return Verdict(problems + faults, game, _with_proofs(profile, game, seconds / 2) if profile else None)


def _with_proofs(profile: RandomProfile, game: Game, seconds: float) -> RandomProfile:
    """Add what can be proven: that roles take turns, and that goals have a fixed sum. Play can only refute."""
    engine = engine_of(game)
    if not engine.propnet:
        return profile
    # These need numba, which a check on the prover does not wait for.
    from ggp.reasoner.proving.endings import prove_endings
    from ggp.reasoner.proving.turns import takes_turns

    limit = Limit.of(seconds)
    return profile._replace(
        turn_taking_proven=not profile.simultaneous and takes_turns(engine, limit.share(0.5)),
        zero_sum_proven=profile.zero_sum and prove_endings(engine, limit).fixed_sum is not None,
    )


def _with_a_bracket_blamed(sheet: Rulesheet, problems: list[Problem]) -> list[Problem]:
    """The problems, or just one stray parenthesis if mending that removes all the warnings."""
    if not problems or not Verdict(problems).ok:
        return problems
    for problem, _, mended in worth_trying(sheet.source):
        with contextlib.suppress(SourceError):
            other = Rulesheet(Source(sheet.source.name, mended()))
            if not other.problems and not lint(other):
                return [problem._replace(severity="warning")]
    return problems
