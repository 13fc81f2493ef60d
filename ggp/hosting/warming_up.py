"""Doing off the clock what is slow the first time in a process, such as loading the kernels of a search."""

import time

from ggp.core.game import legal_moves
from ggp.hosting.driver import PlayerDriver
from ggp.players.builtin import BuiltIn
from ggp.players.player import Player
from ggp.players.search_player import SearchPlayer
from ggp.reasoner.background import BackgroundBuild
from ggp.runtime.clock import Clock, WaitingClock
from ggp.runtime.compile_workers import load_kernels
from ggp.vgdl.game import VideoGame

_SECONDS = 0.02
_OBSERVING_AS_ARRAYS = "ggp.environments.video.painting"  # A user's player may be an `ArrayPlayer`.


def warm_up(player: Player | None, build: BackgroundBuild) -> None:
    """Use a game for a moment, and so does a twin of the player if that is one of our searches."""
    game = build.game
    is_video = isinstance(game, VideoGame)
    if is_video:
        game.observe(game.initial)
        game.playouts(game.initial, 1, seed=0)
        legal_moves(game, game.initial)
    if is_video and not isinstance(player, BuiltIn):
        load_kernels(_OBSERVING_AS_ARRAYS)
    if not isinstance(player, SearchPlayer):
        return
    driver = PlayerDriver(SearchPlayer(player.options), build, game.roles[0], seed=0)
    if is_video:
        driver.start(WaitingClock(_SECONDS))
        driver.choose(WaitingClock(_SECONDS), lambda _: None)
        driver.stop()
    else:
        driver.ponder(Clock(time.perf_counter() + _SECONDS))
