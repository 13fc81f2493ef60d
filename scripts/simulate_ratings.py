"""How often the 95% intervals of Elo cover the truth, on schedules of several shapes.

Players have known ratings. Matches have draws, an advantage for the first seat, and luck that a block shares. Each
trial goes through the code of a real report.
"""

import argparse
import functools
import itertools
import math
import random
import statistics
from collections.abc import Sequence
from typing import NamedTuple

import scipy

from gamemaster.reports.analysis import analyse
from gamemaster.reports.results import Result, Seat

# In standard deviations of a match's luck: the first seat's advantage, the luck of a block, and the margin of a draw.
SEAT = 0.4
SHARED = 0.7
DRAW = 0.3


class Case(NamedTuple):
    """Players' true ratings, who meets whom, and in how many rounds."""

    elos: Sequence[float]
    pairs: Sequence[tuple[int, int]]
    rounds: int
    shares_rounds: bool = False
    """All the blocks of a round have the same luck."""


def ladder(players: int, step: float, rounds: int) -> Case:
    return Case([step * n for n in range(players)], [(n + 1, n) for n in range(players - 1)], rounds)


def gauntlet(opponents: Sequence[float], rounds: int) -> Case:
    return Case([0, *opponents], [(0, n + 1) for n in range(len(opponents))], rounds, shares_rounds=True)


def round_robin(players: int, step: float, rounds: int) -> Case:
    return Case([step * n for n in range(players)], list(itertools.combinations(range(players), 2)), rounds)


CASES = {
    "Two players, 100 apart, 30 rounds": round_robin(2, 100, 30),
    "Round robin of 4, steps of 80, 20 rounds": round_robin(4, 80, 20),
    "Round robin of 8, steps of 200, 8 rounds": round_robin(8, 200, 8),
    "Ladder of 16, steps of 191, 16 rounds": ladder(16, 191, 16),
    "Ladder of 16, steps of 100, 5 rounds": ladder(16, 100, 5),
    "Ladder of 8, steps of 400, 20 rounds": ladder(8, 400, 20),
    "Ladder of 8, steps of 30, 50 rounds": ladder(8, 30, 50),
    "Gauntlet of 7, from -300 to +300, 20 rounds": gauntlet(range(-300, 301, 100), 20),
    "Gauntlet of 12, all 300 weaker, 10 rounds": gauntlet([-300] * 12, 10),
}


@functools.cache
def margin_for(elo: float) -> float:
    """The edge in a match that gives, over both seats, the share of the points that this lead in Elo stands for."""
    luck = statistics.NormalDist(0, math.hypot(1, SHARED))

    def excess(margin: float) -> float:
        share = statistics.mean(luck.cdf(margin + seat + edge) for seat in (SEAT, -SEAT) for edge in (DRAW, -DRAW))
        return share - 1 / (1 + 10 ** (-elo / 400))

    return float(scipy.optimize.brentq(excess, -20, 20))


def play(case: Case, rng: random.Random) -> list[Result]:
    """One tournament."""
    results = list[Result]()
    for number in range(case.rounds):
        luck_of_the_round = rng.gauss(0, SHARED)
        for pair in case.pairs:
            block = number if case.shares_rounds else (number, pair)
            luck = luck_of_the_round if case.shares_rounds else rng.gauss(0, SHARED)
            for first, second in (pair, pair[::-1]):
                margin = margin_for(case.elos[first] - case.elos[second]) + SEAT + luck + rng.gauss(0, 1)
                goal = 100 if margin > DRAW else 0 if margin < -DRAW else 50
                seats = Seat("x", str(first), goal, 0), Seat("o", str(second), 100 - goal, 0)
                results.append(Result(str(len(results)), "game", block, number, len(results), 0, 1, True, seats))
    return results


def simulate(case: Case, trials: int, seed: int = 1) -> dict[str, float]:
    """The shares of the ratings and of the leads that were covered, and the mean fitted slope on the true ratings."""
    rng = random.Random(seed)
    centre = statistics.mean(case.elos)
    ratings = list[bool]()
    leads = list[bool]()
    slopes = list[float]()
    for _ in range(trials):
        report = analyse(play(case, rng), None, None, [])
        truth = {row.player: case.elos[int(row.player)] - centre for row in report.standings}
        ratings += [x.elo_low <= truth[x.player] <= x.elo_high for x in report.standings]
        leads += [x.elo_low <= truth[x.player] - truth[x.opponent] <= x.elo_high for x in report.cross]
        slopes.append(statistics.linear_regression(list(truth.values()), [x.elo for x in report.standings]).slope)
    return {"ratings": statistics.mean(ratings), "leads": statistics.mean(leads), "scale": statistics.mean(slopes)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=150)
    options = parser.parse_args()
    print("| Schedule | Ratings covered | Leads covered | Scale |\n|---|--:|--:|--:|")
    for name, case in CASES.items():
        print(f"| {name} | {' | '.join(f'{x:.1%}' for x in simulate(case, options.trials).values())} |", flush=True)


if __name__ == "__main__":
    main()
