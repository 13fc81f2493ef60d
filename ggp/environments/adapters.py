"""The public adapters to OpenSpiel, PettingZoo and Gymnasium. Each library is optional, and imported on first use."""

import importlib
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

from numpy.typing import ArrayLike

from ggp.core.game import Game
from ggp.environments.backend import Bits, Observations
from ggp.environments.checks import checked_seats, rewards_the_score
from ggp.environments.encoding import encoding_of
from ggp.errors import MissingExtraError, UsageError
from ggp.players.player import Player
from ggp.runtime.clock import checked_seconds
from ggp.vgdl.game import VideoGame
from ggp.wording import printable

_MODULES = {"openspiel": ("pyspiel",), "pettingzoo": ("pettingzoo", "gymnasium"), "gymnasium": ("gymnasium",)}


def to_openspiel(game: Game, *, planes: bool = False, simultaneous: bool = False, general_sum: bool = False) -> Any:
    """The game as a `pyspiel.Game`, whose returns are `(goal - 50) / 50`.

    It is declared to be sequential, or to have a fixed sum, only if that is proven from the rules. `simultaneous` and
    `general_sum` withhold those claims even then. With `planes`, observations are laid out on the board.
    """
    refuse_a_video_game(game, "OpenSpiel")
    return adapter("openspiel").registered(encoding_of(game, planes), simultaneous, general_sum)


def to_pettingzoo(
    game: Game, *, parallel: bool = False, planes: bool = False, strict: bool = False, render_mode: str | None = None
) -> Any:
    """The game as a PettingZoo `AECEnv`, or with `parallel` a `ParallelEnv`. Its agents are named after the roles.

    An illegal action loses the match, or with `strict` raises `IllegalMoveError`. With `planes`, observations are laid
    out on the board. `render_mode` is `"ansi"` or None.
    """
    refuse_a_video_game(game, "PettingZoo")
    module = adapter("pettingzoo")
    return (module.SimultaneousEnv if parallel else module.TurnsEnv)(encoding_of(game, planes), strict, render_mode)


def to_gymnasium(
    game: Game,
    opponent: str | Player = "random",
    *,
    role: str | Sequence[str] | None = None,
    seconds: float = 0.1,
    planes: bool = False,
    reward: str = "goal",
    strict: bool = False,
    render_mode: str | None = None,
) -> Any:
    """One seat as a `gymnasium.Env`: the first, that of `role`, or in each match one of several roles at random.

    `opponent` takes each other seat, with `seconds` for its start and for each move. In a video game, `info` has
    the `"score"`, and `reward="score"` gives its changes in place of the goal. The other options are those of
    `to_pettingzoo`.
    """
    module = adapter("gymnasium")
    encoding = encoding_of(game, planes)
    seats = checked_seats(role, encoding)
    by_score = rewards_the_score(reward, encoding)
    return module.SeatEnv(encoding, opponent, seats, checked_seconds(seconds), by_score, strict, render_mode)


def to_gymnasium_vector(
    game: Game,
    n: int,
    opponent: str | Callable[[Observations, Bits], ArrayLike] = "random",
    *,
    role: str | Sequence[str] | None = None,
    planes: bool = False,
    reward: str = "goal",
    strict: bool = False,
    autoreset_mode: Any = "NextStep",
    render_mode: str | None = None,
) -> Any:
    """One seat of `n` games as a `gymnasium.vector.VectorEnv`, which steps them all at once.

    The other seats play at random, or by `opponent(observations, legal_masks)`, which gives an action for each.
    `autoreset_mode` is Gymnasium's, and the other options are those of `to_gymnasium`.
    """
    module = adapter("gymnasium", "gymnasium_vector")
    encoding = encoding_of(game, planes)
    if not callable(opponent) and opponent != "random":
        shown = printable(repr(opponent), 60)
        raise UsageError(f'the opponent in many games at once is "random" or a function over arrays, not {shown}')
    policy = opponent if callable(opponent) else None
    seats = checked_seats(role, encoding)
    by_score = rewards_the_score(reward, encoding)
    return module.SeatsEnv(encoding, n, policy, seats, by_score, strict, autoreset_mode, render_mode)


def refuse_a_video_game(game: Game, library: str) -> None:
    """Raise `UsageError` for a video game, which the adapter to this library cannot take."""
    if isinstance(game, VideoGame):
        name = printable(game.name)
        raise UsageError(f"the adapter to {library} needs a game in GDL, and {name} is a video game: use to_gymnasium")


def adapter(extra: str, name: str | None = None) -> ModuleType:
    """The module `for_NAME`, which needs the optional library `extra`. Raises `MissingExtraError` without that."""
    try:
        return importlib.import_module(f"ggp.environments.for_{name or extra}")
    except ModuleNotFoundError as failure:
        if failure.name not in _MODULES[extra]:
            raise
        raise MissingExtraError(f"{failure.name} is not installed: pip install 'ggp[{extra}]'") from None
