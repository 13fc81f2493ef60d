"""The games that a page may name: bundled, in the records folder, or uploaded. It names them by ids, never by paths."""

import contextlib
import functools
import itertools
import re
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from gamemaster.web.refusals import FaultyRules, Unknown
from gamemaster.web.summaries import hashed
from ggp import Game, GGPError
from ggp.analysis.hints import BUILD_SECONDS
from ggp.authoring.check import check, static_problems
from ggp.boards.artist import Artist
from ggp.boards.finding import artist_for
from ggp.core.source import Problem, Source
from ggp.core.traits import seats_among
from ggp.gdl.maps import is_map, level_rulesheet
from ggp.gdl.rulesheet import Rulesheet
from ggp.library import bundled_games, bundled_levels, find_source
from ggp.reasoner.loading import build_limit, on_prover, with_engine
from ggp.runtime.storage import text_of
from ggp.wording import printable

MAX_UPLOAD_BYTES = 1_000_000
MAX_UPLOADS = 20
_SUFFIXES = (".kif", ".gdl", ".hrf", ".map")
_KEPT_RULES = 16
_WORDS_OF_A_TITLE = 5
_CHECKING_SECONDS = 1.0
_MOST_PROBLEMS = 100
_EXCERPT = 80


class Rules:
    """One rulesheet, and what is made from it when it is first needed. Raises `FaultyRules` with all its errors."""

    def __init__(self, source: Source, path: Path | None = None, *, is_trusted: bool = False) -> None:
        sheet, self.problems = (Rulesheet.read(source), []) if is_trusted else static_problems(source)
        if not sheet:
            first = next(problem for problem in self.problems if problem.severity == "error")
            raise FaultyRules(source.describe(first), described(source, self.problems))
        self.sheet = sheet
        self.game = on_prover(sheet)
        self._path = path
        self._is_trusted = is_trusted
        self._lock = threading.Lock()

    @property
    def about(self) -> str:
        """A description of the game: that of its hints, or else its first comment if that is more than a title."""
        summary = _summary(self.sheet.source.text)
        return self.artist.about or (summary if len(summary.split()) > _WORDS_OF_A_TITLE else "")

    @functools.cached_property
    def all_problems(self) -> list[Problem]:
        """The problems of the rules, including those that only random play shows."""
        return [] if self._is_trusted else check(self.sheet.source, seconds=_CHECKING_SECONDS).problems

    @property
    def artist(self) -> Artist:
        with self._lock:
            return self._artist

    @functools.cached_property
    def fast_game(self) -> Game:
        return with_engine(self.game, "auto", build_limit(BUILD_SECONDS))

    @functools.cached_property
    def _artist(self) -> Artist:
        return artist_for(self.game, self._path)


class GameListing:
    """A game in the catalogue. Its rules are read when first needed."""

    def __init__(self, identity: str, name: str, origin: str, summary: str, load: Callable[[], Rules]) -> None:
        self.id = identity
        self.name = name
        self.origin = origin
        self.summary = summary
        self.load = functools.cache(load)

    def to_json(self) -> dict[str, Any]:
        return {"id": self.id, "name": self.name, "origin": self.origin, "summary": self.summary}

    def details(self) -> dict[str, Any]:
        rules = self.load()
        sheet = rules.sheet
        family = re.sub("_[0-9]+$", "", self.id)
        return self.to_json() | {
            "roles": sheet.roles,
            "seats": seats_among(sheet.roles),
            "colours": rules.artist.design.colours,
            "is_hidden": sheet.has_hidden_information,
            "levels": list(bundled_levels(family)) if self.origin in ("bundled", "level") else [],
            "about": rules.artist.about,
            "problems": described(sheet.source, rules.problems),
        }


class Catalogue:
    """The games on offer, by their ids."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._bundled = {name: _bundled(name, "bundled", path) for name, path in bundled_games().items()}
        for game, path in bundled_games().items():
            self._bundled |= {name: _bundled(name, "level", path) for name in bundled_levels(game)}
        self._uploads: dict[str, GameListing] = {}
        self._lock = threading.Lock()
        self._from_file = functools.lru_cache(maxsize=1024)(_from_file)
        self._from_text = functools.lru_cache(maxsize=_KEPT_RULES)(_from_text)

    def listings(self) -> list[GameListing]:
        bundled = (listing for listing in self._bundled.values() if listing.origin == "bundled")
        return [*reversed(list(self._uploads.values())), *self._in_folder(), *bundled]

    def find(self, identity: str) -> GameListing:
        found = self._bundled.get(identity) or next((x for x in self.listings() if x.id == identity), None)
        if found:
            return found
        raise Unknown(f"there is no game {printable(identity, 60)} here")

    def upload(self, file_name: str, content: bytes) -> GameListing:
        """Add a rulesheet, in place of any upload of the same name. Past the limit, the oldest is forgotten."""
        listing = uploaded(file_name, content)
        with self._lock:
            self._uploads = {key: other for key, other in self._uploads.items() if other.name != listing.name}
            self._uploads[listing.id] = listing
            if len(self._uploads) > MAX_UPLOADS:
                del self._uploads[next(iter(self._uploads))]
        return listing

    def remove(self, identity: str) -> None:
        with self._lock:
            if not self._uploads.pop(identity, None):
                raise Unknown("there is no such upload")

    def rules_in_record(self, name: str, kif: str) -> Rules:
        """The rules of a record. A listed game with that name and those rules is preferred, for its hints."""
        for listing in [*self._in_folder(), self._bundled.get(name)]:
            with contextlib.suppress(GGPError):
                if listing and listing.name == name and listing.load().sheet.kif == kif:
                    return listing.load()
        return self._from_text(kif)

    def _in_folder(self) -> list[GameListing]:
        listings = []
        for path in sorted(self._folder.glob("[!.]*")) if self._folder else ():
            with contextlib.suppress(OSError, GGPError):
                if path.suffix.lower() in _SUFFIXES and path.is_file():
                    files = (path, path.with_suffix(".hints.toml"))
                    listings.append(self._from_file(path, *(x.stat().st_mtime_ns for x in files if x.exists())))
        return listings


def uploaded(file_name: str, content: bytes) -> GameListing:
    """A rulesheet or a map that a page has sent. Raises an error if it cannot be played."""
    source = Source.from_text(text_of(content), printable(re.split(r"[/\\]", file_name)[-1], 80) or "upload.kif")
    rules = Rules(level_rulesheet(source) if is_map(source) else source)
    name = source.name.rpartition(".")[0] or source.name
    return GameListing(_id("upload", name, source.text), name, "upload", _summary(source.text), lambda: rules)


def described(source: Source, problems: list[Problem]) -> list[dict[str, Any]]:
    """Problems as the page shows them, each with its line of the rules split at the fault."""
    lines = source.text.split("\n")
    shown = list[dict[str, Any]]()
    for (line, column), severity, message, moves in problems[:_MOST_PROBLEMS]:
        text = re.sub(r"\s", " ", lines[min(line, len(lines)) - 1])
        parts = [printable(part) for part in (text[: column - 1].lstrip()[-_EXCERPT:], text[column - 1 :])]
        heading = f"{printable(source.name)}:{line}:{column}: {severity}: {printable(message, 2000)}"
        shown.append({"severity": severity, "heading": heading, "excerpt": parts, "moves": printable(moves or "", 500)})
    return shown


def _bundled(name: str, origin: str, path: Path) -> GameListing:
    """The listing of a bundled game. Its summary is its first line, without the name and the levels."""
    summary = _summary(Source.from_file(path).text).partition(": ")[2].partition(" Levels ")[0]
    summary = summary[:1].upper() + summary[1:]

    def load() -> Rules:
        return Rules(find_source(bundled_levels().get(name) or _bundled_path(name)), is_trusted=True)

    return GameListing(name, name, origin, summary, load)


def _bundled_path(name: str) -> Path:
    """The file of a bundled game or of its first level. A bare name could find a file in the current folder."""
    return next(iter(bundled_levels(name).values()), bundled_games()[name])


def _from_file(path: Path, *_changed: int) -> GameListing:
    summary = _summary(Source.from_file(path).text)
    return GameListing(_id("file", path.name), path.stem, "folder", summary, lambda: Rules(find_source(path), path))


def _from_text(kif: str) -> Rules:
    return Rules(Source.from_text(kif, "the record's rules"), is_trusted=True)


def _summary(text: str) -> str:
    """The first comment at the top that has words, and is no address."""
    top = itertools.takewhile(lambda line: line.strip()[:1] in ";%", text[:2000].split("\n"))
    prose = (
        line.strip(" \t;%") for line in top if re.search(r"[^\W\d_]{3}", line) and not re.search(r"://|www\.", line)
    )
    return printable(next(prose, ""), 160)


def _id(kind: str, *parts: str) -> str:
    return f"{kind}-{hashed(repr(parts))}"
