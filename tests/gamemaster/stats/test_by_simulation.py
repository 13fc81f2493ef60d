"""Players of known strength, whose matches are simulated. `pytest -rP` prints the rates."""

import itertools
import math
import random

import pytest

from gamemaster.reports.analysis import analyse
from gamemaster.reports.results import Result, Seat
from gamemaster.stats.means import Block, mean_goal
from gamemaster.stats.sprt import Sprt, SprtRun

# In standard deviations of a match's luck: the first seat's advantage, the luck of a seed, and the margin of a draw.
SEAT = 0.4
SEED = 1.0
DRAW = 0.3


def block_goals(lead, rng):
    """The first player's goals from each seat. The seed favours one seat in both matches, as a real opening does."""
    opening = SEAT + rng.gauss(0, SEED)
    margins = [lead + sign * opening + rng.gauss(0, 1) for sign in (1, -1)]
    return [100 if margin > DRAW else 0 if margin < -DRAW else 50 for margin in margins]


def true_mean(lead):
    """Worked out from the normal distribution, and not from the code under test."""

    def above(threshold):
        return 0.5 * math.erfc(threshold / math.sqrt(2 * (1 + SEED**2)))

    return sum(25 * above(edge - lead - seat) for seat in (SEAT, -SEAT) for edge in (DRAW, -DRAW))


def lead_for(elo):
    low = -9
    high = 9
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if true_mean(middle) < 100 / (1 + 10 ** (-elo / 400)) else (low, middle)
    return low


def result(number, block, players, goals):
    seats = tuple(Seat(role, player, goal, 0) for role, player, goal in zip("xo", players, goals, strict=True))
    return Result(str(number), "game", block, 0, number, 0, 1, True, seats)


@pytest.mark.parametrize(("leads", "rounds"), [([0], 10), ([0.5], 30), ([2], 30), ([0.3], 300), ([-2, 0, 2], 15)])
def test_the_interval_of_a_mean_goal_covers_the_truth(leads, rounds):
    rng = random.Random(1)
    truth = sum(map(true_mean, leads)) / len(leads)
    trials = 1500
    covered = 0
    for _ in range(trials):
        interval = mean_goal(Block(lead, sum(block_goals(lead, rng)), 2) for lead in leads * rounds)
        covered += interval.low <= truth <= interval.high
    print(f"mean goal, leads {leads}, {rounds} rounds: {covered / trials:.1%}")
    assert 0.935 <= covered / trials <= (0.995 if rounds <= 10 else 0.985)


@pytest.mark.parametrize(("elos", "rounds"), [([50, -50], 30), ([200, -200], 30), ([150, 20, -70, -100], 20)])
def test_the_interval_of_a_rating_covers_the_truth(elos, rounds):
    rng = random.Random(2)
    trials = 300
    covered = 0
    pairs = [(a, b, lead_for(elos[a] - elos[b])) for a, b in itertools.combinations(range(len(elos)), 2)]
    for _ in range(trials):
        results = []
        for block, (a, b, lead) in enumerate(pairs * rounds):
            first, second = block_goals(lead, rng)
            results.append(result(2 * block, block, (str(a), str(b)), (first, 100 - first)))
            results.append(result(2 * block + 1, block, (str(b), str(a)), (100 - second, second)))
        covered += sum(
            x.elo_low <= elos[int(x.player)] <= x.elo_high for x in analyse(results, None, None, []).standings
        )
    print(f"Elo {elos}, {rounds} rounds: {covered / trials / len(elos):.1%}")
    assert 0.92 <= covered / trials / len(elos) <= 0.985


@pytest.mark.parametrize(("elo", "wrong"), [(0, "H1"), (50, "H0")])
def test_the_sprt_keeps_its_error_rates(elo, wrong):
    rng = random.Random(3)
    lead = lead_for(elo)
    trials = 1000
    runs = []
    for _ in range(trials):
        run = SprtRun(Sprt(0, 50, 0.05, 0.05))
        runs.append(run)
        while not run.accepted:
            run.add_round([sum(block_goals(lead, rng)) / 200])
    rate = sum(run.accepted == wrong for run in runs) / trials
    rounds = sum(run.rounds for run in runs) / trials
    print(f"SPRT at {elo} Elo: wrong in {rate:.1%}, after {rounds:.0f} rounds on average")
    assert 0.02 <= rate <= 0.064  # 5%, and two standard errors


def test_pairing_takes_out_the_luck_of_the_seat():
    """The first seat always wins, so every pair is level, though each single match is 0 or 100."""
    results = [result(number, number // 2, "ab" if number % 2 else "ba", (100, 0)) for number in range(200)]
    row = analyse(results, None, None, []).standings[0]
    assert (row.mean_goal, row.wins, row.losses) == (50, 100, 100) and row.high - row.low < 3


def test_a_clean_sweep_gives_finite_ratings_and_no_certainty():
    results = [result(n, n // 2, *(("ab", (100, 0)) if n % 2 else ("ba", (0, 100)))) for n in range(20)]
    report = analyse(results, None, None, [])
    best = report.standings[0]
    assert best.elo == pytest.approx(200 * math.log10(20.5 / 0.5), abs=0.1)
    assert 0 < best.elo_low < best.elo < best.elo_high < 2000
    assert 70 < best.low < 90 and best.high == 100 and report.verdict.startswith("a is stronger than b")
