"""Strength against the time of training, on one thread.

    python scripts/plot_learning.py FOLDER GAME...

FOLDER gets a model of each game at each time, and `learning.png`. What is there already is not trained again.
Every model plays the one of 100 s, with the same small search, from random openings.
"""

import argparse
import itertools
import random
import shutil
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import ggp
from ggp.core.game import engine_of
from ggp.evaluation.evaluator import Evaluator
from ggp.evaluation.models.folder import find_model
from ggp.learning.trainer import evaluator_for
from ggp.reasoner.game import rules_of
from ggp.runtime.limit import UNLIMITED
from ggp.search.options import AutoOptions
from ggp.strategy.choosing import choose_playouts
from ggp.strategy.plan import Plan, Root
from ggp.strategy.study import Study
from ggp.training.examiner import Examiner

SECONDS = (10, 30, 100, 300, 600, 1800)
ANCHOR = 100
SETS = 8


def evaluators_of(game: ggp.Game, folder: Path) -> dict[int, Evaluator]:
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
        evaluators[seconds] = evaluator_for(engine, found.model.for_play, found.names)
    return evaluators


def examiner_of(game: ggp.Game) -> Examiner:
    """The referee of training's own matches, with the tactics that suit the game."""
    options = AutoOptions(threads=1, iterations=1)
    study = Study(options, Root(game, 0, engine_of(game).initial, 0, 2))
    plan = Plan(choose_playouts(study, UNLIMITED), options, study.findings)
    assert study.profile
    return Examiner(study.engine, plan, study.profile, 2)


def score_of(examiner: Examiner, one: Evaluator, other: Evaluator) -> tuple[float, float]:
    """The mean of some sets of matches, and its margin at 95%."""
    scores = np.array([examiner.against(other, one, random.Random(seed), UNLIMITED) for seed in range(SETS)], float)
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
        examiner = examiner_of(game)
        anchor = evaluators[ANCHOR]
        points = [(50, 0) if own == ANCHOR else score_of(examiner, evaluators[own], anchor) for own in SECONDS]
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
