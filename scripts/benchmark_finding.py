"""How long `gamemaster web` takes to answer a search among many records, from its start on."""

import argparse
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path
from typing import Any

import gamemaster

QUERIES = ["", "player=p3", "player=p3&result=lost&opponent=p5", "q=connect+p7", "errors=1", "page=200"]


def write_records(folder: Path, count: int) -> None:
    rng = random.Random(1)
    played = [gamemaster.match(game, ["random", "random"], seed=1).to_json() for game in ("connect_four", "dodgem")]
    for number in range(count):
        record = rng.choice(played) | {"id": str(number), "players": [f"p{x}" for x in rng.sample(range(10), 2)]}
        (folder / f"{number}.json").write_text(json.dumps(record), encoding="ascii")


def search(url: str, query: str) -> tuple[float, dict[str, Any]]:
    start = time.perf_counter()
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{url}api/records?{query}") as response:
        answer = json.load(response)
    return time.perf_counter() - start, answer


def measure(url: str) -> None:
    start = time.perf_counter()
    early = [search(url, "player=p3")]
    while early[-1][1]["unread"]:
        time.sleep(1.5)  # As the page does.
        early.append(search(url, "player=p3"))
    reading = time.perf_counter() - start
    slowest = max(seconds for seconds, _ in early)
    print(f"All are read after {reading:.1f} s. Until then an answer takes {slowest:.2f} s at most.")
    for query in QUERIES:
        seconds = [search(url, query)[0] for _ in range(10)]
        print(f"?{query}: median {statistics.median(seconds):.2f} s, at most {max(seconds):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=20_000)
    with tempfile.TemporaryDirectory() as folder:
        write_records(Path(folder), parser.parse_args().records)
        command = [sys.executable, "-m", "gamemaster", "web", folder, "--port", "0"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                measure(next(found[0] for line in server.stderr or () if (found := re.search(r"http://\S+", line))))
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
