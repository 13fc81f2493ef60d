"""Seeding a tournament by the standings of an earlier one."""

from collections.abc import Sequence
from pathlib import Path

from gamemaster.tournaments.gathering import gather
from ggp import UsageError
from ggp.hosting.spec import Entrant


def seeded(
    players: Sequence[Entrant], earlier: Path | None, top: int | None
) -> tuple[tuple[Entrant, ...], tuple[str, ...]]:
    """The players that take part, and the names of those among them that the earlier folder ranks, from the best."""
    if top is not None and (type(top) is not int or top < 2):
        raise UsageError(f"top must be a whole number from 2, not {top!r}")
    if earlier is None:
        if top:
            raise UsageError("top takes the best players of an earlier tournament, so it needs --seeding")
        return tuple(players), ()
    labels = {player.label for player in players}
    ranked = [row.player for row in gather(earlier).report().standings if row.player in labels][:top]
    if not ranked:
        raise UsageError(f"none of these players has a result in {earlier}, so it cannot seed them")
    return tuple(player for player in players if not top or player.label in ranked), tuple(ranked)
