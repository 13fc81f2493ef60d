"""`Description`: what the text of a video game says, once it has been read and checked."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ggp.core.source import Position
from ggp.vgdl.codes import Category, Does
from ggp.vgdl.ontology import EFFECTS, SPRITE_CLASSES, EffectClass, EndingClass, Party, SpriteClass

EDGE = "EOS"
"""What stands in an interaction for the edge of the screen."""
TIME = "TIME"


@dataclass(frozen=True)
class SpriteType:
    """A type of sprite, with the class and the fields that it has inherited."""

    name: str
    position: Position
    class_name: str | None
    """None for a type that only groups others."""
    fields: Mapping[str, Any]
    lineage: tuple[str, ...]
    """The types that it stands under, from the top, and itself."""
    kin: tuple[str, ...]
    """The types that its name stands for in a rule: its lineage, and all that stand under it."""
    is_singleton: bool

    @property
    def sprite_class(self) -> SpriteClass:
        assert self.class_name
        return SPRITE_CLASSES[self.class_name]

    @property
    def is_avatar(self) -> bool:
        return bool(self.class_name and self.sprite_class.moves)

    @functools.cached_property
    def category(self) -> Category:
        """What a player is told of it. One that is `MOVABLE` counts as `FROM_AVATAR` once the avatar has made it."""
        flags = {
            Category.AVATAR: self.is_avatar,
            Category.RESOURCE: self.fields["is_resource"],
            Category.PORTAL: self.fields["portal"],
            Category.NPC: self.fields["is_npc"],
            Category.IMMOVABLE: self.fields["is_static"],
        }
        return next((category for category, holds in flags.items() if holds), Category.MOVABLE)


@dataclass(frozen=True, eq=False)
class EffectCall:
    """An effect with its fields."""

    name: str
    position: Position
    fields: Mapping[str, Any]
    delayed: "EffectCall | None" = None
    """For `addTimer`: what happens when its time is up."""

    @property
    def effect_class(self) -> EffectClass:
        return EFFECTS[self.name]

    @property
    def needs(self) -> Party:
        """The sprites without which it does nothing."""
        names_its_victim = self.effect_class.does == Does.SUBTRACT_HEALTH and self.fields["stype"]
        return Party.NOBODY if names_its_victim else self.effect_class.needs


class Interaction(NamedTuple):
    """What happens to a first sprite when it meets a second, the `EDGE`, or a `TIME`."""

    first: str
    second: str
    effect: EffectCall


class Ending(NamedTuple):
    """A way for the game to end."""

    ending_class: EndingClass
    fields: Mapping[str, Any]


@dataclass(frozen=True)
class Rules:
    """What all the levels of a game share."""

    square_size: int | None
    obstacles: tuple[str, ...] | None
    """The types that paths go round, if the game has paths."""
    types: Mapping[str, SpriteType]
    order: tuple[str, ...]
    """The types that act and are drawn, from the back to the front. They act in the reverse of this order."""
    interactions: tuple[Interaction, ...]
    endings: tuple[Ending, ...]
    symbols: Mapping[str, tuple[str, ...]]
    """The sprites that each character of a level stands for."""


class Placement(NamedTuple):
    """A sprite in a cell of the level."""

    type: str
    column: int
    row: int


@dataclass(frozen=True)
class Level:
    """Where the sprites are at the start."""

    columns: int
    rows: int
    cell: int
    """The side of a cell, in pixels. Sprites stand on whole pixels."""
    placements: tuple[Placement, ...]


class Description(NamedTuple):
    """A game and one of its levels."""

    rules: Rules
    level: Level
