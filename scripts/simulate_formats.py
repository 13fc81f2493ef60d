"""How often each format of competition crowns the strongest player, and for how many matches.

    python scripts/simulate_formats.py [--players 8 16 32] [--trials 1000]

The players' strengths lie 50 Elo apart, their seeds go by lot, and a match is won or lost as Elo's formula says. The
Swiss tournaments and the knock-outs are drawn and ranked by the code that runs real ones.
"""

import argparse
import dataclasses
import itertools
import random
import statistics
from collections import Counter
from collections.abc import Callable, Mapping
from typing import NamedTuple

from gamemaster.tournaments.formats.competition import MATCHES_AT_A_GAME, Competition, Score
from gamemaster.tournaments.formats.knockout import Knockout
from gamemaster.tournaments.formats.swiss import Swiss, usual_rounds

ELO_APART = 50


class Trial(NamedTuple):
    """One simulated tournament."""

    winner: str | None
    matches: int
    repeats: int = 0
    """How often a pair met again, or a player had another bye."""


Strengths = Mapping[str, float]


def points_of(one: str, other: str, strengths: Strengths, rng: random.Random) -> dict[str, int]:
    """The points of two players in one block."""
    chance = 1 / (1 + 10 ** ((strengths[other] - strengths[one]) / 400))
    won = sum(rng.random() < chance for _ in range(MATCHES_AT_A_GAME))
    return {one: won, other: MATCHES_AT_A_GAME - won}


def round_robin(seeds: list[str], strengths: Strengths, rng: random.Random) -> Trial:
    points = Counter[str]()
    pairs = list(itertools.combinations(seeds, 2))
    for one, other in pairs:
        points.update(points_of(one, other, strengths, rng))
    return Trial(max(seeds, key=points.__getitem__), MATCHES_AT_A_GAME * len(pairs))


def played_out(competition: Competition, strengths: Strengths, rng: random.Random) -> Trial:
    scores: dict[tuple[int, str], Score] = {}
    while legs := competition.next_legs(scores):
        for number, leg in enumerate(legs, len(competition.legs) + 1):
            for one, other in leg.pairs:
                points = points_of(one, other, strengths, rng)
                scores |= {(number, player): Score(own, 100 * own) for player, own in points.items()}
        competition = dataclasses.replace(competition, legs=[*competition.legs, *legs])
    groups = [frozenset(group) for leg in competition.legs for group in [*leg.pairs, *([x] for x in leg.byes)]]
    repeats = len(groups) - len(set(groups)) if isinstance(competition, Swiss) else 0
    return Trial(competition.ranking(scores, is_played=True).winner, competition.matches, repeats)


def formats(players: int) -> dict[str, Callable[[list[str], Strengths, random.Random], Trial]]:
    def of(kind: type[Competition], rounds: int) -> Callable[[list[str], Strengths, random.Random], Trial]:
        return lambda seeds, strengths, rng: played_out(kind(seeds, rounds, games=1), strengths, rng)

    usual = usual_rounds(players)
    return {
        "round robin": round_robin,
        f"Swiss, {usual} rounds": of(Swiss, usual),
        f"Swiss, {2 * usual} rounds": of(Swiss, 2 * usual),
        "knock-out": of(Knockout, 1),
        "knock-out, 4 rounds": of(Knockout, 4),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, nargs="+", default=[8, 16, 32])
    parser.add_argument("--trials", type=int, default=1000)
    arguments = parser.parse_args()
    print("| Players | Format | Matches | Crowns the best | Repeated pairs |\n|---|---|---|---|---|")
    for players in arguments.players:
        strengths = {str(rank): -ELO_APART * rank for rank in range(players)}
        for name, play in formats(players).items():
            rng = random.Random(f"{players} {name}")
            trials = [play(rng.sample(list(strengths), players), strengths, rng) for _ in range(arguments.trials)]
            share = statistics.fmean(trial.winner == "0" for trial in trials)
            margin = 1.96 * (share * (1 - share) / len(trials)) ** 0.5
            matches = statistics.fmean(trial.matches for trial in trials)
            repeats = sum(trial.repeats for trial in trials) if name.startswith("Swiss") else ""
            print(f"| {players} | {name} | {matches:.0f} | {share:.0%} ± {100 * margin:.0f} | {repeats} |", flush=True)


if __name__ == "__main__":
    main()
