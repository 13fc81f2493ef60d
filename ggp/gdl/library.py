"""Finding a rulesheet by its path or by the name of a bundled game."""

import os
import re
from pathlib import Path

import gdl_games
from ggp.errors import UsageError
from ggp.gdl.source import Source
from ggp.wording import printable, suggestion

_NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def bundled_games() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(gdl_games.__file__).parent.glob("*.kif"))}


def bundled_evaluations() -> dict[str, Path]:
    return {
        name: path.with_suffix(".eval") for name, path in bundled_games().items() if path.with_suffix(".eval").exists()
    }


def find_source(game: str | os.PathLike[str]) -> Source:
    """A file of that name comes before a bundled game."""
    name = os.fspath(game)
    if os.path.exists(name) and not os.path.isdir(name):  # noqa: PTH110, PTH112 - Path raises on over-long names
        return Source.from_file(Path(name))
    games = bundled_games()
    for bundled, path in games.items():
        if _key(bundled) == _key(name):
            return Source.from_file(path)
    hint = suggestion(name.lower(), games) or f" (the bundled games are {', '.join(games)})"
    raise UsageError(f"no file and no bundled game is called {printable(name)}{hint}")


def _key(name: str) -> str:
    letters = re.sub(r"[-_ ]|\.kif$", "", name.lower())
    return re.sub("[0-9]", lambda digit: _NUMBER_WORDS[int(digit[0])], letters)
