"""`ggp check`."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ggp.authoring.check import Verdict, check
from ggp.authoring.playtest import PlaytestSummary
from ggp.boards.artist import Artist
from ggp.boards.finding import hints_beside
from ggp.boards.hint_report import HintFinding, findings
from ggp.boards.hints import read_hints
from ggp.cli.shell import AT_FAULT, DONE, Arguments, print_json
from ggp.core.game import Game
from ggp.core.source import Problem, Source
from ggp.core.terms import split_items
from ggp.errors import GGPError
from ggp.library import find_source
from ggp.wording import counted, printable

_MOST_PRINTED_MOVES = 200


def check_rules(arguments: Arguments) -> int:
    """Run `ggp check`."""
    source = find_source(arguments.game)
    verdict = check(source, strict=arguments.strict, seconds=arguments.seconds, engine=arguments.engine)
    hints = _hint_findings(verdict.game, Path(source.name)) if verdict.game else []
    if arguments.json:
        problems = list(map(_problem_json, verdict.problems))
        found = [finding._asdict() for finding in hints]
        print_json({"ok": verdict.ok, "problems": problems, "profile": _profile_json(verdict), "hints": found})
    else:
        _print_verdict(source, verdict, hints)
    return DONE if verdict.ok else AT_FAULT


def _hint_findings(game: Game, rulesheet: Path) -> list[HintFinding]:
    path = hints_beside(rulesheet)
    if not path:
        return []
    try:
        hints = read_hints(path)
        return findings(Artist(game, hints), hints)
    except GGPError as failure:
        return [HintFinding(path.name, 0, f"not used: {failure}")]


def _problem_json(problem: Problem) -> dict[str, Any]:
    message = f"{problem.message}; after {problem.moves}" if problem.moves else problem.message
    return {"severity": problem.severity, **problem.position._asdict(), "message": message, "moves": problem.moves}


def _profile_json(verdict: Verdict) -> dict[str, Any] | None:
    if not (verdict.game and verdict.profile):
        return None
    return {"roles": verdict.game.roles, **verdict.profile._asdict(), "engine": verdict.game.engine}


def _print_verdict(source: Source, verdict: Verdict, hints: Sequence[HintFinding]) -> None:
    for problem in verdict.problems:
        _print_problem(source, problem)
    if verdict.game and verdict.profile:
        _print_profile(verdict.game, verdict.profile)
    elif verdict.game:
        print("No random playout ended in time, so no ending was checked.")
    for place, (entry, _, remark) in enumerate(hints):
        print(f"{'' if place else 'Hints':11}{printable(entry)}: {printable(remark, 1000)}")
    errors = sum(problem.severity == "error" for problem in verdict.problems)
    print(f"{printable(source.name)}: {counted(errors, 'error')}, {counted(len(verdict.problems) - errors, 'warning')}")


def _print_problem(source: Source, problem: Problem) -> None:
    print(source.describe(problem))
    if problem.moves and len(split_items(problem.moves)) > _MOST_PRINTED_MOVES:
        print("    The moves that lead there are many: --json lists them.")
    elif problem.moves:
        moves = shlex.quote(printable(problem.moves, len(problem.moves)))
        print(f"    To see it: ggp show {printable(shlex.quote(source.name), 2000)} --after {moves}")


def _print_profile(game: Game, profile: PlaytestSummary) -> None:
    in_turns = _claim("one role at a time", is_proven=profile.turn_taking_proven)
    zero_sum = _claim("zero-sum", is_proven=profile.zero_sum_proven)
    knowledge = "hidden information" if profile.hidden_information else "nothing hidden"
    has_endings = profile.playouts > profile.cut_off
    print(f"Roles      {printable(', '.join(game.roles), 2000)}")
    print(f"Moves      {'simultaneous' if profile.simultaneous else in_turns}")
    if has_endings:
        print(f"Goals      {zero_sum if profile.zero_sum else 'not zero-sum'}")
    print(f"Knowledge  {knowledge}{', with chance' if profile.chance else ''}")
    if has_endings:
        print(f"Depth      {profile.min_depth} to {profile.max_depth}, {profile.mean_depth:.1f} on average")
    print(f"Branching  {profile.branching:,.1f} joint moves on average")
    print(f"Engine     {game.engine} ({printable(game.engine_reason)})")
    cut_off = f", {profile.cut_off:,} of them cut off with no result" if profile.cut_off else ""
    print(f"As seen in {counted(profile.playouts, 'random playout')}{cut_off}.")


def _claim(text: str, *, is_proven: bool) -> str:
    return f"{text} (proven)" if is_proven else f"{text} (in random play, not proven)"
