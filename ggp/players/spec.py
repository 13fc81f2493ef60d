"""From the text that names a player to something that can make one, in any process."""

import hashlib
import importlib.metadata
import re
import sys
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ggp.errors import GGPError, PlayerError, UsageError
from ggp.players.builtin import BuiltIn
from ggp.players.legal import Legal
from ggp.players.mcts import Mcts
from ggp.players.options import split_options, typed_options
from ggp.players.player import Player
from ggp.players.random import Random
from ggp.search.options import SearchOptions
from ggp.wording import printable, suggestion

ENTRY_POINTS = "ggp.players"

# Each player's class, and the class of its options if it has any.
_BUILT_IN: dict[str, tuple[Callable[..., BuiltIn], Callable[..., object] | None]] = {
    "legal": (Legal, None),
    "random": (Random, None),
    "mcts": (Mcts, SearchOptions),
    "auto": (Mcts, SearchOptions),
}

_ADDRESS = re.compile(r"(?P<scheme>\w+://)?(?:\[(?P<ipv6>[0-9a-fA-F:.]+)\]|(?P<host>[\w.-]+)):(?P<port>[0-9]+)/?")
_FILE = re.compile(r"(?P<path>.+?\.py)(?::(?P<name>[^:]*)(?::(?P<options>.*))?)?", re.IGNORECASE)


@dataclass(frozen=True)
class Address:
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


class Recipe(ABC):
    """Makes a fresh local player for each match. It can be pickled."""

    @abstractmethod
    def create(self) -> Player: ...


@dataclass(frozen=True)
class BuiltInRecipe(Recipe):
    name: str
    options: str

    def create(self) -> BuiltIn:
        player, settings = _BUILT_IN[self.name]
        arguments = typed_options(self.name, settings or player, split_options(self.options))
        return player(settings(**arguments)) if settings else player()


@dataclass(frozen=True)
class FileRecipe(Recipe):
    path: str
    source: bytes
    """The file as it was when it was named, so that it need not exist where the player runs."""
    name: str
    options: str

    def create(self) -> Player:
        return _instantiate(f"{self.path}:{self.name}", self._find_class, self.options)

    def _find_class(self) -> object:
        module_name = "ggp_player_" + hashlib.sha256(self.path.encode() + self.source).hexdigest()[:12]
        if module_name not in sys.modules:
            self._run_as(module_name)
        names = vars(sys.modules[module_name])
        if self.name not in names:
            players = [name for name, value in names.items() if _is_player_class(value) and value is not Player]
            hint = f" (it has {', '.join(players)})" if players else ""
            raise PlayerError(f"{self.path} has no class {printable(self.name)}{hint}")
        return names[self.name]

    def _run_as(self, module_name: str) -> None:
        module = sys.modules[module_name] = type(sys)(module_name)
        module.__file__ = self.path
        sys.path.append(str(Path(self.path).parent))  # It may import its neighbours.
        try:
            exec(compile(self.source, self.path, "exec"), vars(module))
        except BaseException:
            del sys.modules[module_name]
            raise


@dataclass(frozen=True)
class EntryPointRecipe(Recipe):
    name: str
    options: str

    def create(self) -> Player:
        return _instantiate(self.name, lambda: _entry_points()[self.name].load(), self.options)


@dataclass(frozen=True)
class Entrant:
    """A player, and its name in results."""

    label: str
    text: str
    """How it was named, without the label."""
    source: Address | Recipe | Player


def parse_player(player: str | Player) -> Entrant:
    if isinstance(player, Player):
        return Entrant(type(player).__name__, type(player).__name__, player)
    if _is_player_class(player):
        raise UsageError(f"give an instance of the player, not its class: {getattr(player, '__name__', '')}()")
    if not isinstance(player, str):
        raise UsageError(f"a player is a name or an instance of ggp.Player, not {printable(repr(player), 60)}")
    label, text = _split_label(player.strip())
    return Entrant(label or text, text, _parse_source(text))


def parse_address(text: str) -> Address:
    if not (found := _ADDRESS.fullmatch(text)):
        raise UsageError(f"an address is HOST:PORT or http://HOST:PORT, not {printable(text)}")
    if (found["scheme"] or "http://").lower() != "http://":
        raise UsageError(f"players speak plain HTTP, so {printable(text)} cannot be one")
    if not 0 < int(found["port"][:10]) < 65536:
        raise UsageError(f"the port in {printable(text)} must be from 1 to 65535")
    return Address(found["ipv6"] or found["host"], int(found["port"]))


def describe_failure(failure: BaseException) -> str:
    """An exception in a player's code, with the innermost place that is not in this project."""
    project = str(Path(__file__).parent.parent)
    frames = [frame for frame in traceback.extract_tb(failure.__traceback__) if not frame.filename.startswith(project)]
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return printable(f"{type(failure).__name__}: {failure}", 500) + place


def _split_label(text: str) -> tuple[str, str]:
    label, equals, rest = text.partition("=")
    is_path = (file := _FILE.fullmatch(text)) is not None and Path(file["path"]).exists()
    return (label.strip(), rest.strip()) if equals and ":" not in label and not is_path else ("", text)


def _parse_source(text: str) -> Address | Recipe:
    name, _, options = text.partition(":")
    if name.lower() in _BUILT_IN:
        recipe = BuiltInRecipe(name.lower(), options)
        recipe.create()  # Refuses a wrong option now, and not in another process.
        return recipe
    if "://" in text or (_ADDRESS.fullmatch(text) and not name.lower().endswith(".py")):
        return parse_address(text)
    if name in (installed := _entry_points()):
        return EntryPointRecipe(name, options)
    if file := _FILE.fullmatch(text):
        return _file_recipe(Path(file["path"]).expanduser(), file["name"], file["options"] or "")
    known = [*_BUILT_IN, *installed]
    hint = suggestion(name.lower(), known) or f" (give one of {', '.join(known)}, or HOST:PORT, or FILE.py:Class)"
    raise UsageError(f"there is no player {printable(name) or 'without a name'}{hint}")


def _file_recipe(path: Path, name: str | None, options: str) -> FileRecipe:
    if not name:
        raise UsageError(f"name the class too, as in {path}:MyPlayer")
    try:
        return FileRecipe(str(path.absolute()), path.read_bytes(), name, options)
    except OSError as failure:
        raise UsageError(f"cannot read {path}: {failure.strerror}") from None


def _entry_points() -> dict[str, importlib.metadata.EntryPoint]:
    return {entry.name: entry for entry in importlib.metadata.entry_points(group=ENTRY_POINTS)}


def _is_player_class(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Player)


def _instantiate(name: str, find_class: Callable[[], Any], options: str) -> Player:
    try:
        if not _is_player_class(player_class := find_class()):
            raise PlayerError(f"{name} is not a subclass of ggp.Player")
        player: Player = player_class(**typed_options(name, player_class, split_options(options)))
    except GGPError:
        raise
    except (Exception, SystemExit) as failure:
        raise PlayerError(f"{name} could not be created: {describe_failure(failure)}") from None
    return player
