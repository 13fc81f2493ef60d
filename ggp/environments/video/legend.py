"""`Legend`: what the observations of a video game show."""

import dataclasses
from typing import NamedTuple

from ggp.vgdl.codes import MOVES, NIL, Does
from ggp.vgdl.description import Description, Placement, SpriteType
from ggp.vgdl.ontology import DIRECTIONS
from ggp.vgdl.outlook import Outlook

FACINGS = ("down", "left", "right", "up")

_HEALING = (Does.ADD_HEALTH, Does.ADD_HEALTH_TO_THE_LIMIT)


class Legend(NamedTuple):
    """The moves and the features of a video game. They follow from its rules, and so are the same in every level."""

    moves: tuple[str, ...]
    sprites: tuple[str, ...]
    """The types that are shown."""
    healths: dict[str, int]
    """Those of them that have health, each with the amount that shows as 1."""
    most_health: int
    facings: tuple[str, ...]
    """The `FACINGS`, or none if the avatar faces no way."""
    resources: dict[str, int]
    """What the avatar may hold, each with its limit."""

    @property
    def maps(self) -> list[str]:
        """The beginning of the name of each feature that has a value for each cell."""
        return [*(f"sprite {name}" for name in self.sprites), *(f"health {name}" for name in self.healths)]

    @property
    def gauges(self) -> list[str]:
        """The features that have one value."""
        return [*(f"(facing {way})" for way in self.facings), *(f"(holds {name})" for name in self.resources), "tick"]


def legend_of(description: Description) -> Legend:
    """The legend of a game. As in the competition, a player is not shown the sprites that are `hidden`."""
    types = description.rules.types
    outlook = _outlook_of_any_level(description)
    cast = [types[name] for name in outlook.cast if types[name].class_name]
    avatars = [sprite for sprite in cast if sprite.is_avatar]
    shown = [sprite for sprite in cast if sprite.is_avatar or not sprite.fields["hidden"]]
    can_heal = any(call.effect_class.does in _HEALING for call in outlook.calls)
    with_health = [sprite for sprite in shown if _first_health(sprite) > 0 or (can_heal and sprite.is_avatar)]
    health_limits = [sprite.fields["limitHealthPoints"] for sprite in cast if can_heal]
    moves = {NIL}.union(*(avatar.sprite_class.moves for avatar in avatars))
    limits = {
        sprite.fields["resource_name"] or sprite.name: sprite.fields["limit"]
        for sprite in types.values()
        if sprite.class_name == "Resource"
    }
    return Legend(
        moves=tuple(MOVES[move] for move in sorted(moves)),
        sprites=tuple(sprite.name for sprite in shown),
        healths={sprite.name: max(1, _first_health(sprite)) for sprite in with_health},
        most_health=max([1, *map(_first_health, cast), *health_limits]),
        facings=FACINGS if any(map(_faces_a_way, avatars)) else (),
        resources={name: limits[name] for name in outlook.resources if limits.get(name, 0) > 0},
    )


def _outlook_of_any_level(description: Description) -> Outlook:
    """The outlook of a level that has a sprite for every symbol."""
    rules, level = description
    named = {name for names in rules.symbols.values() for name in names}
    placeable = (sprite.name for sprite in rules.types.values() if sprite.name in named and sprite.class_name)
    placements = tuple(Placement(name, 0, 0) for name in placeable)
    return Outlook(Description(rules, dataclasses.replace(level, placements=placements)))


def _first_health(sprite: SpriteType) -> int:
    health: int = sprite.fields["healthPoints"]
    return min(health, int(sprite.fields["maxHealthPoints"]) or health)


def _faces_a_way(sprite: SpriteType) -> bool:
    return bool(sprite.fields["is_oriented"] or sprite.fields["orientation"] != DIRECTIONS["NONE"])
