"""`ggp analyse`."""

from collections.abc import Sequence
from pathlib import Path

from ggp.analysis.api import analyse, analyse_match
from ggp.analysis.results import MatchAnalysis
from ggp.analysis.solution import Analysis
from ggp.cli.shell import DONE, Arguments, print_json
from ggp.core.game import Game, JointMove, State, joint_text, legal_moves, states_along, traits_of
from ggp.core.traits import CHANCE
from ggp.errors import UsageError
from ggp.reasoner.loading import load
from ggp.records.files import read_record
from ggp.search.interface import MoveValue
from ggp.wording import counted, printable

_SECONDS_FOR_A_POSITION = 3.0
_SECONDS_FOR_A_STEP = 0.25
_PRINTED_PLIES = 8
_PRINTED_MISTAKES = 10


def analyse_position(arguments: Arguments) -> int:
    """Run `ggp analyse`."""
    if Path(arguments.game).suffix.lower() == ".json":
        return _analyse_record(arguments)
    game = load(arguments.game, arguments.engine)
    *_, state = states_along(game, arguments.after)
    seconds = arguments.seconds or _SECONDS_FOR_A_POSITION
    analysis = analyse(game, state, seconds=seconds, iterations=arguments.iterations, seed=arguments.seed)
    if arguments.json:
        choices = [choice._asdict() for choice in analysis.choices]
        print_json({**analysis._asdict(), "choices": choices, "roles": game.roles, "engine": game.engine})
    else:
        _print_position(analysis, game, state)
    return DONE


def print_choices(choices: Sequence[MoveValue], game: Game, state: State) -> None:
    """A table for each role."""
    width = max((len(printable(choice.move, 40)) for choice in choices), default=0)
    for place, choice in enumerate(choices):
        if not place or choice.role != choices[place - 1].role:
            heads = f"{'Value':>6}  {'Margin':>6}  {'Bounds':>11}  {'Visits':>11}  Line"
            print(f"\nMoves of {printable(choice.role)}\n  {'':{width}}  {heads}")
        value = ""
        margin = ""
        bounds = ""
        if choice.is_exact:
            value = f"={choice.value:.4g}"
        else:
            bounds = range_text(*choice.bounds, digits=4)
            if choice.value is not None:
                value = f"{choice.value:.1f}"
                margin = f"{choice.margin:.1f}"
        figures = f"{value:>6}  {margin:>6}  {bounds:>11}  {choice.visits:>11,}"
        print(f"  {printable(choice.move, 40):{width}}  {figures}  {_line_text(game, state, choice.line)}")


def range_text(low: float, high: float, digits: int = 6) -> str:
    """Bounds, for a person."""
    return f"{low:.{digits}g}" if low == high else f"{low:.{digits}g} to {high:.{digits}g}"


def _print_position(analysis: Analysis, game: Game, state: State) -> None:
    kind = "exact" if analysis.is_exact else "estimated"
    work = f"; {counted(analysis.iterations, 'iteration')}" if analysis.iterations else ""
    print(f"Values  {_by_role(game.roles, [f'{value:.1f}' for value in analysis.values])} ({kind}{work})")
    if not analysis.is_exact:
        print(f"Bounds  {_by_role(game.roles, [range_text(*pair) for pair in analysis.bounds])}")
        if analysis.exploitability is not None:
            print(f"A best reply to these strategies gains at most {analysis.exploitability:.3g} points, on average.")
    if traits_of(game).has_hidden_information:
        print("The game hides information, and was searched as if it did not.")
    if not analysis.choices:
        print("No player has a choice here." if analysis.line else "The game is over.")
    print_choices(analysis.choices, game, state)


def _line_text(game: Game, state: State, line: Sequence[JointMove]) -> str:
    """As `--after` takes it: without the moves of roles that only wait."""
    texts = []
    for joint in line[:_PRINTED_PLIES]:
        chosen = [move for move, own in zip(joint, legal_moves(game, state), strict=True) if len(own) > 1]
        texts.append(chosen[0] if len(chosen) == 1 else joint_text(joint))
        state = game.next(state, joint)
    return printable(" ".join([*texts, *["..."] * (len(line) > _PRINTED_PLIES)]), 400)


def _analyse_record(arguments: Arguments) -> int:
    if arguments.after:
        raise UsageError("a match record has its own moves, so it takes no --after")
    record = read_record(arguments.game)
    seconds = arguments.seconds or _SECONDS_FOR_A_STEP
    analysis = analyse_match(record, seconds=seconds, iterations=arguments.iterations, seed=arguments.seed)
    if arguments.json:
        mistakes = [mistake._asdict() for mistake in analysis.mistakes]
        decisive = analysis.decisive._asdict() if analysis.decisive else None
        print_json({"roles": record.roles, "values": analysis.values, "mistakes": mistakes, "decisive": decisive})
    else:
        _print_match(analysis, record.roles)
    return DONE


def _print_match(analysis: MatchAnalysis, roles: Sequence[str]) -> None:
    for when, values in (("At the start", analysis.values[0]), ("At the end  ", analysis.values[-1])):
        print(f"{when}  {_by_role(roles, [f'{value:.1f}' for value in values])}")
    lost = analysis.decisive
    if lost:
        print(printable(f"The move that lost the match: {lost.move} of {lost.role}, in step {lost.step}", 1000))
    print("The moves that lost the most:" if analysis.mistakes else "No move was found to lose much.")
    for step, role, move, better, loss, is_proven in analysis.mistakes[:_PRINTED_MISTAKES]:
        verdict = "was better" if is_proven else "seems better"
        print(printable(f"  step {step}: {role} lost {loss:.0f} with {move}; {better} {verdict}", 1000))


def _by_role(roles: Sequence[str], texts: Sequence[str]) -> str:
    return ", ".join(f"{printable(role)} {text}" for role, text in zip(roles, texts, strict=True) if role != CHANCE)
