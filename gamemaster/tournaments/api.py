"""`gamemaster.tournament` and `gamemaster.report`."""

import dataclasses
import os
from collections.abc import Sequence
from pathlib import Path

from gamemaster.matches.fixture import Clocks, GameLike, checked_seed, read_game
from gamemaster.reports.report import Report
from gamemaster.reports.saving import save_report
from gamemaster.stats.sprt import Sprt
from gamemaster.tournaments.director import run_tournament
from gamemaster.tournaments.gathering import gather
from gamemaster.tournaments.plan import Plan, distinct_games, fit_for_workers
from gamemaster.tournaments.progress import Progress
from gamemaster.tournaments.scoreboard import Scoreboard
from ggp import Game, GGPError, Player, UsageError
from ggp.internal import Entrant, parse_player

PlayerLike = str | Player | tuple[str, str | Player]


def tournament(
    games: Sequence[GameLike],
    players: Sequence[PlayerLike],
    rounds: int,
    out: str | os.PathLike[str],
    *,
    startclock: float = 10,
    playclock: float = 5,
    seed: int | None = None,
    scramble: bool = False,
    gauntlet: bool = False,
    sprt: Sprt | bool | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Report:
    """Play a tournament into the folder `out`, or resume the one that is there, and return its report.

    In each round, every pairing plays every game once from each seat. A `gauntlet` has only the pairings with the
    first player. A player is a name, a `ggp.Player` (each match gets a copy), or a pair of a label and either.
    """
    if not isinstance(sprt, Sprt | bool | None):
        raise UsageError(f"sprt must be True or a gamemaster.Sprt, not {sprt!r}")
    plan = Plan(
        games=distinct_games(
            [read_game(game) for game in ([games] if isinstance(games, str | os.PathLike | Game) else games)]
        ),
        players=fit_for_workers([_entrant(x) for x in ([players] if isinstance(players, str | Player) else players)]),
        rounds=rounds,
        clocks=Clocks(startclock, playclock),
        scramble=bool(scramble),
        gauntlet=bool(gauntlet),
        sprt=Sprt() if sprt is True else sprt or None,
    )
    seed = None if seed is None else checked_seed(seed)
    with Progress() as display:
        on_progress = display.update if progress else lambda _: None
        scoreboard = run_tournament(
            plan, Path(out), seed=seed, workers=workers, scheduler=scheduler, on_progress=on_progress
        )
    return _reported(scoreboard, Path(out), Path(out))


def report(folder: str | os.PathLike[str], *, out: str | os.PathLike[str] | None = None) -> Report:
    """The report on a tournament, or on any folder of match records. With `out`, its files are saved there."""
    return _reported(gather(Path(folder)), Path(folder), None if out is None else Path(out))


def _reported(scoreboard: Scoreboard, folder: Path, out: Path | None) -> Report:
    result = scoreboard.report()
    if out:
        try:
            save_report(out, folder.resolve().name, result, scoreboard.results)
        except GGPError as failure:
            if out != folder:
                raise
            # A folder that is read-only, or a table that is open in a spreadsheet, must not withhold the results.
            result.notes.append(f"the report's files were not all saved: {failure}")
    return result


def _entrant(player: PlayerLike | Entrant) -> Entrant:
    if isinstance(player, Entrant):
        return player
    if isinstance(player, tuple):
        return dataclasses.replace(parse_player(player[-1]), label=str(player[0]))
    return parse_player(player)
