"""`ggp check`, `ggp convert`, `ggp show` and `ggp explain`."""

import dataclasses
import itertools
import shlex
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ggp.authoring.check import Verdict, check
from ggp.authoring.convert import to_standard_kif
from ggp.authoring.explain import explain
from ggp.boards.artist import Artist
from ggp.boards.finding import artist_for, hints_beside
from ggp.boards.hint_report import HintFinding, findings
from ggp.boards.hints import read_hints
from ggp.boards.text import print_scene
from ggp.cli.shell import AT_FAULT, DONE, Arguments, print_json
from ggp.core.game import Game, State, checked_moves, engine_of, facts_of, legal_moves, score, states_along
from ggp.core.terms import Term, split_items
from ggp.errors import GGPError, UsageError
from ggp.gdl.library import find_source
from ggp.gdl.question import moves_in
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.source import Problem, Source
from ggp.reasoner.game import rules_of
from ggp.reasoner.loading import load
from ggp.records.files import write_file
from ggp.wording import counted, printable

_MOST_PRINTED_MOVES = 200
_DEEPEST_INDENT = 30


def check_rules(arguments: Arguments) -> int:
    """Run `ggp check`."""
    source = find_source(arguments.game)
    verdict = check(source, strict=arguments.strict, seconds=arguments.seconds, engine=arguments.engine)
    hints = _hint_findings(verdict.game, Path(source.name)) if verdict.game else []
    if arguments.json:
        problems = list(map(_problem_json, verdict.problems))
        found = [finding._asdict() for finding in hints]
        print_json({"ok": verdict.ok, "problems": problems, "profile": _profile(verdict), "hints": found})
    else:
        _print_verdict(source, verdict, hints)
    return DONE if verdict.ok else AT_FAULT


def convert_rules(arguments: Arguments) -> int:
    """Run `ggp convert`."""
    source = find_source(arguments.game)
    text = to_standard_kif(Rulesheet.read_and_warn(source, stacklevel=1))
    if not arguments.out:
        print(text, end="")
    elif arguments.out.exists() and arguments.out.samefile(source.name):
        raise UsageError(f"{arguments.out} is the rulesheet itself, whose comments would be lost")
    else:
        write_file(arguments.out, text.encode())
    return DONE


def show_state(arguments: Arguments) -> int:
    """Run `ggp show`."""
    game, state = _position(arguments)
    is_terminal = game.is_terminal(state)
    legal = dict(zip(game.roles, [()] * len(game.roles) if is_terminal else legal_moves(game, state), strict=True))
    has_goals = is_terminal or any(engine_of(game).goal_values(facts_of(state)))
    goals = _goals(game, state) if has_goals else None
    if arguments.json:
        print_json(
            {
                "roles": game.roles,
                "facts": game.facts(state),
                "legal": list(legal.values()),
                "terminal": is_terminal,
                "goals": goals,
            }
        )
        return DONE
    _print_board(game, state)
    print("Facts")
    for _, facts in itertools.groupby(game.facts(state), lambda fact: fact.name):
        _print_terms(facts)
    for role, moves in () if is_terminal else legal.items():
        print(f"{printable(role)} has {counted(len(moves), 'legal move')}")
        _print_terms(moves)
    print("The game is over." if is_terminal else "The game is not over.")
    if goals:
        print(
            "Goals:", printable(", ".join(f"{role} {goal}" for role, goal in zip(game.roles, goals, strict=True)), 2000)
        )
    return DONE


def explain_sentence(arguments: Arguments) -> int:
    """Run `ggp explain`."""
    game, state = _position(arguments)
    moves = (
        () if arguments.does is None else checked_moves(game, state, " ".join(moves_in(arguments.does, rules_of(game))))
    )
    holds, steps = explain(game, state, arguments.sentence, moves, arguments.depth)
    if arguments.json:
        print_json({"holds": holds, "steps": [step._asdict() for step in steps]})
        return DONE
    print("It holds." if holds else "It does not hold.")
    for step in steps:
        place = f", line {step.line}" if step.line else ""
        print(f"{'  ' * min(step.depth, _DEEPEST_INDENT)}{printable(step.sentence, 2000)}  ; {step.reason}{place}")
    return DONE


def _position(arguments: Arguments) -> tuple[Game, State]:
    """A few states are not worth building a circuit for."""
    game = load(arguments.game, engine="prover")
    *_, state = states_along(game, arguments.after)
    return game, state


def _goals(game: Game, state: State) -> Sequence[int]:
    """Goals need to be sound only at the end, so only there is a flaw worth a warning."""
    if game.is_terminal(state):
        return game.goals(state)
    return score(game, state)[0]


def _hint_findings(game: Game, rulesheet: Path) -> list[HintFinding]:
    path = hints_beside(rulesheet)
    if not path:
        return []
    try:
        hints = read_hints(path)
        return findings(Artist(game, hints), hints)
    except GGPError as failure:
        return [HintFinding(path.name, 0, f"not used: {failure}")]


def _print_board(game: Game, state: State) -> None:
    scene = artist_for(game, Path(rules_of(game).source.name)).scene(facts_of(state))
    print_scene(dataclasses.replace(scene, counters=[], tables=[]), game.roles, sys.stdout)


def _print_terms(terms: Iterable[Term]) -> None:
    unbreakable = " ".join(printable(term, 2000).replace(" ", "\0") for term in terms)
    width = shutil.get_terminal_size().columns - 2
    for line in textwrap.wrap(unbreakable, width, break_long_words=False, break_on_hyphens=False):
        print(" ", line.replace("\0", " "))


def _problem_json(problem: Problem) -> dict[str, Any]:
    message = f"{problem.message}; after {problem.moves}" if problem.moves else problem.message
    return {"severity": problem.severity, **problem.position._asdict(), "message": message, "moves": problem.moves}


def _profile(verdict: Verdict) -> dict[str, Any] | None:
    if not (verdict.game and verdict.profile):
        return None
    return {"roles": verdict.game.roles, **verdict.profile._asdict(), "engine": verdict.game.engine}


def _claim(text: str, *, is_proven: bool) -> str:
    return f"{text} (proven)" if is_proven else f"{text} (in random play, not proven)"


def _print_verdict(source: Source, verdict: Verdict, hints: Sequence[HintFinding]) -> None:
    for problem in verdict.problems:
        print(source.describe(problem))
        if problem.moves and len(split_items(problem.moves)) > _MOST_PRINTED_MOVES:
            print("    The moves that lead there are many: --json lists them.")
        elif problem.moves:
            moves = shlex.quote(printable(problem.moves, len(problem.moves)))
            print(f"    To see it: ggp show {printable(shlex.quote(source.name), 2000)} --after {moves}")
    game = verdict.game
    if game and (profile := verdict.profile):
        print(f"Roles      {printable(', '.join(game.roles), 2000)}")
        in_turns = _claim("one role at a time", is_proven=profile.turn_taking_proven)
        zero_sum = _claim("zero-sum", is_proven=profile.zero_sum_proven)
        print(f"Moves      {'simultaneous' if profile.simultaneous else in_turns}")
        has_endings = profile.playouts > profile.cut_off
        if has_endings:
            print(f"Goals      {zero_sum if profile.zero_sum else 'not zero-sum'}")
        knowledge = "hidden information" if profile.hidden_information else "nothing hidden"
        print(f"Knowledge  {knowledge}{', with chance' * profile.chance}")
        if has_endings:
            print(f"Depth      {profile.min_depth} to {profile.max_depth}, {profile.mean_depth:.1f} on average")
        print(f"Branching  {profile.branching:,.1f} joint moves on average")
        print(f"Engine     {game.engine} ({printable(game.engine_reason)})")
        cut_off = f", {profile.cut_off:,} of them cut off with no result" if profile.cut_off else ""
        print(f"As seen in {counted(profile.playouts, 'random playout')}{cut_off}.")
    elif verdict.game:
        print("No random playout ended in time, so no ending was checked.")
    for place, (entry, _, remark) in enumerate(hints):
        print(f"{'' if place else 'Hints':11}{printable(entry)}: {printable(remark, 1000)}")
    errors = sum(problem.severity == "error" for problem in verdict.problems)
    print(f"{printable(source.name)}: {counted(errors, 'error')}, {counted(len(verdict.problems) - errors, 'warning')}")
