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
from gamemaster.matches.fixture import VIDEO_CLOCKS, Clocks, Fixture, GameRules, check_seating, seated
from gamemaster.matches.referee import Spectator
from gamemaster.matches.seeds import checked_seed
from gamemaster.web.catalogue import GameListing
from gamemaster.web.players import LEVELS, BrowserPlayer, Stopped, TakenBack, opponent
from gamemaster.web.refusals import OutOfTurn, Refusal, Unfinished
from gamemaster.web.replay import Replay
from gamemaster.web.shown import MatchInMemory
from gamemaster.web.summaries import Json, match_id, summary_of
from ggp import GGPError, LimitError, State, Term, Turn
from ggp.boards.artist import Artist
from ggp.core.game import facts_of
from ggp.core.observation import UNKNOWN
from ggp.core.traits import seats_among
from ggp.players.registry import HUMAN
from ggp.records.files import new_record_path, prepare_folder, write_record
from ggp.records.record import MatchRecord

_START_SECONDS = 1.0
MOST_FORCED_STEPS = 1000


class LiveMatch(MatchInMemory, Spectator):
    """A match that is played for a page.

    While a person plays a game with hidden information, it shows nobody more than that person knows.
    """

    def __init__(
        self, listing: GameListing, players: Sequence[str], level: str, out: Path | None, models: Path | None
    ) -> None:
        if level not in LEVELS:
            raise Refusal(f"the difficulty is one of {', '.join(LEVELS)}")
        self._listing = listing
        self._out = out
        self._models = models
        self._setup = {"game": listing.id, "players": players, "level": level}
        self._rules = listing.load()
        self._choosers: list[Sequence[int]] = []
        self._forced_states: set[State] = set()
        self._changes = itertools.count(1)
        self._revision = 0
        self._seats: dict[int, BrowserPlayer] = {}
        self._fixture = self._new_fixture(players, level)
        record = self._fixture.new_record(self._rules.roles)  # It stands in until the players are ready.
        record.score = 0 if self._rules.is_video else None
        self._shown = (record, Replay(self._rules))
        self.id = match_id(record)
        self._status = "starting"
        self._notes = list[str]()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="match", daemon=True)

    @property
    def is_running(self) -> bool:
        return self._status != "over"

    @property
    def _record(self) -> MatchRecord:
        return self._shown[0]

    @property
    def revision(self) -> str:
        return str(self._revision)

    def begin(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Ask the match to stop. A search that is under way ends with its clock."""
        self._stopping.set()
        for seat in self._seats.values():
            seat.leave()

    def wait(self, seconds: float) -> None:
        self._thread.join(seconds)

    def move(self, seat: int, step: int, move: str) -> None:
        if seat not in self._seats:
            raise OutOfTurn("no person has that seat")
        self._seats[seat].answer(step, move)

    def take_back(self, seat: int, step: int) -> None:
        """Go back to the last choice that a person has made."""
        if seat not in self._seats or self._last_choice() is None:
            raise OutOfTurn("there is no move to take back")
        self._seats[seat].take_back(step)

    def summary(self) -> Json:
        progress = self._progress()
        return summary_of(self.position()[0]) | progress

    def details(self) -> Json:
        turns = [turn for seat in self._seats.values() if (turn := seat.turn)]
        progress = self._progress()
        record, replay, viewer = self.position()
        is_current = [turn for turn in turns if list(map(list, turn.history)) == record.moves]
        return {
            **replay.details(record, viewer),
            **progress,
            "setup": self._setup,
            "humans": list(self._seats),
            "warnings": [*record.warnings, *self._notes],
            "prompt": self._prompt(is_current[0]) if is_current else None,
            "can_take_back": self._last_choice() is not None,
        }

    def position(self) -> tuple[MatchRecord, Replay, int | None]:
        is_secret = self.is_running and self._rules.has_hidden_information
        viewer = next(iter(self._seats), None) if is_secret else None
        record, replay = self._shown
        return record if viewer is None else _as_seen_by(viewer, record), replay, viewer

    def record(self) -> MatchRecord:
        if self.is_running:
            raise Unfinished
        return self._record

    def on_ready(self, record: MatchRecord) -> None:
        self._status = "running"
        if not self._fixture.opening:
            self._publish(record)

    def on_step(self, record: MatchRecord, choosers: Sequence[int]) -> None:
        """Publish a step.

        After a move is taken back, the earlier steps come again as an opening, and stay as they were.
        """
        steps = len(record.moves)
        if steps == len(self._fixture.opening):
            for name in ("times", "values", "iterations", "errors"):
                record[name][:] = self._record[name]
            record.opening = 0
        elif steps > len(self._fixture.opening):
            self._choosers.append(choosers)
            self._publish(record)
            self._stop_if_endless(has_choice=bool(choosers))

    def _publish(self, record: MatchRecord) -> None:
        """Give the pages a copy of the record, which the referee never touches."""
        own = dataclasses.replace(record, **{name: copy.copy(x) for name, x in vars(record).items()})
        self._shown = own, self._shown[1]
        self._note_change()
        if self._stopping.is_set():
            raise Stopped

    def _stop_if_endless(self, has_choice: bool) -> None:
        """Raise `LimitError` if forced moves go on and on. The referee then cuts the match off."""
        if has_choice or self._rules.is_video:  # That has a last tick.
            self._forced_states.clear()
            return
        record, replay = self._shown
        state = replay.state(record, len(record.moves))
        if state in self._forced_states:
            raise LimitError("it goes round in a circle, in which no role has a choice")
        if len(self._forced_states) == MOST_FORCED_STEPS:
            raise LimitError(f"no role has had a choice for {MOST_FORCED_STEPS:,} steps")
        self._forced_states.add(state)

    def _last_choice(self) -> int | None:
        """The step that a person can take back. There is none in real time, or where it has shown something hidden."""
        if self._rules.is_video or self._rules.has_hidden_information:
            return None
        steps = [step for step, seats in enumerate(self._choosers) if not self._seats.keys().isdisjoint(seats)]
        return steps[-1] if steps else None

    def _rewind(self) -> None:
        step = self._last_choice() or 0
        record = self._record
        kept = {name: record[name][:step] for name in ("moves", "percepts", "times", "values", "iterations")}
        record = dataclasses.replace(record, **kept, errors=[x for x in record.errors if x["step"] <= step])
        opening = tuple(tuple(map(Term, joint)) for joint in record.moves)
        self._fixture = dataclasses.replace(self._fixture, opening=opening)
        self._shown = (record, Replay(self._rules))
        del self._choosers[step:]
        self._forced_states.clear()
        self._note_change()

    def _progress(self) -> Json:
        """The match's status. Call it before reading the record, or a match could be over with an old record."""
        status = self._status
        return {"id": self.id, "is_hosted": True} | ({} if status == "over" else {"status": status, "goals": None})

    def _note_change(self) -> None:
        self._revision = next(self._changes)

    def _prompt(self, turn: Turn) -> Json:
        artist = self._rules.artist
        seat = turn.game.roles.index(turn.role)
        if turn.state is None:
            assert isinstance(artist, Artist)  # A video game hides nothing.
            choices = artist.blind_choices(seat, turn.all_percepts, [joint[seat] for joint in turn.history], turn.legal)
        else:
            choices = artist.choices(facts_of(turn.state), seat, turn.legal)
        return {"seat": seat, "step": len(turn.history), "choices": list(map(dataclasses.asdict, choices))}

    def _run(self) -> None:
        try:
            with MatchContext(shows_tracebacks=True) as context:
                while self.is_running:
                    referee = context.referee(self._fixture, self)
                    referee.record.id = self._record.id
                    referee.record.started = self._record.started
                    try:
                        self._finish(referee.run())  # The page need not wait for the players' processes to close.
                    except TakenBack:
                        self._rewind()
        except Stopped:
            pass
        except GGPError as failure:
            self._notes.append(str(failure))
        finally:
            if self.is_running:
                self._finish(self._record)

    def _finish(self, record: MatchRecord) -> None:
        if self._out and (record.moves or record.completed):
            try:
                prepare_folder(self._out)
                write_record(new_record_path(self._out, record, record.game), record)
            except GGPError as failure:
                logging.getLogger("ggp").warning("%s", failure)
                self._notes.append(f"the record was not saved: {failure}")
        self._shown = (record, self._shown[1])
        self._status = "over"
        self._note_change()

    def _new_fixture(self, players: Sequence[str], level: str) -> Fixture:
        rules = self._rules
        seats = seats_among(rules.roles)
        title = rules.game.name if rules.is_video else self._listing.name  # That of the level, as in other records.
        game = GameRules(title, rules.text, rules.digest, tuple(rules.roles[seat] for seat in seats))
        people = {place: BrowserPlayer(self._note_change) for place, name in enumerate(players) if name == HUMAN}
        if len(people) > 1 and rules.has_hidden_information:
            raise Refusal("two people cannot share one page in a game with hidden information")
        entrants = [
            seated(HUMAN, people[i]) if i in people else opponent(name, level, rules, self._models)
            for i, name in enumerate(players)
        ]
        check_seating(game, entrants)
        self._seats = {seats[place]: seat for place, seat in people.items()}
        clocks = VIDEO_CLOCKS if rules.is_video else Clocks(_START_SECONDS, LEVELS[level][1])
        return Fixture(f"match.{uuid.uuid4().hex[:12]}", game, tuple(entrants), clocks, checked_seed(None), None)


def _as_seen_by(viewer: int, record: MatchRecord) -> MatchRecord:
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
