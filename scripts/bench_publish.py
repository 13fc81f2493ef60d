"""How long `gamemaster publish` takes for a class of 30, and how that grows with the matches.

    python scripts/bench_publish.py [--game connect_four] [--matches 2000 20000]

The players move at random, and each size is a round robin with as many rounds as it takes to reach it.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import gamemaster

PLAYERS = [f"student {number}" for number in range(1, 31)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="connect_four")
    parser.add_argument("--matches", type=int, nargs="+", default=[2000, 20000])
    arguments = parser.parse_args()
    for wanted in arguments.matches:
        with tempfile.TemporaryDirectory() as folder:
            records = Path(folder, "class")
            site = Path(folder, "site")
            rounds = -(-wanted // (len(PLAYERS) * (len(PLAYERS) - 1)))
            players = dict.fromkeys(PLAYERS, "random")
            matches = gamemaster.tournament([arguments.game], players, rounds, records, seed=1).matches
            began = time.perf_counter()
            command = [sys.executable, "-m", "gamemaster", "publish", str(records), "--out", str(site)]
            subprocess.run(command, check=True, capture_output=True)
            seconds = time.perf_counter() - began
            size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
        each = f"{1000 * seconds / matches:.1f} ms and {size / matches / 1000:.1f} kB for each"
        print(
            f"{matches:,} matches of {arguments.game}: {seconds:.1f} s and {size / 1e6:.1f} MB, or {each}", flush=True
        )


if __name__ == "__main__":
    main()
