"""Finding the hints for a game."""

import functools
import logging
import os
import re
from pathlib import Path

from ggp.boards.artist import Artist
from ggp.boards.hints import read_hints
from ggp.errors import GGPError
from ggp.gdl.library import bundled_games, bundled_levels
from ggp.gdl.source import Source
from ggp.gdl.terms import canonical, split_items
from ggp.reasoner.game import Game, rules_of


def artist_for(game: Game, rulesheet: Path | None = None) -> Artist:
    """The artist of a game, with the hints beside its rulesheet. Faulty hints cost a warning, and not the match."""
    if path := _beside(rulesheet) or _beside(_bundled_original(game)):
        try:
            return Artist(game, read_hints(path))
        except GGPError as failure:
            logging.getLogger("ggp").warning("The hints in %s are not used: %s", path, failure)
    return Artist(game)


def _beside(rulesheet: Path | None) -> Path | None:
    path = rulesheet and rulesheet.with_suffix(".hints.toml")
    return path if path and os.path.isfile(path) else None  # noqa: PTH113 - Path raises on over-long names


def _bundled_original(game: Game) -> Path | None:
    """A record has its rules but not their file. A game with levels has a level's facts besides its own rules."""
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
