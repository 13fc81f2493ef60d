"""Steps a second at Connect Four, in one run. It needs OpenSpiel and Gymnasium.

`ggp.VectorEnv` is set against OpenSpiel from Python, and `ggp.to_gymnasium_vector` against a `SyncVectorEnv` of
`ggp.to_gymnasium`. Each step draws a random legal action, makes it, and gets the observation and the legal mask.
With `--game`, such as a level of a video game, our environments are measured on that game, without OpenSpiel.
"""

import argparse
import random
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium.vector import SyncVectorEnv

import ggp

FEW_GAMES = 64


def ours(game: ggp.Game, games: int, planes: bool) -> Callable[[], int]:
    env = ggp.VectorEnv(game, games, seed=1, planes=planes)
    return lambda: len(env.step(env.random_actions()).observation)


def openspiel() -> Callable[[], int]:
    """One game after another, which is quicker than many side by side. Its lists are not even made into arrays."""
    import pyspiel  # Not at the top: only Connect Four needs it.

    game = pyspiel.load_game("connect_four")

    def play() -> int:
        state = game.new_initial_state()
        steps = 0
        while not state.is_terminal():
            state.observation_tensor(), state.legal_actions_mask()
            state.apply_action(random.choice(state.legal_actions()))
            steps += 1
        return steps

    return play


def learner(env: Any) -> Callable[[], int]:
    """A step is the learner's move with the random reply. The steps that only restart a match are not counted."""
    rng = np.random.default_rng(1)
    _, info = env.reset(seed=1)

    def step() -> int:
        nonlocal info
        masks = info["action_mask"]
        *_, info = env.step((rng.random(masks.shape) + masks).argmax(axis=1))
        return int(masks.any(axis=1).sum())

    return step


def rate(work: Callable[[], int], seconds: float) -> float:
    steps = 0
    started = time.perf_counter()
    while (spent := time.perf_counter() - started) < seconds:
        steps += work()
    return steps / spent


def compare(works: dict[str, Callable[[], int]], repeats: int) -> None:
    """Print the speed of each, and its ratio to that of the first."""
    rounds = [{name: rate(work, 0.5) for name, work in works.items()} for _ in range(repeats)]
    first = next(iter(works))
    for name in works:
        ratios = [rates[name] / rates[first] for rates in rounds]
        speed = f"{statistics.median(rates[name] for rates in rounds):12,.0f} steps a second"
        print(f"{name:22}{speed}, {statistics.median(ratios):.1f} times ({min(ratios):.1f} to {max(ratios):.1f})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game")
    parser.add_argument("--games", type=int, default=4096)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    game = ggp.load(options.game or "connect_four")
    peers = {} if options.game else {"OpenSpiel": openspiel()}
    works = {"VectorEnv": ours(game, options.games, False), "planes": ours(game, options.games, True)}
    compare(peers | works, options.repeats)
    learners = {
        f"SyncVectorEnv, {FEW_GAMES}": learner(SyncVectorEnv([lambda: ggp.to_gymnasium(game)] * FEW_GAMES)),
        f"Gymnasium vector, {FEW_GAMES}": learner(ggp.to_gymnasium_vector(game, FEW_GAMES)),
        f"Gymnasium vector, {options.games}": learner(ggp.to_gymnasium_vector(game, options.games)),
    }
    compare(learners, options.repeats)


if __name__ == "__main__":
    main()
