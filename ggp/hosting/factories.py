"""Ways to make a fresh local player, in any process and on any machine."""

import contextlib
import dataclasses
import hashlib
import importlib.metadata
import inspect
import pickle
import re
import sys
import typing
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cloudpickle

from ggp.errors import GGPError, PlayerError, UsageError
from ggp.gdl.source import Source
from ggp.players.builtin import BuiltIn
from ggp.players.player import Player
from ggp.players.registry import BUILT_IN
from ggp.runtime import settings
from ggp.search.options import Options
from ggp.wording import describe_failure, printable

ENTRY_POINTS = "ggp.players"

_SIMPLE_TYPES = {kind.__name__: kind for kind in (str, bool, int, float)}


class PlayerFactory(ABC):
    """Makes a fresh local player for each match. It can be pickled."""

    def load_kernels(self) -> None:  # noqa: B027 - optional
        """Do the part of creating a player that may take any time, and so is under no limit."""

    @abstractmethod
    def create(self) -> Player:
        """A new player. Raises a `GGPError` that says why there can be none."""


@dataclass(frozen=True)
class BuiltInFactory(PlayerFactory):
    """Makes a built-in player. Its options can be asked for without loading it."""

    name: str
    written: str = ""
    """The options, as they were given."""
    evaluation: Source | None = None
    """The file that the option `eval` names, so that it need not exist where the player runs."""
    keeps_the_clock: bool = False
    """Even on a budget."""

    @property
    def options(self) -> Options:
        """Decoded anew each time, since a default such as `memory` depends on the machine."""
        given = {**split_options(self.written), **({"eval": self.evaluation} if self.evaluation else {})}
        return settings.decode(BUILT_IN[self.name].options, given, from_text=True, owner=self.name)

    def load_kernels(self) -> None:
        BUILT_IN[self.name].load()

    def create(self) -> BuiltIn:
        return BUILT_IN[self.name].load()(self.options)

    def with_default_threads(self, threads: int) -> "BuiltInFactory":
        """A search with this many threads, unless it names a number of its own."""
        options = {"threads": str(threads), **split_options(self.written)}
        return dataclasses.replace(self, written=",".join(map("=".join, options.items())))


@dataclass(frozen=True)
class FileFactory(PlayerFactory):
    """Makes a player from a class in a user's file."""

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
            players = [name for name, value in names.items() if is_player_class(value) and value is not Player]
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
class EntryPointFactory(PlayerFactory):
    """Makes a player that an installed package offers."""

    name: str
    options: str

    def create(self) -> Player:
        return _instantiate(self.name, lambda: entry_points()[self.name].load(), self.options)


@dataclass(frozen=True)
class ObjectFactory(PlayerFactory):
    """Makes copies of a user's Python object, even if its class lives in a script or a notebook."""

    pickled: bytes
    outline: str
    """Its plain attributes and the source of its methods. Unlike a pickle, this is the same in every run."""

    @classmethod
    def of(cls, player: Player) -> "ObjectFactory":
        outline = [repr(item) for item in sorted(vars(player).items()) if isinstance(item[1], int | float | str)]
        for method in filter(inspect.isfunction, vars(type(player)).values()):
            with contextlib.suppress(OSError):
                outline.append(inspect.getsource(method))
        try:
            return cls(cloudpickle.dumps(player), "\n".join(outline))
        except Exception as failure:
            name, advice = type(player).__name__, "make such things in its start method"
            raise UsageError(f"{name} cannot be copied to another process ({failure}): {advice}") from None

    def create(self) -> Player:
        try:
            player: Player = pickle.loads(self.pickled)
        except Exception as failure:
            raise PlayerError(f"a player could not be copied here: {describe_failure(failure)}") from None
        return player


def entry_points() -> dict[str, importlib.metadata.EntryPoint]:
    """The players that installed packages offer, by name."""
    return {entry.name: entry for entry in importlib.metadata.entry_points(group=ENTRY_POINTS)}


def is_player_class(value: object) -> bool:
    """Whether a value is `Player` or a subclass of it."""
    return isinstance(value, type) and issubclass(value, Player)


def _instantiate(name: str, find_class: Callable[[], Any], options: str) -> Player:
    try:
        if not is_player_class(player_class := find_class()):
            raise PlayerError(f"{name} is not a subclass of ggp.Player")
        player: Player = player_class(**_arguments(name, player_class, split_options(options)))
    except GGPError:
        raise
    except (Exception, SystemExit) as failure:
        raise PlayerError(f"{name} could not be created: {describe_failure(failure)}") from None
    return player


def split_options(text: str) -> dict[str, str]:
    """The names and the values in a text such as `c=30,urgency=false`."""
    options: dict[str, str] = {}
    # A comma that starts no option belongs to the value before it.
    for option in re.split(r",(?=\s*\w+\s*=)", text.rstrip(", ")) if text.strip() else ():
        key, equals, value = (part.strip() for part in option.partition("="))
        if not equals or not key.isidentifier():
            raise UsageError(f"an option is written key=value, not {printable(option)}")
        if key in options:
            raise UsageError(f"the option {key} is given twice")
        options[key] = value
    return options


def option_parameters(player_class: Callable[..., object]) -> dict[str, inspect.Parameter]:
    """The parameters that options can fill in a user's class, each annotated with a simple type or with None."""
    parameters = {}
    for parameter in _signature(player_class).parameters.values():
        if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            # By name, since an annotation may be a text that names what is imported only for type checkers.
            name = "" if typing.get_args(parameter.annotation) else getattr(parameter.annotation, "__name__", "")
            kind = _SIMPLE_TYPES.get(name or str(parameter.annotation).removesuffix(" | None"))
            parameters[parameter.name] = parameter.replace(annotation=kind)
    return parameters


def _arguments(name: str, player_class: Callable[..., object], options: Mapping[str, str]) -> dict[str, object]:
    """Each value is read as its parameter's annotation says; failing that, as whatever it looks like."""
    kinds = {key: parameter.annotation for key, parameter in option_parameters(player_class).items()}
    if all(parameter.kind != parameter.VAR_KEYWORD for parameter in _signature(player_class).parameters.values()):
        settings.check_names(options, kinds, owner=name)
    return {
        key: settings.convert(key, text, kinds[key], from_text=True) if kinds.get(key) else settings.guess(text)
        for key, text in options.items()
    }


def _signature(function: Callable[..., object]) -> inspect.Signature:
    if sys.version_info >= (3, 14):  # Annotations are then evaluated when they are read, and may fail.
        import annotationlib

        return inspect.signature(function, annotation_format=annotationlib.Format.FORWARDREF)
    else:  # noqa: RET505 - type checkers want the branch
        return inspect.signature(function)
