"""`ggp analyse`."""

from collections.abc import Sequence
from pathlib import Path

from ggp.analysis.api import analyse, analyse_match
from ggp.analysis.results import MatchAnalysis
from ggp.analysis.solution import Analysis
from ggp.cli.printing import by_role, print_choices, range_text
from ggp.cli.shell import DONE, Arguments, print_json
from ggp.core.game import Game, State, states_along, traits_of
from ggp.core.traits import CHANCE
from ggp.errors import UsageError
from ggp.reasoner.loading import load
from ggp.records.files import read_record
from ggp.wording import counted, printable

_SECONDS_FOR_A_POSITION = 3.0
_SECONDS_FOR_A_STEP = 0.25
_SECONDS_FOR_A_TICK = 0.02  # A video game may have 2,000.
_PRINTED_MISTAKES = 10


def analyse_position(arguments: Arguments) -> int:
    """Run `ggp analyse`."""
    if Path(arguments.game).suffix.lower() == ".json":
        return _analyse_record(arguments)
    game = load(arguments.game, arguments.engine)
    *_, state = states_along(game, arguments.after)
    seconds = arguments.seconds or _SECONDS_FOR_A_POSITION
    analysis = analyse(
        game, state, seconds=seconds, iterations=arguments.iterations, seed=arguments.seed, models=arguments.models
    )
    if arguments.json:
        choices = [choice._asdict() for choice in analysis.choices]
        model = analysis.model and str(analysis.model)
        print_json(
            {**analysis._asdict(), "choices": choices, "model": model, "roles": game.roles, "engine": game.engine}
        )
    else:
        _print_model(analysis.model, arguments)
        _print_position(analysis, game, state)
    return DONE


def _print_model(used: Path | None, arguments: Arguments) -> None:
    if arguments.models:
        print(f"Model   {used or 'not needed: there was nothing to estimate'}")


def _print_position(analysis: Analysis, game: Game, state: State) -> None:
    kind = "exact" if analysis.is_exact else "estimated"
    work = f"; {counted(analysis.iterations, 'iteration')}" if analysis.iterations else ""
    print(f"Values  {by_role(game.roles, analysis.values, '.1f', without=CHANCE)} ({kind}{work})")
    if not analysis.is_exact:
        print(f"Bounds  {by_role(game.roles, [range_text(*pair) for pair in analysis.bounds], without=CHANCE)}")
        if analysis.exploitability is not None:
            print(f"A best reply to these strategies gains at most {analysis.exploitability:.3g} points, on average.")
    if traits_of(game).has_hidden_information:
        print("The game hides information, and was searched as if it did not.")
    if not analysis.choices:
        print("No player has a choice here." if analysis.line else "The game is over.")
    print_choices(analysis.choices, game, state)


def _analyse_record(arguments: Arguments) -> int:
    if arguments.after:
        raise UsageError("a match record has its own moves, so it takes no --after")
    record = read_record(arguments.game)
    seconds = arguments.seconds or (_SECONDS_FOR_A_STEP if record.score is None else _SECONDS_FOR_A_TICK)
    analysis = analyse_match(
        record, seconds=seconds, iterations=arguments.iterations, seed=arguments.seed, models=arguments.models
    )
    if arguments.json:
        mistakes = [mistake._asdict() for mistake in analysis.mistakes]
        decisive = analysis.decisive._asdict() if analysis.decisive else None
        model = analysis.model and str(analysis.model)
        print_json(
            {
                "roles": record.roles,
                "values": analysis.values,
                "mistakes": mistakes,
                "decisive": decisive,
                "unsure": analysis.unsure,
                "model": model,
            }
        )
    else:
        _print_model(analysis.model, arguments)
        _print_match(analysis, record.roles)
    return DONE


def _print_match(analysis: MatchAnalysis, roles: Sequence[str]) -> None:
    for when, values in (("At the start", analysis.values[0]), ("At the end  ", analysis.values[-1])):
        print(f"{when}  {by_role(roles, values, '.1f', without=CHANCE)}")
    if analysis.unsure:
        print(f"Too little search for {counted(len(analysis.unsure), 'position')}: give it more time or iterations.")
    decisive = analysis.decisive
    if decisive:
        move = f"{decisive.move} of {decisive.role}, in step {decisive.step}"
        print(printable(f"The move that lost the match: {move}", 1000))
    print("The moves that lost the most:" if analysis.mistakes else "No move was found to lose much.")
    for step, role, move, better, loss, is_proven in analysis.mistakes[:_PRINTED_MISTAKES]:
        verdict = "was better" if is_proven else "seems better"
        print(printable(f"  step {step}: {role} lost {loss:.0f} with {move}; {better} {verdict}", 1000))
