"""How fast a player searches."""

import time

from ggp.core.batch import MAX_PLIES
from ggp.core.game import Game, JointMove, legal_moves
from ggp.errors import PlayerError, UsageError
from ggp.hosting.driver import PlayerDriver
from ggp.hosting.factories import BuiltInFactory, PlayerFactory
from ggp.hosting.spec import parse_player
from ggp.hosting.warming_up import warm_up
from ggp.players.player import Player
from ggp.players.registry import BUILT_IN
from ggp.reasoner.background import BackgroundBuild
from ggp.runtime.clock import Clock


def searcher_named(text: str, threads: int) -> Player:
    """The player to time. `threads` applies to a built-in search that names no number of its own."""
    factory = parse_player(text).source
    if not isinstance(factory, PlayerFactory) or (
        isinstance(factory, BuiltInFactory) and not BUILT_IN[factory.name].searches
    ):
        raise UsageError(f"{text} does not search here, so it cannot be timed")
    if isinstance(factory, BuiltInFactory):
        factory = factory.with_default_threads(threads)
    return factory.create()


def time_search(player: Player, game: Game, seconds: float) -> float:
    """Iterations a second in the first state that offers a choice, as the player reports them."""
    forced, role = _first_choice(game)
    build = BackgroundBuild.finished(game)
    warm_up(player, build)
    driver = PlayerDriver(player, build, role, seed=0)
    driver.start(Clock(time.perf_counter()))
    driver.follow(forced)
    started = time.perf_counter()
    answer = driver.choose(Clock(started + seconds), lambda _: None)
    elapsed = time.perf_counter() - started
    driver.stop()
    if answer.iterations is None:
        raise PlayerError(answer.fault.message if answer.fault else "the player reports no iterations to turn.propose")
    return answer.iterations / elapsed


def _first_choice(game: Game) -> tuple[list[JointMove], str]:
    """The forced moves that lead to the first choice, and the role that has it."""
    state = game.initial
    forced = list[JointMove]()
    while len(forced) < MAX_PLIES and not game.is_terminal(state):
        legal = legal_moves(game, state)
        if not all(legal):
            break
        for role, moves in zip(game.roles, legal, strict=True):
            if len(moves) > 1:
                return forced, role
        forced.append(tuple(moves[0] for moves in legal))
        state = game.next(state, forced[-1])
    raise UsageError("no role ever has a choice in this game, so there is no search to time")
