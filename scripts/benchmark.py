"""Speed on one thread, interleaved with any peers, as ratios with their spread.

    python scripts/benchmark.py FOLDER --peer 'python other.py {}'

FOLDER holds the public rulesheets. A peer is a command with {} for the rulesheet. It prints one JSON object that has
`playouts_per_s`, or with --search `iterations_per_s`, as `ggp bench --json` does.
"""

import argparse
import contextlib
import functools
import importlib.util
import json
import random
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import psutil

from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.scramble import scrambled_names, scrambled_text
from ggp.library import find_source

GAMES = [
    *("ticTacToe", "connectFour", "breakthrough", "minichess", "peg", "eightPuzzle"),
    *("chineseCheckers3", "nineBoardTicTacToe", "speedChess", "hex", "reversi", "checkers"),
]
OPEN_SPIEL_GAMES = {"connectFour": "connect_four(rows=6,columns=8)", "breakthrough": "breakthrough(rows=8,columns=8)"}

Timer = Callable[[Path], float | None]
"""A rate for a rulesheet; None if it cannot be had."""


def rate_of(command: Sequence[str], options: argparse.Namespace) -> float | None:
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            output, errors = process.communicate(timeout=options.timeout)
            report = json.loads(output[output.index("{") : output.rindex("}") + 1])
            return float(report["iterations_per_s" if options.search else "playouts_per_s"])
        except subprocess.TimeoutExpired:
            errors = f"no answer in {options.timeout:g} s"
            for member in [*process.children(recursive=True), process]:
                with contextlib.suppress(psutil.NoSuchProcess):
                    member.kill()
        except (ValueError, KeyError):
            errors = errors.strip().rpartition("\n")[2] or "it printed no rate"
    print(f"{shlex.join(command)}: {errors}", file=sys.stderr)
    return None


def time_ours(options: argparse.Namespace, threads: int, path: Path) -> float | None:
    command = [sys.executable, "-m", "ggp", "bench", str(path), "--json", "--engine", options.engine]
    command += ["--seconds", options.seconds, "--threads", str(threads)]
    return rate_of([*command, "--player", options.search] if options.search else command, options)


def time_scrambled(options: argparse.Namespace, path: Path) -> float | None:
    sheet = Rulesheet.read(find_source(path))
    rng = random.Random()
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "game.kif")
        copy.write_text(scrambled_text(sheet, scrambled_names(sheet, rng), rng), "utf-8")
        return time_ours(options, options.threads, copy)


def time_peer(options: argparse.Namespace, commands: Sequence[str], path: Path) -> float | None:
    rates = [rate_of([word.replace("{}", str(path)) for word in shlex.split(line)], options) for line in commands]
    return max(filter(None, rates), default=None)


def time_open_spiel(options: argparse.Namespace, path: Path) -> float | None:
    """A search of one iteration has its evaluator play a thousand playouts from the root, all in C++."""
    if path.stem not in OPEN_SPIEL_GAMES:
        return None
    pyspiel = importlib.import_module("pyspiel")
    game = pyspiel.load_game(OPEN_SPIEL_GAMES[path.stem])
    evaluator = pyspiel.RandomRolloutEvaluator(1000, 1)
    bot = pyspiel.MCTSBot(
        game, evaluator, uct_c=1, max_simulations=1, max_memory_mb=100, solve=False, seed=1, verbose=False
    )
    state = game.new_initial_state()
    playouts = 0
    started = time.perf_counter()
    while (elapsed := time.perf_counter() - started) < float(options.seconds):
        bot.mcts_search(state)
        playouts += 1000
    return playouts / elapsed


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def with_spread(values: Sequence[float]) -> str:
    spread = f" ({figure(min(values))} to {figure(max(values))})" if len(values) > 1 else ""
    return figure(statistics.median(values)) + spread if values else "-"


def rivals_of(options: argparse.Namespace) -> dict[str, Timer]:
    names = [*options.names, *(f"Peer {number + 1}" for number in range(len(options.names), len(options.peer)))]
    rivals: dict[str, Timer] = {
        name: functools.partial(time_peer, options, commands)
        for name, commands in zip(names, options.peer, strict=False)
    }
    if options.threads > 1:
        rivals["One thread"] = functools.partial(time_ours, options, 1)
    if options.scrambled:
        rivals["Scrambled"] = functools.partial(time_scrambled, options)
    if options.open_spiel:
        rivals["OpenSpiel"] = functools.partial(time_open_spiel, options)
    return rivals


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--games", nargs="+", default=GAMES)
    parser.add_argument("--peer", nargs="+", action="append", default=[], help="a column: the best of these commands")
    parser.add_argument("--names", nargs="+", default=[], help="of the peers' columns")
    parser.add_argument("--search", nargs="?", const="mcts", metavar="PLAYER", help="time iterations, not playouts")
    parser.add_argument("--threads", type=int, default=1, help="more than one are compared with one")
    parser.add_argument("--scrambled", action="store_true", help="compare with a scrambled copy")
    parser.add_argument("--open-spiel", action="store_true", help="compare with OpenSpiel (pip install open_spiel)")
    parser.add_argument("--engine", default="circuit")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--seconds", default="1")
    parser.add_argument("--timeout", type=float, default=300, help="seconds for one command")
    options = parser.parse_args()
    missing = [game for game in options.games if not (options.folder / f"{game}.kif").is_file()]
    if missing:
        parser.error(f"{options.folder} has no {missing[0]}.kif")
    if options.open_spiel and (options.search or not importlib.util.find_spec("pyspiel")):
        parser.error("--open-spiel times playouts only, and needs: pip install open_spiel")
    return options


def main() -> None:
    options = read_options()
    rivals = rivals_of(options)
    print("| Game | Ours |" + "".join(f" {name} | Ratio (range) |" for name in rivals))
    print("|---|--:|" + "--:|--:|" * len(rivals))
    ratios: dict[str, list[list[float]]] = {name: [] for name in rivals}
    for game in options.games:
        timers: list[Timer] = [functools.partial(time_ours, options, options.threads), *rivals.values()]
        runs = [[timer(options.folder / f"{game}.kif") for timer in timers] for _ in range(options.repeats)]
        ours, *others = zip(*runs, strict=True)
        cells = [figure(statistics.median(filter(None, ours))) if any(ours) else "-"]
        for name, theirs in zip(rivals, others, strict=True):
            own = [mine / other for mine, other in zip(ours, theirs, strict=True) if mine and other]
            ratios[name] += [own] if len(own) == options.repeats else []
            cells += [figure(statistics.median(filter(None, theirs))) if own else "-", with_spread(own)]
        print(f"| {game} | {' | '.join(cells)} |", flush=True)
    if rivals:
        means = ([statistics.geometric_mean(repeat) for repeat in zip(*own, strict=True)] for own in ratios.values())
        print("| Geometric mean | |" + "".join(f" | {with_spread(own)} |" for own in means))


if __name__ == "__main__":
    main()
