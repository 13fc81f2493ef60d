"""`gamemaster playtest`."""

import sys

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn
from rich.text import Text

from gamemaster.playtests import wording
from gamemaster.playtests.api import playtest_into
from gamemaster.playtests.findings import Comparison, Playtest
from gamemaster.reports.terminal import print_table
from ggp.cli.shell import DONE, Arguments, print_json
from ggp.wording import printable


def playtest_games(arguments: Arguments) -> int:
    """Run `gamemaster playtest`."""
    errors = Console(stderr=True)
    columns = ("Playing", BarColumn(), TaskProgressColumn())
    with Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task("", total=1)
        found, page = playtest_into(
            arguments.out, arguments.games, arguments.seconds, arguments.seed, lambda x: bar.update(task, completed=x)
        )
    if arguments.json:
        print_json(found.to_json())
    else:
        _print(found)
    print(f"The whole report, with plots and pictures: {page}", file=sys.stderr if arguments.json else sys.stdout)
    return DONE


def _print(found: Playtest | Comparison) -> None:
    console = Console(width=1000)
    for game in found.games if isinstance(found, Comparison) else [found]:
        console.print(Text(printable(game.game), "bold"))
        for sentence in [*wording.summary(game), *game.notes]:
            console.print(Text(sentence))
        print_table(console, wording.strength_table(game))
        console.print()
    if isinstance(found, Comparison):
        print_table(console, wording.comparison_table(found), gap="")
        console.print(Text("\n" + "\n".join(wording.verdicts(found)), "bold"))
