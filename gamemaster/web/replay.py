"""The positions of a match, as a page gets them."""

import contextlib
import functools
import threading
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path

from gamemaster.web.players import description_of
from gamemaster.web.refusals import Forbidden, Unknown
from gamemaster.web.rules import Rules
from gamemaster.web.summaries import Json, summary_of
from ggp import GGPError, IllegalMoveError, RecordError, State, Term
from ggp.analysis.api import review_match
from ggp.analysis.hints import advice_for, quick_analysis
from ggp.authoring.explain import facts_behind_the_end
from ggp.boards.artist import Artist
from ggp.boards.scene import Scene
from ggp.core.game import facts_of, legal_moves, state_of
from ggp.core.observation import UNKNOWN, Observation
from ggp.core.traits import seats_among
from ggp.evaluation.models.folder import Found
from ggp.hosting.match_view import MatchView
from ggp.players.registry import HUMAN
from ggp.records.record import MatchRecord, finite, is_one_sided, number_table
from ggp.search.hidden.knowledge import KnowledgeTracker

_SECONDS_FOR_A_STEP = 0.25
_SECONDS_FOR_A_MATCH = 15.0
_MOST_MISTAKES = 5
_CELLS_OF_A_LINE = range(3, 9)


class Replay:
    """The states of one match, worked out as far as they are asked for. Its record may grow, but not change."""

    def __init__(self, rules: Rules, *, is_fast: bool = False) -> None:
        """With `is_fast`, the match is followed on the circuit, which takes a while to build."""
        self._game = rules.fast_game if is_fast else rules.game
        self.rules = rules
        self.id = uuid.uuid4().hex[:12]
        """When this changes, a page knows that the frames it has may be of another match."""
        self._match = MatchView(self._game, kept_states=None)
        self._lock = threading.Lock()
        self._choosers = functools.cache(self._find_choosers)
        self._knowledge = functools.cache(lambda seat: KnowledgeTracker(rules.fast_game, seat))

    def details(self, record: MatchRecord, viewer: int | None = None) -> Json:
        """All that a page shows of a match but its frames. With a `viewer`, it has only what that role could know."""
        viewer = _only_known_seat(record) if viewer is None else viewer
        artist = self.rules.artist
        if len(record.roles) != len(self.rules.game.roles):
            raise RecordError("the record's roles are not those of its rules")
        specs = record.player_specs if isinstance(record.player_specs, list) else []
        return {
            **summary_of(record),
            **{name: number_table(record, name) for name in ("times", "values", "iterations")},
            **{name: record[name] for name in ("moves", "opening", "percepts", "errors", "warnings")},
            "told": [
                [" ".join(self._told(record, step, seat)) for seat in range(len(record.roles))]
                for step in range(1, len(record.percepts) + 1)
            ],
            "has_people": HUMAN in specs,
            "person": _only_person(record) if viewer is None else viewer,
            "replay": self.id,
            "about": self.rules.about,
            "descriptions": [description_of(str(spec)) for spec in specs],
            "colours": artist.colours,
            "choosers": self._all_choosers(record) if viewer is None else [[viewer]] * len(record.moves),
            "viewer": viewer,
            "playclock": finite(record.playclock),
            "startclock": finite(record.startclock),
            "has_hints": self.rules.can_be_analysed and not self.rules.has_hidden_information,
            "has_analysis": self.rules.can_be_analysed,
        }

    def frame(self, record: MatchRecord, step: int, viewer: int | None = None) -> Json:
        seat = _only_known_seat(record) if viewer is None else viewer
        if seat is not None:
            return self._view(record, step, seat)
        state = self.state(record, step)
        before, moves = (facts_of(self._match.states[step - 1]), record.moves[step - 1]) if step else (None, ())
        scene = self.rules.artist.scene(facts_of(state), before, moves)
        frame = {"replay": self.id, "scene": scene, "choosers": self._choosers(state), "line": self._line(state, scene)}
        person = _only_person(record) if self.rules.has_hidden_information else None
        return frame if person is None else frame | {"told": self._told(record, step, person)}

    def hint(self, record: MatchRecord, step: int, seat: int, models: Path | None) -> Json:
        if self.rules.has_hidden_information:
            raise Forbidden("there are no hints where the state is hidden")
        self.check_for_analysis()
        state = self.state(record, step)
        if seat not in self._choosers(state):
            raise Unknown("that role has no move to choose here")
        analysis = quick_analysis(self.rules.fast_game, facts_of(state), self._model(models))
        advice = advice_for(self.rules.game.roles[seat], analysis)
        cells = self._cells_of_moves(state, seat)
        rows = [{**row._asdict(), "cells": cells[row.move]} for row in advice]
        return {"advice": rows, "model": analysis.model and analysis.model.name}

    def analysis(self, record: MatchRecord, models: Path | None, on_progress: Callable[[float], None]) -> Json:
        """The values along a finished match, and its worst moves, each with the cells of a better one."""
        game = self.rules.fast_game
        seconds = min(_SECONDS_FOR_A_STEP, _SECONDS_FOR_A_MATCH / (1 + len(record.moves)))
        found = review_match(game, record, seconds, model=self._model(models), on_progress=on_progress)
        mistakes = []
        for mistake in sorted(found.mistakes, key=lambda mistake: mistake != found.decisive)[:_MOST_MISTAKES]:
            cells = self._cells_of_moves(self.state(record, mistake.step - 1), game.roles.index(mistake.role))
            more = {"is_decisive": mistake == found.decisive, "cells": cells[mistake.better]}
            mistakes.append(mistake._asdict() | more)
        return {
            "values": found.values,
            "mistakes": mistakes,
            "unsure": found.unsure,
            "sees_all": self.rules.has_hidden_information,
            "model": found.model and found.model.name,
        }

    def state(self, record: MatchRecord, step: int) -> State:
        _check_step(record, step)
        with self._lock:
            while (number := len(self._match.states)) <= step:
                self._choosers(self._match.state)  # The legal moves are needed twice, and are remembered only briefly.
                try:
                    self._match.follow(record.moves[number - 1])
                except IllegalMoveError as failure:
                    raise RecordError(f"step {number} does not fit the rules: {failure}") from None
        return self._match.states[step]

    def check_for_analysis(self) -> None:
        if not self.rules.can_be_analysed:
            raise Forbidden("the page does not analyse a video game that has chance")

    def _cells_of_moves(self, state: State, seat: int) -> dict[str, Sequence[str]]:
        legal = legal_moves(self.rules.game, state)[seat]
        return {choice.move: choice.cells for choice in self.rules.artist.choices(facts_of(state), seat, legal)}

    def _told(self, record: MatchRecord, step: int, seat: int) -> list[str]:
        """What a role has seen of the joint move that led to a step, in words."""
        artist = self.rules.artist
        seen = record.percepts[step - 1][seat] if 0 < step <= len(record.percepts) else ()
        return artist.words.of_percepts(record.roles[seat], seen) if isinstance(artist, Artist) else []

    def _model(self, models: Path | None) -> Found | None:
        """The model to search with. There is none for a game whose circuit could not be built in time."""
        return self.rules.model_in(models) if self.rules.fast_game.engine == "circuit" else None

    def _view(self, record: MatchRecord, step: int, seat: int) -> Json:
        """The frame of a role that does not see the state, made from its own moves and percepts alone."""
        _check_step(record, step)
        artist = self.rules.artist
        if not isinstance(artist, Artist):
            raise RecordError("the record lacks some moves, though a video game hides none")
        moves = [joint[seat] for joint in record.moves[:step]]
        seen = [tuple(map(Term, percepts[seat])) for percepts in record.percepts[:step]] or [()] * step
        observations = [Observation(Term(move), percepts) for move, percepts in zip(moves, seen, strict=False)]
        ends = step == len(record.moves) and (record.completed or bool(record.warnings)) and not record.truncated
        with self._lock:
            known = self._knowledge(seat).after(observations, ends=ends)
        return {
            "replay": self.id,
            "scene": artist.view(seat, seen, moves, known),
            "choosers": [],
            "line": [],
            "told": self._told(record, step, seat),
            "is_partial": not known.is_complete,
        }

    def _line(self, state: State, scene: Scene) -> list[str]:
        """The cells of the few pieces that have ended the game, such as three in a row."""
        if self.rules.is_video or not self._game.is_terminal(state):
            return []
        with contextlib.suppress(GGPError):
            facts = facts_behind_the_end(self.rules.game, state_of(self.rules.game, facts_of(state)))
            cells = sorted({piece.cell for piece in scene.pieces if piece.fact in facts})
            return cells if len(cells) in _CELLS_OF_A_LINE else []
        return []

    def _all_choosers(self, record: MatchRecord) -> list[Sequence[int]]:
        self.state(record, len(record.moves))
        return [self._choosers(state) for state in list(self._match.states)[: len(record.moves)]]

    def _find_choosers(self, state: State) -> list[int]:
        game = self._game
        if game.is_terminal(state):
            return []
        if self.rules.is_video:  # The rolls of chance mean nothing to a reader.
            return list(seats_among(game.roles))
        return [seat for seat, own in enumerate(legal_moves(game, state)) if len(own) > 1]


def _check_step(record: MatchRecord, step: int) -> None:
    if not 0 <= step <= len(record.moves):
        raise Unknown(f"the match has no step {step}")


def _only_known_seat(record: MatchRecord) -> int | None:
    if not is_one_sided(record):
        return None
    return next((seat for seat, move in enumerate(record.moves[0]) if move != UNKNOWN), 0)


def _only_person(record: MatchRecord) -> int | None:
    specs = record.player_specs if isinstance(record.player_specs, list) else []
    return specs.index(HUMAN) if specs.count(HUMAN) == 1 and len(specs) == len(record.roles) else None
