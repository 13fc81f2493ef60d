"""`Sight`: what can be seen of a video game in one state."""

from collections import Counter
from typing import NamedTuple


class SeenSprite(NamedTuple):
    """A sprite of a video game."""

    type: str
    category: str
    """One of avatar, npc, portal, resource, movable, immovable and from_avatar."""
    x: float
    """In cells from the left. A sprite may stand between two."""
    y: float
    """In cells from the top."""
    facing: tuple[float, float]
    """The way that it faces, as `x` and `y`, or (0, 0)."""
    health: int


class Sight(NamedTuple):
    """A state of a video game, as `Game.observe` gives it."""

    tick: int
    """The ticks that have been played."""
    score: int
    won: bool
    resources: Counter[str]
    """What the avatar holds. A resource that it lacks counts as 0."""
    sprites: tuple[SeenSprite, ...]
    """Every live sprite, hidden ones too, from the back to the front."""
    avatar: SeenSprite | None
    """The sprite that the player steers, unless that has been killed."""
