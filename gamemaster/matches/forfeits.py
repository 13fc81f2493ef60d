"""Losing a match by errors, or by not being there."""

from collections import Counter
from collections.abc import Iterable

from ggp.core.traits import seats_among
from ggp.records.record import MatchRecord
from ggp.wording import counted


class Walkover(Exception):
    """Forfeits have left nobody to play against, so the match is over."""

    def __init__(self, goals: list[int]) -> None:
        self.goals = goals


class Forfeits:
    """Decides who has forfeited a match, and notes that in its record.

    While two players or more are left, they play on, and chance moves for the others.
    """

    def __init__(self, record: MatchRecord, fatal_errors: int | None) -> None:
        self.seats: set[int] = set()
        self._record = record
        self._fatal_errors = fatal_errors

    def judge(self, missing: Iterable[int] = ()) -> None:
        """Look at the errors so far, and at the seats that are `missing`. Raises `Walkover` if the match is over."""
        record = self._record
        causes = {record.players[seat]: "its player is missing" for seat in missing}
        if self._fatal_errors:
            errors = Counter(record.players[record.roles.index(error["role"])] for error in record.errors)
            cause = f"its player has made {counted(self._fatal_errors, 'error')}"
            causes = {player: cause for player, count in errors.items() if count >= self._fatal_errors} | causes
        seats = seats_among(record.roles)
        for seat in seats:
            if record.players[seat] in causes and seat not in self.seats:
                self.seats.add(seat)
                record.forfeited.append(record.roles[seat])
                record.warnings.append(f"{record.roles[seat]} forfeits: {causes[record.players[seat]]}")
        left = [seat for seat in seats if seat not in self.seats]
        if self.seats and len({record.players[seat] for seat in left}) < 2:
            raise Walkover([100 if seat in left else 0 for seat in range(len(record.roles))])
