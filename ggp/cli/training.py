"""`ggp train`."""

import dataclasses
import sys

from ggp.cli.shell import DONE, Arguments, print_json
from ggp.evaluation.models.files import Checkpoint
from ggp.runtime.command_lines import command_line
from ggp.training.api import Training, train
from ggp.wording import counted

_HEADING = """Scores of the network against three opponents, from 0 to 100. Level is 50.
 Seconds       Games  Random  Playouts  Best so far"""
_VERDICTS = {
    "learnt": "So auto will search by the network.",
    "blend": "So auto will search by the network and playouts together.",
    "replies": "So auto will use playouts with the learnt replies, and no network.",
    "playouts": "So auto will keep to playouts. Train it for longer.",
    None: "There were no trial matches, so auto will hold them on its start clock.",
}


def train_game(arguments: Arguments) -> int:
    """Run `ggp train`."""
    from rich.console import Console  # The other commands need not wait for these.
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    console = Console(file=sys.stderr if arguments.json else sys.stdout, markup=False, highlight=False, soft_wrap=True)
    is_first_row = True

    def show(point: Checkpoint) -> None:
        nonlocal is_first_row
        if is_first_row:
            console.print(_HEADING)
        is_first_row = False
        console.print(_row(point))

    options = {
        name: getattr(arguments, name) for name in ("seconds", "games", "threads", "seed", "samples", "scheduler")
    }
    columns = "Training", BarColumn(), TimeElapsedColumn()
    try:
        with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
            progress.add_task("", total=None)
            done = train(arguments.game, arguments.models, **options, on_checkpoint=show)
    except KeyboardInterrupt as interruption:
        saved = getattr(interruption, "__notes__", None)
        if saved:
            raise KeyboardInterrupt(f"{' '.join(saved)} The same command goes on from there.") from None
        raise
    if arguments.json:
        print_json(
            {**dataclasses.asdict(done), "model": str(done.model), "trials": [own._asdict() for own in done.trials]}
        )
    else:
        _print_summary(done, arguments)
    return DONE


def _row(point: Checkpoint) -> str:
    scores = [point.against_random, point.against_playouts, point.against_best]
    random, playouts, best = ("-" if score is None else f"{score:.0f}" for score in scores)
    kept = "  kept" if point.is_kept else ""
    return f"{point.seconds:8.1f} {point.games:11,} {random:>7} {playouts:>9} {best:>12}{kept}"


def _print_summary(done: Training, arguments: Arguments) -> None:
    print(f"{done.model} has had {done.seconds:g} s of training, and {counted(done.games, 'game')}.")
    if arguments.samples:
        print(f"{arguments.samples} has the {counted(done.saved_samples, 'sample')} of this run.")
    for trial in done.trials:
        pairs = counted(round(trial.pairs), "pair")
        print(f"In {pairs} of trial matches, method={trial.method} won {trial.share:.0%} against {trial.rival}.")
    print(_VERDICTS[done.method])
    print(
        "Try it:", command_line(["gamemaster", "match", arguments.game, f"learner:models={arguments.models}", "mcts"])
    )
