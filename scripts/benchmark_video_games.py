"""Ticks a second of video games, on one thread by processor time, and the bytes of their states.

The first state of level 0 is copied, and played on by 50 uniformly random moves, or fewer if the game ends. That is
done again and again, as a search would. The games are the first ten of the paper on EnHiC, unless others are named.

A peer is called as `COMMAND LEVEL_FILE SECONDS`. It must do the same, and print its ticks a second on its last line.
"""

import argparse
import math
import random
import shlex
import statistics
import subprocess
import sys
import time
import warnings
from pathlib import Path

import ggp
from ggp.core.batch import new_batch
from ggp.core.game import facts_of
from ggp.vgdl.game import video_engine_of

GAMES = (
    "aliens",
    "boulderdash",
    "butterflies",
    "chase",
    "frogs",
    "missilecommand",
    "portals",
    "sokoban",
    "survivezombies",
    "zelda",
)
TICKS_PER_COPY = 50
COPIES_AT_ONCE = 256
STATES_WEIGHED = 2000


def our_rate(game: ggp.Game, seconds: float) -> float:
    """The ticks a second of the playouts that the searches use."""
    engine = video_engine_of(game)
    simulator = engine.simulator(seed=1)
    simulator.start_from(engine.pack([engine.initial]))
    batch = new_batch(COPIES_AT_ONCE, len(game.roles))
    batch.limits[:] = TICKS_PER_COPY
    simulator.run(batch, COPIES_AT_ONCE)  # The first playouts pay for fresh memory.
    ticks = 0
    started = time.process_time()
    while (spent := time.process_time() - started) < seconds:
        simulator.run(batch, COPIES_AT_ONCE)
        ticks += int(batch.plies.sum())
    return ticks / spent


def state_sizes(game: ggp.Game) -> list[int]:
    """The bytes of each state in whole games of random play, until enough have been seen."""
    engine = video_engine_of(game)
    rng = random.Random(1)
    sizes: list[int] = []
    while len(sizes) < STATES_WEIGHED:
        facts = facts_of(game.initial)
        sizes.append(len(engine.bytes_of(facts)))
        while not engine.is_terminal(facts) and not any(map(engine.is_stop, facts)):
            facts = engine.advance(facts, [rng.choice(moves) for moves in engine.legal(facts)])
            sizes.append(len(engine.bytes_of(facts)))
    return sizes


def peer_rate(command: str, level: Path, seconds: float) -> float:
    """The ticks a second that the peer reports. If it reports none, the benchmark ends with the reason."""
    try:
        call = [*shlex.split(command), str(level.resolve()), str(seconds)]
        output = subprocess.run(call, stdout=subprocess.PIPE, text=True, check=True).stdout
        rate = float(output.strip().rpartition("\n")[2])
    except (OSError, ValueError, subprocess.CalledProcessError) as failure:
        sys.exit(f"The peer gave no ticks a second for {level.name}: {failure}")
    if not 0 < rate < math.inf:
        sys.exit(f"The peer gave {rate} ticks a second for {level.name}")
    return rate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="it has NAME.txt and NAME_lvl0.txt for each game")
    parser.add_argument("games", nargs="*", default=GAMES, metavar="NAME")
    parser.add_argument("--peer", metavar="COMMAND")
    parser.add_argument("--seconds", type=float, default=2.0, help="for each game and program (default: 2)")
    options = parser.parse_intermixed_args()
    levels = {name: options.folder / f"{name}_lvl0.txt" for name in options.games}
    if missing := [level.name for level in levels.values() if not level.is_file()]:
        parser.error(f"{options.folder} has no {', '.join(missing)}")
    if not 0 < options.seconds < math.inf:
        parser.error("the seconds must be more than 0")
    warnings.simplefilter("ignore", ggp.RuleWarning)

    columns = ["Mean bytes", "Most bytes", "Ticks a second", *(["Peer", "Ratio"] if options.peer else [])]
    print(f"| Game | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    rates = []
    ratios = {}
    for name, level in levels.items():
        game = ggp.load(level)
        sizes = state_sizes(game)
        rates.append(our_rate(game, options.seconds))
        cells = [f"{statistics.mean(sizes):,.0f}", f"{max(sizes):,}", f"{rates[-1]:,.0f}"]
        if options.peer:
            theirs = peer_rate(options.peer, level, options.seconds)
            ratios[name] = rates[-1] / theirs
            cells += [f"{theirs:,.0f}", f"{ratios[name]:.1f}"]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    print(f"\nGeometric mean: {statistics.geometric_mean(rates):,.0f} ticks a second")
    if ratios:
        least = min(ratios, key=ratios.__getitem__)
        mean = statistics.geometric_mean(ratios.values())
        print(f"Ratio to the peer: {mean:.1f} in geometric mean, and {ratios[least]:.1f} at the least ({least})")


if __name__ == "__main__":
    main()
