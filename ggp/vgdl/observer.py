"""Reading a `Sight` from the state of a video game."""

import itertools
from collections import Counter
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ggp.core.sight import SeenSprite, Sight
from ggp.runtime.structs import as_array
from ggp.vgdl.codes import Category, Outcome
from ggp.vgdl.layout import NONE, World

if TYPE_CHECKING:
    from ggp.vgdl.machine import Machine


class Observer:
    """Makes the `Sight` of a game's states."""

    def __init__(self, machine: "Machine") -> None:
        self._machine = machine
        rules = machine.description.rules
        self._types = list(rules.types.values())
        self._depths = {name: depth for depth, name in enumerate(rules.order)}
        world = machine.world_at(machine.initial)
        self._fixed = self._seen(as_array(world.sprites)[: world.tables.fixed_count])

    def sight_of(self, state: bytes) -> Sight:
        world = self._machine.world_at(state)
        status = world.status
        first = len(self._fixed)
        rows = as_array(world.sprites)[first : status.end]
        unfixed = self._seen(rows)
        is_live = (~rows["is_disabled"]).tolist()
        is_standing = np.unpackbits(as_array(world.standing).view(np.uint8), count=first, bitorder="little").tolist()
        sprites = [*itertools.compress(self._fixed, is_standing), *itertools.compress(unfixed, is_live)]
        sprites.sort(key=lambda sprite: self._depths.get(sprite.type, -1))
        avatar = int(status.avatar) - first
        return Sight(
            tick=int(status.tick),
            score=int(status.score),
            won=bool(status.outcome == Outcome.WON),
            resources=self._resources(world),
            sprites=tuple(sprites),
            avatar=unfixed[avatar] if status.avatar != NONE and is_live[avatar] else None,
        )

    def _resources(self, world: World) -> Counter[str]:
        names = self._machine.outlook.resources
        purse = NONE if world.status.avatar == NONE else int(world.sprites[world.status.avatar].purse)
        amounts = [] if purse == NONE else as_array(world.amounts)[purse * len(names) :][: len(names)].tolist()
        return Counter({name: amount for name, amount in zip(names, amounts, strict=False) if amount})

    def _seen(self, rows: NDArray[Any]) -> list[SeenSprite]:
        cell = self._machine.description.level.cell
        columns = rows[["type", "is_from_avatar", "x", "y", "facing_x", "facing_y", "health"]].tolist()
        return [
            SeenSprite(
                self._types[type].name, self._category(type, is_shot), x / cell, y / cell, (across, down), health
            )
            for type, is_shot, x, y, across, down, health in columns
        ]

    def _category(self, type: int, is_from_avatar: bool) -> str:
        category = self._types[type].category
        return (Category.FROM_AVATAR if is_from_avatar and category == Category.MOVABLE else category).name.lower()
