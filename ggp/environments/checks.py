"""Checks of what users give to the environments."""

import operator
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ggp.core.game import engine_of, role_index
from ggp.environments.encoding import Encoding, numbering_of
from ggp.errors import UsageError
from ggp.runtime.quotas import usable_memory
from ggp.wording import printable

RENDER_MODES = ["ansi"]


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, *RENDER_MODES):
        raise UsageError(f"the render mode is ansi or None, not {printable(repr(mode), 60)}")
    return mode


def rewards_the_score(reward: str, encoding: Encoding) -> bool:
    """Whether the option `reward` asks for the changes of the score, in place of the goal."""
    if reward not in ("goal", "score"):
        raise UsageError(f"the reward is goal or score, not {printable(repr(reward), 60)}")
    if reward == "score" and not numbering_of(encoding).has_score:
        raise UsageError(f"{printable(encoding.game.name)} is no video game, so it has no score to give as the reward")
    return reward == "score"


def checked_rows(n: int, encoding: Encoding) -> int:
    seat_bytes = len(encoding.moves) + 2 * encoding.dtype.itemsize * int(np.prod(encoding.shape))
    row_bytes = len(encoding.seats) * seat_bytes + engine_of(encoding.game).state_bytes
    most = usable_memory() // (2 * row_bytes + 256)
    if not isinstance(n, int | np.integer) or not 1 <= n <= most:
        raise UsageError(f"the number of games must be from 1 to the {most:,} that fit into memory, not {n!r}")
    return operator.index(n)


def checked_seed(seed: object) -> int:
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise UsageError(f"a seed is a whole number from 0, not {printable(repr(seed), 60)}")
    return int(seed)


def checked_actions(actions: ArrayLike, shape: tuple[int, ...], owners: str) -> NDArray[np.int64]:
    """The actions as a new array. `owners` tells an error message what each is for, such as a row."""
    chosen = np.asarray(actions)
    if chosen.shape != shape:
        raise UsageError(f"the actions must have the shape {shape}, for each {owners}, not {chosen.shape}")
    if chosen.dtype.kind not in "iu":
        raise UsageError(f"actions are whole numbers, not {chosen.dtype}")
    return np.array(chosen, np.int64, order="C")


def checked_seats(role: str | Sequence[str] | None, encoding: Encoding) -> list[int]:
    """The seats that a learner may have: the first, that of a role, or those of several."""
    if role is None:
        return [0]
    roles = [role] if isinstance(role, str) else list(role)
    if not roles:
        raise UsageError("the list of roles is empty")
    names = [encoding.game.roles[role_index(encoding.game, own)] for own in roles]
    for name in names:
        if name not in encoding.seats:
            raise UsageError(f"{name} is chance, which the environment plays")
    return list(map(encoding.seats.index, names))
