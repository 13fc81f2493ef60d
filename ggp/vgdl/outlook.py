"""`Outlook`: what can happen in a level, as far as its rules tell without playing it. It errs only on the safe side."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from ggp.vgdl.codes import Behaviour, Does, Family
from ggp.vgdl.description import EDGE, TIME, Description, EffectCall, Interaction, SpriteType
from ggp.vgdl.ontology import DIRECTIONS, Party

_PRODUCING = (Behaviour.PRODUCE, Behaviour.PRODUCE_ALL, Behaviour.PRODUCE_ANY, Behaviour.PRODUCE_AND_WANDER)
_ARMED = (Behaviour.WALK_AND_DROP, Behaviour.WALK_AND_SHOOT, Behaviour.STAND_AND_SHOOT, Behaviour.STEER_AND_SHOOT)
_MAKING = (*_PRODUCING, *_ARMED, Behaviour.SPREAD, Behaviour.STEER_AND_TRAIL)
_RANDOM_BEHAVIOURS = (
    Behaviour.DRIFT_ANY_WAY,
    Behaviour.PRODUCE_ANY,
    Behaviour.PRODUCE_AND_WANDER,
    Behaviour.WANDER,
    Behaviour.CHASE,
    Behaviour.CHASE_ON_SIGHT,
    Behaviour.CHASE_BY_PATH,
    Behaviour.CHASE_ANY,
    Behaviour.CHASE_ANY_BY_PATH,
)
_RANDOM_EFFECTS = (Does.FLIP, Does.TRANSFORM_TO_ANY_CHILD)
_CHANGING_A_TYPE = (Does.SUBTRACT_HEALTH, Does.SET_SPEEDS, Does.RAISE_SPEEDS, Does.LOWER_SPEEDS)


def named_by(sprite: SpriteType) -> tuple[str, ...]:
    """The types that a sprite's class makes, shoots, chases or leads to."""
    fields = sprite.fields
    behaviour = sprite.sprite_class.behaviour
    if behaviour == Behaviour.STEER_AND_TRAIL:
        return (fields["spawnBehind"] or "wall",)
    given = next(filter(None, map(fields.get, ["stypeMissile", "stypes", "stype1", "stype"])), ())
    if behaviour == Behaviour.SPREAD and not given:
        return (sprite.name,)
    return (given,) if isinstance(given, str) else given


def concerns_the_fixed(call: EffectCall) -> bool:
    """Whether an effect can matter to a first sprite that never moves."""
    return call.effect_class.does != Does.STEP_BACK or call.fields["scoreChange"] != 0


class Outlook:
    """Which sprites can come into play, which of them never change, and whether chance has a part."""

    def __init__(self, description: Description) -> None:
        self._rules, self._level = description
        self._types = self._rules.types

    @cached_property
    def cast(self) -> tuple[str, ...]:
        """The types of which there can be sprites."""
        cast = set[str]()
        found = {placement.type for placement in self._level.placements}
        while found != cast:
            cast = set(found)
            found.update(product for name in cast for product in self._made_by_sprite(self._types[name]))
            found.update(product for call in self._calls_among(cast) for product in self._made_by_effect(call))
        return tuple(name for name in self._types if name in cast)

    @cached_property
    def interactions(self) -> tuple[Interaction, ...]:
        """Those whose sprites can come into play."""
        return tuple(self._interactions_among(set(self.cast)))

    @cached_property
    def calls(self) -> tuple[EffectCall, ...]:
        """The effects that can happen, each once."""
        return tuple(dict.fromkeys(self._calls_among(set(self.cast))))

    def kin_of(self, name: str) -> tuple[str, ...]:
        """The types that a name stands for in a rule, of those that can come into play."""
        return tuple(kin for kin in self._types[name].kin if kin in self.cast)

    @cached_property
    def fixed(self) -> frozenset[str]:
        """The types whose sprites in the level can do nothing but go. A state needs only a bit for each of those."""
        fixed = {name for name in self.cast if _is_inert(self._types[name])} - set(self._changed_by_effects())
        cells = defaultdict[tuple[int, int], list[str]](list)
        for name, column, row in self._level.placements:
            cells[column, row].append(name)
        # Only a sprite that is not fixed looks for others to meet.
        for stack in set(map(tuple, cells.values())):
            fixed -= set(self._meeting_in([name for name in stack if name in fixed]))
        return frozenset(fixed)

    @cached_property
    def resources(self) -> tuple[str, ...]:
        """The types of which a sprite can hold an amount."""
        names = {call.fields.get(field) for call in self.calls for field in ("resource", "heldResource")}
        for sprite in map(self._types.__getitem__, self.cast):
            ammo = sprite.fields.get("ammo") or ()
            names.update([ammo] if isinstance(ammo, str) else ammo)
            if "resource_name" in sprite.fields:
                names.add(sprite.fields["resource_name"] or sprite.name)
        return tuple(name for name in self._types if name in names)

    @cached_property
    def has_chance(self) -> bool:
        sprites = [self._types[name] for name in self.cast]
        all_fields = [*(sprite.fields for sprite in sprites), *(call.fields for call in self.calls)]
        return (
            any(sprite.sprite_class.behaviour in _RANDOM_BEHAVIOURS for sprite in sprites)
            or any(call.effect_class.does in _RANDOM_EFFECTS for call in self.calls)
            or any(map(self._may_be_several, self._exits()))
            or any(0 < fields.get(name, 0) < 1 for fields in all_fields for name in ("prob", "spreadprob"))
        )

    @cached_property
    def can_grow(self) -> bool:
        """Whether play can add sprites or timers, and so might pass the limits on those."""
        adds = (Family.SPAWNING, Family.TRANSFORMING)
        by_effects = any(call.delayed or call.effect_class.family in adds for call in self.calls)
        return by_effects or any(any(self._made_by_sprite(self._types[name])) for name in self.cast)

    def _exits(self) -> Iterator[str]:
        """The types to which a sprite can be teleported."""
        for _, second, call in self.interactions:
            if call.effect_class.does == Does.TELEPORT and second not in (EDGE, TIME):
                yield from (name for entrance in self.kin_of(second) for name in named_by(self._types[entrance]))

    def _may_be_several(self, name: str) -> bool:
        products = [
            *(self._made_by_sprite(self._types[maker]) for maker in self.cast),
            *map(self._made_by_effect, self.calls),
        ]
        is_cloned = any(call.effect_class.does == Does.CLONE for call in self.calls)
        is_made = is_cloned or any(name in made for made in products)
        return is_made or sum(placement.type == name for placement in self._level.placements) > 1

    def _interactions_among(self, cast: set[str]) -> Iterator[Interaction]:
        for interaction in self._rules.interactions:
            sprites = (name for name in interaction[:2] if name not in (EDGE, TIME))
            if all(not cast.isdisjoint(self._types[name].kin) for name in sprites):
                yield interaction

    def _calls_among(self, cast: set[str]) -> Iterator[EffectCall]:
        for _, _, call in self._interactions_among(cast):
            yield call
            if call.delayed:
                yield call.delayed

    def _made_by_sprite(self, sprite: SpriteType) -> tuple[str, ...]:
        return named_by(sprite) if sprite.class_name and sprite.sprite_class.behaviour in _MAKING else ()

    def _made_by_effect(self, call: EffectCall) -> list[str]:
        family, does, *_ = call.effect_class
        if does == Does.TRANSFORM_ALL:
            return [call.fields["stypeTo"]]
        if does == Does.TRANSFORM_TO_ANY_CHILD:
            parent = call.fields["stype"]
            return [name for name in self._types[parent].kin if name != parent and self._types[name].class_name]
        if family in (Family.SPAWNING, Family.TRANSFORMING) or does == Does.CHANGE_PRODUCT:
            return list(filter(None, map(call.fields.get, ["stype", "estype", "stype_other"])))
        return []

    def _changed_by_effects(self) -> Iterator[str]:
        for first, second, call in self.interactions:
            if Party.FIRST in call.effect_class.changes and concerns_the_fixed(call):
                yield from self.kin_of(first)
            if Party.SECOND in call.effect_class.changes and second not in (EDGE, TIME):
                yield from self.kin_of(second)
        for call in self.calls:
            if call.effect_class.does in _CHANGING_A_TYPE and call.fields["stype"]:
                yield from self.kin_of(call.fields["stype"])

    def _meeting_in(self, stack: list[str]) -> Iterator[str]:
        """Those of the sprites in one cell that are the first of an interaction with another of them."""
        for first, second, call in self.interactions if len(stack) > 1 else ():
            for place, name in enumerate(stack if concerns_the_fixed(call) else ()):
                others = [*stack[:place], *stack[place + 1 :]]
                is_met = second not in (EDGE, TIME) and not set(others).isdisjoint(self._types[second].kin)
                if is_met and name in self._types[first].kin:
                    yield name


def _is_inert(sprite: SpriteType) -> bool:
    fields = sprite.fields
    has_a_course = fields["speed"] != 0 and fields["orientation"] != DIRECTIONS["NONE"]
    drifts = has_a_course and not (fields["is_static"] or fields["only_active"])
    return sprite.sprite_class.behaviour == Behaviour.DRIFT and fields["timeToLive"] < 0 and not drifts
