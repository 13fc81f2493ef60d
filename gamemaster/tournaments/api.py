"""`gamemaster.tournament`, `gamemaster.sweep` and `gamemaster.report`."""

import dataclasses
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from gamemaster.matches.fixture import USUAL_CLOCKS, VIDEO_CLOCKS, GameLike, GameRules, check_for_openings, read_game
from gamemaster.matches.seeds import checked_seed
from gamemaster.reports.report import Report
from gamemaster.reports.saving import save_report
from gamemaster.stats.sprt import Sprt
from gamemaster.tournaments.book import BookLike, open_book
from gamemaster.tournaments.director import run_tournament
from gamemaster.tournaments.gathering import gather
from gamemaster.tournaments.patterns import games_matching
from gamemaster.tournaments.plan import Plan, distinct_games, fit_for_workers
from gamemaster.tournaments.progress import Progress
from gamemaster.tournaments.scoreboard import Scoreboard
from gamemaster.tournaments.sweeps import variants_of
from ggp import Game, GGPError, Player, UsageError
from ggp.hosting.spec import Entrant, parse_player

PlayerLike = str | Player | tuple[str, str | Player]
PlayersLike = Sequence[PlayerLike] | Mapping[str, str | Player]
FolderLike = str | os.PathLike[str]


def tournament(
    games: Sequence[GameLike],
    players: PlayersLike,
    rounds: int,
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
) -> Report:
    """Play a tournament into the folder `out`, or resume or grow the one that is there, and return its report.

    In each round, every pairing plays every game once from each seat. A `gauntlet` has only the pairings with the
    first player. A player is a name, a `ggp.Player` (each match gets a copy), or a pair of a label and either.
    `players` may also map labels to players. `openings` is a number of random joint moves, a file, or a list.
    A game may be a pattern of files, such as `levels/*.txt`. The clocks are those of `match`, game by game.
    """
    if not isinstance(sprt, Sprt | bool | None):
        raise UsageError(f"sprt must be True or a gamemaster.Sprt, not {sprt!r}")
    plan = Plan(
        games=_games(games),
        players=fit_for_workers(_entrants(players)),
        rounds=rounds,
        clocks=USUAL_CLOCKS.but_for(startclock, playclock),
        video_clocks=VIDEO_CLOCKS.but_for(startclock, playclock),
        scramble=bool(scramble),
        gauntlet=bool(gauntlet),
        sprt=Sprt() if sprt is True else sprt or None,
        debug=bool(debug),
    )
    return _play(plan, openings, Path(out), seed, workers, scheduler, accept_changes, progress)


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
) -> Report:
    """Try a player with each combination of some options' values against the same opponents, deals and openings.

    `player` is a name, or a class that takes the options. The report's `sweep` has a row for each combination. The
    other arguments are those of `tournament`.
    """
    variants = variants_of(player, options)
    rivals = _entrants(opponents)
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
        sweep={entrant.label: variant.values for entrant, variant in zip(players, variants, strict=False)},
    )
    return _play(plan, openings, Path(out), seed, workers, scheduler, accept_changes, progress)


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
    accept_changes: bool,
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
            accept_changes=accept_changes,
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


def _entrants(players: PlayersLike) -> list[Entrant]:
    listed = [players] if isinstance(players, str | Player) else players
    return list(map(_entrant, listed.items() if isinstance(listed, Mapping) else listed))


def _entrant(player: PlayerLike | Entrant) -> Entrant:
    if isinstance(player, Entrant):
        return player
    if isinstance(player, tuple):
        return dataclasses.replace(parse_player(player[-1]), label=str(player[0]))
    return parse_player(player)
