"""Ratings on schedules that are no round robin."""

import math

import pytest

from gamemaster.stats import elo
from gamemaster.stats.elo import Points, rate
from scripts.simulate_ratings import gauntlet, ladder, simulate


def wins(winner, loser, count):
    return [[Points(winner, loser, 1), Points(loser, winner, 0)]] * count


def chain(players, won, lost):
    return [block for n in range(1, players) for block in wins(n, n - 1, won) + wins(n - 1, n, lost)]


@pytest.mark.parametrize("case", [ladder(8, 191, 10), gauntlet([-200, -100, 0, 100, 200], 15)])
def test_intervals_cover_the_truth(case, monkeypatch):
    monkeypatch.setattr(elo, "_BOOTSTRAP_DRAWS", 400)
    rates = simulate(case, trials=100)
    assert 0.92 <= rates["ratings"] <= 0.985 and 0.92 <= rates["leads"] <= 0.985 and 0.92 <= rates["scale"] <= 1.05


@pytest.mark.parametrize(("players", "won", "lost"), [(16, 24, 8), (30, 20, 0)])
def test_a_ladder_is_the_sum_of_its_links(players, won, lost):
    whole = rate(players, chain(players, won, lost))
    alone = rate(2, chain(2, won, lost)).lead(1, 0)
    link = 400 * math.log10((won + 0.5) / (lost + 0.5))
    assert whole.lead(players - 1, 0).value == pytest.approx((players - 1) * link, rel=1e-3)
    assert alone.value == pytest.approx(link, rel=1e-3) and whole.lead(8, 7) == pytest.approx(alone, rel=0.25)


def test_a_foregone_match_between_the_ends_does_not_shorten_a_ladder():
    plain, closed = (rate(10, chain(10, 24, 8) + wins(9, 0, count)).lead(9, 0).value for count in (0, 2))
    assert closed == pytest.approx(plain, rel=0.01)


def test_each_pool_is_rated_as_if_it_were_alone():
    ratings = rate(5, wins(0, 1, 9) + wins(1, 0, 3) + wins(2, 3, 5) + wins(3, 2, 5))
    assert ratings.pools == [0, 0, 1, 1, 2] and ratings.lead(0, 2)[1:] == (-math.inf, math.inf)
    half = 200 * math.log10(9.5 / 3.5)
    assert ratings.best_fit == pytest.approx([half, -half, 0, 0, 0], abs=0.1)
