"""`ggp check`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ggp.authoring.check import Verdict, check
from ggp.authoring.random_play import RandomProfile
from ggp.authoring.video_check import VideoProfile, VideoVerdict, check_video_game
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
from ggp.reasoner.loading import with_engine
from ggp.runtime.command_lines import command_line
from ggp.vgdl.game import VideoGame
from ggp.vgdl.source import VgdlSource, with_each_level
from ggp.wording import counted, printable

_MOST_PRINTED_MOVES = 200


def check_rules(arguments: Arguments) -> int:
    """Run `ggp check`."""
    source = find_source(arguments.game)
    if isinstance(source, VgdlSource):
        return _check_video_game(source, arguments)
    verdict = check(source, strict=arguments.strict, seconds=arguments.seconds, engine=arguments.engine)
    hints = _hint_findings(verdict.game, Path(source.name)) if verdict.game else []
    if arguments.json:
        problems = list(map(_problem_json, verdict.problems))
        found = [finding._asdict() for finding in hints]
        print_json({"ok": verdict.ok, "problems": problems, "profile": _profile_json(verdict), "hints": found})
    else:
        _print_verdict(source, verdict, hints)
    return DONE if verdict.ok else AT_FAULT


def _check_video_game(source: VgdlSource, arguments: Arguments) -> int:
    """Check one level, or if it is the rules that are named, all the levels beside them."""
    names_the_rules = Path(arguments.game).stem == Path(source.rules.name).stem != Path(source.name).stem
    levels = with_each_level(source) if names_the_rules else [source]
    verdict = check_video_game(levels, strict=arguments.strict, seconds=arguments.seconds)
    if verdict.game:
        with_engine(verdict.game, arguments.engine)  # This refuses a circuit.
    if arguments.json:
        problems = [{"file": file.name, **_problem_json(problem)} for file, problem in verdict.problems]
        print_json({"ok": verdict.ok, "problems": problems, "profile": _video_profile_json(verdict), "hints": []})
        return DONE if verdict.ok else AT_FAULT
    for file, problem in verdict.problems:
        print(file.describe(problem))
    if verdict.game and verdict.profile:
        _print_video_profile(verdict.game, verdict.profile)
    subject = f"{source.rules.name}, with {counted(len(levels), 'level')}" if names_the_rules else source.name
    _print_counts(subject, [problem for _, problem in verdict.problems])
    return DONE if verdict.ok else AT_FAULT


def _video_profile_json(verdict: VideoVerdict) -> dict[str, Any] | None:
    game = verdict.game
    if not (game and verdict.profile):
        return None
    return {"roles": game.roles, "chance": len(game.roles) > 1, **verdict.profile._asdict(), "engine": game.engine}


def _print_video_profile(game: VideoGame, profile: VideoProfile) -> None:
    level = game.description.level
    size = f"{level.columns} by {level.rows} cells"
    print(f"Level      {printable(game.name)}: {size}, {counted(len(level.placements), 'sprite')}")
    print(f"Moves      {', '.join(game.legal(game.initial, game.roles[0]))}")
    print(f"Knowledge  nothing hidden{', with chance' if len(game.roles) > 1 else ''}")
    if profile.win_share is not None:
        print(f"Ticks      {profile.min_depth} to {profile.max_depth}, {profile.mean_depth:.1f} on average")
        print(f"Score      {profile.min_score} to {profile.max_score}, {profile.mean_score:z.1f} on average")
        print(f"Won        {profile.win_share:.1%}")
    _print_playouts(profile)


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
    _print_counts(source.name, verdict.problems)


def _print_counts(subject: str, problems: Sequence[Problem]) -> None:
    errors = sum(problem.severity == "error" for problem in problems)
    print(f"{printable(subject)}: {counted(errors, 'error')}, {counted(len(problems) - errors, 'warning')}")


def _print_problem(source: Source, problem: Problem) -> None:
    print(source.describe(problem))
    if problem.moves and len(split_items(problem.moves)) > _MOST_PRINTED_MOVES:
        print("    The moves that lead there are many: --json lists them.")
    elif problem.moves:
        words = ["ggp", "show", printable(source.name, 2000), "--after", printable(problem.moves, len(problem.moves))]
        print(f"    To see it: {command_line(words)}")


def _print_profile(game: Game, profile: RandomProfile) -> None:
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
    _print_playouts(profile)


def _print_playouts(profile: RandomProfile | VideoProfile) -> None:
    cut_off = f", {profile.cut_off:,} of them cut off with no result" if profile.cut_off else ""
    print(f"As seen in {counted(profile.playouts, 'random playout')}{cut_off}.")


def _claim(text: str, *, is_proven: bool) -> str:
    return f"{text} (proven)" if is_proven else f"{text} (in random play, not proven)"
