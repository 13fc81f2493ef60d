"""Finding the artist and the hints for a game."""

import functools
import logging
import os
import re
from pathlib import Path

from ggp.boards.artist import Artist
from ggp.boards.hint_report import certain_misses
from ggp.boards.hints import read_hints
from ggp.boards.video.artist import VideoArtist
from ggp.core.game import Game
from ggp.core.source import Source
from ggp.core.terms import canonical, split_items
from ggp.errors import GGPError
from ggp.library import bundled_games, bundled_levels
from ggp.reasoner.game import rules_of
from ggp.vgdl.game import VideoGame, video_engine_of
from ggp.wording import printable


def artist_for(game: Game, rulesheet: Path | None = None) -> Artist | VideoArtist:
    """The artist of a game, with the hints beside its rulesheet. Faulty hints cost a warning, and not the match."""
    if isinstance(game, VideoGame):
        return VideoArtist.of(video_engine_of(game))
    own = hints_beside(rulesheet)
    log = logging.getLogger("ggp")
    path = own or hints_beside(_bundled_original(game))
    if not path:
        return Artist(game)
    try:
        hints = read_hints(path)
        artist = Artist(game, hints)
    except GGPError as failure:
        log.warning("The hints in %s are not used: %s", path, printable(str(failure), 1000))
        return Artist(game)
    misses = "; ".join(certain_misses(game, hints)) if own else ""
    if misses:
        log.warning("Some hints in %s match nothing: %s. ggp check lists them all.", path, printable(misses, 1000))
    return artist


def hints_beside(rulesheet: Path | None) -> Path | None:
    """The hints file of a rulesheet, if it has one."""
    path = rulesheet and rulesheet.with_suffix(".hints.toml")
    return path if path and os.path.isfile(path) else None  # noqa: PTH113 - Path raises on over-long names


def _bundled_original(game: Game) -> Path | None:
    """The bundled rulesheet with this game's rules, if there is one.

    A record keeps its rules but not their file. A game with levels has the facts of a level besides its rules.
    """
    sentences = _sentences(rules_of(game).kif)
    for name, path in bundled_games().items():
        if _sentences_in(path) == sentences or (_sentences_in(path) < sentences and bundled_levels(name)):
            return path
    return None


@functools.cache
def _sentences_in(path: Path) -> frozenset[str]:
    return _sentences(re.sub(";.*", "", Source.from_file(path).text))


def _sentences(kif: str) -> frozenset[str]:
    return frozenset(map(canonical, split_items(kif)))
