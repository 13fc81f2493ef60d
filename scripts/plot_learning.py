"""Strength against the time of training, on one thread.

    python scripts/plot_learning.py FOLDER GAME...

FOLDER gets a model of each game at each time, and `learning.png`. What is there already is not trained again.
Every model plays the one of 100 s, with the same small search, from openings that training has not used.
"""

import argparse
import itertools
import shutil
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import ggp
from ggp.core.game import engine_of
from ggp.core.profile import profile_of
from ggp.evaluation.models.folder import find_model
from ggp.evaluation.network.evaluator import NetworkEvaluator
from ggp.learning.arena import score_against
from ggp.learning.trainer import network_for
from ggp.reasoner.game import rules_of

SECONDS = (10, 30, 100, 300, 600, 1800)
ANCHOR = 100
SETS = 8
EXPANSIONS = 8


def evaluators_of(game: ggp.Game, folder: Path) -> dict[int, NetworkEvaluator]:
    evaluators = {}
    engine = engine_of(game)
    for earlier, seconds in itertools.pairwise((0, *SECONDS)):
        own = folder / str(seconds)
        own.mkdir(parents=True, exist_ok=True)
        found = find_model(own, rules_of(game))
        if not found:
            shutil.copy(ggp.train(game, folder / game.name, seconds=seconds - earlier, threads=1, seed=1).model, own)
            found = find_model(own, rules_of(game))
        assert found
        evaluators[seconds] = NetworkEvaluator(engine, network_for(engine, found.model.for_play, found.names))
    return evaluators


def score_of(one: NetworkEvaluator, other: NetworkEvaluator) -> tuple[float, float]:
    """The mean of some sets of matches, and its margin at 95%."""
    rng = np.random.default_rng(2)
    profile = profile_of(one.engine, 2)
    assert profile
    scores = np.array([score_against(one, other, own, EXPANSIONS, rng) for own in np.split(profile.openings, SETS)])
    return scores.mean(), 2.36 * scores.std(ddof=1) / SETS**0.5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("games", nargs="+")
    options = parser.parse_args()
    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.add_subplot()
    for game in map(ggp.load, options.games):
        evaluators = evaluators_of(game, options.folder)
        points = [(50, 0) if own == ANCHOR else score_of(evaluators[own], evaluators[ANCHOR]) for own in SECONDS]
        print(game.name, *(f"{score:.0f} ± {margin:.0f}" for score, margin in points), sep=" | ", flush=True)
        scores, margins = zip(*points, strict=True)
        axes.errorbar(SECONDS, scores, margins, marker="o", label=game.name)
    axes.set(xscale="log", xlabel="Seconds of training", ylabel=f"Score against the model of {ANCHOR} s", ylim=(0, 100))
    axes.set_xticks(SECONDS, list(map(str, SECONDS)))
    axes.grid(color="0.9")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(options.folder / "learning.png", dpi=90)


if __name__ == "__main__":
    main()
