"""A match in the terminal, as it goes."""

from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

from gamemaster.matches.referee import Spectator
from ggp.records.record import MatchError, MatchRecord
from ggp.wording import counted, printable


class Commentator(Spectator):
    """Prints each step of a match."""

    def __init__(self, stream: TextIO, debug: bool = False) -> None:
        self._debug = debug
        self._last_errors: dict[str, str] = {}
        self._stream = stream

    def introduce(self, record: MatchRecord, with_seed: bool) -> None:
        seats = ", ".join(f"{player} as {role}" for role, player in zip(record.roles, record.players, strict=True))
        self._say(f"{record.game}: {seats}")
        seed = f", seed {record.seed}" if with_seed else ""
        self._say(f"Start clock {record.startclock:g} s, play clock {record.playclock:g} s{seed}")

    def on_engine(self, description: str) -> None:
        self._say(f"Engine: {description}")

    def on_strategy(self, role: str, explanation: str) -> None:
        self._say(f"Strategy of {role}: {explanation}")

    def on_step(self, record: MatchRecord, choosers: Sequence[int]) -> None:
        self.tell_step(record, len(record.moves), choosers)

    def tell_step(self, record: MatchRecord, step: int, choosers: Sequence[int]) -> None:
        """Print the moves of one step. Roles that only wait are left out, unless all do."""
        width = max(map(len, record.roles))
        for line, seat in enumerate(choosers or range(len(record.roles))):
            seconds = record.times[step - 1][seat]
            value = record.values[step - 1][seat]
            iterations = record.iterations[step - 1][seat]
            time_taken = "" if seconds is None else f"{seconds:5.2f} s"
            notes = [
                "opening" if step <= record.opening else time_taken,
                "" if value is None else f"expects {value:5.1f}",
                f"{iterations:,} iterations" if iterations else "",
            ]
            number = "" if line else step
            move = record.moves[step - 1][seat]
            self._say(f"{number:>4}  {record.roles[seat]:{width}}  {move:18}  {'  '.join(notes)}".rstrip())

    def on_error(self, error: MatchError) -> None:
        outcome = " at the start"
        if error["step"]:
            outcome = "" if self._debug else "; a random move takes its place"
        message = "as before" if self._last_errors.get(error["role"]) == error["message"] else error["message"]
        self._last_errors[error["role"]] = error["message"]
        self._say(f"      {error['role']}: {error['kind']} ({message}){outcome}")

    def on_saved(self, path: Path) -> None:
        self._say(f"Record: {path}")

    def sum_up(self, record: MatchRecord) -> None:
        for warning in record.warnings:
            self._say(f"Warning: {warning}")
        if record.truncated:
            self._say(f"Cut off after {counted(len(record.moves), 'step')}, with no result")
            return
        self._say(f"{'Over' if record.completed else 'Ended'} after {counted(len(record.moves), 'step')}")
        for role, player, goal in zip(record.roles, record.players, record.goals, strict=True):
            self._say(f"{goal:>4}  {role} ({player})")

    def _say(self, line: str) -> None:
        print(printable(line, 2000), file=self._stream, flush=True)
