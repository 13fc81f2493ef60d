"""`MatchContext`, which keeps its games built and its players' processes alive from one match to the next."""

import random
from collections.abc import Hashable, Sequence
from typing import Self, cast

import psutil

from gamemaster.matches.fixture import Fixture
from gamemaster.matches.referee import PreparedGame, Referee, Spectator
from ggp import Player, PlayerError
from ggp.gdl.scramble import scrambled_names, scrambled_text
from ggp.hosting.confinement import Limits
from ggp.hosting.factories import BuiltInFactory, MissingFactory, PlayerFactory
from ggp.hosting.in_process import DebugRunner, DirectRunner, ThreadRunner
from ggp.hosting.runner import Fault, Runner
from ggp.hosting.spec import Address, Entrant
from ggp.hosting.supervisor import WorkerRunner
from ggp.hosting.tracebacks import SeenTracebacks
from ggp.protocol.remote import RemoteRunner
from ggp.reasoner.background import BackgroundBuild
from ggp.reasoner.game import rules_of
from ggp.reasoner.packing import PackedGame, unpack_game

_SPARE_BYTES = 1 << 30

_Key = tuple[Hashable, int]
"""A player, and which of its seats in a match this is."""


class MatchContext:
    """Makes referees. With `debug`, users' own players run on the calling thread."""

    def __init__(self, *, debug: bool = False, shows_tracebacks: bool = False) -> None:
        self._debug = debug
        self._shown = SeenTracebacks() if shows_tracebacks else None
        self._games: dict[tuple[PackedGame, int | None], PreparedGame] = {}
        self._runners: dict[_Key, Runner] = {}
        self._starting: set[_Key] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def referee(self, fixture: Fixture, spectator: Spectator) -> Referee:
        """The referee of a match. This does all the slow work that must not be on a clock."""
        keys = self._seat(fixture.players, fixture.conduct.limits)
        game_key = (fixture.game.packed, fixture.scramble_seed)
        if game_key not in self._games:
            self._games[game_key] = _prepare(fixture)
        runners: list[Runner | Fault] = []
        for player, key in zip(fixture.players, keys, strict=True):  # They have been starting side by side.
            try:
                runners.append(self._ready(player, key))
            except PlayerError as failure:
                if not (fixture.conduct.forfeit_missing or isinstance(player.source, MissingFactory)):
                    raise
                runners.append(Fault("connection", str(failure)))
        return Referee(fixture, self._games[game_key], runners, spectator, self._shown)

    def audition(self, player: Entrant, limits: Limits | None) -> None:
        """Create a player, and keep it for its matches. Raises `PlayerError` with the reason why it cannot play."""
        (key,) = self._seat([player], limits)
        self._ready(player, key).check_presence()

    def close(self) -> None:
        for prepared in self._games.values():
            prepared.build.cancel()
        while self._runners:
            self._runners.popitem()[1].close()
        while self._games:
            self._games.popitem()[1].build.wait(1)

    def _seat(self, players: Sequence[Entrant], limits: Limits | None) -> list[_Key]:
        """Start a runner for each player that has none, and return the keys of all."""
        keys: list[_Key] = []
        for player in players:
            identity = id(player.source) if isinstance(player.source, Player) else cast(Hashable, player.source)
            keys.append((identity, sum(key[0] == identity for key in keys)))
        for player, key in zip(players, keys, strict=True):
            if key not in self._runners and not isinstance(player.source, MissingFactory):
                self._make_room(keys)
                self._runners[key] = _new_runner(player.source, self._debug, limits)
                self._starting.add(key)
        return keys

    def _ready(self, player: Entrant, key: _Key) -> Runner:
        if isinstance(player.source, MissingFactory):
            raise PlayerError(player.source.cause)
        runner = self._runners[key]
        if key in self._starting:
            try:
                runner.await_player()
            except PlayerError:
                self._runners.pop(key).close()
                raise
            self._starting.remove(key)
        return runner

    def _make_room(self, needed: Sequence[_Key]) -> None:
        """End idle workers while memory is short, as it may be with a large class."""
        idle = [key for key, runner in self._runners.items() if isinstance(runner, WorkerRunner) and key not in needed]
        while idle and psutil.virtual_memory().available < _SPARE_BYTES:
            self._runners.pop(idle.pop()).close()


def _new_runner(source: Address | PlayerFactory | Player, debug: bool, limits: Limits | None) -> Runner:
    if isinstance(source, Address):
        return RemoteRunner(source)
    if isinstance(source, Player):
        return DebugRunner(lambda: source) if debug else ThreadRunner(source)
    if debug and not isinstance(source, BuiltInFactory):
        return DebugRunner(source.create, source.own_folder() if limits else None)
    if isinstance(source, BuiltInFactory) and not (source.options.is_clocked or source.keeps_the_clock):
        return DirectRunner(source.create)
    return WorkerRunner(source, limits=None if isinstance(source, BuiltInFactory) else limits)


def _prepare(fixture: Fixture) -> PreparedGame:
    game = fixture.game.load()
    names = {}
    if fixture.scramble_seed is not None:
        rng = random.Random(f"scramble {fixture.scramble_seed}")
        sheet = rules_of(game)
        names = scrambled_names(sheet, rng)
        game = unpack_game(scrambled_text(sheet, names, rng))
    return PreparedGame(BackgroundBuild(game), {new: old for old, new in names.items()})
