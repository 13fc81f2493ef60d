"""`gamemaster.match`: one match, from what a user gives to its saved record."""

import os
import uuid
from collections.abc import Sequence
from pathlib import Path

from gamemaster.matches.context import MatchContext
from gamemaster.matches.fixture import (
    USUAL_CLOCKS,
    VIDEO_CLOCKS,
    Fixture,
    GameLike,
    check_for_openings,
    check_for_scrambling,
    check_seating,
    read_game,
)
from gamemaster.matches.openings import Opening, OpeningLike, read_opening
from gamemaster.matches.referee import Spectator
from gamemaster.matches.seeds import checked_seed, scramble_seed_for
from ggp import Player
from ggp.hosting.spec import parse_player
from ggp.records.files import new_record_path, prepare_folder, write_record
from ggp.records.record import MatchRecord


def match(
    game: GameLike,
    players: Sequence[str | Player],
    *,
    startclock: float | None = None,
    playclock: float | None = None,
    seed: int | None = None,
    scramble: bool = False,
    out: str | os.PathLike[str] | None = None,
    after: OpeningLike = "",
    debug: bool = False,
) -> MatchRecord:
    """Play one match, and return its record. With `out`, the record is also saved in that folder.

    `game` is a name, a path or a loaded game. `players` has a name or a `ggp.Player` for each role but `random`.
    Play starts `after` the given moves. With `debug`, your own players run on this thread and are never late, and the
    first error of one raises `ggp.PlayerError`. The clocks are 10 s and 5 s, or in a video game 1 s and 0.04 s.
    """
    fixture = new_fixture(game, players, startclock, playclock, seed, scramble, after)
    return play(fixture, None if out is None else Path(out), Spectator(), debug)


def new_fixture(
    game: GameLike,
    players: Sequence[str | Player],
    startclock: float | None,
    playclock: float | None,
    seed: int | None,
    scramble: bool,
    after: OpeningLike,
) -> Fixture:
    """A match from what a user has given. Raises an error if it cannot be played."""
    rules = read_game(game)
    entrants = tuple(map(parse_player, [players] if isinstance(players, str | Player) else players))
    check_seating(rules, entrants)
    if scramble:
        check_for_scrambling(rules)
    clocks = (VIDEO_CLOCKS if rules.is_video else USUAL_CLOCKS).but_for(startclock, playclock)
    clocks.check_for(entrants)
    seed = checked_seed(seed)
    opening: Opening = ()
    if after:
        loaded = rules.load()
        opening = read_opening(loaded, after)
        if opening:
            check_for_openings(loaded, entrants)
    identity = f"match.{uuid.uuid4().hex[:12]}"
    scramble_seed = scramble_seed_for(entrants, seed) if scramble else None
    return Fixture(identity, rules, entrants, clocks, seed, scramble_seed, opening=opening)


def play(fixture: Fixture, out: Path | None, spectator: Spectator, debug: bool) -> MatchRecord:
    """Play a match, and save it in `out`. One that is interrupted is saved as far as it went."""
    if out:
        prepare_folder(out)
    with MatchContext(debug=debug, shows_tracebacks=True) as context:
        referee = context.referee(fixture, spectator)
        try:
            return referee.run()
        finally:
            if out:
                path = new_record_path(out, referee.record, fixture.game.name)
                write_record(path, referee.record)
                spectator.on_saved(path)
