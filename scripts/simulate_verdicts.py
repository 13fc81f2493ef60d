"""How often reports are right about two players of equal strength, whose play is more or less deterministic.

Each trial is a tournament at a small game that no strategy helps with, and goes through the real scoreboard. A
deterministic choice is a hash of the position and the player, with other players in each trial.
"""

import argparse
import math
import random
from collections.abc import Callable
from typing import NamedTuple

from gamemaster.reports.analysis import analyse
from gamemaster.reports.results import Result, result_of
from gamemaster.stats.sprt import Sprt
from gamemaster.tournaments.scoreboard import SequentialTest
from ggp.records.record import MatchRecord, Placement

PLIES = 16
DIGITS = 5
RULES = f"""
(role x) (role o) (init (ply 0)) (init (sum 0)) (init (control x)) (other x o) (other o x)
{" ".join(f"(later {n} {n + 1})" for n in range(PLIES))}
{" ".join(f"(plus {a} {b} {(a + b) % DIGITS})" for a in range(DIGITS) for b in range(DIGITS))}
(worth 0 50 50) (worth 1 100 0) (worth 2 100 0) (worth 3 0 100) (worth 4 0 100)
(<= (legal ?r (add ?d)) (true (control ?r)) (plus 0 ?d ?d))
(<= (legal ?r noop) (true (control ?s)) (other ?s ?r))
(<= (next (ply ?m)) (true (ply ?n)) (later ?n ?m))
(<= (next (control ?s)) (true (control ?r)) (other ?r ?s))
(<= (next (sum ?c)) (true (sum ?a)) (does ?r (add ?b)) (plus ?a ?b ?c))
(<= terminal (true (ply {PLIES})))
(<= (goal x ?g) (true (sum ?s)) (worth ?s ?g ?h))
(<= (goal o ?h) (true (sum ?s)) (worth ?s ?g ?h))
"""
FIRST_GOALS = (50, 100, 100, 0, 0)


class Case(NamedTuple):
    """`is_random` says of a player, a ply and the match's coin whether that move is random."""

    is_random: Callable[[str, int, bool], bool]
    opening: int = 0


CASES = {
    "deterministic": Case(lambda player, ply, coin: False),
    "deterministic, with openings of 2": Case(lambda player, ply, coin: False, opening=2),
    "deterministic, with openings of 4": Case(lambda player, ply, coin: False, opening=4),
    "deterministic after a random first move": Case(lambda player, ply, coin: ply < 2),
    "deterministic in half of the matches": Case(lambda player, ply, coin: coin),
    "one deterministic, one random": Case(lambda player, ply, coin: player == "b"),
    "random": Case(lambda player, ply, coin: True),
}


def play_round(case: Case, trial: int, number: int, rng: random.Random) -> list[Result]:
    """One match from each seat."""
    opening = [rng.randrange(DIGITS) for _ in range(case.opening)]
    results = list[Result]()
    for players in (["a", "b"], ["b", "a"]):
        digits = opening.copy()
        coin = rng.random() < 0.5
        for ply in range(case.opening, PLIES):
            player = players[ply % 2]
            is_random = case.is_random(player, ply, coin)
            digits.append(rng.randrange(DIGITS) if is_random else hash((trial, ord(player), *digits)) // 7 % DIGITS)
        goal = FIRST_GOALS[sum(digits) % DIGITS]
        match = 2 * number + len(results) - 1
        record = MatchRecord(
            id=str(match),
            game="sums",
            roles=["x", "o"],
            players=players,
            player_specs=players,
            goals=[goal, 100 - goal],
            completed=True,
            moves=[[f"(add {digit})", "noop"][:: -1 if ply % 2 else 1] for ply, digit in enumerate(digits)],
            opening=case.opening,
            startclock=1,
            playclock=1,
            seed=number,
            tournament=Placement(id="cup", number=match, round=number, block=number),
            rules_hash="",
            rules=RULES,
        )
        results.append(result_of(record))
    return results


def simulate(case: Case, trials: int, rounds: int, most_rounds: int, seed: int = 1) -> dict[str, float]:
    """The share of the trials in which each thing happened. Reports are on `rounds`, and an SPRT may go on longer."""
    rng = random.Random(seed)
    counts = dict.fromkeys(["goal covered", "Elo covered", "H1", "H0"], 0)
    for _ in range(trials):
        trial = rng.getrandbits(60)
        test = SequentialTest(Sprt(), ["a", "b"], 2)
        results = list[Result]()
        for number in range(1, most_rounds + 1):
            if number > rounds and test.run.accepted:
                break
            for result in play_round(case, trial, number, rng):
                test.add(result)
                results += [result] * (number <= rounds)
        row = next(row for row in analyse(results, None, None, []).cross if row.player == "a")
        counts["goal covered"] += row.low <= 50 <= row.high
        counts["Elo covered"] += row.elo_low <= 0 <= row.elo_high
        if test.run.accepted:
            counts[test.run.accepted] += 1
    return {name: count / trials for name, count in counts.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=500)
    parser.add_argument("--rounds", type=int, default=100, help="for the intervals")
    parser.add_argument("--most-rounds", type=int, default=400, help="for the SPRT")
    options = parser.parse_args()
    print(f"A rate of 5% has a standard error of {math.sqrt(0.05 * 0.95 / options.trials):.1%}.\n")
    print("| Players | Mean goal covered | Elo covered | SPRT wrong (H1) | SPRT right (H0) |\n|---|--:|--:|--:|--:|")
    for name, case in CASES.items():
        rates = simulate(case, options.trials, options.rounds, options.most_rounds)
        print(f"| {name.capitalize()} | {' | '.join(f'{rate:.1%}' for rate in rates.values())} |", flush=True)


if __name__ == "__main__":
    main()
