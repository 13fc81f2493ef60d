"""From the text that names a player to its address, or a factory for it."""

import contextlib
import dataclasses
import functools
import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from pathlib import Path

from ggp.errors import UsageError
from ggp.evaluation.models.folder import check_models
from ggp.gdl.weights import find_evaluation
from ggp.hosting.factories import (
    BuiltInFactory,
    EntryPointFactory,
    FileFactory,
    PlayerFactory,
    entry_points,
    is_player_class,
)
from ggp.hosting.options import join_options, split_options
from ggp.players.player import Player
from ggp.players.registry import BUILT_IN, HUMAN
from ggp.runtime.settings import check_names, fields_of
from ggp.wording import printable, suggestion

_ADDRESS = re.compile(r"(?P<scheme>\w+://)?(?:\[(?P<ipv6>[0-9a-fA-F:.]+)\]|(?P<host>[\w.-]+)):(?P<port>[0-9]+)/?")
_FORM = re.compile(r"(?P<address>.+:[0-9]+/?):form=(?P<form>.*)", re.IGNORECASE)
_FILE = re.compile(r"(?P<path>.+?\.py)(?::(?P<name>[^:]*)(?::(?P<options>.*))?)?", re.IGNORECASE)


@dataclass(frozen=True)
class Address:
    """Where a remote player listens."""

    host: str
    port: int
    speaks_older_form: bool = False
    """Whether it takes the older of Dresden's two forms of GDL-II messages, which has percepts alone."""

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


@dataclass(frozen=True)
class Entrant:
    """A player, and its name in results."""

    label: str
    text: str
    """How it was named, without the label."""
    source: Address | PlayerFactory | Player

    @property
    def is_human(self) -> bool:
        return isinstance(self.source, BuiltInFactory) and self.source.name == HUMAN


def parse_player(player: str | Player, folder: Path = Path(), *, checks_models: bool = True) -> Entrant:
    """The entrant that a text names, or that an object is. A player's file is looked for from `folder`."""
    if isinstance(player, Player):
        return Entrant(type(player).__name__, type(player).__name__, player)
    if is_player_class(player):
        raise UsageError(f"give an instance of the player, not its class: {getattr(player, '__name__', '')}()")
    if not isinstance(player, str):
        raise UsageError(f"a player is a name or an instance of ggp.Player, not {printable(repr(player), 60)}")
    label, text = split_label(player.strip())
    source = _parse_source(text, folder)
    if checks_models and isinstance(source, BuiltInFactory) and source.models:
        check_models(source.models)
    return Entrant(label or text, text, source)


def with_options(player: str, options: Mapping[str, str]) -> Entrant:
    """The local player that a text names, with these options besides its own or in their place."""
    _, text = split_label(player.strip())
    file = None if text.partition(":")[0].lower() in BUILT_IN else _FILE.fullmatch(text)
    if file:
        name = f"{file['path']}:{file['name'] or ''}"
        own = file["options"] or ""
    else:
        name, _, own = text.partition(":")
    if isinstance(parse_player(text).source, Address):
        raise UsageError(f"{printable(text)} is a remote player, which takes no options")
    return parse_player(f"{name}:{join_options({**split_options(own), **options})}")


@functools.lru_cache(maxsize=1024)
def meaning_of(text: str) -> Hashable:
    """What a player's text says, however it is spelt and wherever its files lie. It opens none of them.

    Two texts with one meaning name the same player if their fingerprints are also the same.
    """
    name, _, written = text.partition(":")
    with contextlib.suppress(UsageError):
        if name.lower() in BUILT_IN:
            options = split_options(written)
            files = frozenset(key for key in ("eval", "models") if options.pop(key, None))
            return name.lower(), files, repr(BuiltInFactory(name.lower(), join_options(options)).options)
        if _ADDRESS.fullmatch(text) and not name.lower().endswith(".py"):
            return str(parse_address(text.lower()))
        file = _FILE.fullmatch(text)
        if file:
            return ".py", file["name"], frozenset(split_options(file["options"] or "").items())
        return name, frozenset(split_options(written).items())
    return text


def parse_address(text: str) -> Address:
    """The address in `HOST:PORT` or `http://HOST:PORT`."""
    found = _ADDRESS.fullmatch(text)
    if not found:
        raise UsageError(f"an address is HOST:PORT or http://HOST:PORT, not {printable(text)}")
    if (found["scheme"] or "http://").lower() != "http://":
        raise UsageError(f"players speak plain HTTP, so {printable(text)} cannot be one")
    if not 0 < int(found["port"][:10]) < 65536:
        raise UsageError(f"the port in {printable(text)} must be from 1 to 65535")
    return Address(found["ipv6"] or found["host"], int(found["port"]))


def split_label(text: str) -> tuple[str, str]:
    """The label in front of a player's text, which may be empty, and the rest."""
    label, equals, rest = text.partition("=")
    file = _FILE.fullmatch(text)
    is_path = file is not None and Path(file["path"]).exists()
    if equals and ":" not in label and not is_path:
        return label.strip(), rest.strip()
    return "", text


def _parse_source(text: str, folder: Path) -> Address | PlayerFactory:
    name, _, options = text.partition(":")
    if name.lower() in BUILT_IN:
        return _built_in_factory(name.lower(), options, folder)
    found = _FORM.fullmatch(text)
    if found and _ADDRESS.fullmatch(found["address"]):
        return _with_form(parse_address(found["address"]), found["form"].lower())
    if "://" in text or (_ADDRESS.fullmatch(text) and not name.lower().endswith(".py")):
        return parse_address(text)
    installed = entry_points()
    if name in installed:
        return EntryPointFactory(name, options)
    file = _FILE.fullmatch(text)
    if file:
        return _file_factory(folder / Path(file["path"]).expanduser(), file["name"], file["options"] or "")
    known = [*BUILT_IN, *installed]
    hint = suggestion(name.lower(), known) or f" (give one of {', '.join(known)}, or HOST:PORT, or FILE.py:Class)"
    raise UsageError(f"there is no player {printable(name) or 'without a name'}{hint}")


def _built_in_factory(name: str, options: str, folder: Path) -> BuiltInFactory:
    """The factory of a built-in player, with its files found and its options checked."""
    given = split_options(options)
    check_names(given, fields_of(BUILT_IN[name].options), owner=name)
    evaluation = find_evaluation(given["eval"], folder) if "eval" in given else None
    models = (folder / Path(given["models"]).expanduser()).absolute() if given.get("models") else None
    factory = BuiltInFactory(name, options, evaluation, models=models)
    _ = factory.options  # A wrong value is refused now, and not in another process.
    return factory


def _with_form(address: Address, form: str) -> Address:
    if form not in ("older", "later"):
        raise UsageError(f"the form of GDL-II messages is older or later, not {printable(form) or 'nothing'}")
    return dataclasses.replace(address, speaks_older_form=form == "older")


def _file_factory(path: Path, name: str | None, options: str) -> FileFactory:
    if not name:
        raise UsageError(f"name the class too, as in {path}:MyPlayer")
    return read_player_file(path, name, options)


def read_player_file(path: Path, name: str, options: str) -> FileFactory:
    """The factory for a class in a file. Without a `name`, it takes the only player there."""
    try:
        return FileFactory(str(path.absolute()), path.read_bytes(), name, options)
    except OSError as failure:
        raise UsageError(f"cannot read {path}: {failure.strerror}") from None
