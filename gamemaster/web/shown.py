"""A match as a page gets it, whether it is on file or being played here."""

import dataclasses
import functools
import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from gamemaster.web.catalogue import Rules
from gamemaster.web.refusals import Forbidden, Unknown
from ggp import IllegalMoveError, RecordError, State
from ggp.internal import (
    UNKNOWN,
    MatchRecord,
    MatchView,
    best_moves,
    facts_of,
    finite,
    legal_moves,
    number_table,
    review_match,
)

Json = dict[str, Any]

_SECONDS_FOR_A_STEP, _SECONDS_FOR_A_MATCH, _MOST_MISTAKES = 0.25, 15.0, 5


class Shown(ABC):
    """A match that a page can look at."""

    replay: "Replay"

    @property
    @abstractmethod
    def revision(self) -> str:
        """It changes whenever `details` does."""

    @abstractmethod
    def details(self) -> Json: ...

    @abstractmethod
    def frame(self, step: int) -> Json:
        """The scene after so many joint moves, and the roles that have a choice there."""

    @abstractmethod
    def hint(self, step: int, seat: int) -> Json: ...

    @abstractmethod
    def record(self) -> MatchRecord:
        """The whole of it, for saving."""


class Replay:
    """The states of one match, worked out as far as they are asked for. Its record may grow."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._match = MatchView(rules.game, kept_states=None)
        self._lock = threading.Lock()
        self._choosers = functools.cache(self._find_choosers)

    def details(self, record: MatchRecord, viewer: int | None = None) -> Json:
        """With a `viewer`, nothing is worked out that this role could not know."""
        viewer = _only_known_seat(record) if viewer is None else viewer
        if len(record.roles) != len(self.rules.game.roles):
            raise RecordError("the record's roles are not those of its rules")
        steps = len(record.moves)
        columns = {name: number_table(record, name) for name in ("times", "values", "iterations")}
        return summary_of(record) | columns | {
            "colours": self.rules.artist.design.colours,
            "moves": record.moves,
            "opening": record.opening,
            "percepts": record.percepts,
            "errors": record.errors,
            "warnings": record.warnings,
            "choosers": self._all_choosers(record) if viewer is None else [[viewer]] * steps,
            "viewer": viewer,
            "playclock": finite(record.playclock),
            "startclock": finite(record.startclock),
            "has_hints": not self.rules.sheet.has_hidden_information,
        }  # fmt: skip

    def frame(self, record: MatchRecord, step: int, viewer: int | None = None) -> Json:
        if (seat := _only_known_seat(record) if viewer is None else viewer) is not None:
            self._check_step(record, step)
            seen = [percepts[seat] for percepts in record.percepts[:step]]
            scene = self.rules.artist.view(seat, seen, [moves[seat] for moves in record.moves[:step]])
            return {"scene": dataclasses.asdict(scene), "choosers": []}
        state = self._state(record, step)
        before, moves = (facts_of(self._match.states[step - 1]), record.moves[step - 1]) if step else (None, ())
        scene = self.rules.artist.scene(facts_of(state), before, moves)
        return {"scene": dataclasses.asdict(scene), "choosers": self._choosers(state)}

    def hint(self, record: MatchRecord, step: int, seat: int) -> Json:
        if self.rules.sheet.has_hidden_information:
            raise Forbidden("there are no hints where the state is hidden")
        if seat not in self._choosers(state := self._state(record, step)):
            raise Unknown("that role has no move to choose here")
        advice = best_moves(self.rules.fast_game, facts_of(state), seat)
        legal = legal_moves(self.rules.game, state)[seat]
        cells = {choice.move: choice.cells for choice in self.rules.artist.choices(facts_of(state), seat, legal)}
        return {"advice": [{**row._asdict(), "cells": cells[row.move]} for row in advice]}

    def analysis(self, record: MatchRecord) -> Json:
        """The values along a finished match, and its worst moves."""
        seconds = min(_SECONDS_FOR_A_STEP, _SECONDS_FOR_A_MATCH / (1 + len(record.moves)))
        found = review_match(self.rules.fast_game, record, seconds)
        mistakes = [mistake._asdict() for mistake in found.mistakes[:_MOST_MISTAKES]]
        return {"values": found.values, "mistakes": mistakes, "sees_all": self.rules.sheet.has_hidden_information}

    def _all_choosers(self, record: MatchRecord) -> list[Sequence[int]]:
        self._state(record, len(record.moves))
        return [self._choosers(state) for state in list(self._match.states)[: len(record.moves)]]

    def _find_choosers(self, state: State) -> list[int]:
        game = self.rules.game
        return [] if game.is_terminal(state) else [i for i, own in enumerate(legal_moves(game, state)) if len(own) > 1]

    def _state(self, record: MatchRecord, step: int) -> State:
        self._check_step(record, step)
        with self._lock:
            while (number := len(self._match.states)) <= step:
                self._choosers(self._match.state)  # The legal moves are needed twice, and are remembered only briefly.
                try:
                    self._match.follow(record.moves[number - 1])
                except IllegalMoveError as failure:
                    raise RecordError(f"step {number} does not fit the rules: {failure}") from None
        return self._match.states[step]

    def _check_step(self, record: MatchRecord, step: int) -> None:
        if not 0 <= step <= len(record.moves):
            raise Unknown(f"the match has no step {step}")


class Finished(Shown):
    """A record that is only in memory."""

    revision = "finished"

    def __init__(self, record: MatchRecord, rules: Rules) -> None:
        self._record, self.replay = record, Replay(rules)

    def details(self) -> Json:
        return self.replay.details(self._record)

    def frame(self, step: int) -> Json:
        return self.replay.frame(self._record, step)

    def hint(self, step: int, seat: int) -> Json:
        return self.replay.hint(self._record, step, seat)

    def record(self) -> MatchRecord:
        return self._record


def summary_of(record: MatchRecord) -> Json:
    """One line of a list. A match that a flaw of the rules ended has goals too."""
    is_scored = record.completed or bool(record.warnings)
    return {
        "game": record.game,
        "roles": record.roles,
        "players": record.players,
        "goals": record.goals if is_scored else None,
        "steps": len(record.moves),
        "started": str(record.started),
        "status": "finished" if is_scored else "stopped",
    }


def _only_known_seat(record: MatchRecord) -> int | None:
    """A player's own record of a game with hidden information has no other moves than its own."""
    if not any(UNKNOWN in moves for moves in record.moves):
        return None
    return next((seat for seat, move in enumerate(record.moves[0]) if move != UNKNOWN), 0)
