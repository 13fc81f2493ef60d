"""Random playouts a second on one thread, interleaved with any peer, as ratios with their spread.

    python scripts/benchmark.py FOLDER --peer 'python other.py {}'

FOLDER holds the public rulesheets. A peer is a command with {} for the rulesheet. It prints one JSON object that has
`playouts_per_s`, as `ggp bench --json` does.
"""

import argparse
import json
import shlex
import statistics
import subprocess
import sys
from pathlib import Path

GAMES = [
    *("ticTacToe", "connectFour", "breakthrough", "minichess", "peg", "eightPuzzle"),
    *("chineseCheckers3", "nineBoardTicTacToe", "speedChess", "hex", "reversi", "checkers"),
]


def playouts_per_second(command: list[str]) -> float:
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return float(json.loads(output[output.index("{") : output.rindex("}") + 1])["playouts_per_s"])


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def with_spread(values: list[float]) -> str:
    return f"{figure(statistics.median(values))} ({figure(min(values))} to {figure(max(values))})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--games", nargs="+", default=GAMES)
    parser.add_argument("--peer")
    parser.add_argument("--engine", default="circuit")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--seconds", default="1")
    options = parser.parse_args()

    print("| Game | Ours | Peer | Ratio (range) |\n|---|--:|--:|--:|" if options.peer else "| Game | Ours |\n|---|--:|")
    ratios = []
    for game in options.games:
        path = str(options.folder / f"{game}.kif")
        bench = [sys.executable, "-m", "ggp", "bench", path, "--json", "--engine", options.engine]
        commands = [[*bench, "--seconds", options.seconds]]
        commands += [[word.replace("{}", path) for word in shlex.split(options.peer)]] if options.peer else []
        runs = [list(map(playouts_per_second, commands)) for _ in range(options.repeats)]
        cells = [figure(statistics.median(column)) for column in zip(*runs, strict=True)]
        if options.peer:
            ratios.append([ours / theirs for ours, theirs in runs])
            cells.append(with_spread(ratios[-1]))
        print(f"| {game} | {' | '.join(cells)} |", flush=True)
    if ratios:
        means = [statistics.geometric_mean(repeat) for repeat in zip(*ratios, strict=True)]
        print(f"| Geometric mean | | | {with_spread(means)} |")


if __name__ == "__main__":
    main()
