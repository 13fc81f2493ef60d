"""A match that this server referees, in a thread of its own."""

import copy
import dataclasses
import itertools
import logging
import threading
import uuid
from collections.abc import Sequence
from pathlib import Path

from gamemaster.matches.context import MatchContext
from gamemaster.matches.fixture import Clocks, Fixture, GameRules, check_seating, checked_seed, seated
from gamemaster.matches.referee import Spectator
from gamemaster.web.archive import match_id
from gamemaster.web.catalogue import Listing
from gamemaster.web.players import LEVELS, BrowserPlayer, Stopped, opponent
from gamemaster.web.refusals import OutOfTurn, Refusal, Unfinished
from gamemaster.web.shown import Json, Replay, Shown, summary_of
from ggp import GGPError, Turn
from ggp.internal import (
    HUMAN,
    UNKNOWN,
    MatchRecord,
    facts_of,
    new_record_path,
    prepare_folder,
    seats_among,
    write_record,
)

_START_SECONDS = 1.0


class LiveMatch(Shown, Spectator):
    """A match that is played for a page.

    While a person plays a game with hidden information, it shows nobody more than that person knows.
    """

    def __init__(
        self, listing: Listing, players: Sequence[str], level: str, out: Path | None, models: Path | None
    ) -> None:
        if level not in LEVELS:
            raise Refusal(f"the difficulty is one of {', '.join(LEVELS)}")
        self._listing, self._out, self._models = listing, out, models
        self._setup = {"game": listing.id, "players": players, "level": level}
        self._rules = listing.load()
        self.replay = Replay(self._rules)
        self._changes, self._revision = itertools.count(1), 0
        self._seats: dict[int, BrowserPlayer] = {}
        self._fixture = self._new_fixture(players, level)
        self._record = self._fixture.new_record(self._rules.sheet.roles)  # It stands in until the players are ready.
        self.id = match_id(self._record)
        self._status, self._notes = "starting", list[str]()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="match", daemon=True)

    @property
    def is_running(self) -> bool:
        return self._status != "over"

    @property
    def revision(self) -> str:
        return str(self._revision)

    def begin(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """A search that is under way ends with its clock."""
        self._stopping.set()
        for seat in self._seats.values():
            seat.leave()

    def wait(self, seconds: float) -> None:
        self._thread.join(seconds)

    def move(self, seat: int, step: int, move: str) -> None:
        if seat not in self._seats:
            raise OutOfTurn("no person has that seat")
        self._seats[seat].answer(step, move)

    def summary(self) -> Json:
        progress = self._progress()
        return summary_of(self._visible(self._viewer)) | progress

    def details(self) -> Json:
        turns = [turn for seat in self._seats.values() if (turn := seat.turn)]
        progress, viewer = self._progress(), self._viewer
        record = self._visible(viewer)
        return {
            **self.replay.details(record, viewer),
            **progress,
            "setup": self._setup,
            "humans": list(self._seats),
            "warnings": [*record.warnings, *self._notes],
            "prompt": next((self._prompt(turn) for turn in turns if len(turn.history) == len(record.moves)), None),
        }

    def frame(self, step: int) -> Json:
        viewer = self._viewer
        return self.replay.frame(self._visible(viewer), step, viewer)

    def hint(self, step: int, seat: int) -> Json:
        return self.replay.hint(self._visible(self._viewer), step, seat)

    def record(self) -> MatchRecord:
        if self.is_running:
            raise Unfinished
        return self._record

    def on_ready(self, record: MatchRecord) -> None:
        self._status = "running"
        self._publish(record)

    def on_step(self, record: MatchRecord, choosers: Sequence[int]) -> None:
        self._publish(record)

    def _publish(self, record: MatchRecord) -> None:
        """Pages read a copy, which the referee never touches."""
        self._record = dataclasses.replace(record, **{name: copy.copy(x) for name, x in vars(record).items()})
        self._note_change()
        if self._stopping.is_set():
            raise Stopped

    def _progress(self) -> Json:
        """Read it before the record, so that a match is never called over with a record that is behind."""
        status = self._status
        return {"id": self.id, "is_hosted": True} | ({} if status == "over" else {"status": status, "goals": None})

    def _note_change(self) -> None:
        self._revision = next(self._changes)

    @property
    def _viewer(self) -> int | None:
        return next(iter(self._seats), None) if self.is_running and self._rules.sheet.has_hidden_information else None

    def _visible(self, viewer: int | None) -> MatchRecord:
        record = self._record
        if viewer is None:
            return record
        return dataclasses.replace(
            record,
            moves=[[move if i == viewer else UNKNOWN for i, move in enumerate(joint)] for joint in record.moves],
            percepts=[[seen if i == viewer else [] for i, seen in enumerate(step)] for step in record.percepts],
            times=[],
            values=[],
            iterations=[],
            errors=[],
            warnings=[],
        )

    def _prompt(self, turn: Turn) -> Json:
        artist, seat = self._rules.artist, turn.game.roles.index(turn.role)
        if turn.state is None:
            choices = artist.blind_choices(seat, turn.all_percepts, [joint[seat] for joint in turn.history], turn.legal)
        else:
            choices = artist.choices(facts_of(turn.state), seat, turn.legal)
        return {"seat": seat, "step": len(turn.history), "choices": list(map(dataclasses.asdict, choices))}

    def _run(self) -> None:
        record = None
        try:
            with MatchContext(shows_tracebacks=True) as context:
                record = (referee := context.referee(self._fixture, self)).record
                record.started = self._record.started  # It is part of the id.
                referee.run()
                self._finish(record)  # Before the players' processes are closed, which takes a moment.
        except Stopped:
            pass
        except GGPError as failure:
            self._notes.append(str(failure))
        finally:
            if self.is_running:
                self._finish(record or self._record)

    def _finish(self, record: MatchRecord) -> None:
        if self._out and (record.moves or record.completed):
            try:
                prepare_folder(self._out)
                write_record(new_record_path(self._out, record, record.game), record)
            except GGPError as failure:
                logging.getLogger("ggp").warning("%s", failure)
                self._notes.append(f"the record was not saved: {failure}")
        self._record, self._status = record, "over"
        self._note_change()

    def _new_fixture(self, players: Sequence[str], level: str) -> Fixture:
        sheet = self._rules.sheet
        seats = seats_among(sheet.roles)
        game = GameRules(self._listing.name, sheet.kif, sheet.digest, tuple(sheet.roles[seat] for seat in seats))
        people = {place: BrowserPlayer(self._note_change) for place, name in enumerate(players) if name == HUMAN}
        if len(people) > 1 and sheet.has_hidden_information:
            raise Refusal("two people cannot share one page in a game with hidden information")
        entrants = [
            seated(HUMAN, people[i]) if i in people else opponent(name, level, self._models)
            for i, name in enumerate(players)
        ]
        check_seating(game, entrants)
        self._seats = {seats[place]: seat for place, seat in people.items()}
        clocks = Clocks(_START_SECONDS, LEVELS[level][1])
        return Fixture(f"match.{uuid.uuid4().hex[:12]}", game, tuple(entrants), clocks, checked_seed(None), None)
