"""The numbers by which the tables of a video game speak to its kernels."""

from enum import IntEnum, auto

MOVES = ("down", "left", "nil", "right", "up", "use")
"""The player's moves, in the order of their text. A move's number is its place here."""
DOWN, LEFT, NIL, RIGHT, UP, USE = range(6)

ROLLS = 1024
"""The moves of chance. One roll decides all that is random in a tick."""

STOP = len(MOVES)
"""The number of the only move in a game that has passed a limit of the engine."""
FIRST_ROLL = STOP + 1
"""The number of the first move of chance, in arrays that have those of both roles."""

LAST_TICK = 2000
"""A game that is not over after this tick is lost. The first tick is 0."""


class Outcome(IntEnum):
    """How a game stands."""

    PLAYING = 0
    WON = 1
    LOST = 2
    OVERFLOWED = 3
    """It has passed a limit of the engine. That is no result."""


class Category(IntEnum):
    """What a player is told of a sprite."""

    AVATAR = 0
    RESOURCE = auto()
    PORTAL = auto()
    NPC = auto()
    IMMOVABLE = auto()
    FROM_AVATAR = auto()
    MOVABLE = auto()


class Behaviour(IntEnum):
    """What a sprite does of its own accord in a tick."""

    DRIFT = auto()
    DRIFT_ANY_WAY = auto()
    FLICKER = auto()
    SPREAD = auto()
    PRODUCE = auto()
    PRODUCE_ALL = auto()
    PRODUCE_ANY = auto()
    PRODUCE_AND_WANDER = auto()
    WANDER = auto()
    CHASE = auto()
    CHASE_ON_SIGHT = auto()
    CHASE_BY_PATH = auto()
    CHASE_ANY = auto()
    CHASE_ANY_BY_PATH = auto()
    # Those of avatars.
    WALK = auto()
    WALK_AND_DROP = auto()
    WALK_AND_TURN = auto()
    WALK_AND_SHOOT = auto()
    STAND_AND_SHOOT = auto()
    FLY = auto()
    STEER = auto()
    STEER_AND_SHOOT = auto()
    STEER_AND_TRAIL = auto()


class Family(IntEnum):
    """The groups of effects. Each has a module of kernels."""

    IDLE = 0
    KILLING = auto()
    MOVING = auto()
    SPAWNING = auto()
    TRANSFORMING = auto()
    SUPPLYING = auto()
    ARRANGING = auto()


class Does(IntEnum):
    """The effects."""

    NOTHING = 0
    KILL = auto()
    KILL_BOTH = auto()
    KILL_ALL = auto()
    KILL_IF_ALIVE = auto()
    KILL_IF_FAST = auto()
    KILL_IF_SLOW = auto()
    KILL_IF_FROM_ABOVE = auto()
    KILL_IF_FRONTAL = auto()
    KILL_IF_NOT_FRONTAL = auto()
    KILL_IF_HAS_LESS = auto()
    KILL_IF_HAS_MORE = auto()
    KILL_IF_OTHER_HAS_MORE = auto()
    STEP_BACK = auto()
    UNDO_ALL = auto()
    BOUNCE_FORWARD = auto()
    PULL = auto()
    TELEPORT = auto()
    WRAP_AROUND = auto()
    TURN_AROUND = auto()
    WALL_STOP = auto()
    ALIGN = auto()
    ATTRACT_GAZE = auto()
    FLIP = auto()
    REVERSE = auto()
    SPAWN = auto()
    SPAWN_BESIDE = auto()
    SPAWN_BEHIND = auto()
    SPAWN_IF_HAS_LESS = auto()
    SPAWN_IF_HAS_MORE = auto()
    SPAWN_IF_VARIED = auto()
    CLONE = auto()
    TRANSFORM = auto()
    TRANSFORM_ALL = auto()
    TRANSFORM_IF_COUNT = auto()
    TRANSFORM_TO_ANY_CHILD = auto()
    TRANSFORM_TO_SINGLETON = auto()
    CHANGE_RESOURCE = auto()
    COLLECT = auto()
    COLLECT_IF_HELD = auto()
    ADD_HEALTH = auto()
    ADD_HEALTH_TO_THE_LIMIT = auto()
    SUBTRACT_HEALTH = auto()
    REMOVE_SCORE = auto()
    SHIELD = auto()
    ADD_TIMER = auto()
    HALVE_SPEED = auto()
    SET_SPEEDS = auto()
    RAISE_SPEEDS = auto()
    LOWER_SPEEDS = auto()
    CHANGE_PRODUCT = auto()


class EndsIf(IntEnum):
    """The endings."""

    AT_MOST = auto()
    AT_LEAST = auto()
    EXACTLY = auto()
    EXACTLY_AND_VARIED = auto()
    TIME_IS_UP = auto()
    NEVER = auto()
    """It ends nothing, but may hold the other endings back."""
