"""`gamemaster.publish`."""

import contextlib
import dataclasses
import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import rich.progress
from rich.console import Console

from gamemaster.publishing.discretion import PublicNames, without_paths
from gamemaster.publishing.pages import INDEX, Appearance, front_page, page_of, player_page
from gamemaster.publishing.replays import ReplayWriter
from gamemaster.publishing.site import LOGS, MATCHES, SOURCES, Site
from gamemaster.reports.results import Result, result_of
from gamemaster.tournaments import folder as layout
from gamemaster.tournaments.gathering import Entry, entry_of, gather
from gamemaster.tournaments.manifest import read_manifest
from gamemaster.web.catalogue import Catalogue
from ggp import RecordError
from ggp.records.files import distinct_name_for, read_record
from ggp.records.record import MatchError, MatchRecord
from ggp.wording import printable

FolderLike = str | os.PathLike[str]


def publish(
    folder: FolderLike, out: FolderLike, *, logs: bool = False, sources: bool = False, progress: bool = False
) -> Path:
    """Write a tournament, or any folder of records, as static pages into `out`. Returns the path of the first page.

    The players' `logs` with their tracebacks, and their `sources`, are published only if you ask for them.
    """
    publisher = _Publisher(Path(folder), Path(out), has_logs=logs)
    console = Console(stderr=True)
    is_quiet = not (progress and console.is_terminal)
    for number, result in rich.progress.track(
        publisher.matches, "Replays", console=console, transient=True, disable=is_quiet
    ):
        publisher.add_match(number, result)
    publisher.add_pages(has_sources=sources)
    return Path(out, INDEX)


class _Publisher:
    """Writes the replays one by one, and then the pages that lead to them."""

    def __init__(self, folder: Path, out: Path, has_logs: bool) -> None:
        self._folder = folder
        self._has_logs = has_logs
        self._title = folder.resolve().name
        self._paths: dict[str, str] = {}
        scoreboard = gather(folder, read=self._read)
        results = sorted([*scoreboard.results, *scoreboard.cut_off], key=lambda x: (x.tournament, x.number, x.id))
        has_own_numbers = len({result.number for result in results} - {0}) == len(results)
        self.matches = [(x.number if has_own_numbers else place, x) for place, x in enumerate(results, 1)]
        report = scoreboard.report()
        players = [*(x for tie in report.bracket for x in tie.players), *(x for own in results for x in own.lineup)]
        self._names = PublicNames(dict.fromkeys(players))
        self._report = self._names.in_report(report)
        steps = Counter[str]()
        for result in results:
            steps[result.game] += result.steps
        self._replays = ReplayWriter(Catalogue(folder), steps)
        self._appearances: dict[str, list[Appearance]] = defaultdict(list)
        self._site = Site(out, folder)

    def add_match(self, number: int, result: Result) -> None:
        record = self._as_published(read_record(self._paths[result.id]), number)
        self._site.write(f"{MATCHES}/{number}.json", self._replays.file_of(record, self._title))
        brief = result_of(record)._replace(line=b"")
        for player in dict.fromkeys(brief.lineup):
            roles = [seat.role for seat in brief.seats if seat.player == player]
            errors = [error for error in record.errors if error["role"] in roles]
            logs = [record.logs[role] for role in roles if role in record.logs]
            self._appearances[player].append(Appearance(number, brief, errors, logs))

    def add_pages(self, has_sources: bool) -> None:
        sources = dict(self._published_sources()) if has_sources else {}
        for player, matches in self._appearances.items():
            page = player_page(self._title, player, self._report, matches, sources.get(player))
            self._site.write(page_of(player), page)
        self._site.write(INDEX, front_page(self._title, self._report, list(self._appearances)))

    def _read(self, path: str) -> Entry:
        entry = entry_of(path)
        if entry.result and not entry.fault:
            self._paths.setdefault(entry.result.id, path)
        return entry

    def _as_published(self, record: MatchRecord, number: int) -> MatchRecord:
        return dataclasses.replace(
            record,
            players=list(map(self._names.of, record.players)),
            player_specs=[""] * len(record.players),
            errors=list(map(self._published_error, record.errors)),
            warnings=list(map(without_paths, record.warnings)),
            logs=dict(self._published_logs(record, number)) if self._has_logs else {},
        )

    def _published_error(self, error: MatchError) -> MatchError:
        step = error.get("step")
        message = self._names.in_text(printable(str(error.get("message")), 1000))
        published = MatchError(
            step=step if isinstance(step, int) else 0,
            role=error["role"],
            kind=error.get("kind", "illegal"),
            message=message,
        )
        if self._has_logs and error.get("traceback"):  # It quotes the source.
            published["traceback"] = without_paths(str(error["traceback"]))
        return published

    def _published_logs(self, record: MatchRecord, number: int) -> Iterator[tuple[str, str]]:
        for seat, role in enumerate(record.roles):
            content = self._content_of(record.logs.get(role), layout.LOGS)
            if content:
                name = f"{LOGS}/{number}-{seat}.txt"
                self._site.write(name, without_paths(content.decode("utf-8", "replace")).encode("utf-8-sig"))
                yield role, name

    def _published_sources(self) -> Iterator[tuple[str, str]]:
        with contextlib.suppress(RecordError):  # The report has a note on a manifest that is damaged.
            manifest = read_manifest(self._folder)
            for entry in manifest.settings["players"] if manifest else ():
                player = self._names.of(entry["name"])
                content = self._content_of(layout.source_name(entry), layout.SOURCES)
                if content and player in self._appearances:
                    name = f"{SOURCES}/{distinct_name_for(player)}.txt"
                    self._site.write(name, content)
                    yield player, name

    def _content_of(self, name: str | None, inside: str) -> bytes | None:
        """A file that the tournament names, if it is there and lies where such files belong."""
        with contextlib.suppress(OSError, ValueError):
            path = (self._folder / (name or "")).resolve()
            if path.is_relative_to((self._folder / inside).resolve()):
                return path.read_bytes()
        return None
