"""All that the page can ask for. Its methods may take a while, so the routes call them in threads."""

import contextlib
import dataclasses
import json
import threading
import uuid
from collections.abc import Iterator, Sequence
from pathlib import Path

from gamemaster.web.archive import Archive
from gamemaster.web.catalogue import Catalogue
from gamemaster.web.foreign import from_ggp_base, is_from_ggp_base
from gamemaster.web.live import LiveMatch
from gamemaster.web.players import LEVELS, opponents
from gamemaster.web.refusals import OutOfTurn, Refusal, TooMany
from gamemaster.web.shown import Finished, Json, Shown
from ggp import RecordError
from ggp.internal import facts_of, printable, record_from_json, text_of

MAX_RUNNING = 4
_KEPT_MATCHES = 50
_CLOSING_SECONDS = 8.0


class WebApp:
    """The games, records and running matches of one server."""

    def __init__(self, folder: Path | None, models: Path | None = None) -> None:
        self.catalogue = Catalogue(folder)
        self.archive = Archive(folder, self.catalogue)
        self._folder = folder
        self._models = models
        self._matches: dict[str, Shown] = {}
        self._lock = threading.Lock()
        self._one_search = threading.Lock()

    def games(self) -> Json:
        return {"games": [listing.to_json() for listing in self.catalogue.listings()]}

    def game(self, identity: str) -> Json:
        listing = self.catalogue.find(identity)
        rules = listing.load()
        steps = rules.artist.design.sample.steps[:5]
        # A board that starts empty makes a poor picture, so there is also one from a few random moves on.
        states = {"scene": facts_of(rules.game.initial), "picture": steps[-1].before if steps else frozenset()}
        scenes = {name: dataclasses.asdict(rules.artist.scene(state)) for name, state in states.items()}
        return listing.details() | scenes | {"opponents": opponents(), "difficulties": list(LEVELS)}

    def records(self, most: int) -> Json:
        on_file, problems = self.archive.matches()
        tournaments, more_problems = self.archive.tournaments()
        matches = {summary["id"]: summary for summary in [*on_file, *(match.summary() for match in self._live())]}
        newest = sorted(matches.values(), key=lambda x: (x["status"] in ("starting", "running"), x["started"]))[::-1]
        return {
            "folder": self._folder and str(self._folder),
            "matches": newest[:most],
            "total": len(newest),
            "tournaments": tournaments,
            "problems": problems + more_problems,
        }

    def match(self, identity: str) -> Shown:
        return self._matches.get(identity) or self.archive.find(identity)

    def running_match(self, identity: str) -> LiveMatch:
        if not isinstance(match := self._matches.get(identity), LiveMatch):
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

    def open(self, file_name: str, content: bytes, game: str) -> Json:
        """A match file from the page. `game` has the rules, if the file has none."""
        name = printable(file_name, 80) or "the file"
        try:
            found = json.loads(text_of(content))
        except (ValueError, RecursionError):
            raise RecordError(f"{name} is not whole JSON") from None
        if not is_from_ggp_base(found):
            record = record_from_json(found, name)
            rules = self.catalogue.rules_in_record(record.game, record.rules)
        elif game:
            rules = (listing := self.catalogue.find(game)).load()
            record = from_ggp_base(found, listing.name, rules)
        else:
            raise Refusal(f"{name} is from ggp-base and has no rules: choose its rulesheet too")
        (match := Finished(record, rules)).details()  # Moves that do not fit the rules are refused now.
        with self._lock:
            self._keep(identity := uuid.uuid4().hex[:12], match)
        return {"id": identity}

    def hint(self, identity: str, step: int, seat: int) -> Json:
        with self._searching():
            return self.match(identity).hint(step, seat)

    def analysis(self, identity: str) -> Json:
        with self._searching():
            return (match := self.match(identity)).replay.analysis(match.record())

    def close(self) -> None:
        """Running matches are saved as far as they went."""
        for match in self._live():
            match.stop()
        for match in self._live():
            match.wait(_CLOSING_SECONDS)

    @contextlib.contextmanager
    def _searching(self) -> Iterator[None]:
        if not self._one_search.acquire(blocking=False):
            raise TooMany("another hint or analysis is being worked out")
        try:
            yield
        finally:
            self._one_search.release()

    def _live(self) -> list[LiveMatch]:
        return [match for match in list(self._matches.values()) if isinstance(match, LiveMatch)]

    def _keep(self, identity: str, match: Shown) -> None:
        self._matches[identity] = match
        idle = [key for key, x in self._matches.items() if not (isinstance(x, LiveMatch) and x.is_running)]
        for key in idle[:-_KEPT_MATCHES]:
            del self._matches[key]
