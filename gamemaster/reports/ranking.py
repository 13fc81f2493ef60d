"""The order of merit in a competition, and its winner."""

import itertools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gamemaster.reports.rows import Standing, Tie


class Ranking(NamedTuple):
    """How a competition stands by its own rules."""

    format: str | None
    ranks: dict[str, int]
    """From the first player to the last. Those that only their seeds tell apart share a rank."""
    winner: str | None
    """None until it is over."""
    points: Mapping[str, float] = {}
    buchholz: Mapping[str, float] = {}
    bracket: Sequence[Tie] = ()


def ranks_by(keys: Mapping[str, tuple[float, ...]]) -> dict[str, int]:
    """The players' ranks, with the lowest key first. Those with equal keys stay in their order."""
    ranks: dict[str, int] = {}
    for _, equals in itertools.groupby(sorted(keys, key=keys.__getitem__), keys.__getitem__):
        ranks |= dict.fromkeys(equals, len(ranks) + 1)
    return ranks


def ranks_by_goals(standings: Sequence[Standing]) -> dict[str, int]:
    """The ranks in a round robin: by the mean goal, then by the wins, and then by the fewer errors."""
    rows = sorted(standings, key=lambda row: row.player)
    return ranks_by({row.player: (row.pool, -round(row.mean_goal, 9), -row.wins, row.errors) for row in rows})


def unofficial_ranking(standings: Sequence[Standing]) -> Ranking:
    """The ranking of players in matches that are no competition."""
    return Ranking(None, ranks_by_goals(standings), None)
