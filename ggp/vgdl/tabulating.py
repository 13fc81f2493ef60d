"""Turning a `Description` into the `Tables` that the kernels run."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from operator import or_
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ggp.runtime.arrays import IntTable
from ggp.runtime.structs import as_array
from ggp.vgdl.codes import NIL, Behaviour, Does, Family
from ggp.vgdl.description import EDGE, TIME, Description, EffectCall, Interaction, SpriteType
from ggp.vgdl.layout import MAX_LISTED, NO_HEADING, NO_TYPE, NONE, Effect, Encounter, Kind, Sprite, Tables
from ggp.vgdl.ontology import DIRECTIONS, EFFECTS, Party
from ggp.vgdl.outlook import Outlook, concerns_the_fixed, named_by

_LONG_TIME = 30_000  # Any count of ticks beyond the end of the game is as good as this one, which fits 16 bits.

# Where each field of an effect goes in its struct.
_EFFECT_NUMBERS = {
    "scoreChange": "score",
    "scoreChangeIfKilled": "score_if_killed",
    "prob": "probability",
    "limit": "least",
    "geq": "least",
    "leq": "most",
    "subTypesNum": "variety",
    "spend": "value",
    "offset": "amount",
    "limspeed": "amount",
    "timer": "delay",
    "repeating": "repeats",
    "killSecond": "kills",
    "killResource": "kills",
    "forceOrientation": "takes_facing",
    "takeOrientation": "takes_facing",
    "orient": "takes_facing",
    "pixelPerfect": "is_pixel_perfect",
    "align": "aligns",
    "stepBack": "steps_back",
    "subtract": "subtracts",
}
_EFFECT_TYPES = {
    "stype": "type",
    "stypeTo": "other_type",
    "stype_other": "other_type",
    "estype": "other_type",
    "spawnPoint": "other_type",
    "stypeCount": "counted_type",
}


class Tabulation:
    """The `tables` of a game, its `fixed_sprites`, and what `tick.begin` needs for the first state."""

    def __init__(self, description: Description, outlook: Outlook) -> None:
        self._rules, self._level = description
        self._outlook = outlook
        self._numbers = {name: number for number, name in enumerate(self._rules.types)}
        self._effect_numbers: dict[tuple[EffectCall, Party], int] = {}
        self.tables = Tables.new()
        self._fill_level()
        for sprite in self._rules.types.values():
            self._fill_kin(self._kind(sprite.name), sprite)
        for name in outlook.cast:
            self._fill_kind(self._kind(name), self._rules.types[name])
        self._fill_actors()
        self._fill_encounters()
        self._fill_endings()
        self.fixed_sprites = self._fixed_sprites()
        self.timers = _rows(self._timers())
        """The timers that run from the start."""
        unfixed = (placement for placement in self._level.placements if placement.type not in outlook.fixed)
        cell = self._level.cell
        self.placements = _rows((self._numbers[name], column * cell, row * cell) for name, column, row in unfixed)
        """The sprites of the level that are not fixed."""

    def _kind(self, name: str) -> Kind:
        return self.tables.kinds[self._numbers[name]]

    def _list(self, items: list[int], names: Iterable[str]) -> int:
        """Write the numbers of some types, and return how many they are."""
        numbers = [self._numbers[name] for name in names]
        items[: len(numbers)] = numbers
        return len(numbers)

    def _bits(self, names: Iterable[str]) -> int:
        unsigned = reduce(or_, (1 << self._numbers[name] % 64 for name in names), 0)
        return unsigned - (unsigned >> 63 << 64)

    # The level.

    def _fill_level(self) -> None:
        tables = self.tables
        level = self._level
        types = self._rules.types
        tables.cell = level.cell
        tables.per_cell = 2**32 // level.cell + 1
        tables.columns = level.columns
        tables.rows = level.rows
        tables.type_count = len(types)
        tables.resource_count = len(self._outlook.resources)
        for sprite in types.values():
            resource = sprite.fields.get("resource_name") or sprite.name
            if sprite.class_name == "Resource" and resource in self._outlook.resources:
                tables.resource_limits[self._resource(resource)] = sprite.fields["limit"]
        avatar = next(types[name] for name, _, _ in level.placements if types[name].is_avatar)
        tables.route_directions = 2 if len(avatar.sprite_class.moves) == 3 else 4  # The framework's rule of thumb.
        is_obstacle = np.ones((level.rows + 2, level.columns + 2), bool)
        is_obstacle[1:-1, 1:-1] = False
        for name, column, row in level.placements:
            is_obstacle[row + 1, column + 1] |= (
                name in (self._rules.obstacles or ()) and not types[name].fields["hidden"]
            )
        as_array(tables.is_obstacle)[: is_obstacle.size] = is_obstacle.ravel()

    def _fixed_sprites(self) -> NDArray[Any]:
        """The fixed sprites, type by type. This also lists them by their cells."""
        tables = self.tables
        level = self._level
        fixed = [(self._numbers[name], x, y) for name, x, y in level.placements if name in self._outlook.fixed]
        types, columns, rows = _rows(sorted(fixed, key=lambda placement: placement[0])).T
        kinds = as_array(tables.kinds)
        kinds["first_fixed"] = np.searchsorted(types, range(len(kinds)))
        kinds["end_of_fixed"] = np.searchsorted(types, range(len(kinds)), "right")
        sprites = kinds["newborn"][types]
        sprites["x"] = sprites["last_x"] = columns * level.cell
        sprites["y"] = sprites["last_y"] = rows * level.cell
        sprites["number"] = range(len(types))
        cells = (rows + 1) * (level.columns + 2) + columns + 1
        tables.fixed_count = len(types)
        np.bitwise_or.at(as_array(tables.fixed_types_in), cells, kinds["bit"][types])
        as_array(tables.fixed_by_cell)[: len(types)] = np.argsort(cells, kind="stable")
        as_array(tables.first_in)[:] = np.searchsorted(np.sort(cells), range(len(tables.first_in)))
        return np.asarray(sprites)

    # The types.

    def _resource(self, name: str | None) -> int:
        return -1 if name is None else self._outlook.resources.index(name)

    def _fill_kin(self, kind: Kind, sprite: SpriteType) -> None:
        kin = self._outlook.kin_of(sprite.name)
        kind.bit = self._bits([sprite.name])
        kind.kin_bits = self._bits(kin)
        kind.kin_count = self._list(kind.kin, kin)
        as_array(kind.ranks)[:] = NO_TYPE
        as_array(kind.ranks)[kind.kin[: len(kin)]] = range(len(kin))
        singletons = (name for name in sprite.lineage if self._rules.types[name].is_singleton)
        rivals = {rival: None for name in singletons for rival in self._outlook.kin_of(name)}
        kind.rival_count = self._list(kind.rivals, rivals)

    def _fill_kind(self, kind: Kind, sprite: SpriteType) -> None:
        fields = defaultdict[str, Any](int, sprite.fields)
        behaviour, _, moves = sprite.sprite_class
        kind.behaviour = behaviour
        kind.category = sprite.category
        kind.moves = sum(1 << move for move in {*moves, NIL}) if moves else 0
        kind.is_hidden = fields["hidden"]
        kind.is_static = fields["is_static"]
        kind.drifts = not (fields["is_static"] or fields["only_active"])
        kind.is_stationary = fields["stationary"]
        kind.turns_in_place = fields["rotateInPlace"]
        kind.flees = fields["fleeing"]
        kind.picks_any_target = fields["randomTarget"]
        kind.cooldown = _ticks(max(1, fields["cooldown"]))
        kind.last_age = fields["limit"]
        kind.probability = fields["prob"] or fields["spreadprob"] or fields["epsilon"]
        kind.most_products = fields["total"]
        kind.product_facing_x, kind.product_facing_y = fields["spawnorientation"] or (0, 0)
        kind.persistence = _ticks(fields["cons"])
        kind.sight = fields.get("maxDistance", -1)
        kind.health_limit = fields["limitHealthPoints"]
        kind.resource = self._resource(fields["resource_name"] or sprite.name) if "value" in sprite.fields else -1
        kind.value = fields["value"]
        kind.least_ammo = fields["minAmmo"]
        kind.ammo_cost = fields["ammoCost"]
        ammo = [fields["ammo"]] if isinstance(fields["ammo"], str) else fields["ammo"] or []
        kind.ammo[:] = [*map(self._resource, ammo), *[-1] * (MAX_LISTED - len(ammo))]
        kind.named_count = self._list(kind.named, named_by(sprite))
        kind.exit = self._numbers.get(fields["stype"], NO_TYPE) if isinstance(fields["stype"], str) else NO_TYPE
        self._fill_newborn(kind.newborn, sprite, fields)
        kind.newborn.products[:] = kind.named

    def _fill_newborn(self, newborn: Sprite, sprite: SpriteType, fields: Mapping[str, Any]) -> None:
        newborn.type = self._numbers[sprite.name]
        newborn.facing_x, newborn.facing_y = fields["orientation"]
        newborn.is_oriented = fields["is_oriented"] or fields["orientation"] != DIRECTIONS["NONE"]
        newborn.is_from_avatar = fields["is_from_avatar"]
        newborn.speed = fields["speed"]
        newborn.health = min(fields["healthPoints"], fields["maxHealthPoints"] or fields["healthPoints"])
        newborn.lifetime = _ticks(fields["timeToLive"])
        newborn.count = _ticks(fields["age"])
        newborn.is_new = True
        newborn.heading = NO_HEADING
        newborn.first_tick = -1
        newborn.known_cell = -1
        newborn.target = NONE
        newborn.purse = NONE
        newborn.next = NONE

    def _fill_actors(self) -> None:
        cast = [self._rules.types[name] for name in self._outlook.cast]
        acting = {sprite.name for sprite in cast if not sprite.is_avatar}
        self.tables.actor_count = self._list(self.tables.actors, filter(acting.__contains__, self._rules.order[::-1]))
        self.tables.has_targets = any(sprite.sprite_class.behaviour == Behaviour.CHASE_ANY_BY_PATH for sprite in cast)

    # The interactions and the endings.

    def _fill_encounters(self) -> None:
        """List the interactions as the framework does: all those of a pair where that pair is first named."""
        tables = self.tables
        by_pair = defaultdict[tuple[str, str], list[Interaction]](list)
        for interaction in self._outlook.interactions:
            by_pair[interaction.first, interaction.second].append(interaction)
        pairs = [own for (_, second), own in by_pair.items() if second not in (EDGE, TIME)]
        collisions = [each for own in pairs for each in own for _ in range(each.effect.fields["repeat"])]
        # Each line with the edge brings all those of its sprite, so that two of them both happen twice.
        edges = [
            each for first, second, _ in self._outlook.interactions if second == EDGE for each in by_pair[first, EDGE]
        ]
        tables.collision_count = len(collisions)
        tables.edge_count = len(edges)
        for encounters, interactions in ((tables.collisions, collisions), (tables.edges, edges)):
            for place, interaction in enumerate(interactions):
                self._fill_encounter(encounters[place], interaction)

    def _fill_encounter(self, encounter: Encounter, interaction: Interaction) -> None:
        first, second, call = interaction
        encounter.first = self._numbers[first]
        encounter.first_bits = self._kind(first).kin_bits
        has_fixed_kin = not self._outlook.fixed.isdisjoint(self._outlook.kin_of(first))
        encounter.has_fixed_firsts = has_fixed_kin and concerns_the_fixed(call)
        encounter.effect = self._effect_number(call, Party.FIRST if second == EDGE else Party.BOTH)
        if second != EDGE:
            encounter.second = self._numbers[second]
            encounter.second_bits = self._kind(second).kin_bits

    def _timers(self) -> Iterator[tuple[int, int, int]]:
        for first, second, call in self._outlook.interactions:
            if second == TIME:
                due = -1 if call.fields["nextExecution"] == -1 else call.fields["timer"]
                yield due, self._effect_number(call, Party.FIRST), self._numbers[first]

    def _effect_number(self, call: EffectCall, present: Party) -> int:
        """The place in the tables of an effect that has these sprites to work on."""
        if (call, present) not in self._effect_numbers:
            number = self._effect_numbers[call, present] = len(self._effect_numbers)
            effect = self.tables.effects[number]
            effect.number = number
            self._fill_effect(effect, call)
            if call.needs not in present:
                effect.family = Family.IDLE
        return self._effect_numbers[call, present]

    def _fill_effect(self, effect: Effect, call: EffectCall) -> None:
        fields = call.fields
        effect.family, effect.does, _, _, _, beside = call.effect_class
        effect.beside_x, effect.beside_y = map(int, beside)
        effect.named_as = list(EFFECTS).index(call.name)
        effect.type = effect.other_type = -1
        for name, value in fields.items():
            if name in _EFFECT_NUMBERS:
                setattr(effect, _EFFECT_NUMBERS[name], value)
            elif name in _EFFECT_TYPES and value:
                setattr(effect, _EFFECT_TYPES[name], self._numbers[value])
            elif name in ("resource", "heldResource"):
                effect.resource = self._resource(value)
            elif name == "value":
                effect.amount = value
                effect.value = int(value)
        if effect.does == Does.SHIELD:
            effect.shielded = list(EFFECTS).index(fields["ftype"])
        if call.delayed:
            effect.delayed = self._effect_number(call.delayed, Party.NOBODY)
            self.tables.effects[effect.delayed].delay = effect.delay
            self.tables.effects[effect.delayed].repeats = effect.repeats
        self._fill_spared(effect, call)

    def _fill_spared(self, effect: Effect, call: EffectCall) -> None:
        types = self._rules.types
        if effect.does == Does.UNDO_ALL:
            concerned = set(self._rules.order) - set(call.fields["notStype"] or ())
        elif effect.does == Does.TRANSFORM_TO_ANY_CHILD:
            others = set(types[call.fields["stype"]].kin) - {call.fields["stype"]}
            effect.variety = len(others)
            concerned = {name for name in others if types[name].class_name}
        else:
            return
        effect.spares[: len(types)] = [name not in concerned for name in types]

    def _fill_endings(self) -> None:
        self.tables.ending_count = len(self._rules.endings)
        for place, (ending_class, fields) in enumerate(self._rules.endings):
            ending = self.tables.endings[place]
            counted = filter(None, map(fields.get, ["stype", "stype1", "stype2", "stype3"]))
            ending.ends_if = ending_class.ends_if
            ending.type_count = self._list(ending.types, counted)
            ending.limit = fields["limit"]
            ending.variety = fields.get("subTypesNum", 0)
            ending.or_more = fields.get("min", False)
            ending.wins = fields["win"]
            ending.wins_by_score = fields["count_score"]


def _ticks(count: int) -> int:
    return max(-_LONG_TIME, min(count, _LONG_TIME))


def _rows(rows: Iterable[tuple[int, int, int]]) -> IntTable:
    return np.array(list(rows), np.int32).reshape(-1, 3)
