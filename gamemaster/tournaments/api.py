"""`gamemaster.tournament`, `gamemaster.sweep` and `gamemaster.report`."""

import dataclasses
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import cast

from gamemaster.matches.fixture import (
    USUAL_CLOCKS,
    VIDEO_CLOCKS,
    Conduct,
    GameLike,
    GameRules,
    check_for_openings,
    read_game,
)
from gamemaster.matches.seeds import checked_seed
from gamemaster.reports.report import Report
from gamemaster.reports.saving import save_report
from gamemaster.stats.sprt import Sprt
from gamemaster.tournaments.book import BookLike, open_book
from gamemaster.tournaments.director import run_tournament
from gamemaster.tournaments.entries import PlayersLike, entrants_of
from gamemaster.tournaments.formats.competition import ROUND_ROBIN, SWISS
from gamemaster.tournaments.formats.swiss import usual_rounds
from gamemaster.tournaments.gathering import gather
from gamemaster.tournaments.manifest import Amendments
from gamemaster.tournaments.patterns import games_matching
from gamemaster.tournaments.plan import Plan, distinct_games, fit_for_workers
from gamemaster.tournaments.progress import Progress
from gamemaster.tournaments.scoreboard import Scoreboard
from gamemaster.tournaments.seeding import seeded
from gamemaster.tournaments.sweeps import variants_of
from ggp import Game, GGPError, Player, UsageError
from ggp.hosting.confinement import Limits

FolderLike = str | os.PathLike[str]


def tournament(
    games: Sequence[GameLike],
    players: PlayersLike,
    rounds: int | None,
    out: str | os.PathLike[str],
    *,
    startclock: float | None = None,
    playclock: float | None = None,
    seed: int | None = None,
    scramble: bool = False,
    gauntlet: bool = False,
    sprt: Sprt | bool | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    openings: BookLike = None,
    accept_changes: bool = False,
    debug: bool = False,
    format: str = ROUND_ROBIN,
    seeding: FolderLike | None = None,
    top: int | None = None,
    forfeit_after: int | None = None,
    forfeit_missing: bool = False,
    memory: int | None = None,
    threads: int = 1,
    withdraw: Sequence[str] = (),
    replace: Sequence[str] = (),
) -> Report:
    """Play a tournament into the folder `out`, or resume or grow the one that is there, and return its report.

    In each round, every pairing plays every game once from each seat. A `gauntlet` has only the pairings with the
    first player. A player is a name, a `ggp.Player` (each match gets a copy), or a pair of a label and either.
    `players` may also map labels to players. `openings` is a number of random joint moves, a file, or a list.
    A game may be a pattern of files, such as `levels/*.txt`. The clocks are those of `match`, game by game.

    The `format` may also be `swiss` or `knockout`, for which `rounds` may be None. `seeding` is an earlier folder, of
    whose players `top` takes only the best. A player loses a match by its error number `forfeit_after`, and with
    `forfeit_missing` one that cannot be created loses all of them. `memory` in MB and `threads` limit each of your own
    players. `withdraw` and `replace` name players that leave, or whose matches are played again.
    """
    if not isinstance(sprt, Sprt | bool | None):
        raise UsageError(f"sprt must be True or a gamemaster.Sprt, not {sprt!r}")
    rules = _games(games)
    entrants, ranked = seeded(fit_for_workers(entrants_of(players)), None if seeding is None else Path(seeding), top)
    if rounds is None and format != ROUND_ROBIN:
        rounds = usual_rounds(len({*(x.label for x in entrants), *_names(withdraw)})) if format == SWISS else 1
    plan = Plan(
        games=rules,
        players=entrants,
        rounds=cast(int, rounds),
        clocks=USUAL_CLOCKS.but_for(startclock, playclock),
        video_clocks=VIDEO_CLOCKS.but_for(startclock, playclock),
        scramble=bool(scramble),
        gauntlet=bool(gauntlet),
        sprt=Sprt() if sprt is True else sprt or None,
        debug=bool(debug),
        conduct=Conduct(Limits(memory, threads), forfeit_after, bool(forfeit_missing)),
        format=format,
        seeding=ranked,
    )
    amendments = Amendments(accept_changes, _names(withdraw), _names(replace))
    return _play(plan, openings, Path(out), seed, workers, scheduler, amendments, progress)


def sweep(
    games: Sequence[GameLike],
    player: str | Callable[..., Player],
    options: Mapping[str, Iterable[object]],
    opponents: PlayersLike,
    rounds: int,
    out: str | os.PathLike[str],
    *,
    startclock: float | None = None,
    playclock: float | None = None,
    seed: int | None = None,
    scramble: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    openings: BookLike = None,
    accept_changes: bool = False,
    debug: bool = False,
    memory: int | None = None,
    threads: int = 1,
) -> Report:
    """Try a player with each combination of some options' values against the same opponents, deals and openings.

    `player` is a name, or a class that takes the options. The report's `sweep` has a row for each combination. The
    other arguments are those of `tournament`.
    """
    variants = variants_of(player, options)
    rivals = entrants_of(opponents)
    if not rivals:
        raise UsageError("a sweep needs at least one opponent")
    players = fit_for_workers([*(variant.entrant for variant in variants), *rivals])
    plan = Plan(
        games=_games(games),
        players=players,
        rounds=rounds,
        clocks=USUAL_CLOCKS.but_for(startclock, playclock),
        video_clocks=VIDEO_CLOCKS.but_for(startclock, playclock),
        scramble=bool(scramble),
        gauntlet=False,
        sprt=None,
        debug=bool(debug),
        conduct=Conduct(Limits(memory, threads)),
        sweep={entrant.label: variant.values for entrant, variant in zip(players, variants, strict=False)},
    )
    return _play(plan, openings, Path(out), seed, workers, scheduler, Amendments(accept_changes), progress)


def report(folder: FolderLike | Sequence[FolderLike], *more: FolderLike, out: FolderLike | None = None) -> Report:
    """One report on tournaments, or on any folders of match records. With `out`, its files are saved there."""
    listed = [folder] if isinstance(folder, str | os.PathLike) else folder
    folders = list(map(Path, [*listed, *more]))
    if not folders:
        raise UsageError("a report needs at least one folder")
    return _reported(gather(*folders), folders, None if out is None else Path(out))


def _play(
    plan: Plan,
    openings: BookLike,
    out: Path,
    seed: int | None,
    workers: int | None,
    scheduler: str | None,
    amendments: Amendments,
    progress: bool,
) -> Report:
    if openings not in (None, 0):
        games = [rules.load() for rules in plan.games]
        for game in games:
            check_for_openings(game, plan.players)
        plan = dataclasses.replace(plan, book=open_book(openings, games))
    with Progress() as display:
        scoreboard = run_tournament(
            plan,
            out,
            seed=None if seed is None else checked_seed(seed),
            workers=workers,
            scheduler=scheduler,
            amendments=amendments,
            on_progress=display.update if progress and not plan.debug else lambda _: None,
        )
    return _reported(scoreboard, [out], out)


def _reported(scoreboard: Scoreboard, folders: Sequence[Path], out: Path | None) -> Report:
    result = scoreboard.report()
    if out:
        try:
            title = ", ".join(folder.resolve().name for folder in folders)
            save_report(out, title, result, scoreboard.results, scoreboard.cut_off)
        except GGPError as failure:
            if [out] != folders:
                raise
            # A folder that is read-only, or a table that is open in a spreadsheet, must not withhold the results.
            result.notes.append(f"the report's files were not all saved: {failure}")
    return result


def _games(games: Sequence[GameLike]) -> tuple[GameRules, ...]:
    listed = [games] if isinstance(games, str | os.PathLike | Game) else games
    return distinct_games(list(map(read_game, [game for entry in listed for game in games_matching(entry)])))


def _names(players: Sequence[str]) -> tuple[str, ...]:
    return (players,) if isinstance(players, str) else tuple(players)
