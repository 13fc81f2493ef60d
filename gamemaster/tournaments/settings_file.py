"""A tournament's settings from a TOML file, as arguments for `tournament`."""

import dataclasses
import os
import re
import tomllib
from pathlib import Path
from typing import Any

from gamemaster.stats.sprt import Sprt
from ggp.errors import UsageError
from ggp.gdl.source import decode
from ggp.hosting.spec import parse_player
from ggp.wording import printable, suggestion

_MAX_BYTES = 1 << 20
_NUMBER, _WHOLE, _SWITCH = ("a number", int, float), ("a whole number", int), ("true or false", bool)
SETTINGS: dict[str, tuple[Any, ...]] = {
    "games": ("a list of names in quotes", list, str),
    "players": ("a list of names in quotes, or a table of them", list, dict, str),
    "rounds": _WHOLE,
    "out": ("a folder in quotes", str),
    "startclock": _NUMBER,
    "playclock": _NUMBER,
    "seed": _WHOLE,
    "scramble": _SWITCH,
    "gauntlet": _SWITCH,
    "sprt": ("true, or a table with elo0, elo1, alpha and beta", bool, dict),
    "workers": _WHOLE,
    "scheduler": ("an address in quotes", str),
}


def read_settings(path: Path) -> dict[str, Any]:
    """Paths in the file count from its own folder."""
    try:
        return _interpreted(_checked(_parsed(path)), path.parent)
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
    # What editors and web pages leave behind: other line ends, and spaces that are not quite spaces.
    text = re.sub(r"\r\n?", "\n", decode(content)).translate({0xA0: " ", 0x200B: None, 0xFEFF: None, 0x1A: None})
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as failure:
        found = re.search(r"line (\d+)", str(failure))
        line = text.split("\n")[int(found[1]) - 1].strip() if found else ""
        hint = "; write a Windows path in 'single quotes'" if "\\" in line else ""
        hint = hint or ("; use straight quotes" if re.search("[\u2018\u2019\u201c\u201d]", line) else "")
        raise UsageError(f"{failure}{line and ': '}{printable(line)}{hint}") from None


def _checked(content: dict[str, Any]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for written, value in content.items():
        if (key := re.sub("[-_ ]", "", written.lower())) not in SETTINGS:
            hint = suggestion(key, SETTINGS, most=1) or f" (there are {', '.join(SETTINGS)})"
            raise UsageError(f"there is no setting {printable(written)}{hint}")
        wanted, *types = SETTINGS[key]
        names = (
            value if type(value) is list else list(value.values()) if key == "players" and type(value) is dict else []
        )
        if type(value) not in types or not all(type(name) is str for name in names):
            raise UsageError(f"{key} must be {wanted}, not {printable(repr(value), 80)}")
        if key in settings:
            raise UsageError(f"{key} is given twice")
        settings[key] = [value] if type(value) is str and list in types else value
    return settings


def _interpreted(settings: dict[str, Any], folder: Path) -> dict[str, Any]:
    if "games" in settings:
        settings["games"] = [_game(game.strip(), folder) for game in settings["games"]]
    if isinstance(players := settings.get("players"), dict):
        settings["players"] = [
            dataclasses.replace(parse_player(player, folder), label=label) for label, player in players.items()
        ]
    elif players:
        settings["players"] = [parse_player(player, folder) for player in players]
    if "out" in settings:
        settings["out"] = folder / Path(settings["out"]).expanduser()
    if isinstance(sprt := settings.get("sprt"), dict):
        if unknown := sprt.keys() - vars(Sprt()).keys():
            raise UsageError(f"sprt has elo0, elo1, alpha and beta, but no {printable(min(unknown))}")
        settings["sprt"] = Sprt(**sprt)
    return settings


def _game(name: str, folder: Path) -> str | Path:
    path = folder / Path(name).expanduser()
    return path if os.path.isfile(path) else name  # noqa: PTH113 - Path raises on over-long names
