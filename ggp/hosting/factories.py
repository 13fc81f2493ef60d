"""Ways to make a fresh local player, in any process and on any machine."""

import contextlib
import dataclasses
import hashlib
import importlib.metadata
import importlib.util
import os
import pickle
import sys
import types
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cloudpickle

from ggp.core.source import Source
from ggp.errors import GGPError, PlayerError, UsageError
from ggp.evaluation.models.folder import fingerprint
from ggp.hosting.fingerprints import EVALUATION_FILE, file_fingerprint, installed_fingerprint, object_fingerprint
from ggp.hosting.options import arguments_for, join_options, split_options
from ggp.players.builtin import BuiltIn
from ggp.players.player import Player
from ggp.players.registry import BUILT_IN
from ggp.runtime import settings
from ggp.runtime.cache import cache_folder
from ggp.runtime.storage import write_atomically
from ggp.search.options import Options
from ggp.wording import describe_failure, printable

ENTRY_POINTS = "ggp.players"


class PlayerFactory(ABC):
    """Makes a fresh local player for each match. A factory can be pickled, and so sent to a worker."""

    def load_kernels(self) -> None:  # noqa: B027 - optional
        """Do the part of creating a player that may take any time, and so is under no limit."""

    def take_fingerprint(self) -> Mapping[str, str]:
        """A hash of each part of a user's player, by a name such as "the module helpers"."""
        return {}

    def own_folder(self) -> Path | None:
        """The folder of the player's file, if this machine has it."""
        return None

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
    """Whether the player stops at the clock even if it has a budget."""
    models: Path | None = None
    """The folder that the option `models` names, by its whole path."""

    @property
    def options(self) -> Options:
        """The options, decoded anew each time, since a default such as `memory` depends on the machine."""
        files = {"eval": self.evaluation, "models": self.models}
        given = {**split_options(self.written), **{name: file for name, file in files.items() if file}}
        return settings.decode(BUILT_IN[self.name].options, given, from_text=True, owner=self.name)

    def load_kernels(self) -> None:
        BUILT_IN[self.name].load()

    def take_fingerprint(self) -> Mapping[str, str]:
        parts = fingerprint(self.models) if self.models else {}
        if self.evaluation:
            parts[EVALUATION_FILE] = hashlib.sha256(self.evaluation.text.encode("utf-8", "replace")).hexdigest()
        return parts

    def create(self) -> BuiltIn:
        return BUILT_IN[self.name].load()(self.options)

    def with_default_threads(self, threads: int) -> "BuiltInFactory":
        """A search with this many threads, unless it names a number of its own."""
        options = {"threads": str(threads), **split_options(self.written)}
        return dataclasses.replace(self, written=join_options(options))


class ClassFactory(PlayerFactory):
    """Makes a player from a user's class, whose constructor takes the options."""

    options: str

    @property
    @abstractmethod
    def title(self) -> str:
        """The player's name in messages."""

    @abstractmethod
    def _find_class(self) -> Any: ...

    def player_class(self) -> type[Player]:
        """Find the class, which runs the user's code."""
        with self._as_player_error():
            found: type[Player] = self._find_class()
        if not is_player_class(found):
            raise PlayerError(f"{self.title} is not a subclass of ggp.Player")
        return found

    def create(self) -> Player:
        player_class = self.player_class()
        with self._as_player_error():
            return player_class(**arguments_for(self.title, player_class, split_options(self.options)))

    @contextlib.contextmanager
    def _as_player_error(self) -> Iterator[None]:
        try:
            yield
        except GGPError:
            raise
        except (Exception, SystemExit) as failure:
            raise PlayerError(f"{self.title} could not be created: {describe_failure(failure)}") from failure


@dataclass(frozen=True)
class FileFactory(ClassFactory):
    """Makes a player from a class in a user's file."""

    path: str
    source: bytes
    """The file as it was when it was named, so that it need not exist where the player runs."""
    name: str
    """The name of the class. It may be empty if the file defines only one player."""
    options: str

    @property
    def title(self) -> str:
        return f"{self.path}:{self.name}" if self.name else self.path

    def own_folder(self) -> Path | None:
        folder = Path(self.path).parent
        return folder if folder.is_dir() else None

    def take_fingerprint(self) -> Mapping[str, str]:
        return file_fingerprint(Path(self.path), self.source)

    def _find_class(self) -> object:
        folder = str(Path(self.path).parent)
        if folder not in sys.path:
            sys.path.append(folder)  # The file may import its neighbours.
        module_name = self._module_name()
        if getattr(sys.modules.get(module_name), "__ggp_source__", None) != self.source:
            self._run_as(module_name)
        names = vars(sys.modules[module_name])
        if not self.name:
            return self._only_player([x for x in names.values() if is_player_class(x) and x.__module__ == module_name])
        if self.name not in names:
            players = [name for name, value in names.items() if is_player_class(value) and value is not Player]
            hint = f" (it has {', '.join(players)})" if players else ""
            raise PlayerError(f"{self.path} has no class {printable(self.name)}{hint}")
        return names[self.name]

    def _only_player(self, defined: list[type[Player]]) -> type[Player]:
        """The one class that no other in the file builds on."""
        final = {x: x.__name__ for x in defined if not any(x in other.__mro__[1:] for other in defined)}
        if not final:
            raise PlayerError(f"{self.path} defines no subclass of ggp.Player")
        if len(final) > 1:
            raise PlayerError(f"{self.path} defines several players ({', '.join(final.values())}), so name one")
        return next(iter(final))

    def _module_name(self) -> str:
        """The name that `import` would give the file, or one made from its path if that is taken.

        Caches and pickles remember the name, so it must be the same in every run.
        """
        path = Path(self.path).resolve()
        if path.stem.isidentifier():
            holder = sys.modules.get(path.stem) or importlib.util.find_spec(path.stem)
            held_by = getattr(holder, "__file__", None) or getattr(holder, "origin", None)
            if holder is None or (held_by and Path(held_by).resolve() == path):
                return path.stem
        return "ggp_player_" + hashlib.sha256(os.fsencode(path)).hexdigest()[:12]

    def _run_as(self, module_name: str) -> None:
        module = types.ModuleType(module_name)
        sys.modules[module_name] = module
        vars(module).update(__file__=self.path, __ggp_source__=self.source)
        try:
            exec(compile(self.source, self.path, "exec"), vars(module))
        except BaseException:
            del sys.modules[module_name]
            raise
        if module_name != Path(self.path).stem or not Path(self.path).is_file():
            self._offer_for_import(module_name)

    def _offer_for_import(self, module_name: str) -> None:
        """Let `import` find the module, as a process must that `multiprocessing` has spawned."""
        code = f"__file__ = {self.path!a}\nexec(compile({self.source!a}, __file__, 'exec'))\n".encode("ascii")
        folder = cache_folder("players", hashlib.sha256(code).hexdigest()[:16])
        with contextlib.suppress(OSError):
            write_atomically(folder / f"{module_name}.py", code)
            sys.path.insert(0, str(folder))


@dataclass(frozen=True)
class EntryPointFactory(ClassFactory):
    """Makes a player that an installed package offers."""

    name: str
    options: str

    @property
    def title(self) -> str:
        return self.name

    def _find_class(self) -> object:
        return entry_points()[self.name].load()

    def take_fingerprint(self) -> Mapping[str, str]:
        return installed_fingerprint(entry_points()[self.name].module)


@dataclass(frozen=True)
class ObjectFactory(PlayerFactory):
    """Makes copies of a user's Python object, even if its class lives in a script or a notebook."""

    pickled: bytes
    fingerprint: Mapping[str, str] = dataclasses.field(compare=False)

    @classmethod
    def of(cls, player: Player) -> "ObjectFactory":
        try:
            return cls(cloudpickle.dumps(player), object_fingerprint(player))
        except Exception as failure:
            name = type(player).__name__
            advice = "make such things in its start method"
            raise UsageError(f"{name} cannot be copied to another process ({failure}): {advice}") from None

    def take_fingerprint(self) -> Mapping[str, str]:
        return self.fingerprint

    def create(self) -> Player:
        try:
            player: Player = pickle.loads(self.pickled)
        except Exception as failure:
            raise PlayerError(f"a player could not be copied here: {describe_failure(failure)}") from None
        return player


@dataclass(frozen=True)
class MissingFactory(PlayerFactory):
    """Stands for a player that cannot be created, or has left."""

    cause: str
    fingerprint: Mapping[str, str] = dataclasses.field(default_factory=dict, compare=False)

    def take_fingerprint(self) -> Mapping[str, str]:
        return self.fingerprint

    def create(self) -> Player:
        raise PlayerError(self.cause)


def entry_points() -> dict[str, importlib.metadata.EntryPoint]:
    """The players that installed packages offer, by name."""
    return {entry.name: entry for entry in importlib.metadata.entry_points(group=ENTRY_POINTS)}


def is_player_class(value: object) -> bool:
    """Whether a value is `Player` or a subclass of it."""
    return isinstance(value, type) and issubclass(value, Player)
