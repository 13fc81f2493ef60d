"""What it costs to load a game with an empty cache. Each load has a process of its own, with the kernels loaded.

python scripts/benchmark_loading.py FOLDER...    every rulesheet in the folders
python scripts/benchmark_loading.py              made-up rulesheets of growing size
"""

import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path
from typing import Any

import psutil

import ggp
from ggp.reasoner.loading import load_circuit_kernels


def measure_here(path: str) -> dict[str, Any]:
    warnings.simplefilter("ignore", ggp.RuleWarning)
    load_circuit_kernels()
    with tempfile.TemporaryDirectory() as os.environ["GGP_CACHE_DIR"]:
        memory = psutil.Process().memory_info().rss
        children = sum(os.times()[2:4])
        own = time.process_time()
        started = time.perf_counter()
        game = ggp.load(path)
        return {
            "engine": game.engine,
            "reason": game.engine_reason,
            "processor_s": time.process_time() - own + sum(os.times()[2:4]) - children,
            "wall_s": time.perf_counter() - started,
            "bytes_before": memory,
        }


def measure(path: Path) -> dict[str, Any] | None:
    """None for rules that are refused."""
    command = [sys.executable, __file__, "--one", str(path)]
    peak = 0
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                peak = max(peak, sum(member.memory_info().rss for member in [process, *process.children()]))
            time.sleep(0.05)
        return None if process.returncode else {**json.loads(process.stdout.read()), "peak_bytes": peak}


def survey(folders: list[str]) -> None:
    results = []
    for path in sorted(path for folder in folders for path in Path(folder).glob("*.kif")):
        result = measure(path)
        if not result:
            print(f"{path.stem}: refused", flush=True)
            continue
        results.append(result)
        if result["processor_s"] > 5 or result["engine"] != "circuit":
            print(f"{path.stem}: {result['wall_s']:.0f} s by the clock; {result['reason']}", flush=True)
    circuits = [result["processor_s"] for result in results if result["engine"] == "circuit"]
    print(f"{len(circuits)} of {len(results)} games get a circuit ({len(circuits) / len(results):.1%})")
    print(f"Median processor time: {statistics.median(result['processor_s'] for result in results):.3f} s")
    for limit in (0.2, 5):
        print(f"Built in under {limit} s: {sum(seconds < limit for seconds in circuits) / len(results):.1%}")


def corridor(rooms: int) -> str:
    """Half facts and half rules, and each room has relations of its own."""
    lines = ["(role walker) (init (at room0)) (legal walker wait) (goal walker 100)"]
    lines += [f"(<= terminal (true (at room{rooms})))", "(<= (next (at ?room)) (does walker (go ?room)))"]
    for room in range(rooms):
        lines.append(f"(door room{room} room{room + 1}) (colour room{room} shade{room % 7}) (lamp{room} on)")
        lines.append(f"(<= (lit{room} ?to) (true (at room{room})) (door room{room} ?to) (lamp{room} on))")
        lines.append(f"(<= (legal walker (go ?to)) (lit{room} ?to) (not (true (at ?to))))")
    return "\n".join(lines)


def scaling() -> None:
    print("| Size | Processor time | Memory added, at its peak | Engine |\n|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory() as folder:
        for rooms in (1250, 3750, 12_500):
            path = Path(folder, "corridor.kif")
            size = path.write_text(corridor(rooms), encoding="ascii")
            result = measure(path)
            assert result
            megabytes = (result["peak_bytes"] - result["bytes_before"]) / 1e6
            print(
                f"| {size / 1000:,.0f} kB | {result['processor_s']:.1f} s | {megabytes:.0f} MB | {result['engine']} |"
            )


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--one", path]:
            print(json.dumps(measure_here(path)))
        case []:
            scaling()
        case folders:
            survey(folders)
