"""`MatchContext`, which keeps its games built and its players' processes alive from one match to the next."""

import random
from collections import Counter
from collections.abc import Hashable
from typing import Self, cast

from gamemaster.matches.fixture import Fixture
from gamemaster.matches.referee import PreparedGame, Referee, Spectator
from ggp import Player
from ggp.gdl.scramble import scrambled_names, scrambled_text
from ggp.hosting.factories import BuiltInFactory, PlayerFactory
from ggp.hosting.in_process import DebugRunner, DirectRunner, ThreadRunner
from ggp.hosting.runner import Runner
from ggp.hosting.spec import Address
from ggp.hosting.supervisor import WorkerRunner
from ggp.hosting.tracebacks import SeenTracebacks
from ggp.protocol.remote import RemoteRunner
from ggp.reasoner.background import BackgroundBuild
from ggp.reasoner.game import rules_of
from ggp.reasoner.packing import PackedGame, unpack_game


class MatchContext:
    """Makes referees. With `debug`, users' own players run on the calling thread."""

    def __init__(self, *, debug: bool = False, shows_tracebacks: bool = False) -> None:
        self._debug = debug
        self._shown = SeenTracebacks() if shows_tracebacks else None
        self._games: dict[tuple[PackedGame, int | None], PreparedGame] = {}
        self._runners: dict[tuple[Hashable, int], Runner] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def referee(self, fixture: Fixture, spectator: Spectator) -> Referee:
        """The referee of a match. This does all the slow work that must not be on a clock."""
        runners = []
        new = []
        seated = Counter[Hashable]()
        for source in (player.source for player in fixture.players):
            identity = id(source) if isinstance(source, Player) else cast(Hashable, source)
            key = (identity, seated[identity])
            if key not in self._runners:
                self._runners[key] = _new_runner(source, self._debug)
                new.append(self._runners[key])
            runners.append(self._runners[key])
            seated[identity] += 1
        game_key = (fixture.game.packed, fixture.scramble_seed)
        if game_key not in self._games:
            self._games[game_key] = _prepare(fixture)
        for runner in new:  # They have been starting side by side.
            runner.await_player()
        return Referee(fixture, self._games[game_key], runners, spectator, self._shown)

    def close(self) -> None:
        for prepared in self._games.values():
            prepared.build.cancel()
        while self._runners:
            self._runners.popitem()[1].close()
        while self._games:
            self._games.popitem()[1].build.wait(1)


def _new_runner(source: Address | PlayerFactory | Player, debug: bool) -> Runner:
    if isinstance(source, Address):
        return RemoteRunner(source)
    if isinstance(source, Player):
        return DebugRunner(lambda: source) if debug else ThreadRunner(source)
    if debug and not isinstance(source, BuiltInFactory):
        return DebugRunner(source.create)
    if isinstance(source, BuiltInFactory) and not (source.options.is_clocked or source.keeps_the_clock):
        return DirectRunner(source.create)
    return WorkerRunner(source)


def _prepare(fixture: Fixture) -> PreparedGame:
    game = fixture.game.load()
    names = {}
    if fixture.scramble_seed is not None:
        rng = random.Random(f"scramble {fixture.scramble_seed}")
        sheet = rules_of(game)
        names = scrambled_names(sheet, rng)
        game = unpack_game(scrambled_text(sheet, names, rng))
    return PreparedGame(BackgroundBuild(game), {new: old for old, new in names.items()})
