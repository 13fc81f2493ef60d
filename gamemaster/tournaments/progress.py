"""A progress bar with live standings. Where there is no terminal, a line now and then."""

import datetime
import time
from typing import Self

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

from gamemaster.reports.tables import percent, standings_table
from gamemaster.reports.terminal import rich_table
from gamemaster.tournaments.scoreboard import Scoreboard
from ggp.wording import printable

_REDRAW_SECONDS = 0.5
_LOG_SECONDS = 15.0
_PAUSE_PER_MATCH = 0.002  # The standings cost more as matches come in, and must not take time from the players.


class Progress:
    """Shows how far a tournament is, on standard error."""

    def __init__(self) -> None:
        self._console = Console(stderr=True)
        self._is_live = self._console.is_terminal or self._console.is_jupyter
        self._live = Live(console=self._console, auto_refresh=False, transient=True)
        self._standings = Group()
        self._leader = ""
        self._began: tuple[float, int] | None = None
        self._next_drawing = 0.0
        self._next_analysis = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def update(self, scoreboard: Scoreboard) -> None:
        now = time.perf_counter()
        if now < self._next_drawing:
            return
        self._next_drawing = now + (_REDRAW_SECONDS if self._is_live else _LOG_SECONDS)
        if now > self._next_analysis and scoreboard.results:
            report = scoreboard.report()
            self._standings = Group(rich_table(standings_table(report.standings)), Text(printable(report.verdict, 600)))
            if report.standings:
                leader = report.standings[0]
                self._leader = f"; {printable(leader.player)} leads with {leader.mean_goal:.1f}"
                if leader.replaced_share:
                    self._leader += f", though {percent(leader.replaced_share)} of its moves were not its own"
            self._next_analysis = now + _PAUSE_PER_MATCH * len(scoreboard.results)
        done = len(scoreboard.results) + len(scoreboard.cut_off)
        planned = scoreboard.planned or 0
        cut_off = f", {len(scoreboard.cut_off):,} cut off" if scoreboard.cut_off else ""
        line = f"{done:,} of {planned:,} matches{cut_off}{self._time_left(now, done, planned)}"
        if self._is_live:
            self._live.start()
            self._live.update(
                Group(Text(line), ProgressBar(planned, done, width=60), Text(), self._standings), refresh=True
            )
        else:
            self._console.print(Text(line + self._leader), soft_wrap=True)

    def _time_left(self, now: float, done: int, planned: int) -> str:
        self._began = self._began or (now, done)
        began, done_before = self._began
        if done == done_before:
            return ""
        seconds_per_match = (now - began) / (done - done_before)
        return f", {datetime.timedelta(seconds=round(seconds_per_match * (planned - done)))} left"
