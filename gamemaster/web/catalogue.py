"""The games that a page may name: bundled, in the records folder, or uploaded. It names them by ids, never by paths."""

import contextlib
import functools
import glob
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from gamemaster.web.refusals import Refusal, Unknown
from gamemaster.web.rules import Rules, rules_from, summary_in
from gamemaster.web.summaries import hashed
from ggp import GGPError
from ggp.core.source import Source
from ggp.core.traits import seats_among
from ggp.gdl.maps import is_map, level_rulesheet
from ggp.library import bundled_games, bundled_levels, bundled_video_games, bundled_video_levels, find_source
from ggp.reasoner.loading import source_in
from ggp.runtime.storage import text_of
from ggp.vgdl.source import LEVEL_MARK, VgdlSource, from_one_text, is_vgdl
from ggp.wording import printable

MAX_UPLOAD_BYTES = 1_000_000
MAX_UPLOADS = 20
_SUFFIXES = (".kif", ".gdl", ".hrf", ".map")
_LEVEL = re.compile(r"_lvl[0-9]+\.txt$")
_KEPT_RULES = 16


class SentFile(NamedTuple):
    """A file that a page has sent."""

    name: str
    content: bytes

    def source(self) -> Source:
        return Source.from_text(text_of(self.content), printable(re.split(r"[/\\]", self.name)[-1], 80) or "upload.kif")


class GameListing:
    """A game in the catalogue. Its rules are read when first needed."""

    def __init__(
        self, identity: str, name: str, origin: str, summary: str, load: Callable[[], Rules], levels: Sequence[str] = ()
    ) -> None:
        self.id = identity
        self.name = name
        self.origin = origin
        self.summary = summary
        self.load = functools.cache(load)
        self._levels = levels

    def to_json(self) -> dict[str, Any]:
        return {"id": self.id, "name": self.name, "origin": self.origin, "summary": self.summary}

    def details(self) -> dict[str, Any]:
        rules = self.load()
        return self.to_json() | {
            "roles": rules.roles,
            "seats": seats_among(rules.roles),
            "colours": rules.artist.colours,
            "is_hidden": rules.has_hidden_information,
            "is_video": rules.is_video,
            "levels": self._levels,
            "about": rules.about if rules.is_video else rules.artist.about,
            "problems": rules.problems,
        }


class Catalogue:
    """The games on offer, by their ids."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._bundled = {
            listing.id: listing
            for game, path in sorted((bundled_games() | bundled_video_games()).items())
            for listing in _bundled(game, path, bundled_levels(game) | bundled_video_levels(game))
        }
        self._uploads: dict[str, GameListing] = {}
        self._lock = threading.Lock()
        self._from_file = functools.lru_cache(maxsize=1024)(_from_file)
        self._from_text = functools.lru_cache(maxsize=_KEPT_RULES)(_from_text)

    def listings(self) -> list[GameListing]:
        """The games, without their levels."""
        return [listing for listing in self._all() if listing.origin != "level"]

    def find(self, identity: str) -> GameListing:
        found = self._bundled.get(identity) or next((x for x in self._all() if x.id == identity), None)
        if found:
            return found
        if identity.startswith("upload-"):
            raise Unknown("that upload is no longer here: uploads are not saved, so upload it again")
        raise Unknown(f"there is no game {printable(identity, 60)} here")

    def upload(self, *files: SentFile) -> GameListing:
        """Add a game, in place of any upload of the same name. Past the limit, the oldest is forgotten."""
        listing = uploaded(*files)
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

    def rules_in_record(self, name: str, text: str) -> Rules:
        """The rules of a record. A listed game with that name and those rules is preferred, for its hints."""
        for listing in [*self._in_folder(), self._bundled.get(name)]:
            with contextlib.suppress(GGPError):
                if listing and listing.name == name and listing.load().text == text:
                    return listing.load()
        return self._from_text(text)

    def _all(self) -> list[GameListing]:
        return [*reversed(list(self._uploads.values())), *self._in_folder(), *self._bundled.values()]

    def _in_folder(self) -> list[GameListing]:
        listings = []
        for path in sorted(self._folder.glob("[!.]*")) if self._folder else ():
            with contextlib.suppress(OSError, GGPError):
                if path.suffix.lower() in (*_SUFFIXES, ".txt") and path.is_file() and not _LEVEL.search(path.name):
                    others = tuple(_files_with(path))
                    listings += self._from_file(path, others, *(x.stat().st_mtime_ns for x in (path, *others)))
        return listings


def uploaded(*files: SentFile) -> GameListing:
    """A rulesheet, a map or a video game that a page has sent. Raises an error if it cannot be played."""
    sources = sorted((file.source() for file in files), key=lambda source: not is_vgdl(source.text))
    source = _game_of(*sources)
    rules = rules_from(source)
    name = sources[-1].name.rpartition(".")[0] or sources[-1].name
    identity = _id("upload", name, *(source.text for source in sources))
    return GameListing(identity, name, "upload", summary_in(sources[0].text), lambda: rules)


def _game_of(first: Source, second: Source | None = None) -> Source:
    """The game in one file, or in the rules and the level of a video game."""
    has_rules_only = is_vgdl(first.text) and LEVEL_MARK not in first.text
    if second and has_rules_only and not is_vgdl(second.text):
        return VgdlSource.of(first, second)
    if second:
        raise Refusal("two files must be the rules of a video game in VGDL and one of its levels")
    if has_rules_only:
        raise Refusal(f"{first.name} has the rules of a video game: choose it together with one of its levels")
    if is_vgdl(first.text):
        return from_one_text(first)
    if _LEVEL.search(first.name) and "role" not in first.text.lower():
        raise Refusal(f"{first.name} is a level of a video game: choose it together with its rules")
    return level_rulesheet(first) if is_map(first) else first


def _bundled(game: str, path: Path, levels: dict[str, Path]) -> Iterator[GameListing]:
    """A bundled game and its levels. The summary is the game's first line, without the name and the levels."""
    summary = summary_in(Source.from_file(path).text).partition(": ")[2].partition(" Levels ")[0]
    summary = summary[:1].upper() + summary[1:]
    first = next(iter(levels.values()), path)
    for name, file in {game: first, **levels}.items():  # By its file: a name could find one in the current folder.
        load = functools.partial(_load, file, is_trusted=True)
        yield GameListing(name, name, "bundled" if name == game else "level", summary, load, list(levels))


def _files_with(path: Path) -> list[Path]:
    """The other files of a game in the folder: its hints, or its levels in the order of their numbers."""
    if path.suffix.lower() in _SUFFIXES:
        return [hints for hints in [path.with_suffix(".hints.toml")] if hints.exists()]
    found = path.parent.glob(f"{glob.escape(path.stem)}_lvl*{path.suffix}")
    levels = (level for level in found if level.stem.removeprefix(f"{path.stem}_lvl").isdecimal())
    return sorted(levels, key=lambda level: (len(level.name), level.name))


def _from_file(path: Path, others: Sequence[Path], *_changed: int) -> list[GameListing]:
    """The game in a file and its levels. A text file that has no rules in VGDL is no game."""
    text = Source.from_file(path).text
    is_text_file = path.suffix.lower() not in _SUFFIXES
    if is_text_file and not is_vgdl(text):
        return []
    levels = others if is_text_file and LEVEL_MARK not in text else []
    ids = [_id("file", level.name) for level in levels]

    def listing(file: Path, origin: str) -> GameListing:
        load = functools.partial(_load, file, is_trusted=False)
        return GameListing(_id("file", file.name), file.stem, origin, summary_in(text), load, ids)

    return [listing(path, "folder"), *(listing(level, "level") for level in levels)]


def _load(path: Path, is_trusted: bool) -> Rules:
    return rules_from(find_source(path), None if is_trusted else path, is_trusted=is_trusted)


def _from_text(text: str) -> Rules:
    return rules_from(source_in(text, "the record's rules"), is_trusted=True)


def _id(kind: str, *parts: str) -> str:
    return f"{kind}-{hashed(repr(parts))}"
