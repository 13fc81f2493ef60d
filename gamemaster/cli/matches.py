"""`gamemaster match`."""

import dataclasses
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

from gamemaster.cli.commentary import Commentator
from gamemaster.matches.api import new_fixture, play
from gamemaster.matches.fixture import Fixture, seated
from gamemaster.matches.live_record import LiveRecord
from ggp import Game, LimitError
from ggp.boards.finding import artist_for
from ggp.boards.text import print_scene
from ggp.cli.shell import DONE, Arguments, print_json
from ggp.core.game import facts_of, traits_of
from ggp.core.traits import CHANCE
from ggp.hosting.match_view import MatchView
from ggp.hosting.spec import Address, Entrant
from ggp.players.human import Human
from ggp.records.record import MatchError, MatchRecord


def play_match(arguments: Arguments) -> int:
    """Run `gamemaster match`."""
    clocks = arguments.startclock, arguments.playclock
    fixture = new_fixture(
        arguments.game, arguments.players, *clocks, arguments.seed, arguments.scramble, arguments.after
    )
    rulesheet = Path(arguments.game)
    hinted = None if arguments.scramble else rulesheet
    players = [_at_the_terminal(player, hinted) if player.is_human else player for player in fixture.players]
    stream = sys.stderr if arguments.json else sys.stdout
    broadcast = _Broadcast(stream, fixture, arguments.out, arguments.debug)
    if not arguments.no_board:
        broadcast.draw_boards(rulesheet)
    try:
        record = play(dataclasses.replace(fixture, players=tuple(players)), arguments.out, broadcast, arguments.debug)
    finally:
        broadcast.close()
    broadcast.sum_up(record)
    if arguments.json:
        print_json(record.to_json())
    return DONE


def _at_the_terminal(player: Entrant, rulesheet: Path | None) -> Entrant:
    human = Human()
    human.rulesheet = rulesheet
    return seated(player.label, human)


class _Broadcast(Commentator):
    """The commentary with boards, and a live record. What is hidden from a person who plays is held back to the end."""

    def __init__(self, stream: TextIO, fixture: Fixture, out: Path | None, debug: bool) -> None:
        super().__init__(stream, debug)
        self._game = fixture.game.load()
        self._has_human = any(player.is_human for player in fixture.players)
        is_hidden = traits_of(self._game).has_hidden_information
        # A person is shown the board when asked for a move, and a video game has too many ticks.
        self._draws_each_step = not (self._has_human or fixture.game.is_video)
        self._is_secret = is_hidden and self._has_human
        # The seed would tell a person what chance does.
        self._shows_seed = not (self._has_human and (is_hidden or CHANCE in self._game.roles))
        could_peek = self._has_human or any(isinstance(player.source, Address) for player in fixture.players)
        self._live_record = LiveRecord(out) if out and not (is_hidden and could_peek) else None
        self._boards: _Boards | None = None
        self._choosers: list[Sequence[int]] = []

    def draw_boards(self, rulesheet: Path | None) -> None:
        self._boards = _Boards(self._game, rulesheet, self._stream)

    def on_ready(self, record: MatchRecord) -> None:
        self.introduce(record, with_seed=self._shows_seed)
        self._post(record)

    def on_step(self, record: MatchRecord, choosers: Sequence[int]) -> None:
        self._choosers.append(choosers)
        self._post(record)
        if not self._is_secret:
            super().on_step(record, choosers)
            if self._draws_each_step:
                self._draw(record)

    def on_strategy(self, role: str, explanation: str) -> None:
        if not self._is_secret:
            super().on_strategy(role, explanation)

    def on_error(self, error: MatchError) -> None:
        if not self._is_secret:
            super().on_error(error)

    def sum_up(self, record: MatchRecord) -> None:
        if self._is_secret:
            for role, explanation in record.strategies.items():
                super().on_strategy(role, explanation)
            for step, choosers in enumerate(self._choosers, 1):
                self.tell_step(record, step, choosers)
            for error in record.errors:
                super().on_error(error)
        if not self._draws_each_step:
            self._draw(record)
        super().sum_up(record)

    def close(self) -> None:
        if self._live_record:
            self._live_record.take_down()

    def _draw(self, record: MatchRecord) -> None:
        try:
            if self._boards:
                self._boards.draw(record)
        except LimitError as failure:
            self._boards = None
            self._say(f"The board is no longer drawn: {failure}")

    def _post(self, record: MatchRecord) -> None:
        if self._live_record:
            self._live_record.post(record)


class _Boards:
    def __init__(self, game: Game, rulesheet: Path | None, stream: TextIO) -> None:
        self._match = MatchView(game)
        self._artist = artist_for(game, rulesheet)
        self._stream = stream

    def draw(self, record: MatchRecord) -> None:
        """Draw the state that the record has reached."""
        match = self._match
        match.catch_up(record.moves)
        last = record.moves[-1] if record.moves else ()
        scene = self._artist.scene(facts_of(match.state), facts_of(match.states[0]), last)
        print_scene(scene, match.game.roles, self._stream, indent=6)
