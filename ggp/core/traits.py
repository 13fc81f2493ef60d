"""`GameTraits`: what is certain of a game. What random play merely suggests is a `GameProfile`."""

from collections.abc import Sequence
from dataclasses import dataclass

from ggp.core.terms import Term

CHANCE = "random"
"""The role that throws dice and deals cards. It takes no player, and makes each of its legal moves equally often."""


def seats_among(roles: Sequence[str]) -> list[int]:
    """The indices of the roles that take a player: all but chance."""
    return [index for index, role in enumerate(roles) if role != CHANCE]


@dataclass(frozen=True)
class GameTraits:
    """What an engine declares of its game. It holds in every state, so proofs may rest on it."""

    roles: tuple[Term, ...]
    has_hidden_information: bool = False
    """Whether the players are shown their percepts in place of the state."""
    has_revealing_percepts: bool = False
    """Whether there are percepts that hide nothing, since they tell every move. Local players are shown the state."""
    onlookers: frozenset[int] = frozenset()
    """Roles that never have a choice."""
    can_be_stopped: bool = False
    """Whether play can pass a limit of the rules, such as the range of a number. See `Engine.is_stop`."""

    @property
    def has_percepts(self) -> bool:
        """Whether roles perceive anything. Records and the wire then carry that."""
        return self.has_hidden_information or self.has_revealing_percepts

    @property
    def seats(self) -> list[int]:
        """The roles that take a player."""
        return seats_among(self.roles)

    @property
    def chance_role(self) -> int | None:
        """The role that moves at random, if there is one."""
        return self.roles.index(CHANCE) if CHANCE in self.roles else None

    @property
    def puzzle_role(self) -> int | None:
        """The role that plays alone, if the game is a puzzle: no other ever has a choice, not even chance."""
        choosers = [role for role in range(len(self.roles)) if role not in self.onlookers or len(self.roles) == 1]
        return choosers[0] if len(choosers) == 1 and choosers[0] != self.chance_role else None
