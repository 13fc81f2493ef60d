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
_DRAWS = 2000
_MOST_CELLS = 4_000_000  # With very many players or kinds of block, there are fewer draws.


class Points(NamedTuple):
    """What one player took from another: 1 for a win, and 1/2 for a draw."""

    player: int
    opponent: int
    points: float


class Ratings(NamedTuple):
    best_fit: NDArray[np.float64]  # [player], with a mean of 0
    draws: NDArray[np.float64]  # [draw, player]: other ratings that the results allow

    def of(self, player: int) -> Interval:
        return _interval(self.best_fit[player], self.draws[:, player])

    def lead(self, player: int, other: int) -> Interval:
        return _interval(self.best_fit[player] - self.best_fit[other], self.draws[:, player] - self.draws[:, other])


def expected_score(lead: float) -> float:
    """The share of the points that a lead in Elo gives."""
    return float(scipy.special.expit(lead / _ELO_PER_LOGIT))


def rate(players: int, blocks: Iterable[Sequence[Points]]) -> Ratings:
    """Fit a rating to each player.

    The intervals come from a Bayesian bootstrap: whole blocks get random weights, and the model is fitted again.

    Each player is also given half a block won and half a block lost, spread over the others. That keeps the ratings
    finite after a clean sweep.
    """
    kinds = Counter(tuple(sorted(block)) for block in blocks if block)
    counts = list(map(float, kinds.values()))
    matches_per_pair = sum(sum(x.points for x in kind) / _pairs(kind) * n for kind, n in kinds.items()) / sum(counts)
    priors = [(Points(*pair, matches_per_pair),) for pair in itertools.permutations(range(players), 2)]
    counts += [0.5 / (players - 1)] * len(priors)

    entries = [
        (x.points, row, x.player * players + x.opponent) for row, kind in enumerate([*kinds, *priors]) for x in kind
    ]
    points, rows, columns = zip(*entries, strict=True)
    table = scipy.sparse.csr_array((points, (rows, columns)), shape=(len(counts), players * players))
    draws = max(200, min(_DRAWS, _MOST_CELLS // max(table.shape)))
    weights = np.vstack([counts, np.random.default_rng(0).gamma(counts, size=(draws, len(counts)))])
    ratings = _fit((weights @ table).reshape(-1, players, players)) * _ELO_PER_LOGIT
    return Ratings(ratings[0], ratings[1:])


def _pairs(block: Sequence[Points]) -> int:
    return len({frozenset(points[:2]) for points in block})


def _fit(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """Newton's method, on many tables `[table, player, opponent]` at once."""
    players = points.shape[1]
    points = points + 1e-6  # A random weight can be all but 0.
    matches, strengths = points + points.swapaxes(1, 2), np.zeros(points.shape[:2])
    for _ in range(100):
        expected = scipy.special.expit(strengths[:, :, None] - strengths[:, None, :])
        slope = (points - matches * expected).sum(axis=2)
        links = matches * expected * (1 - expected)
        # Adding a constant matrix pins the mean, which the results leave open.
        curvature = np.eye(players) * (links.sum(axis=2)[:, :, None] + 1e-12) - links + 1 / players
        step = np.linalg.solve(curvature, slope[:, :, None])[:, :, 0]
        strengths += step / np.maximum(1, np.abs(step).max(axis=1, keepdims=True))
        if np.abs(step).max() < 1e-6:
            break
    return strengths


def _interval(value: float, draws: NDArray[np.float64]) -> Interval:
    low, high = np.percentile(draws, [2.5, 97.5]).tolist()
    return Interval(float(value), min(low, float(value)), max(high, float(value)))
