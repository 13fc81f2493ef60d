"""A game that can be played on the prover at once, while its circuit is being built."""

import functools
import threading
import time

from ggp.core.game import Game
from ggp.reasoner.game import rules_if_any
from ggp.reasoner.loading import BUILD_SECONDS, build_limit, with_engine
from ggp.reasoner.packing import PackedGame, pack_game
from ggp.runtime.clock import join_by


class BackgroundBuild:
    """A game whose circuit is built in a thread.

    `game` is always on the best engine so far. Nothing is built before `begin`, or for a game with no rulesheet.
    """

    def __init__(self, game: Game, seconds: float = BUILD_SECONDS) -> None:
        self.game = game
        self._cancelled = threading.Event()
        self._thread = threading.Thread(target=self._build, args=[seconds], name="circuit build", daemon=True)
        if not rules_if_any(game):
            self.cancel()

    @classmethod
    def finished(cls, game: Game) -> "BackgroundBuild":
        """A build that never begins, for a game that is to stay on the engine that it has."""
        build = cls(game)
        build.cancel()
        return build

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    @functools.cached_property
    def packed(self) -> PackedGame:
        """The game as another process gets it, which then makes a build of its own."""
        return pack_game(self.game)

    def describe(self) -> str:
        """The engine that the game is on, and why."""
        reason = "the circuit is still being built" if self.is_running else self.game.engine_reason
        return f"the {self.game.engine} ({reason})" if reason else f"the {self.game.engine}"

    def begin(self) -> bool:
        """Begin the build, unless it has been begun or cancelled. Returns whether this call began it."""
        is_new = self._thread.ident is None and not self._cancelled.is_set()
        if is_new:
            self._thread.start()
        return is_new

    def wait(self, seconds: float) -> None:
        if self.is_running:
            join_by(time.perf_counter() + seconds, self._thread)

    def cancel(self) -> None:
        self._cancelled.set()

    def _build(self, seconds: float) -> None:
        self.game = with_engine(self.game, "auto", build_limit(seconds).or_when(self._cancelled.is_set))
