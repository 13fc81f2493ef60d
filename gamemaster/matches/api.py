"""`gamemaster.match`."""

import os
import uuid
from collections.abc import Sequence
from pathlib import Path

from gamemaster.matches.context import MatchContext
from gamemaster.matches.fixture import Clocks, Fixture, GameLike, check_seating, checked_seed, read_game
from gamemaster.matches.referee import Spectator
from ggp import Player
from ggp.internal import MatchRecord, new_record_path, parse_player, prepare_folder, write_record


def match(
    game: GameLike,
    players: Sequence[str | Player],
    *,
    startclock: float = 10,
    playclock: float = 5,
    seed: int | None = None,
    scramble: bool = False,
    out: str | os.PathLike[str] | None = None,
) -> MatchRecord:
    """Play one match, and return its record. With `out`, the record is also saved in that folder.

    `game` is a name, a path or a loaded game. `players` has a name or a `ggp.Player` for each role but `random`.
    """
    fixture = new_fixture(game, players, Clocks(startclock, playclock), seed, scramble)
    return play(fixture, None if out is None else Path(out), Spectator())


def new_fixture(
    game: GameLike, players: Sequence[str | Player], clocks: Clocks, seed: int | None, scramble: bool
) -> Fixture:
    rules = read_game(game)
    entrants = tuple(map(parse_player, [players] if isinstance(players, str | Player) else players))
    check_seating(rules, entrants)
    clocks.check_for(entrants)
    seed = checked_seed(seed)
    return Fixture(f"match.{uuid.uuid4().hex[:12]}", rules, entrants, clocks, seed, seed if scramble else None)


def play(fixture: Fixture, out: Path | None, spectator: Spectator) -> MatchRecord:
    """An interrupted match is saved as far as it went."""
    if out:
        prepare_folder(out)
    with MatchContext() as context:
        referee = context.referee(fixture, spectator)
        try:
            return referee.run()
        finally:
            if out:
                write_record(path := new_record_path(out, referee.record, fixture.game.name), referee.record)
                spectator.on_saved(path)
