"""How far `auto` should trust its short trial matches. It finds the `PRIORS` of `ggp/evaluation/models/verdicts.py`.

    python scripts/fit_priors.py GAME.kif ... --out FILE.jsonl

For each game it trains a network as a start clock of 5 s allows, and holds that clock's trials a few times over. Then
each method plays playouts on a longer clock. A prior is as good as the methods that it picks did there. Every third
game is held out. If it is interrupted, the same command resumes.
"""

import argparse
import itertools
import json
import random
import warnings
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

import ggp
from ggp.core.game import engine_of
from ggp.core.profile import profile_of
from ggp.evaluation.models.verdicts import BLEND, LEARNT, PLAYOUTS, PRIORS, Tally, favourite
from ggp.learning.online import OnlineTrainer
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.options import AutoOptions, Method
from ggp.strategy.choosing import study
from ggp.strategy.trials import Trials, network_methods

STUDY_SECONDS = 1.2
TRAINING_SECONDS = 2.4
TRIAL_SECONDS = 1.3
REPEATS = 3
LONGER_PAIRS = 3
LONGER_MOVE_SECONDS = 0.025

Measured = dict[str, Any]


def measure(path: Path) -> Measured:
    """The tallies of each set of trials, and each method's share of the longer matches."""
    warnings.simplefilter("ignore", ggp.RuleWarning)
    engine = engine_of(ggp.load(path, "circuit"))
    options = AutoOptions(threads=1)
    profile = profile_of(engine, 1)
    assert profile
    apprentice = OnlineTrainer(engine, options, study(engine, options, 1, Limit.of(STUDY_SECONDS)), profile, None, 1)
    apprentice.train(Limit.of(TRAINING_SECONDS))
    trials = Trials(apprentice.searches, profile, random.Random(1))
    methods = network_methods(profile)
    return {
        "game": path.stem,
        "trials": [trials.run(methods, Limit.of(TRIAL_SECONDS)) for _ in range(REPEATS)],
        "longer": {
            method: sum(trials.play_pair(method, LONGER_MOVE_SECONDS, 1, UNLIMITED) or 0 for _ in range(LONGER_PAIRS))
            / LONGER_PAIRS
            for method in methods
        },
    }


def share_with(priors: Mapping[Method, Tally], games: Sequence[Measured]) -> float:
    """What the chosen methods took from playouts in the longer matches, in percent."""
    chosen = (
        (game, favourite([PLAYOUTS, *trials], {method: Tally(*own) for method, own in trials.items()}, priors))
        for game in games
        for trials in game["trials"]
    )
    return 100 * float(np.mean([game["longer"].get(method, 0.5) for game, method in chosen]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", nargs="+", type=Path, metavar="GAME")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE")
    parser.add_argument("--workers", type=int, default=1)
    options = parser.parse_args()
    with options.out.open("a+", encoding="utf-8", buffering=1) as file, ProcessPoolExecutor(options.workers) as pool:
        file.seek(0)
        done = {game["game"]: game for game in map(json.loads, file)}
        for game in pool.map(measure, [path for path in options.games if path.stem not in done]):
            print(json.dumps(done.setdefault(game["game"], game)), file=file)
    games = [done[path.stem] for path in options.games]
    held_out = games[2::3]
    fitted = [game for number, game in enumerate(games) if number % 3 != 2]
    tallies = [Tally(points, 2) for points in (0.1, 0.35, 0.6, 0.85, 1.1)]
    candidates = [{LEARNT: learnt, BLEND: blend} for learnt, blend in itertools.product(tallies, tallies)]
    best = max(candidates, key=lambda priors: share_with(priors, fitted))
    always = {LEARNT: Tally(1000, 1000), BLEND: Tally(900, 1000)}
    for name, priors in (("Always the network", always), ("Today's priors", PRIORS), (f"The best, {best}", best)):
        print(f"{name}: {share_with(priors, fitted):.1f}% where fitted, {share_with(priors, held_out):.1f}% held out")


if __name__ == "__main__":
    main()
