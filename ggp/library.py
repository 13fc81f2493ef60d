"""Finding a game's rules, in either language, by their path or by the name of a bundled game."""

import os
import re
from pathlib import Path

import gdl_games
from ggp.core.source import Source
from ggp.errors import UsageError
from ggp.gdl.maps import ARCADE, arcade_games, is_map, level_rulesheet
from ggp.vgdl.source import video_game_in
from ggp.wording import printable, suggestion

_NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def bundled_games() -> dict[str, Path]:
    """The file of each bundled game.

    Each file starts with a summary. An arcade game's lacks a level, so get the rules from `find_source`.
    """
    whole = {path.stem: path for path in Path(gdl_games.__file__).parent.glob("*.kif")}
    return dict(sorted({**whole, **arcade_games()}.items()))


def bundled_levels(game: str = "*") -> dict[str, Path]:
    """The maps of one arcade game or of all, by names such as `zelda_3`."""
    return {path.stem: path for path in sorted((ARCADE / "levels").glob(f"{game}_*.map"))}


def find_source(game: str | os.PathLike[str]) -> Source:
    """The rules that a name or a path stands for.

    A file of that name comes before a bundled game. An arcade game's own name means its first level.
    """
    name = os.fspath(game)
    if os.path.exists(name) and not os.path.isdir(name):  # noqa: PTH110, PTH112 - Path raises on over-long names
        return _read(Path(name))
    games = bundled_games()
    levels = bundled_levels()
    for bundled, path in {**games, **levels}.items():
        if _key(bundled) == _key(name):
            return Source(str(path), _read(levels.get(f"{bundled}_1", path)).text)
    known = levels if name[-1:].isdigit() and suggestion(name.lower(), levels) else games
    hint = suggestion(name.lower(), known) or f" (the bundled games are {', '.join(games)})"
    raise UsageError(f"no file and no bundled game is called {printable(name)}{hint}")


def _read(path: Path) -> Source:
    source = Source.from_file(path)
    return level_rulesheet(source) if is_map(source) else video_game_in(path, source) or source


def _key(name: str) -> str:
    """A game's name without separators and with digits as words, so that `Connect4` finds `connect_four`."""
    letters = re.sub(r"[-_ ]|\.kif$", "", name.lower())
    return re.sub("[0-9]", lambda digit: _NUMBER_WORDS[int(digit[0])], letters)
