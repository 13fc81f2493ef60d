"""The experiments of the papers.

Parts 1 to 4 are the figures of Agarwal and Singh (2013), and `extensions` is what each extension of tree search gains.
`arcade` is Tables I and II of Babadi, Omoomi and Kendall (2015), on our own versions of their ten games.

It writes tables.md and figures.png into the folder. If it is interrupted, the same command resumes.
"""

import argparse
import os
import sys
from pathlib import Path

from reproduction import arcade, enhic_paper, figures, paper
from reproduction.laboratory import Laboratory
from reproduction.plot import save_plot

import ggp
from ggp.cli.shell import number

PARTS = ("1", "2", "3", "4", "extensions", "arcade")
QUICK = {
    "scale": 0.01,
    "effort": 0.02,
    "iterations": 10,
    "budget": 30,
    "games": ["maze", "snake", "tic_tac_toe", "frogs"],
}


def read_options() -> argparse.Namespace:
    positive = number(float, 0)
    games = sorted({*paper.PUZZLES, *paper.CONTESTS, *figures.EXTENSION_GAMES, *enhic_paper.GAMES})
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument("--rulesheets", type=Path, metavar="DIR", help="play these, and not the bundled games")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--games", nargs="+", choices=games, metavar="GAME", help="leave the other games out")
    parser.add_argument("--scale", type=positive, default=1, help="multiplies the figures' clocks (default: 1)")
    parser.add_argument("--figure-1-scale", type=positive, metavar="SCALE", help="(default: as --scale)")
    parser.add_argument("--effort", type=positive, default=1, help="multiplies the numbers of matches (default: 1)")
    parser.add_argument("--iterations", type=number(int, 1), default=200, help="for the extensions (default: 200)")
    parser.add_argument("--budget", type=number(int, 1), help="iterations a move for `arcade`, in place of 40 ms")
    parser.add_argument("--workers", type=number(int, 1), default=1, help="matches at a time for `arcade` (default: 1)")
    parser.add_argument("--quick", action="store_true", help="a minute's run, to see that all of it works")
    if parser.parse_args().quick:
        parser.set_defaults(**QUICK)
    options = parser.parse_args()
    if options.rulesheets and not options.rulesheets.is_dir():
        parser.error(f"{options.rulesheets} is not a folder")
    return options


def main() -> None:
    options = read_options()
    os.environ["GGP_NO_PLOTS"] = "1"  # It draws its own.
    lab = Laboratory(options.out, options.rulesheets, options.effort, options.games, 1 if options.quick else None)
    experiments = {
        "1": lambda: figures.figure_1(lab, options.figure_1_scale or options.scale),
        "2": lambda: figures.figure_2(lab, options.scale),
        "3": lambda: figures.figure_3(lab, options.scale),
        "4": lambda: figures.figure_4(lab, options.scale),
        "extensions": lambda: figures.extensions(lab, options.iterations),
    }
    done = [experiments[part]() for part in options.only if part in experiments]
    if "arcade" in options.only:
        done += arcade.tables(lab, options.budget, options.workers)
    options.out.mkdir(parents=True, exist_ok=True)
    tables = figures.markdown(done)
    (options.out / "tables.md").write_text(tables, encoding="utf-8")
    plotted = [figure for figure in done if figure.unit]
    if plotted:
        save_plot(plotted, options.out / "figures.png")
    print(tables)


if __name__ == "__main__":
    try:
        main()
    except ggp.GGPError as failure:
        sys.exit(str(failure))
    except KeyboardInterrupt:
        sys.exit("Interrupted. The same command resumes.")
