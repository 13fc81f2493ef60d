"""Elo ratings: the Bradley-Terry model, with a draw as half a win."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from gamemaster.stats.means import Interval

_ELO_PER_LOGIT = 400 / math.log(10)
_BOOTSTRAP_DRAWS = 2000
_MOST_CELLS = 4_000_000  # With very many players or kinds of block, there are fewer draws.
_LEAST_BLOCK_SIZE = 2
_LEAST_WEIGHT = 1e-6
_MOST_STEPS = 100
_TOLERANCE = 1e-4


class Points(NamedTuple):
    """What one player took from another: 1 for a win, and 1/2 for a draw."""

    player: int
    opponent: int
    points: float


class Ratings(NamedTuple):
    """The players' ratings, with the bootstrap draws that give their intervals.

    A *pool* is the players that a chain of meetings joins. Ratings in different pools cannot be compared.
    """

    pools: list[int]  # [player], from 0
    best_fit: NDArray[np.float64]  # [player], with a mean of 0 in each pool
    draws: NDArray[np.float64]  # [draw, player]: other ratings that the results allow

    def of(self, player: int) -> Interval:
        return _interval(self.best_fit[player], self.draws[:, player])

    def lead(self, player: int, other: int) -> Interval:
        if self.pools[player] != self.pools[other]:
            return Interval(0, -math.inf, math.inf)
        return _interval(self.best_fit[player] - self.best_fit[other], self.draws[:, player] - self.draws[:, other])


def expected_score(lead: float) -> float:
    """The share of the points that a lead in Elo gives."""
    return float(scipy.special.expit(lead / _ELO_PER_LOGIT))


def rate(players: int, blocks: Iterable[Sequence[Points]]) -> Ratings:
    """Fit a rating to each player, pool by pool. A block has the points of both sides of each of its pairs."""
    kinds = Counter(tuple(sorted(block)) for block in blocks if block)
    have_met = np.zeros((players, players), dtype=bool)
    for player, opponent, _ in itertools.chain.from_iterable(kinds):
        have_met[player, opponent] = True
    count, pools = scipy.sparse.csgraph.connected_components(have_met, directed=False)
    draws = max(200, min(_BOOTSTRAP_DRAWS, _MOST_CELLS // max(1, len(kinds), players * players)))
    rng = np.random.default_rng(0)
    ratings = np.zeros((1 + draws, players))
    for pool in range(count):
        members = np.flatnonzero(pools == pool)
        if len(members) > 1:
            own = [kind for kind in kinds if any(pools[x.player] == pool for x in kind)]
            table = _table_of(own, members.tolist())
            counts = np.array([kinds[kind] for kind in own])
            ratings[:, members] = _rate_pool(table, counts, draws, rng) * _ELO_PER_LOGIT
    return Ratings(pools.tolist(), ratings[0], ratings[1:])


def _table_of(blocks: Sequence[Sequence[Points]], members: Sequence[int]) -> scipy.sparse.csr_array:
    """The points of a pool, as `[block, player * players + opponent]`. Those of 0 are stored too."""
    places = {player: place for place, player in enumerate(members)}
    entries = [
        (x.points, row, places[x.player] * len(members) + places[x.opponent])
        for row, block in enumerate(blocks)
        for x in block
        if x.player in places
    ]
    points, rows, columns = zip(*entries, strict=True)
    return scipy.sparse.csr_array((points, (rows, columns)), shape=(len(blocks), len(members) ** 2))


def _rate_pool(
    table: scipy.sparse.csr_array, counts: NDArray[np.int64], draws: int, rng: np.random.Generator
) -> NDArray[np.float64]:
    """The best fit, and then the draws of a Bayesian bootstrap, in which whole blocks get random weights.

    A draw also gives each side of a pair half a block, times the pair's leverage, or a few equal results would
    claim certainty.
    """
    players = math.isqrt(table.shape[1])
    points = (counts @ table).reshape(players, players)
    meetings = np.bincount(table.indices, np.repeat(counts, np.diff(table.indptr)), players**2).reshape(points.shape)
    best_fit, leverage = _unbiased_fit(points, meetings > 0)
    block_size = np.maximum(_LEAST_BLOCK_SIZE, (points + points.T) / np.maximum(1, meetings))
    drawn = (rng.gamma(counts, size=(draws, len(counts))) @ table).reshape(draws, players, players)
    drawn += block_size * rng.gamma(leverage / 2, size=drawn.shape)
    drawn += _LEAST_WEIGHT * leverage  # A random weight can be all but 0.
    return np.vstack([best_fit, _fit(drawn, best_fit)])


def _unbiased_fit(
    points: NDArray[np.float64], have_met: NDArray[np.bool_]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Firth's fit, which gives each side of a pair half a point, times the pair's leverage. Returns the leverage too.

    The *leverage* is how much of the pair's difference in rating rests on its own matches: 1 on a ladder or in a
    gauntlet, less where others link the two, and 0 if they never met. So a clean sweep is finite, and no more is added
    than takes out the bias of a plain fit, which would add up along a ladder.
    """
    leverage = have_met.astype(float)
    strengths = np.zeros(len(points))
    for _ in range(_MOST_STEPS):
        padded = points + leverage / 2
        strengths = _fit(padded[None], strengths)[0]
        expected = scipy.special.expit(strengths[:, None] - strengths)
        links = (padded + padded.T) * expected * expected.T
        covariance = np.linalg.inv(_curvature(links[None])[0])
        variances = np.diag(covariance)
        before = leverage
        leverage = links * np.maximum(0, variances[:, None] + variances - 2 * covariance)
        if np.abs(leverage - before).max() < 1e-4:
            break
    return strengths, leverage


def _fit(points: NDArray[np.float64], start: NDArray[np.float64]) -> NDArray[np.float64]:
    """Newton's method, on many tables `[table, player, opponent]` at once."""
    strengths = np.tile(start, (len(points), 1))
    unsettled = np.arange(len(points))
    for _ in range(_MOST_STEPS):
        own = points[unsettled]
        gaps = _gaps(strengths[unsettled])
        matches = own + own.swapaxes(1, 2)
        expected = scipy.special.expit(gaps)
        slope = (own - matches * expected).sum(axis=2)
        step = np.linalg.solve(_curvature(matches * expected * (1 - expected)), slope[:, :, None])[:, :, 0]
        # A long step can overshoot. What counts is the change between players that met, not along a whole ladder.
        length = (np.abs(_gaps(step)) * (matches > 0)).max(axis=(1, 2))
        strengths[unsettled] += step / np.maximum(1, length)[:, None]
        unsettled = unsettled[length > _TOLERANCE]
        if not len(unsettled):
            break
    strengths -= strengths.mean(axis=1, keepdims=True)
    return strengths


def _gaps(strengths: NDArray[np.float64]) -> NDArray[np.float64]:
    return strengths[:, :, None] - strengths[:, None, :]


def _curvature(links: NDArray[np.float64]) -> NDArray[np.float64]:
    """The curvature of the log-likelihood. An added constant pins the mean, which the results leave open."""
    players = links.shape[1]
    curvature: NDArray[np.float64] = np.eye(players) * (links.sum(axis=2)[:, :, None] + 1e-12) - links + 1 / players
    return curvature


def _interval(value: float, draws: NDArray[np.float64]) -> Interval:
    low, high = np.percentile(draws, [2.5, 97.5]).tolist()
    return Interval(float(value), min(low, float(value)), max(high, float(value)))
