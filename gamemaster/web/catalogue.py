"""The games that a page may name: bundled, in the records folder, or uploaded. It names them by ids, never by paths."""

import contextlib
import functools
import hashlib
import re
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from gamemaster.web.refusals import Unknown
from ggp import Game, GGPError
from ggp.internal import (
    BUILD_SECONDS,
    Artist,
    Rulesheet,
    Source,
    artist_for,
    bundled_games,
    bundled_levels,
    find_source,
    is_map,
    level_rulesheet,
    on_prover,
    printable,
    seats_among,
    text_of,
    with_engine,
)

MAX_UPLOAD_BYTES = 1_000_000
MAX_UPLOADS = 20
_SUFFIXES = (".kif", ".gdl", ".hrf", ".map")
_KEPT_RULES = 16


class Rules:
    """One rulesheet, and what is made from it when it is first needed."""

    def __init__(self, source: Source, path: Path | None = None) -> None:
        self.sheet = Rulesheet.read(source)
        self.game = on_prover(self.sheet)
        self._path = path
        self._lock = threading.Lock()

    @property
    def artist(self) -> Artist:
        with self._lock:
            return self._artist

    @functools.cached_property
    def fast_game(self) -> Game:
        return with_engine(self.game, "auto", BUILD_SECONDS)

    @functools.cached_property
    def _artist(self) -> Artist:
        return artist_for(self.game, self._path)


class Listing:
    """A game in the catalogue. Its rules are read when first needed."""

    def __init__(self, identity: str, name: str, origin: str, summary: str, load: Callable[[], Rules]) -> None:
        self.id, self.name, self.origin, self.summary = identity, name, origin, summary
        self.load = functools.cache(load)

    def to_json(self) -> dict[str, Any]:
        return {"id": self.id, "name": self.name, "origin": self.origin, "summary": self.summary}

    def details(self) -> dict[str, Any]:
        rules = self.load()
        sheet, family = rules.sheet, re.sub("_[0-9]+$", "", self.id)
        return self.to_json() | {
            "roles": sheet.roles,
            "seats": seats_among(sheet.roles),
            "colours": rules.artist.design.colours,
            "is_hidden": sheet.has_hidden_information,
            "levels": list(bundled_levels(family)) if self.origin in ("bundled", "level") else [],
            "warnings": list(map(sheet.source.describe, sheet.problems[:20])),
        }


class Catalogue:
    """The games on offer, by their ids."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._bundled = {name: _bundled(name, "bundled", path) for name, path in bundled_games().items()}
        for game, path in bundled_games().items():
            self._bundled |= {name: _bundled(name, "level", path) for name in bundled_levels(game)}
        self._uploads: dict[str, Listing] = {}
        self._lock = threading.Lock()
        self._from_file = functools.lru_cache(maxsize=1024)(_from_file)
        self._from_text = functools.lru_cache(maxsize=_KEPT_RULES)(_from_text)

    def listings(self) -> list[Listing]:
        bundled = (listing for listing in self._bundled.values() if listing.origin == "bundled")
        return [*reversed(list(self._uploads.values())), *self._in_folder(), *bundled]

    def find(self, identity: str) -> Listing:
        if found := self._bundled.get(identity) or next((x for x in self.listings() if x.id == identity), None):
            return found
        raise Unknown(f"there is no game {printable(identity, 60)} here")

    def upload(self, file_name: str, content: bytes) -> Listing:
        """Raises a `RuleError` for faulty rules. Past the limit, the oldest upload is forgotten."""
        source = Source.from_text(text_of(content), printable(re.split(r"[/\\]", file_name)[-1], 80) or "upload.kif")
        rules = Rules(level_rulesheet(source) if is_map(source) else source)
        name = source.name.rpartition(".")[0] or source.name
        listing = Listing(_id("upload", name, source.text), name, "upload", _summary(source.text), lambda: rules)
        with self._lock:
            self._uploads[listing.id] = listing
            if len(self._uploads) > MAX_UPLOADS:
                del self._uploads[next(iter(self._uploads))]
        return listing

    def rules_in_record(self, name: str, kif: str) -> Rules:
        """A rulesheet of that name with the same rules comes first, as it may have hints beside it."""
        for listing in [*self._in_folder(), self._bundled.get(name)]:
            with contextlib.suppress(GGPError):
                if listing and listing.name == name and listing.load().sheet.kif == kif:
                    return listing.load()
        return self._from_text(kif)

    def _in_folder(self) -> list[Listing]:
        listings = []
        for path in sorted(self._folder.glob("[!.]*")) if self._folder else ():
            with contextlib.suppress(OSError, GGPError):
                if path.suffix.lower() in _SUFFIXES and path.is_file():
                    files = (path, path.with_suffix(".hints.toml"))
                    listings.append(self._from_file(path, *(x.stat().st_mtime_ns for x in files if x.exists())))
        return listings


def _bundled(name: str, origin: str, path: Path) -> Listing:
    """Its first line starts with its name, and may end with its levels. The page has those elsewhere."""
    summary = _summary(Source.from_file(path).text).partition(": ")[2].partition(" Levels ")[0]
    summary = summary[:1].upper() + summary[1:]
    return Listing(name, name, origin, summary, lambda: Rules(find_source(bundled_levels().get(name) or _whole(name))))


def _whole(name: str) -> Path:
    """By its path, since a file of the same name in the current folder would come before a bundled game."""
    return next(iter(bundled_levels(name).values()), bundled_games()[name])


def _from_file(path: Path, *_changed: int) -> Listing:
    summary = _summary(Source.from_file(path).text)
    return Listing(_id("file", path.name), path.stem, "folder", summary, lambda: Rules(find_source(path), path))


def _from_text(kif: str) -> Rules:
    return Rules(Source.from_text(kif, "the record's rules"))


def _summary(text: str) -> str:
    comment = re.match(r"[\s;]*;[ \t]*([^;\s].*)", text[:2000])
    return printable(comment[1].strip(" ;"), 160) if comment else ""


def _id(kind: str, *parts: str) -> str:
    return f"{kind}-{hashlib.sha256(repr(parts).encode('ascii', 'backslashreplace')).hexdigest()[:12]}"
