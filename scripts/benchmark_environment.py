"""Steps a second at Connect Four: `ggp.VectorEnv` against OpenSpiel from Python, in one run. It needs OpenSpiel.

Each step draws a random legal action, makes it, and gets the observation and the legal mask.
"""

import argparse
import random
import statistics
import time
from collections.abc import Callable

import pyspiel

import ggp


def ours(games: int, planes: bool) -> Callable[[], int]:
    env = ggp.VectorEnv(ggp.load("connect_four"), games, seed=1, planes=planes)
    return lambda: len(env.step(env.random_actions()).observation)


def openspiel() -> Callable[[], int]:
    """One game after another, which is quicker than many side by side. Its lists are not even made into arrays."""
    game = pyspiel.load_game("connect_four")

    def play() -> int:
        state, steps = game.new_initial_state(), 0
        while not state.is_terminal():
            state.observation_tensor(), state.legal_actions_mask()
            state.apply_action(random.choice(state.legal_actions()))
            steps += 1
        return steps

    return play


def rate(work: Callable[[], int], seconds: float) -> float:
    steps, started = 0, time.perf_counter()
    while (spent := time.perf_counter() - started) < seconds:
        steps += work()
    return steps / spent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=4096)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    works = {"OpenSpiel": openspiel(), "VectorEnv": ours(options.games, False), "planes": ours(options.games, True)}
    rounds = [{name: rate(work, 0.5) for name, work in works.items()} for _ in range(options.repeats)]
    for name in works:
        ratios = [rates[name] / rates["OpenSpiel"] for rates in rounds]
        speed = f"{statistics.median(rates[name] for rates in rounds):12,.0f} steps a second"
        print(f"{name:10}{speed}, {statistics.median(ratios):.1f} times ({min(ratios):.1f} to {max(ratios):.1f})")


if __name__ == "__main__":
    main()
