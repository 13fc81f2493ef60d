"""The words of VGDL: its classes of sprites, its effects and its endings, each with its fields and their defaults.

A default also says what a field takes: a flag, a whole number, any number, a direction, or one of the `Takes`.
"""

from collections.abc import Mapping
from enum import Enum, Flag, auto
from typing import Any, NamedTuple, TypeAlias

from ggp.vgdl.codes import DOWN, LEFT, NIL, RIGHT, UP, USE, Behaviour, Does, EndsIf, Family


class Direction(NamedTuple):
    """A way to face. `y` grows downwards."""

    x: float
    y: float


DIRECTIONS = {
    "UP": Direction(0, -1),
    "LEFT": Direction(-1, 0),
    "DOWN": Direction(0, 1),
    "RIGHT": Direction(1, 0),
    "NONE": Direction(0, 0),
    "NIL": Direction(-1, -1),
}


class Takes(Enum):
    """What a field without a default takes."""

    TYPE = "the name of a sprite"
    TYPES = "the names of sprites, with commas between them"
    EFFECT = "the name of an effect"
    TEXT = "any text"


class Required(NamedTuple):
    """A field that must be given."""

    takes: Takes


Fields: TypeAlias = Mapping[str, Any]

_A_TYPE = Required(Takes.TYPE)
_SOME_TYPES = Required(Takes.TYPES)
_NOWHERE = DIRECTIONS["NONE"]

GAME_FIELDS: Fields = {
    "square_size": -1,
    "obs": Takes.TYPES,
    "no_players": 1,
    "no_counters": 0,
    "key_handler": Takes.TEXT,
}

PER_PLAYER = frozenset(["hidden", "invisible", "win", "scoreChange", "scoreChangeIfKilled"])
"""The fields that may list a value for each player. The first counts."""


# Sprites.


class SpriteClass(NamedTuple):
    """A class of sprites. One with `moves` is an avatar."""

    behaviour: Behaviour
    fields: Fields
    moves: tuple[int, ...] = ()

    def but(self, behaviour: Behaviour | None = None, moves: tuple[int, ...] = (), **fields: Any) -> "SpriteClass":
        """A class like this one."""
        return SpriteClass(behaviour or self.behaviour, {**self.fields, **fields}, moves or self.moves)


_WITHOUT_EFFECT_ON_A_GRID = """
    color img orientedImg autotiling randomtiling frameRate draw_arrow singleton name is_stochastic
    mass gravity friction jump_strength max_speed solid on_ground rotation
""".split()  # noqa: SIM905 - a list would take 17 lines

_PLAIN = SpriteClass(
    Behaviour.DRIFT,
    {
        **dict.fromkeys(_WITHOUT_EFFECT_ON_A_GRID, Takes.TEXT),
        **dict.fromkeys(["is_static", "only_active", "stationary", "is_oriented", "rotateInPlace"], False),
        **dict.fromkeys(["is_npc", "is_resource", "is_from_avatar", "portal", "hidden", "invisible"], False),
        "physicstype": Takes.TEXT,
        "orientation": _NOWHERE,
        "speed": 0.0,
        "cooldown": 0,
        "timeToLive": -1,
        "healthPoints": 0,
        "maxHealthPoints": 0,
        "limitHealthPoints": 1000,
        "shrinkfactor": 1.0,
        "wMult": 1.0,
        "hMult": 1.0,
    },
)
_FACING_RIGHT: Fields = {"is_oriented": True, "orientation": DIRECTIONS["RIGHT"]}

_IMMOVABLE = _PLAIN.but(is_static=True)
_RESOURCE = _PLAIN.but(is_resource=True, limit=2, value=1, resource_name=Takes.TYPE)
_MISSILE = _PLAIN.but(speed=1.0, is_oriented=True)
_FLICKER = _PLAIN.but(Behaviour.FLICKER, limit=1, age=0)
_PRODUCER = _IMMOVABLE.but(Behaviour.PRODUCE, prob=1.0, total=0, spawnorientation=_NOWHERE)
_ROVING_PRODUCER = _PRODUCER.but(is_static=False, is_npc=True, **_FACING_RIGHT)
_WANDERER = _PLAIN.but(Behaviour.WANDER, speed=1.0, is_npc=True, cons=0)
_CHASER = _WANDERER.but(Behaviour.CHASE, stype=_A_TYPE, fleeing=False, maxDistance=-1)
_ALTERNATE = _WANDERER.but(Behaviour.CHASE_ANY, stype1=_SOME_TYPES, stype2=Takes.TEXT, fleeing=False)
_ALTERNATE_BY_PATH = _ALTERNATE.but(Behaviour.CHASE_ANY_BY_PATH, randomTarget=False)

_ARROWS = (DOWN, LEFT, RIGHT, UP)
_WALKER = _PLAIN.but(Behaviour.WALK, _ARROWS, speed=1.0)
_TURNER = _WALKER.but(Behaviour.WALK_AND_TURN, rotateInPlace=True, **_FACING_RIGHT)
_SHOOTER = _TURNER.but(Behaviour.WALK_AND_SHOOT, (*_ARROWS, USE), stype=_SOME_TYPES, ammo=Takes.TYPES)

SPRITE_CLASSES = {
    "Immovable": _IMMOVABLE,
    "Door": _IMMOVABLE.but(portal=True),
    "Portal": _IMMOVABLE.but(portal=True, stype=Takes.TYPE),
    "Conveyor": _IMMOVABLE.but(is_oriented=True),
    "Passive": _PLAIN,
    "SpriteProducer": _PLAIN,
    "Resource": _RESOURCE,
    "ResourcePack": _RESOURCE.but(is_static=True),
    "Missile": _MISSILE,
    "ErraticMissile": _MISSILE,
    "RandomMissile": _MISSILE.but(Behaviour.DRIFT_ANY_WAY, orientation=DIRECTIONS["NIL"]),
    "Flicker": _FLICKER,
    "OrientedFlicker": _FLICKER.but(is_oriented=True),
    "Spreader": _FLICKER.but(Behaviour.SPREAD, spreadprob=1.0, stype=Takes.TYPE),
    "SpawnPoint": _PRODUCER.but(stype=_A_TYPE),
    "SpawnPointMultiSprite": _ROVING_PRODUCER.but(Behaviour.PRODUCE_ALL, is_static=True, stypes=_SOME_TYPES),
    "Bomber": _ROVING_PRODUCER.but(stype=_A_TYPE),
    "RandomBomber": _ROVING_PRODUCER.but(Behaviour.PRODUCE_AND_WANDER, stype=_A_TYPE, speed=1.0),
    "BomberRandomMissile": _ROVING_PRODUCER.but(Behaviour.PRODUCE_ANY, stypeMissile=_SOME_TYPES, stype=Takes.TEXT),
    "RandomNPC": _WANDERER,
    "Chaser": _CHASER,
    "Fleeing": _CHASER.but(fleeing=True),
    "LOSChaser": _CHASER.but(Behaviour.CHASE_ON_SIGHT),
    "PathChaser": _CHASER.but(Behaviour.CHASE_BY_PATH),
    "AlternateChaser": _ALTERNATE,
    "RandomAltChaser": _ALTERNATE.but(epsilon=0.0),
    "PathAltChaser": _ALTERNATE_BY_PATH,
    "RandomPathAltChaser": _ALTERNATE_BY_PATH.but(epsilon=0.0),
    "MovingAvatar": _WALKER,
    "HorizontalAvatar": _WALKER.but(moves=(LEFT, RIGHT)),
    "VerticalAvatar": _WALKER.but(moves=(DOWN, UP)),
    "NullAvatar": _WALKER.but(moves=(NIL,)),
    "FlakAvatar": _WALKER.but(
        Behaviour.WALK_AND_DROP, (LEFT, RIGHT, USE), stype=_A_TYPE, ammo=Takes.TYPE, minAmmo=-1, ammoCost=1
    ),
    "OrientedAvatar": _TURNER,
    "ShootAvatar": _SHOOTER,
    "ShootOnlyAvatar": _SHOOTER.but(Behaviour.STAND_AND_SHOOT),
    "MissileAvatar": _TURNER.but(Behaviour.FLY),
    "OngoingAvatar": _TURNER.but(Behaviour.STEER),
    "OngoingShootAvatar": _SHOOTER.but(Behaviour.STEER_AND_SHOOT),
    "OngoingTurningAvatar": _TURNER.but(Behaviour.STEER_AND_TRAIL, spawnBehind=Takes.TYPE),
}

CONTINUOUS = frozenset(
    """
    RandomInertial Walker WalkerJumper AimedAvatar PlatformerAvatar BirdAvatar SpaceshipAvatar CarAvatar WizardAvatar
    LanderAvatar bounceDirection wallBounce wallReverse waterPhysics killIfNotUpright
    """.split()  # noqa: SIM905 - a list would take 15 lines
)
"""The framework's classes and effects for continuous physics, which this engine does not have."""


# Effects.


class Party(Flag):
    """The sprites that an effect concerns."""

    NOBODY = 0
    FIRST = auto()
    SECOND = auto()
    BOTH = FIRST | SECOND


class EffectClass(NamedTuple):
    """An effect, as the rules name it."""

    family: Family
    does: Does
    needs: Party
    """Without these it does nothing. The edge of the screen, or a timer, is no sprite."""
    changes: Party
    """Those whose place, direction, speed, health or resources it may change."""
    fields: Fields
    beside: Direction = _NOWHERE


def _effect(family: Family, does: Does, needs: Party, changes: Party = Party.NOBODY, **fields: Any) -> EffectClass:
    shared = {"scoreChange": 0, "prob": 1.0, "repeat": 1, "counter": Takes.TEXT, "counterElse": Takes.TEXT}
    return EffectClass(family, does, needs, changes, shared | fields)


def _killing(does: Does, needs: Party, changes: Party = Party.NOBODY, **fields: Any) -> EffectClass:
    return _effect(Family.KILLING, does, needs, changes, **fields)


def _moving(does: Does, needs: Party, **fields: Any) -> EffectClass:
    return _effect(Family.MOVING, does, needs, Party.FIRST, **fields)


def _spawning(does: Does, needs: Party, changes: Party = Party.NOBODY, **fields: Any) -> EffectClass:
    return _effect(Family.SPAWNING, does, needs, changes, stype=_A_TYPE, **fields)


def _spawning_beside(direction: str) -> EffectClass:
    return _spawning(Does.SPAWN_BESIDE, Party.SECOND, stepBack=False)._replace(beside=DIRECTIONS[direction])


def _transforming(does: Does, needs: Party, **fields: Any) -> EffectClass:
    return _effect(Family.TRANSFORMING, does, needs, stype=_A_TYPE, killSecond=False, forceOrientation=False, **fields)


def _supplying(does: Does, needs: Party, changes: Party, **fields: Any) -> EffectClass:
    return _effect(Family.SUPPLYING, does, needs, changes, **fields)


def _arranging(does: Does, needs: Party = Party.NOBODY, changes: Party = Party.NOBODY, **fields: Any) -> EffectClass:
    return _effect(Family.ARRANGING, does, needs, changes, **fields)


TIMER_FIELDS: Fields = {"timer": -1, "nextExecution": -1, "repeating": False}
"""The further fields of an interaction with `TIME`, and of `addTimer`."""

_BY_A_RESOURCE: dict[str, Any] = {"resource": _A_TYPE, "limit": 0}
_NOBODY, _FIRST, _SECOND, _BOTH = Party.NOBODY, Party.FIRST, Party.SECOND, Party.BOTH

EFFECTS = {
    "killSprite": _killing(Does.KILL, _FIRST),
    "killBoth": _killing(Does.KILL_BOTH, _BOTH),
    "killAll": _killing(Does.KILL_ALL, _NOBODY, stype=_A_TYPE),
    "killIfAlive": _killing(Does.KILL_IF_ALIVE, _BOTH),
    "killIfFast": _killing(Does.KILL_IF_FAST, _BOTH, limspeed=1.0),
    "killIfSlow": _killing(Does.KILL_IF_SLOW, _BOTH, limspeed=1.0),
    "killIfFromAbove": _killing(Does.KILL_IF_FROM_ABOVE, _BOTH),
    "killIfFrontal": _killing(Does.KILL_IF_FRONTAL, _BOTH),
    "killIfNotFrontal": _killing(Does.KILL_IF_NOT_FRONTAL, _BOTH),
    "killIfHasLess": _killing(Does.KILL_IF_HAS_LESS, _FIRST, **_BY_A_RESOURCE),
    "killIfHasMore": _killing(Does.KILL_IF_HAS_MORE, _FIRST, **_BY_A_RESOURCE),
    "killIfOtherHasMore": _killing(Does.KILL_IF_OTHER_HAS_MORE, _BOTH, _SECOND, subtract=False, **_BY_A_RESOURCE),
    "stepBack": _moving(Does.STEP_BACK, _FIRST, pixelPerfect=False),
    "undoAll": _moving(Does.UNDO_ALL, _NOBODY, notStype=Takes.TYPES),
    "bounceForward": _moving(Does.BOUNCE_FORWARD, _BOTH),
    "pullWithIt": _moving(Does.PULL, _BOTH, pixelPerfect=False),
    "teleportToExit": _moving(Does.TELEPORT, _BOTH),
    "wrapAround": _moving(Does.WRAP_AROUND, _FIRST, offset=0.0),
    "turnAround": _moving(Does.TURN_AROUND, _FIRST),
    "wallStop": _moving(Does.WALL_STOP, _BOTH),
    "align": _moving(Does.ALIGN, _BOTH, orient=True),
    "attractGaze": _moving(Does.ATTRACT_GAZE, _BOTH, align=False),
    "flipDirection": _moving(Does.FLIP, _FIRST),
    "reverseDirection": _moving(Does.REVERSE, _FIRST),
    "spawn": _spawning(Does.SPAWN, _FIRST),
    "spawnAbove": _spawning_beside("UP"),
    "spawnBelow": _spawning_beside("DOWN"),
    "spawnLeft": _spawning_beside("LEFT"),
    "spawnRight": _spawning_beside("RIGHT"),
    "spawnBehind": _spawning(Does.SPAWN_BEHIND, _SECOND),
    "spawnIfHasLess": _spawning(Does.SPAWN_IF_HAS_LESS, _FIRST, **_BY_A_RESOURCE),
    "spawnIfHasMore": _spawning(Does.SPAWN_IF_HAS_MORE, _FIRST, _FIRST, spend=0, **_BY_A_RESOURCE),
    "spawnIfCounterSubTypes": _spawning(
        Does.SPAWN_IF_VARIED, _FIRST, estype=_A_TYPE, stypeCount=_A_TYPE, subTypesNum=-1, limit=0
    ),
    "cloneSprite": _effect(Family.SPAWNING, Does.CLONE, _FIRST),
    "transformTo": _transforming(Does.TRANSFORM, _FIRST),
    "transformToAll": _transforming(Does.TRANSFORM_ALL, _NOBODY, stypeTo=_A_TYPE),
    "transformIfCount": _transforming(
        Does.TRANSFORM_IF_COUNT, _BOTH, stypeCount=_A_TYPE, estype=Takes.TYPE, geq=0, leq=10_000
    ),
    "transformToRandomChild": _transforming(Does.TRANSFORM_TO_ANY_CHILD, _FIRST),
    "transformToSingleton": _effect(
        Family.TRANSFORMING,
        Does.TRANSFORM_TO_SINGLETON,
        _BOTH,
        stype=_A_TYPE,
        stype_other=_A_TYPE,
        takeOrientation=False,
    ),
    "changeResource": _supplying(Does.CHANGE_RESOURCE, _BOTH, _FIRST, resource=_A_TYPE, value=1, killResource=False),
    "collectResource": _supplying(Does.COLLECT, _BOTH, _SECOND, killResource=True),
    "collectResourceIfHeld": _supplying(
        Does.COLLECT_IF_HELD, _BOTH, _SECOND, heldResource=_A_TYPE, value=1, killResource=True
    ),
    "addHealthPoints": _supplying(Does.ADD_HEALTH, _FIRST, _FIRST, value=1, killSecond=False),
    "addHealthPointsToMax": _supplying(Does.ADD_HEALTH_TO_THE_LIMIT, _FIRST, _FIRST, value=1, killSecond=False),
    "subtractHealthPoints": _supplying(
        Does.SUBTRACT_HEALTH, _FIRST, _FIRST, value=1, stype=Takes.TYPE, scoreChangeIfKilled=0
    ),
    "removeScore": _supplying(Does.REMOVE_SCORE, _FIRST, _NOBODY, stype=Takes.TYPE, killSecond=False),
    "shieldFrom": _arranging(Does.SHIELD, _FIRST, stype=_A_TYPE, ftype=Required(Takes.EFFECT)),
    "addTimer": _arranging(Does.ADD_TIMER, ftype=Required(Takes.EFFECT), **TIMER_FIELDS),
    "halfSpeed": _arranging(Does.HALVE_SPEED, _FIRST, _FIRST),
    "setSpeedForAll": _arranging(Does.SET_SPEEDS, stype=_A_TYPE, value=0.0),
    "increaseSpeedToAll": _arranging(Does.RAISE_SPEEDS, stype=_A_TYPE, value=0.1),
    "decreaseSpeedToAll": _arranging(Does.LOWER_SPEEDS, stype=_A_TYPE, value=0.1),
    "updateSpawnType": _arranging(Does.CHANGE_PRODUCT, _SECOND, stype=_A_TYPE, spawnPoint=_A_TYPE),
}


# Endings.


class EndingClass(NamedTuple):
    """An ending, as the rules name it."""

    ends_if: EndsIf
    fields: Fields


_OF_AN_ENDING: Fields = {"win": False, "limit": 0, "count_score": False}
_OF_THREE_TYPES: Fields = {**_OF_AN_ENDING, **dict.fromkeys(["stype1", "stype2", "stype3"], Takes.TYPE), "min": False}

ENDINGS = {
    "SpriteCounter": EndingClass(EndsIf.AT_MOST, {**_OF_AN_ENDING, "stype": _A_TYPE}),
    "SpriteCounterMore": EndingClass(EndsIf.AT_LEAST, {**_OF_AN_ENDING, "stype": _A_TYPE}),
    "MultiSpriteCounter": EndingClass(EndsIf.EXACTLY, _OF_THREE_TYPES),
    "MultiSpriteCounterSubTypes": EndingClass(
        EndsIf.EXACTLY_AND_VARIED, {**_OF_AN_ENDING, "stype1": _A_TYPE, "subTypesNum": -1}
    ),
    "StopCounter": EndingClass(EndsIf.NEVER, _OF_THREE_TYPES),
    "Timeout": EndingClass(EndsIf.TIME_IS_UP, {**_OF_AN_ENDING, "use_counter": False}),
}
