"""The experiments of the papers.

Parts 1 to 4 are the figures of Agarwal and Singh (2013), and `extensions` is what each extension of tree search gains.
`enhic` is Tables I to IV of Babadi, Omoomi and Kendall (2015), which need the games of the GVG-AI framework.

It writes tables.md and figures.png into the folder. If it is interrupted, the same command resumes.
"""

import argparse
import math
import os
import sys
from pathlib import Path

from reproduction import figures, paper
from reproduction.enhic import paper as enhic_paper
from reproduction.enhic.design import CLOCKS, TICKS, Design
from reproduction.enhic.experiment import play_missing
from reproduction.enhic.logbook import Logbook
from reproduction.enhic.tables import tables
from reproduction.laboratory import Laboratory
from reproduction.plot import save_plot

import ggp
from ggp.cli.shell import number

PARTS = ("1", "2", "3", "4", "extensions", "enhic")
QUICK = {
    "scale": 0.01,
    "effort": 0.02,
    "iterations": 10,
    "games": ["maze", "snake", "tic_tac_toe", "missilecommand"],
    "runs": 1,
    "levels": [0],
    "clocks": [TICKS],
}
INTERRUPTED = "Interrupted. The same command resumes."


def read_options() -> argparse.Namespace:
    positive = number(float, 0)
    games = sorted({*paper.PUZZLES, *paper.CONTESTS, *figures.EXTENSION_GAMES, *enhic_paper.GAMES})
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument("--rulesheets", type=Path, metavar="DIR", help="play these, and not the bundled games")
    parser.add_argument("--only", nargs="+", choices=PARTS, help="(default: all, but `enhic` only with its games)")
    parser.add_argument("--games", nargs="+", choices=games, metavar="GAME", help="leave the other games out")
    parser.add_argument("--scale", type=positive, default=1, help="multiplies the figures' clocks (default: 1)")
    parser.add_argument("--figure-1-scale", type=positive, metavar="SCALE", help="(default: as --scale)")
    parser.add_argument("--effort", type=positive, default=1, help="multiplies the figures' matches (default: 1)")
    parser.add_argument("--iterations", type=number(int, 1), default=200, help="for the extensions (default: 200)")
    parser.add_argument("--quick", action="store_true", help="a minute's run, to see that all of it works")
    _add_options_for_enhic(parser)
    if parser.parse_args().quick:
        parser.set_defaults(**QUICK)
    options = parser.parse_args()
    options.only = options.only or [part for part in PARTS if part != "enhic" or options.video_games]
    if "enhic" in options.only and not options.video_games:
        parser.error("`enhic` needs --video-games, the folder with the framework's games")
    for folder in (options.rulesheets, options.video_games):
        if folder and not folder.is_dir():
            parser.error(f"{folder} is not a folder")
    return options


def _add_options_for_enhic(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the tables of `enhic`").add_argument
    players = list(enhic_paper.PLAYERS)
    add("--video-games", type=Path, metavar="DIR", help="the folder with aliens.txt, aliens_lvl0.txt and so on")
    add("--runs", type=number(int, 1), default=enhic_paper.RUNS, help="on each level (default: %(default)s)")
    add("--levels", nargs="+", type=int, choices=enhic_paper.LEVELS, default=enhic_paper.LEVELS)
    add("--players", nargs="+", choices=players, default=players, metavar="NAME", help=f"of {', '.join(players)}")
    add("--clocks", nargs="+", choices=CLOCKS, default=CLOCKS, help="the framework's ticks a move, or 40 ms")
    add("--minutes", type=number(int, 0), default=math.inf, help="begin no match after so long; 0 only makes tables")


def enhic_tables(options: argparse.Namespace) -> tuple[list[figures.Figure], bool]:
    """The tables of all that has been played, and whether the user has interrupted the play."""
    games = [game for game in enhic_paper.GAMES if not options.games or game in options.games]
    clocks = [clock for clock in CLOCKS if clock in options.clocks]
    design = Design(options.video_games, games, sorted(set(options.levels)), options.runs, options.players, clocks)
    logbook = Logbook(options.out / "enhic.jsonl", design)
    try:
        play_missing(design, logbook, options.minutes)
    except KeyboardInterrupt:
        return list(tables(design, logbook)), True
    return list(tables(design, logbook)), False


def main() -> None:
    options = read_options()
    os.environ["GGP_NO_PLOTS"] = "1"  # It draws its own.
    options.out.mkdir(parents=True, exist_ok=True)
    lab = Laboratory(options.out, options.rulesheets, options.effort, options.games, 1 if options.quick else None)
    experiments = {
        "1": lambda: figures.figure_1(lab, options.figure_1_scale or options.scale),
        "2": lambda: figures.figure_2(lab, options.scale),
        "3": lambda: figures.figure_3(lab, options.scale),
        "4": lambda: figures.figure_4(lab, options.scale),
        "extensions": lambda: figures.extensions(lab, options.iterations),
    }
    plotted = [experiments[part]() for part in options.only if part in experiments]
    others, is_interrupted = enhic_tables(options) if "enhic" in options.only else ([], False)
    text = figures.markdown(plotted + others)
    (options.out / "tables.md").write_text(text, encoding="utf-8")
    if plotted:
        save_plot(plotted, options.out / "figures.png")
    print(text)
    if is_interrupted:
        sys.exit(INTERRUPTED)


if __name__ == "__main__":
    try:
        main()
    except ggp.GGPError as failure:
        sys.exit(str(failure))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
