"""A mean goal, and its interval."""

import math
import statistics
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import scipy


class Interval(NamedTuple):
    """An estimate with its 95% interval."""

    value: float
    low: float
    high: float


class Block(NamedTuple):
    """One player's goals in one block. Blocks are independent of each other; the matches of a block are not."""

    stratum: Hashable
    """Its game and players. The schedule fixes how often each comes up, so differences between them are no noise."""
    total: float
    matches: int


def mean_goal(blocks: Iterable[Block], confidence: float = 0.95) -> Interval:
    """The mean goal, with an interval from Student's t over the blocks.

    Half a block of 0 and half a block of 100 are added for the interval, as in Jeffreys' interval for a proportion.
    Otherwise a few equal results, such as a clean sweep, would claim certainty.
    """
    strata: dict[Hashable, list[Block]] = defaultdict(list)
    for block in blocks:
        strata[block.stratum].append(block)
    # A stratum of one block shows no spread, so those are taken together.
    groups = [group for group in strata.values() if len(group) > 1]
    singles = [group[0] for group in strata.values() if len(group) == 1]
    if singles:
        groups.append(singles)
    everything = [block for group in groups for block in group]
    mean = _mean(everything)
    count = len(everything)
    size = sum(block.matches for block in everything) / count
    squares = sum(map(_sum_of_squares, groups)) / size**2 + (mean**2 + (100 - mean) ** 2) / 2
    centre = (count * mean + 50) / (count + 1)
    radius = _critical(count - len(groups), confidence) * math.sqrt(squares) / (count + 1)
    return Interval(mean, min(mean, max(0.0, centre - radius)), max(mean, min(100.0, centre + radius)))


def independent_goals(goals: Iterable[float], confidence: float = 0.95) -> Interval:
    """As `mean_goal`, for matches that share no luck."""
    return mean_goal((Block(None, goal, 1) for goal in goals), confidence)


def mean_of(values: Sequence[float]) -> Interval:
    """The mean of independent values that have no known range, with an interval from Student's t."""
    mean = statistics.fmean(values)
    deviation = statistics.stdev(values) if len(values) > 1 else abs(mean)
    radius = _critical(len(values) - 1, 0.95) * deviation / math.sqrt(len(values))
    return Interval(mean, mean - radius, mean + radius)


def chance_of_the_difference(one: Sequence[float], other: Sequence[float]) -> float:
    """How likely two independent samples are to lie so far apart if their means are equal.

    It takes the larger of Welch's error and that of the two samples mixed, since one may be all of one value.
    """
    if min(len(one), len(other)) < 2:
        return 1.0
    apart = statistics.variance(one) / len(one) + statistics.variance(other) / len(other)
    mixed = statistics.variance([*one, *other]) * (1 / len(one) + 1 / len(other))
    gap = abs(statistics.fmean(one) - statistics.fmean(other))
    freedom = min(len(one), len(other)) - 1
    return 2 * float(scipy.special.stdtr(freedom, -gap / math.sqrt(max(apart, mixed)))) if mixed else 1.0


def _critical(freedom: int, confidence: float) -> float:
    return float(scipy.special.stdtrit(max(1, freedom), (1 + confidence) / 2))


def _mean(blocks: list[Block]) -> float:
    return sum(block.total for block in blocks) / sum(block.matches for block in blocks)


def _sum_of_squares(blocks: list[Block]) -> float:
    """The squared deviations of some blocks from their mean, with Bessel's correction."""
    mean = _mean(blocks)
    return sum((block.total - mean * block.matches) ** 2 for block in blocks) * len(blocks) / max(1, len(blocks) - 1)
