"""Asking a player for one move, in this process and without a match."""

import contextlib
import dataclasses
from typing import NamedTuple

from ggp.core.game import checked_move
from ggp.core.terms import Term
from ggp.errors import IllegalMoveError, UsageError
from ggp.hosting.spec import Address, parse_player
from ggp.players.builtin import BuiltIn
from ggp.players.player import Player, Turn, clock_of
from ggp.runtime.clock import Clock, WaitingClock
from ggp.runtime.interruption import TimeUp
from ggp.wording import printable


class Proposal(NamedTuple):
    """A player's move, with what it has said about it."""

    move: Term
    value: float | None = None
    """The goal that it expects."""
    iterations: int | None = None


def ask(player: str | Player, turn: Turn) -> Proposal:
    """Start a player, have it choose a move, and stop it. It is a name such as `mcts:iterations=1000`, or an object.

    The player's exceptions are raised as they are. Inside `choose`, the call uses up the time of that turn.
    """
    if not isinstance(turn, Turn):
        raise UsageError(f"expected a turn, such as ggp.Turn.of(game, role, state), not {printable(repr(turn), 60)}")
    asked = local_player(player)
    proposals = list[Proposal]()
    clock = clock_of(turn)
    seconds = clock.seconds if isinstance(clock, WaitingClock) else clock.time_left
    clock = clock_for(asked, seconds) if isinstance(clock, WaitingClock) else clock
    own = dataclasses.replace(turn, _clock=clock, _on_proposal=lambda *said: proposals.append(Proposal(*said)))
    try:
        asked.start(turn.game, turn.role, seconds)
        with contextlib.suppress(TimeUp):
            move = asked.choose(own)
            if move is not None:
                move = checked_move(move, turn.legal, turn.role)
                if not proposals or proposals[-1].move != move:
                    proposals.append(Proposal(move))
    finally:
        asked.stop()
    if not proposals:
        raise IllegalMoveError("choose returned no move")
    return proposals[-1]


def local_player(player: str | Player) -> Player:
    """The object itself, or a new player of that name."""
    source = parse_player(player).source
    if isinstance(source, Address):
        raise UsageError(f"{source} is a remote player, which plays only whole matches")
    return source if isinstance(source, Player) else source.create()


def clock_for(player: Player, seconds: float) -> Clock:
    """The clock to ask a player on. A search on a budget gets all the time it needs, so that a seed repeats it."""
    return Clock() if isinstance(player, BuiltIn) and not player.options.is_clocked else WaitingClock(seconds)
