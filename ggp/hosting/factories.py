"""Ways to make a fresh local player, in any process and on any machine."""

import contextlib
import dataclasses
import hashlib
import importlib.metadata
import inspect
import pickle
import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cloudpickle

from ggp.errors import GGPError, PlayerError, UsageError
from ggp.gdl.source import Source
from ggp.players.auto import Auto
from ggp.players.builtin import BuiltIn, Searcher
from ggp.players.climbing import Ehc, Enhic
from ggp.players.heuristic import Genetic, Lookahead
from ggp.players.human import Human
from ggp.players.mcts import Bandit, Mcts
from ggp.players.minimax import Minimax
from ggp.players.player import Player
from ggp.players.trivial import Legal, Random
from ggp.search.climbing.options import ClimbingOptions, EnhicOptions, GeneticOptions, HeuristicOptions
from ggp.search.options import AutoOptions, BanditOptions, MinimaxOptions, TreeOptions
from ggp.wording import describe_failure, printable, suggestion

ENTRY_POINTS = "ggp.players"

# Each player's class, and the class of its options if it has any.
BUILT_IN: dict[str, tuple[Callable[..., BuiltIn], Callable[..., object] | None]] = {
    "legal": (Legal, None),
    "random": (Random, None),
    "minimax": (Minimax, MinimaxOptions),
    "bandit": (Bandit, BanditOptions),
    "mcts": (Mcts, TreeOptions),
    "enhic": (Enhic, EnhicOptions),
    "ehc": (Ehc, ClimbingOptions),
    "lookahead": (Lookahead, HeuristicOptions),
    "genetic": (Genetic, GeneticOptions),
    "human": (Human, None),
    "auto": (Auto, AutoOptions),
}

_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


class PlayerFactory(ABC):
    """Makes a fresh local player for each match. It can be pickled."""

    @abstractmethod
    def create(self) -> Player: ...


@dataclass(frozen=True)
class BuiltInFactory(PlayerFactory):
    name: str
    options: str
    evaluation: Source | None = None
    """The file that the option `eval` names, so that it need not exist where the player runs."""

    def create(self) -> BuiltIn:
        player, settings = BUILT_IN[self.name]
        arguments = typed_options(self.name, settings or player, split_options(self.options))
        if "eval" in arguments:
            arguments["eval"] = self.evaluation
        return player(settings(**arguments)) if settings else player()

    def with_default_threads(self, threads: int) -> "BuiltInFactory":
        """For a search that names no number of its own."""
        if not isinstance(self.create(), Searcher):
            return self
        options = {"threads": str(threads), **split_options(self.options)}
        return dataclasses.replace(self, options=",".join(map("=".join, options.items())))


@dataclass(frozen=True)
class FileFactory(PlayerFactory):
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
    return {entry.name: entry for entry in importlib.metadata.entry_points(group=ENTRY_POINTS)}


def is_player_class(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Player)


def _instantiate(name: str, find_class: Callable[[], Any], options: str) -> Player:
    try:
        if not is_player_class(player_class := find_class()):
            raise PlayerError(f"{name} is not a subclass of ggp.Player")
        player: Player = player_class(**typed_options(name, player_class, split_options(options)))
    except GGPError:
        raise
    except (Exception, SystemExit) as failure:
        raise PlayerError(f"{name} could not be created: {describe_failure(failure)}") from None
    return player


def split_options(text: str) -> dict[str, str]:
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


def typed_options(name: str, factory: Callable[..., object], options: Mapping[str, str]) -> dict[str, object]:
    """Each value is read as its parameter's annotation says; failing that, as whatever it looks like."""
    parameters = inspect.signature(factory).parameters.values()
    named = {p.name: p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}
    takes_any = any(p.kind == p.VAR_KEYWORD for p in parameters)
    for key in options:
        if key not in named and not takes_any:
            hint = suggestion(key, named, most=1) or (f" (it has {', '.join(named)})" if named else "")
            raise UsageError(f"{name} has no option {key}{hint}")
    return {key: _read(key, text, _type_name(named.get(key))) for key, text in options.items()}


def _type_name(parameter: inspect.Parameter | None) -> str:
    """`int` for `int`, `int | None` and `"int"` alike."""
    annotation = parameter.annotation if parameter else ""
    return str(getattr(annotation, "__name__", annotation)).removesuffix(" | None")


def _read(key: str, text: str, type_name: str) -> object:
    try:
        match type_name:
            case "str":
                return text
            case "bool":
                return _TRUTH[text.lower()]
            case "int":
                return _whole_number(text)
            case "float":
                return float(text)
    except (KeyError, ValueError):
        wanted = {"bool": "true or false", "int": "a whole number", "float": "a number"}[type_name]
        raise UsageError(f"{key} must be {wanted}, not {printable(text) or 'empty'}") from None
    for number in (int, float):
        with contextlib.suppress(ValueError):
            return number(text)
    return {"true": True, "false": False}.get(text.lower(), text)


def _whole_number(text: str) -> int:
    """`1e6` is one too."""
    return int(float(text)) if re.fullmatch(r"\d+e\d{1,2}", text.lower()) else int(text)
