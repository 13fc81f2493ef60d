"""Tournaments as a page gets them: how far they are, and the tables and plots of their reports."""

import functools
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from gamemaster.matches.live_record import is_held
from gamemaster.reports import tables
from gamemaster.reports.report import Report, bracket_picture, headline
from gamemaster.reports.results import Result
from gamemaster.reports.rows import BalanceRow
from gamemaster.tournaments.folder import LOCK
from gamemaster.tournaments.gathering import entry_of, gather
from gamemaster.tournaments.manifest import MANIFEST, read_manifest
from gamemaster.tournaments.scoreboard import Scoreboard
from gamemaster.web.index import Folder, Stamp
from gamemaster.web.refusals import Unknown
from gamemaster.web.summaries import Json, hashed

_FILTERS = {
    "Won": {"result": "won"},
    "Drawn": {"result": "drawn"},
    "Draws": {"result": "drawn"},
    "Lost": {"result": "lost"},
    "Errors": {"errors": "1"},
    "Replaced": {"errors": "1"},
    "Forfeits": {"errors": "1", "result": "lost"},
}


class Standings:
    """Keeps each tournament's report until one of its files changes."""

    def __init__(self) -> None:
        self._entry = functools.lru_cache(maxsize=200_000)(lambda stamp: entry_of(stamp.path))
        self._report = functools.lru_cache(maxsize=8)(self._new_report)
        self._plots = functools.lru_cache(maxsize=4)(self._new_plots)
        self._is_decided = functools.lru_cache(maxsize=1000)(self._has_been_decided)
        self._one_report = threading.Lock()

    def summary(self, folder: Folder, played: int) -> Json:
        """One line of a list, given how many of its records are sound."""
        manifest = read_manifest(folder.path)
        if not manifest:
            raise Unknown("the tournament has gone")
        is_running = is_held(folder.path / LOCK)
        may_be_decided = manifest.sprt and not is_running
        is_finished = played >= manifest.matches or (may_be_decided and self._is_decided(*_key(folder)))
        return {
            "id": folder.id,
            "name": folder.name,
            "games": manifest.stages[-1].games,
            "players": manifest.stages[-1].players,
            "played": played,
            "planned": manifest.matches,
            "status": "finished" if is_finished else "running" if is_running else "stopped",
            "changed": max((stamp.changed for stamp in folder.stamps), default=0) / 1e9,
        }

    def details(self, folder: Folder) -> Json:
        with self._one_report:
            report, _ = self._report(*_key(folder))
        return self.summary(folder, report.matches + report.cut_off) | {
            "report": report.to_json(),
            "headline": headline(report),
            "tables": list(_tables(report)) if report.matches else [],
            "bracket": bracket_picture(report) if report.bracket else None,
            "revision": hashed(repr((report.matches, report.standings))),
        }

    def plots(self, folder: Folder) -> Json:
        return self._plots(*_key(folder))

    def _new_report(self, path: Path, _stamps: tuple[Stamp, ...]) -> tuple[Report, list[Result]]:
        scoreboard = self._gather(path)
        return scoreboard.report(), scoreboard.results

    def _has_been_decided(self, path: Path, _stamps: tuple[Stamp, ...]) -> bool:
        return self._gather(path).is_decided

    def _gather(self, path: Path) -> Scoreboard:
        return gather(path, read=lambda file: self._entry(Stamp.of(file)))

    def _new_plots(self, path: Path, stamps: tuple[Stamp, ...]) -> Json:
        from gamemaster.reports.plots import plots  # Matplotlib takes a while to import.

        drawn = plots(*self._report(path, stamps), with_pdf=False)
        return {"plots": [{"title": plot.title, "svg": plot.svg.decode()} for plot in drawn]}


def _key(folder: Folder) -> tuple[Path, tuple[Stamp, ...]]:
    return folder.path, (Stamp.of(folder.path / MANIFEST), *folder.stamps)


def _tables(report: Report) -> Iterator[Json]:
    """The report's tables in its own texts. Each cell comes with the filter that finds its matches."""
    if report.sweep:
        yield _linked(tables.sweep_table(report.sweep, report.standings), report.sweep)
    yield _linked(tables.standings_table(report.standings), report.standings)
    if report.cross:
        yield _cross_table(report)
    yield _linked(tables.game_table(report.by_game), report.by_game)
    yield _linked(tables.seat_table(report.by_seat), report.by_seat)
    yield from (_balance_table(report, table, rows) for table, rows in tables.balance_tables(report.balance))


def _linked(table: tables.TextTable, rows: Sequence[Any]) -> Json:
    subjects = [{name: row[name] for name in ("game", "player", "role") if hasattr(row, name)} for row in rows]
    return table._asdict() | {"filters": [[own | _FILTERS.get(x, {}) for x in table.header] for own in subjects]}


def _balance_table(report: Report, table: tables.TextTable, rows: Sequence[BalanceRow]) -> Json:
    """A table of balance. A row of only some of a game's matches has no links, as no filter finds those."""
    totals = Counter[tuple[str, str]]()
    for seat in report.by_seat:
        totals[seat.game, seat.role] += seat.matches
    linked = _linked(table, rows)
    for place, row in enumerate(rows):
        if row.matches < totals[row.game, row.role]:
            linked["filters"][place] = [None] * len(table.header)
    return linked


def _cross_table(report: Report) -> Json:
    """The cross table. The players of a puzzle never meet, so their cells lead to the row's own matches."""
    players = [row.player for row in report.standings]
    do_meet = len(report.balance) > len({x.game for x in report.balance})
    opponents = [{}, *({"opponent": other} if do_meet else {} for other in players)]
    filters = [[{"player": player} | opponent for opponent in opponents] for player in players]
    return tables.cross_table(report.cross, report.standings)._asdict() | {"filters": filters}
