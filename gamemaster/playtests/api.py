"""`gamemaster.playtest`."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import overload

from gamemaster.matches.fixture import GameLike
from gamemaster.matches.seeds import checked_seed, derived_seed
from gamemaster.playtests.comparison import compare
from gamemaster.playtests.findings import Comparison, Playtest
from gamemaster.playtests.page import html_page
from gamemaster.playtests.tester import load_kernels, playtest_one
from ggp import Game, UsageError, load
from ggp.records.files import file_name_for, prepare_folder, write_file
from ggp.runtime.clock import checked_seconds
from ggp.runtime.limit import Limit
from ggp.wording import numbered

MAX_GAMES = 8
USUAL_SECONDS = 60
_SECONDS_FOR_THE_PAGE = 3.0


@overload
def playtest(
    games: GameLike, *, seconds: float = ..., out: str | os.PathLike[str] | None = ..., seed: int | None = ...
) -> Playtest: ...


@overload
def playtest(
    games: list[GameLike], *, seconds: float = ..., out: str | os.PathLike[str] | None = ..., seed: int | None = ...
) -> Playtest | Comparison: ...


def playtest(
    games: GameLike | list[GameLike],
    *,
    seconds: float = USUAL_SECONDS,
    out: str | os.PathLike[str] | None = None,
    seed: int | None = None,
) -> Playtest | Comparison:
    """Find a game's balance, length, depth of skill and more, by self-play. With `out`, a page is saved in that folder.

    Several games share the time, and give a `Comparison`.
    """
    listed = [games] if isinstance(games, str | os.PathLike | Game) else games
    return playtest_into(None if out is None else Path(out), listed, seconds, seed, lambda _: None)[0]


def playtest_into(
    out: Path | None, games: Sequence[GameLike], seconds: float, seed: int | None, on_progress: Callable[[float], None]
) -> tuple[Playtest | Comparison, Path | None]:
    """As `playtest`, with the path of the page. All that could be wrong with the call is found before any match."""
    if not 0 < len(games) <= MAX_GAMES:
        raise UsageError(f"a playtest takes from 1 to {MAX_GAMES} games, not {len(games)}")
    loaded = [game if isinstance(game, Game) else load(game, "prover") for game in games]
    named = dict(zip(numbered(game.name for game in loaded), loaded, strict=True))
    if out:
        prepare_folder(out)
    found, page = run_playtest(named, checked_seconds(seconds), checked_seed(seed), on_progress)
    name = f"playtest-{file_name_for(' '.join(named)) or 'game'}.html"
    return found, out and write_file(out / name, page(), or_beside=True)


def run_playtest(
    games: Mapping[str, Game], seconds: float, seed: int, on_progress: Callable[[float], None]
) -> tuple[Playtest | Comparison, Callable[[], bytes]]:
    """The findings on some games by their names, and a function that draws their page."""
    load_kernels()
    limit = Limit.of(seconds - min(_SECONDS_FOR_THE_PAGE, seconds / 4))
    evidence = [
        playtest_one(
            game,
            name,
            derived_seed(seed, name),
            limit.share(1 / (len(games) - number)),
            lambda: on_progress(1 - (limit.seconds + min(_SECONDS_FOR_THE_PAGE, seconds / 4)) / seconds),
        )
        for number, (name, game) in enumerate(games.items())
    ]
    comparison = compare(evidence) if len(evidence) > 1 else None
    return comparison or evidence[0].findings, lambda: html_page(evidence, comparison)
