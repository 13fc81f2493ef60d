"""Seeds, and who may know them. A match's seed tells all that chance and the local players will draw."""

import hashlib
import operator
import random
from collections.abc import Iterable

from ggp import UsageError
from ggp.hosting.factories import BuiltInFactory
from ggp.hosting.spec import Entrant

_BITS = 63  # Too many for a player to try them all against the deals that it has seen.


def checked_seed(seed: int | None) -> int:
    """A seed that a user has given, or a new one in place of None."""
    try:
        return random.SystemRandom().getrandbits(_BITS) if seed is None else operator.index(seed)
    except TypeError:
        raise UsageError(f"the seed must be a whole number, not {seed!r}") from None


def derived_seed(seed: int, purpose: str) -> int:
    """A seed that tells nothing of the one that it comes from, nor of those for other purposes."""
    digest = hashlib.sha256(f"{seed} {purpose}".encode("utf-8", "replace")).digest()
    return int.from_bytes(digest) >> (8 * len(digest) - _BITS)


def scramble_seed_for(players: Iterable[Entrant], seed: int) -> int:
    """The seed of a game's disguise, which shows the players many draws of one generator."""
    return seed if all(map(is_built_in, players)) else derived_seed(seed, "scramble")


def is_built_in(player: Entrant) -> bool:
    """Whether a player is our own code, which makes no use of a seed but to draw from it."""
    return isinstance(player.source, BuiltInFactory)


def could_remember(player: Entrant) -> bool:
    """Whether anything of a player outlasts a match. Only a built-in one with no folder of models starts afresh."""
    return not isinstance(player.source, BuiltInFactory) or player.is_human or player.source.models is not None
