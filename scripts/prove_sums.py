"""Try to prove a fixed sum in every game for two players in a folder, and print a table.

    python scripts/prove_sums.py FOLDER

Files named `test_*` are left out.
"""

import argparse
import statistics
import time
import warnings
from collections import Counter
from pathlib import Path

import numpy as np

import ggp
from ggp.core.game import engine_of
from ggp.core.traits import seats_among
from ggp.reasoner.proving.endings import prove_endings
from ggp.runtime.limit import Limit

PLAYOUTS = 256
PROVEN = "fixed sum proven"


def verdict(game: ggp.Game, seconds: float) -> tuple[str, float]:
    """What is known of the game's sum, and the seconds that the proof took."""
    started = time.perf_counter()
    endings = prove_endings(engine_of(game), Limit.of(seconds))
    took = time.perf_counter() - started
    goals = game.playouts(game.initial, 8 if game.engine == "prover" else PLAYOUTS, seed=0)
    sums = np.unique(np.ma.compressed(goals[:, endings.players].sum(axis=1)))
    least, most = endings.sums
    if any(not least <= total <= most for total in sums):
        raise SystemExit(f"random games have the sums {sums}, which refutes {least} to {most}")
    if least == most:
        return PROVEN, took
    if len(sums) > 1:
        return "no fixed sum", took
    return "only its upper limit proven" if most in sums else "nothing proven", took


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seconds", type=float, default=3, help="for each proof")
    options = parser.parse_args()
    warnings.simplefilter("ignore", ggp.RuleWarning)

    verdicts = Counter[str]()
    times = []
    print("| Game | Verdict | Seconds |\n|---|---|--:|")
    for path in sorted(options.folder.glob("*.kif")):
        try:
            if path.name.startswith("test_") or len(seats_among(ggp.load(path, "prover").roles)) != 2:
                continue
        except ggp.GGPError:
            continue
        found, took = verdict(ggp.load(path), options.seconds)
        verdicts[found] += 1
        times += [took] * (found == PROVEN)
        print(f"| {path.stem} | {found} | {took:.2f} |", flush=True)
    print(f"\n{verdicts.total()} games:", ", ".join(f"{found} {count}" for found, count in verdicts.most_common()))
    if times:
        print(f"The median proof of a fixed sum took {statistics.median(times):.2f} s.")


if __name__ == "__main__":
    main()
