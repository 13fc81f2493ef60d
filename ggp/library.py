"""Finding a game's rules, in either language, by their path or by the name of a bundled game."""

import dataclasses
import os
import re
from pathlib import Path

import gdl_games
from ggp.core.source import Source
from ggp.errors import UsageError
from ggp.gdl.maps import ARCADE, arcade_games, is_map, level_rulesheet
from ggp.vgdl.source import VgdlSource, video_game_in
from ggp.wording import printable, suggestion

_NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_VIDEO = Path(gdl_games.__file__).parent / "video"


def bundled_games() -> dict[str, Path]:
    """The file of each bundled game in GDL.

    Each file starts with a summary. An arcade game's lacks a level, so get the rules from `find_source`.
    """
    whole = {path.stem: path for path in Path(gdl_games.__file__).parent.glob("*.kif")}
    return dict(sorted({**whole, **arcade_games()}.items()))


def bundled_levels(game: str = "*") -> dict[str, Path]:
    """The maps of one arcade game or of all, by names such as `zelda_3`."""
    return {path.stem: path for path in sorted((ARCADE / "levels").glob(f"{game}_*.map"))}


def bundled_video_games() -> dict[str, Path]:
    """The rules of each bundled game in VGDL. Each file starts with a summary."""
    return {path.stem: path for path in sorted(_VIDEO.glob("*.txt")) if "_lvl" not in path.stem}


def bundled_video_levels(game: str = "*") -> dict[str, Path]:
    """The levels of one bundled game in VGDL or of all, by names such as `crates_lvl1`."""
    return {path.stem: path for path in sorted(_VIDEO.glob(f"{game}_lvl*.txt"))}


def find_source(game: str | os.PathLike[str]) -> Source:
    """The rules that a name or a path stands for.

    A file of that name comes before a bundled game. The name of a game with levels means its first level.
    """
    name = os.fspath(game)
    if os.path.exists(name) and not os.path.isdir(name):  # noqa: PTH110, PTH112 - Path raises on over-long names
        return _read(Path(name))
    games = bundled_games() | bundled_video_games()
    levels = bundled_levels() | bundled_video_levels()
    for bundled, path in {**games, **levels}.items():
        if _key(bundled) == _key(name):
            source = _read(levels.get(f"{bundled}_1", path))
            return source if isinstance(source, VgdlSource) else dataclasses.replace(source, name=str(path))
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
