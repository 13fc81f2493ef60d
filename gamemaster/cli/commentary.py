"""A match in the terminal, as it goes."""

from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

from gamemaster.matches.referee import Spectator
from ggp.records.record import MatchError, MatchRecord
from ggp.wording import counted, printable

_TICKS_TO_A_LINE = 100


class Commentator(Spectator):
    """Prints each step of a match. Of a video game it prints the score now and then."""

    def __init__(self, stream: TextIO, debug: bool = False) -> None:
        self._debug = debug
        self._last_errors: dict[str, str] = {}
        self._stream = stream
        self._is_video = False
        self._told_errors = set[tuple[str, bool]]()

    def introduce(self, record: MatchRecord, with_seed: bool) -> None:
        self._is_video = record.score is not None
        seats = ", ".join(f"{player} as {role}" for role, player in zip(record.roles, record.players, strict=True))
        self._say(f"{record.game}: {seats}")
        seed = f", seed {record.seed}" if with_seed else ""
        self._say(f"Start clock {record.startclock:g} s, play clock {record.playclock:g} s{seed}")

    def on_engine(self, description: str) -> None:
        self._say(f"Engine: {description}")

    def on_strategy(self, role: str, explanation: str) -> None:
        self._say(f"Strategy of {role}: {explanation}")

    def on_step(self, record: MatchRecord, choosers: Sequence[int]) -> None:
        if not self._is_video:
            self.tell_step(record, len(record.moves), choosers)
        elif len(record.moves) % _TICKS_TO_A_LINE == 0:
            self._tell_ticks(record)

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
        if self._is_video:
            self._tell_first_of_its_kind(error)
            return
        outcome = " at the start"
        if error["step"]:
            outcome = "" if self._debug else "; a random move takes its place"
        message = "as before" if self._last_errors.get(error["role"]) == error["message"] else error["message"]
        self._last_errors[error["role"]] = error["message"]
        self._say(f"      {error['role']}: {error['kind']} ({message}){outcome}")

    def on_saved(self, path: Path) -> None:
        self._say(f"Record: {path}")

    def sum_up(self, record: MatchRecord) -> None:
        for warning in [] if record.disqualified else record.warnings:
            self._say(f"Warning: {warning}")
        if record.truncated:
            self._say(f"Cut off after {counted(len(record.moves), 'step')}, with no result")
            return
        if self._is_video:
            self._sum_up_video_game(record)
            return
        self._say(f"{'Over' if record.completed else 'Ended'} after {counted(len(record.moves), 'step')}")
        for role, player, goal in zip(record.roles, record.players, record.goals, strict=True):
            self._say(f"{goal:>4}  {role} ({player})")

    def _tell_ticks(self, record: MatchRecord) -> None:
        iterations = [row[0] for row in record.iterations[-_TICKS_TO_A_LINE:] if row[0]]
        effort = f"  {sum(iterations) // len(iterations):,} iterations a move" if iterations else ""
        self._say(f"{len(record.moves):>4}  score {record.score:<6}{effort}".rstrip())

    def _tell_first_of_its_kind(self, error: MatchError) -> None:
        """The same error may come in each of 2,000 ticks. The end of the match has their number."""
        told_as = (error["kind"], bool(error["step"]))
        if told_as not in self._told_errors:
            self._told_errors.add(told_as)
            when = f"in tick {error['step']}" if error["step"] else "at the start"
            self._say(f"      {error['role']}: {error['kind']} ({error['message']}) {when}")

    def _sum_up_video_game(self, record: MatchRecord) -> None:
        replaced = sum(0 < error["step"] <= len(record.moves) for error in record.errors)
        if replaced:
            self._say(f"nil took the place of {counted(replaced, 'late or faulty move')}")
        ticks = counted(len(record.moves), "tick")
        if record.disqualified:
            self._say(f"Lost after {ticks}, as {record.warnings[-1]}")
        else:
            self._say(f"{'Won' if record.goals[0] == 100 else 'Lost'} after {ticks}")
        reported = f", reported as {record.reported_score}" if record.reported_score != record.score else ""
        self._say(f"Score {record.score}{reported}")
        self._say(f"{record.goals[0]:>4}  {record.roles[0]} ({record.players[0]})")

    def _say(self, line: str) -> None:
        print(printable(line, 2000), file=self._stream, flush=True)
