"""A mean goal, and its interval."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable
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


def mean_goal(blocks: Iterable[Block]) -> Interval:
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
    radius = float(scipy.special.stdtrit(max(1, count - len(groups)), 0.975)) * math.sqrt(squares) / (count + 1)
    return Interval(mean, min(mean, max(0.0, centre - radius)), max(mean, min(100.0, centre + radius)))


def _mean(blocks: list[Block]) -> float:
    return sum(block.total for block in blocks) / sum(block.matches for block in blocks)


def _sum_of_squares(blocks: list[Block]) -> float:
    """The squared deviations of some blocks from their mean, with Bessel's correction."""
    mean = _mean(blocks)
    return sum((block.total - mean * block.matches) ** 2 for block in blocks) * len(blocks) / max(1, len(blocks) - 1)
