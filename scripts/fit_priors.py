"""How far `auto` should trust its short trial matches. It finds the priors of `ggp/strategy/thresholds.py`.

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
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

import ggp
from ggp.core.game import engine_of
from ggp.evaluation.models.tallies import PLAYOUTS, Tally
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.options import AutoOptions
from ggp.strategy.choosing import choose_playouts, network_strategies
from ggp.strategy.plan import Plan, Root
from ggp.strategy.strategy import Strategy
from ggp.strategy.study import Study
from ggp.strategy.thresholds import THRESHOLDS, Thresholds
from ggp.strategy.trials import Trials
from ggp.strategy.verdicts import favourite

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
    game = ggp.load(path, "circuit")
    study = Study(AutoOptions(threads=1), Root(game, 0, engine_of(game).initial, 0, seed=1))
    rival = choose_playouts(study, Limit.of(STUDY_SECONDS))
    profile = study.profile or study.look(UNLIMITED)
    assert profile
    study.new_trainer().train(Limit.of(TRAINING_SECONDS))
    candidates = network_strategies(profile, rival, study.options.cut)
    trials = Trials(Plan(rival, study.options, study.findings), game, profile, random.Random(1))

    def longer_share(candidate: Strategy) -> float:
        pairs = (trials.play_pair(candidate, LONGER_MOVE_SECONDS, 1, UNLIMITED) for _ in range(LONGER_PAIRS))
        return sum(points or 0 for points in pairs) / LONGER_PAIRS

    return {
        "game": path.stem,
        "trials": [trials.run(candidates, Limit.of(TRIAL_SECONDS)) for _ in range(REPEATS)],
        "longer": {method: longer_share(candidate) for method, candidate in candidates.items()},
    }


def share_with(priors: Thresholds, games: Sequence[Measured]) -> float:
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
    shares = (0.05, 0.175, 0.3, 0.425, 0.55)
    candidates = [Thresholds(prior_of_learnt=x, prior_of_blend=y) for x, y in itertools.product(shares, shares)]
    best = max(candidates, key=lambda priors: share_with(priors, fitted))
    compared = {
        "Always the network": Thresholds(prior_of_learnt=1000, prior_of_blend=900),
        "Today's priors": THRESHOLDS,
        f"The best, {best.prior_of_learnt} and {best.prior_of_blend}": best,
    }
    for name, priors in compared.items():
        print(f"{name}: {share_with(priors, fitted):.1f}% where fitted, {share_with(priors, held_out):.1f}% held out")


if __name__ == "__main__":
    main()
