"""From the state of a video game to a scene."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Self

from ggp.boards.scene import ClickableMove, Scene, Screen, SidebarCounter, Sprite, role_colours
from ggp.boards.video.looks import looks_of
from ggp.core.engine import Facts
from ggp.core.sight import SeenSprite, Sight
from ggp.core.traits import CHANCE
from ggp.vgdl.description import Description, Placement
from ggp.vgdl.observer import Observer
from ggp.vgdl.ontology import DIRECTIONS
from ggp.vgdl.outlook import Outlook

if TYPE_CHECKING:  # It loads kernels.
    from ggp.vgdl.engine import VgdlEngine

_KEYS = {"up": "up", "down": "down", "left": "left", "right": "right", "use": "space"}
_NO_WAYS = (DIRECTIONS["NONE"], DIRECTIONS["NIL"])
_SMALLEST = 0.2  # Whatever its `shrinkfactor`, a sprite can still be seen.


class VideoArtist:
    """Draws the states of one level.

    As in the framework, an `invisible` sprite is not drawn. A `hidden` one is: it is hidden only from programs.
    """

    about = ""

    def __init__(self, description: Description, outlook: Outlook, observe: Callable[[Facts], Sight]) -> None:
        self.roles = ("player", CHANCE) if outlook.has_chance else ("player",)
        self.colours = role_colours(self.roles, {})
        self._observe = observe
        self._types = description.rules.types
        self._level = description.level
        self._resources = outlook.resources
        self._looks = looks_of(description, outlook)
        self._numbers = {look.name: number for number, look in enumerate(self._looks)}

    @classmethod
    def of(cls, engine: "VgdlEngine") -> Self:
        """The artist of an engine's states."""
        machine = engine.machine
        observer = Observer(machine)
        return cls(machine.description, machine.outlook, lambda state: observer.sight_of(engine.bytes_of(state)))

    def scene(self, state: Facts, before: Facts | None = None, moves: Sequence[str] = ()) -> Scene:
        """The scene of a state. Too much changes in a tick to mark it, so what came before is of no use."""
        return self._scene_of(self._observe(state))

    def picture(self) -> Scene:
        """The level as its text gives it, which takes no engine."""
        sprites = tuple(map(self._as_placed, self._level.placements))
        avatar = next(sprite for sprite in sprites if self._types[sprite.type].is_avatar)
        return self._scene_of(Sight(0, 0, False, Counter(), sprites, avatar))

    def choices(self, state: Facts, seat: int, legal: Sequence[str]) -> list[ClickableMove]:
        """The legal moves, each with its key. That without one is `nil`."""
        return [ClickableMove(move, key=_KEYS.get(move)) for move in legal]

    def _scene_of(self, seen: Sight) -> Scene:
        visible = [sprite for sprite in seen.sprites if sprite.type in self._numbers]
        return Scene(
            boards=[],
            across=1,
            style="plain",
            colour=None,
            has_labels=False,
            is_hinted=False,
            looks=self._looks,
            counters=[SidebarCounter(name, str(value), None, False) for name, value in self._counts(seen, visible)],
            screen=Screen(self._level.columns, self._level.rows, self._in_rows(map(self._drawn, visible))),
        )

    def _as_placed(self, placement: Placement) -> SeenSprite:
        name, column, row = placement
        sprite = self._types[name]
        category = sprite.category.name.lower()
        return SeenSprite(name, category, column, row, sprite.fields["orientation"], sprite.fields["healthPoints"])

    def _drawn(self, sprite: SeenSprite) -> Sprite:
        fields = self._types[sprite.type].fields
        has_a_front = fields["is_oriented"] and sprite.facing not in _NO_WAYS
        full_health = max(sprite.health, fields["healthPoints"], fields["maxHealthPoints"])
        return Sprite(
            self._numbers[sprite.type],
            round(sprite.x, 2),
            round(sprite.y, 2),
            size=max(_SMALLEST, fields["shrinkfactor"]),
            angle=round(math.degrees(math.atan2(sprite.facing[1], sprite.facing[0]))) % 360 if has_a_front else None,
            health=round(sprite.health / full_health, 2) if sprite.health > 0 else None,
        )

    def _in_rows(self, sprites: Iterable[Sprite]) -> list[Sprite]:
        """The sprites, with plain tiles that stand side by side made one. Most sprites of a level are such tiles."""
        joined: list[Sprite] = []
        for sprite in sorted(sprites, key=_place):
            if joined and self._is_plain_tile(sprite) and self._goes_on(joined[-1], sprite):
                joined[-1] = joined[-1]._replace(length=joined[-1].length + 1)
            else:
                joined.append(sprite)
        return joined

    def _is_plain_tile(self, sprite: Sprite) -> bool:
        return self._looks[sprite.look].figure == "tile" and sprite.angle is None and sprite.health is None

    def _goes_on(self, row: Sprite, tile: Sprite) -> bool:
        return (row.look, row.y, row.x + row.length) == _place(tile) and self._is_plain_tile(row)

    def _counts(self, seen: Sight, visible: Sequence[SeenSprite]) -> Iterator[tuple[str, int]]:
        """The numbers beside the screen. Besides the avatar's health, there is that of each sprite that is unique."""
        yield "tick", seen.tick
        yield "score", seen.score
        if seen.avatar:
            yield from ((name, seen.resources[name]) for name in self._resources)
        if seen.avatar and seen.avatar.health > 0:
            yield "health", seen.avatar.health
        others = [sprite for sprite in visible if sprite.health > 0 and sprite != seen.avatar]
        counts = Counter(sprite.type for sprite in others)
        yield from ((f"{sprite.type} health", sprite.health) for sprite in others if counts[sprite.type] == 1)


def _place(sprite: Sprite) -> tuple[int, float, float]:
    """Where a sprite comes in the order of drawing."""
    return sprite.look, sprite.y, sprite.x
