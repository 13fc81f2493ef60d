"""Checks of what users give to the environments."""

import operator
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ggp.core.game import role_index
from ggp.environments.encoding import Encoding
from ggp.errors import UsageError
from ggp.runtime.quotas import usable_memory
from ggp.wording import printable

RENDER_MODES = ["ansi"]


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, *RENDER_MODES):
        raise UsageError(f"the render mode is ansi or None, not {printable(repr(mode), 60)}")
    return mode


def checked_rows(n: int, encoding: Encoding) -> int:
    row_bytes = len(encoding.seats) * (len(encoding.moves) + 2 * int(np.prod(encoding.shape)))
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
