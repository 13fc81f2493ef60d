"""How many states training gets through on more threads, and on clusters, beside one thread.

    python scripts/benchmark_training.py GAME... --threads 2 --schedulers ADDRESS...

Each run trains a new model. The clusters must be running, and have the kernels in their caches.
"""

import argparse
import tempfile
from typing import Any

import ggp


def states_trained(game: ggp.Game, seconds: float, options: dict[str, Any]) -> int:
    with tempfile.TemporaryDirectory() as models:
        return ggp.train(game, models, seconds=seconds, seed=1, **options).states


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", nargs="+")
    parser.add_argument("--threads", type=int, nargs="*", default=[2])
    parser.add_argument("--schedulers", nargs="*", default=[], metavar="ADDRESS")
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    ways: dict[str, dict[str, Any]] = {f"{count} threads": {"threads": count} for count in options.threads}
    ways |= {address: {"scheduler": address, "threads": 1} for address in options.schedulers}
    print("| Game | States on one thread |" + "".join(f" {name} |" for name in ways))
    print("|---|--:|" + "--:|" * len(ways))
    for game in (ggp.load(name, "circuit") for name in options.games):
        alone = states_trained(game, options.seconds, {"threads": 1})
        ratios = [states_trained(game, options.seconds, way) / alone for way in ways.values()]
        print(f"| {game.name} | {alone:,} |" + "".join(f" {ratio:.2f} |" for ratio in ratios), flush=True)


if __name__ == "__main__":
    main()
