"""All that the page can ask for. Its methods may take a while, so the routes call them in threads."""

import dataclasses
import functools
import json
import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from gamemaster.playtests.api import USUAL_SECONDS
from gamemaster.web.archive import Archive
from gamemaster.web.catalogue import Catalogue, SentFile, uploaded
from gamemaster.web.foreign import from_ggp_base, is_from_ggp_base
from gamemaster.web.index import Folder, RecordIndex
from gamemaster.web.live import LiveMatch
from gamemaster.web.players import LEVELS, opponents
from gamemaster.web.refusals import OutOfTurn, Refusal, TooMany, Unknown
from gamemaster.web.replay import Replay
from gamemaster.web.searching import search
from gamemaster.web.shown import MatchInMemory, OpenedMatch, ShownMatch
from gamemaster.web.standings import Standings
from gamemaster.web.summaries import Json, hashed
from gamemaster.web.tasks import Tasks
from ggp import GGPError, RecordError
from ggp.records.files import record_from_json
from ggp.records.record import recorded_rules
from ggp.runtime.storage import text_of
from ggp.vgdl.source import needs_gdl
from ggp.wording import printable

MAX_RUNNING = 4
_KEPT_MATCHES = 50
_MOST_PROBLEMS = 200
_LATEST = 15
_CLOSING_SECONDS = 8.0


class WebApp:
    """The games, records and running matches of one server."""

    def __init__(self, folder: Path | None, models: Path | None = None) -> None:
        self.catalogue = Catalogue(folder)
        self._index = RecordIndex(folder)
        self._standings = Standings()
        self._archive = Archive(self._index, self.catalogue)
        self._folder = folder
        self._models = models
        self._matches: dict[str, MatchInMemory] = {}
        self._lock = threading.Lock()
        self._tasks = Tasks()
        self._is_closing = threading.Event()
        threading.Thread(target=self._index.read_all, args=[self._is_closing], name="index", daemon=True).start()

    def games(self) -> Json:
        return {"games": [listing.to_json() for listing in self.catalogue.listings()]}

    def game(self, identity: str) -> Json:
        listing = self.catalogue.find(identity)
        rules = listing.load()
        scenes = {
            "scene": dataclasses.asdict(rules.first_scene()),
            "picture": dataclasses.asdict(rules.artist.picture()),
        }
        players = {"opponents": opponents(rules, self._models), "difficulties": list(LEVELS)}
        return listing.details() | scenes | players

    def check(self, identity: str) -> Json:
        """All that `ggp check` finds."""
        return {"problems": self.catalogue.find(identity).load().all_problems}

    def records(self, query: Mapping[str, str]) -> Json:
        """The matches that fit a search, the tournaments, and what is wrong with the files that cannot be listed."""
        folders = self._index.folders()
        contents = self._index.contents(folders)
        tournaments = []
        self._archive.note(contents)
        played = Counter(match["tournament"]["id"] for match in contents.matches.values() if match["tournament"])
        problems = list(contents.problems)
        for folder in (folder for folder in folders if folder.is_tournament):
            try:
                count = len(folder.stamps) if contents.unread else played[folder.id]
                tournaments.append(self._standings.summary(folder, count))
            except GGPError as failure:
                problems.append(str(failure))
        matches = contents.matches | {key: match.summary() for key, match in self._matches.copy().items()}
        return search(matches.values(), query) | {
            "folder": self._folder and str(self._folder),
            "tournaments": sorted(tournaments, key=lambda tournament: -tournament["changed"]),
            "problems": problems[:_MOST_PROBLEMS],
            "problem_count": len(problems),
            "unread": contents.unread,
        }

    def tournament(self, identity: str) -> Json:
        """A tournament's report, with its latest matches."""
        folder = self._tournament_folder(identity)
        contents = self._index.contents([folder])
        latest = search(contents.matches.values(), {"tournament": identity})["matches"][:_LATEST]
        return self._standings.details(folder) | {"matches": latest}

    def plots(self, identity: str) -> Json:
        return self._standings.plots(self._tournament_folder(identity))

    def match(self, identity: str) -> ShownMatch:
        return self._matches.get(identity) or self._archive.find(identity)

    def running_match(self, identity: str) -> LiveMatch:
        match = self._matches.get(identity)
        if not isinstance(match, LiveMatch):
            raise OutOfTurn("that match is not being played here")
        return match

    def start(self, game: str, players: Sequence[str], level: str) -> Json:
        match = LiveMatch(self.catalogue.find(game), players, level, self._folder, self._models)
        with self._lock:
            if sum(other.is_running for other in self._live()) >= MAX_RUNNING:
                raise TooMany(f"{MAX_RUNNING} matches are running, which is the limit")
            self._keep(match.id, match)
            match.begin()
        return {"id": match.id}

    def open(self, file_name: str, content: bytes, game: str, rulesheet: SentFile | None) -> Json:
        """Open a match file from the page. One without rules takes those of `rulesheet`, or else of `game`."""
        name = printable(file_name, 80) or "the file"
        doubts = list[str]()
        try:
            found = json.loads(text_of(content))
        except (ValueError, RecursionError):
            raise RecordError(f"{name} is not whole JSON") from None
        if not is_from_ggp_base(found):
            record = record_from_json(found, name)
            rules = self.catalogue.rules_in_record(record.game, recorded_rules(record))
        elif rulesheet or game:
            listing = uploaded(rulesheet) if rulesheet else self.catalogue.find(game)
            rules = listing.load()
            if rules.is_video:
                raise needs_gdl("a match of ggp-base", listing.name)
            record, doubts = from_ggp_base(found, listing.name, rules.game)
        else:
            raise Refusal(f"{name} is from ggp-base and has no rules: choose its rulesheet too")
        match = OpenedMatch(record, Replay(rules), doubts)
        match.details()  # Moves that do not fit the rules are refused now.
        with self._lock:
            self._keep(match.id, match)
        return {"id": match.id}

    def hint(self, identity: str, step: int, seat: int) -> Json:
        with self._tasks.searching():
            return self.match(identity).hint(step, seat, self._models)

    def analysis(self, identity: str, *, begins: bool) -> Json:
        """How far the analysis of a finished match is. It is kept for as long as the match has the same moves."""
        match = self.match(identity)
        record = match.record()
        replay = match.position()[1]
        replay.check_for_analysis()
        key = ("analysis", hashed(repr((record.rules_hash, record.moves, record.opening))))
        work = functools.partial(replay.analysis, record, self._models)
        return self._tasks.start(key, work) if begins else self._tasks.status(key)

    def playtest(self, identity: str, seconds: int | None = None) -> Json:
        """How far the playtest of a game's present rules is. With `seconds`, one is begun."""
        listing = self.catalogue.find(identity)
        key = ("playtest", identity, listing.load().digest)
        if seconds is None:
            return self._tasks.status(key)
        if not 0 < seconds <= USUAL_SECONDS:
            raise Refusal(f"a playtest on the page takes up to {USUAL_SECONDS} s")
        return self._tasks.start(key, functools.partial(listing.load().playtest, listing.name, seconds))

    def close(self) -> None:
        """Stop the running matches, which are saved as far as they went."""
        self._is_closing.set()
        for match in self._live():
            match.stop()
        for match in self._live():
            match.wait(_CLOSING_SECONDS)

    def _tournament_folder(self, identity: str) -> Folder:
        for folder in self._index.folders():
            if folder.is_tournament and folder.id == identity:
                return folder
        raise Unknown("there is no such tournament in the folder; it may have been moved or deleted")

    def _live(self) -> list[LiveMatch]:
        return [match for match in list(self._matches.values()) if isinstance(match, LiveMatch)]

    def _keep(self, identity: str, match: MatchInMemory) -> None:
        self._matches[identity] = match
        idle = [key for key, x in self._matches.items() if not x.is_running]
        for key in idle[:-_KEPT_MATCHES]:
            del self._matches[key]
