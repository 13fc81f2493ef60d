"""The cost of running a tournament and reporting on it, with players that take no time.

python scripts/benchmark_tournament.py [MATCHES...]
"""

import json
import subprocess
import sys
import tempfile
import time


def timed(*arguments: str) -> tuple[float, int]:
    """The seconds that a whole command takes, and the matches that it reports."""
    started = time.perf_counter()
    output = subprocess.run([sys.executable, "-m", "gamemaster", *arguments, "--json"], capture_output=True, check=True)
    return time.perf_counter() - started, json.loads(output.stdout)["matches"]


def main() -> None:
    print("| Matches | Tournament | Report | The same command again |\n|--:|--:|--:|--:|")
    for size in map(int, sys.argv[1:] or ["10000", "100000"]):
        with tempfile.TemporaryDirectory() as out:
            play = ["tournament", "--games", "tic_tac_toe", "--players", "random", "random"]
            play += ["--rounds", str(size // 2), "--out", out]
            runs = [timed(*play), timed("report", out), timed(*play)]
        (matches,) = {count for _, count in runs}
        print(f"| {matches:,} | {' | '.join(f'{seconds:.1f} s' for seconds, _ in runs)} |", flush=True)


if __name__ == "__main__":
    main()
