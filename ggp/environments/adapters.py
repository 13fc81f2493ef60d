"""The ways to other libraries. Each of those is optional, and is imported when it is first needed."""

import importlib
from collections.abc import Sequence
from types import ModuleType
from typing import Any

from ggp.environments.encoding import encoding_of
from ggp.errors import MissingExtraError, UsageError
from ggp.players.player import Player
from ggp.players.time_policy import checked_seconds
from ggp.reasoner.game import Game

_MODULES = {"openspiel": ("pyspiel",), "pettingzoo": ("pettingzoo", "gymnasium"), "gymnasium": ("gymnasium",)}


def to_openspiel(game: Game, *, planes: bool = False, simultaneous: bool = False, general_sum: bool = False) -> Any:
    """The game as a `pyspiel.Game`. Its returns are `(goal - 50) / 50`.

    It is declared to be sequential, or to have a fixed sum, only if that is proven from the rules. The last two options
    withhold those claims even then.
    """
    return adapter("openspiel").registered(encoding_of(game, planes), simultaneous, general_sum)


def to_pettingzoo(
    game: Game, *, parallel: bool = False, planes: bool = False, strict: bool = False, render_mode: str | None = None
) -> Any:
    """The game as an `AECEnv`, or a `ParallelEnv`. An illegal action loses the match, or with `strict` is raised."""
    module = adapter("pettingzoo")
    return (module.SimultaneousEnv if parallel else module.TurnsEnv)(encoding_of(game, planes), strict, render_mode)


def to_gymnasium(
    game: Game,
    opponent: str | Player = "random",
    *,
    role: str | Sequence[str] | None = None,
    seconds: float = 0.1,
    planes: bool = False,
    strict: bool = False,
    render_mode: str | None = None,
) -> Any:
    """One seat as a `gymnasium.Env`: the first, that of `role`, or in each match one of several roles at random.

    `opponent` takes each other seat, with `seconds` for its start and for each move.
    """
    module, encoding = adapter("gymnasium"), encoding_of(game, planes)
    roles = encoding.seats[:1] if role is None else [role] if isinstance(role, str) else list(role)
    if not roles:
        raise UsageError("the list of roles is empty")
    return module.SeatEnv(encoding, opponent, roles, checked_seconds(seconds), strict, render_mode)


def adapter(extra: str) -> ModuleType:
    """The module for an optional library."""
    try:
        return importlib.import_module(f"ggp.environments.for_{extra}")
    except ModuleNotFoundError as failure:
        if failure.name not in _MODULES[extra]:
            raise
        raise MissingExtraError(f"{failure.name} is not installed: pip install 'ggp[{extra}]'") from None
