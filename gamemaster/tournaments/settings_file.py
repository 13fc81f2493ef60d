"""A tournament's settings from a TOML file, as arguments for `tournament`."""

import os
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from gamemaster.matches.fixture import GameLike
from gamemaster.stats.sprt import Sprt
from gamemaster.tournaments.entries import entrants_of
from gamemaster.tournaments.patterns import games_matching
from ggp import UsageError
from ggp.runtime.settings import check_names, convert, decode, worded
from ggp.runtime.storage import as_typed, text_of
from ggp.wording import printable

_MAX_BYTES = 1 << 20
SETTINGS: dict[str, Any] = {
    "games": Annotated[list[str] | str, worded("a list of names in quotes")],
    "players": Annotated[list[str] | dict[str, str] | str, worded("a list of names in quotes, or a table of them")],
    "rounds": int,
    "out": Annotated[str, worded("a folder in quotes")],
    "startclock": Annotated[int | float, worded("a number")],
    "playclock": Annotated[int | float, worded("a number")],
    "seed": int,
    "scramble": bool,
    "gauntlet": bool,
    "sprt": Annotated[bool | dict[str, Any], worded("true, or a table with elo0, elo1, alpha and beta")],
    "openings": Annotated[int | str | list[str], worded("a number of moves, a file in quotes, or a list of openings")],
    "workers": int,
    "scheduler": Annotated[str, worded("an address in quotes")],
    "format": Annotated[str, worded("a name in quotes")],
    "seeding": Annotated[str, worded("a folder in quotes")],
    "top": int,
    "forfeit_after": int,
    "forfeit_missing": bool,
    "memory": int,
    "threads": int,
    "withdraw": Annotated[list[str] | str, worded("a list of names in quotes")],
}
_BY_LETTERS = {name.replace("_", ""): name for name in SETTINGS}


def read_settings(path: Path) -> dict[str, Any]:
    """The arguments for `tournament` in a file. Paths in it count from its own folder."""
    try:
        return _resolved(_checked(_parsed(path)), path.parent)
    except UsageError as failure:
        raise UsageError(f"{path}: {failure}") from None


def _parsed(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(_MAX_BYTES + 1)
    except OSError as failure:
        raise UsageError(f"it cannot be read: {failure.strerror}") from None
    if len(content) > _MAX_BYTES:
        raise UsageError("it is larger than the limit of 1 MB")
    text = as_typed(text_of(content))
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as failure:
        found = re.search(r"line (\d+)", str(failure))
        line = text.split("\n")[int(found[1]) - 1].strip() if found else ""
        quotation = f": {printable(line)}" if line else ""
        raise UsageError(f"{failure}{quotation}{_advice_on(line)}") from None


def _advice_on(faulty_line: str) -> str:
    if "\\" in faulty_line:
        return "; write a Windows path in 'single quotes'"
    if re.search("[\u2018\u2019\u201c\u201d]", faulty_line):
        return "; use straight quotes"
    return ""


def _checked(content: dict[str, Any]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for written, value in content.items():
        key = re.sub("[-_ ]", "", written.lower())
        key = _BY_LETTERS.get(key, key)
        check_names([key], SETTINGS)
        if key in settings:
            raise UsageError(f"{key} is given twice")
        value = convert(key, value, SETTINGS[key])
        settings[key] = [value] if isinstance(value, str) and key in ("games", "players") else value
    return settings


def _resolved(settings: dict[str, Any], folder: Path) -> dict[str, Any]:
    if "games" in settings:
        settings["games"] = [game for name in settings["games"] for game in _games(name.strip(), folder)]
    if "players" in settings:
        settings["players"] = entrants_of(settings["players"], folder)
    for key in settings.keys() & {"out", "seeding"}:
        settings[key] = folder / Path(settings[key]).expanduser()
    openings = settings.get("openings")
    if isinstance(openings, str):
        settings["openings"] = folder / Path(openings).expanduser()
    sprt = settings.get("sprt")
    if isinstance(sprt, dict):
        settings["sprt"] = decode(Sprt, sprt, owner="sprt")
    return settings


def _games(name: str, folder: Path) -> Sequence[GameLike]:
    path = folder / Path(name).expanduser()
    is_a_file = os.path.isfile(path)  # noqa: PTH113 - Path raises on over-long names
    return [path] if is_a_file else games_matching(name, folder)
