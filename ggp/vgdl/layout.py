"""The memory of a video game: the tables that its rules become, its state, and the `World` that holds both.

A saved state is the `Status`, and then the parts of these lists that are in use: the `Census` of each type, a bit for
each fixed sprite, the timers, the purses, and the sprites that are not fixed. Pickled states hold just that, so any
change to it, or to which sprites are fixed, needs a new `STATE_FORMAT`, and a migration from the one before.
"""

from collections.abc import Sequence
from typing import Annotated, TypeAlias

from ggp.runtime.structs import Byte, Index, Int, Short, Struct

STATE_FORMAT = 1

MAX_SPRITES = 10_000
MAX_TIMERS = 1024
MAX_TYPES = 128
MAX_RESOURCES = 32
MAX_LISTED = 8
"""The most sprites that one field may name."""
MAX_INTERACTIONS = 1024
MAX_ENDINGS = 64
MAX_SIDE = 128
MAX_CELL = 500

NONE = 0xFFFF
"""The number of no sprite, and of no purse."""
GONE = 0xFFFE
"""The number of a target that has been killed."""
NO_TYPE = 0xFF
NO_HEADING = 4

# Cells are numbered row by row, with a ring of empty ones around the level for all that is off the screen.
_MAX_CELLS = (MAX_SIDE + 2) ** 2
_FIXED_WORDS = MAX_SPRITES // 64 + 1
ROUTE_BYTES = 1 << 22


class Sprite(Struct):
    """A sprite. It is one cell large, and `x` and `y` are the pixel at its top left."""

    x: Int
    y: Int
    last_x: Int
    last_y: Int
    facing_x: float
    facing_y: float
    speed: float
    touching: int
    """The `bit` of each fixed type that the level has in the cells under it."""
    health: Int
    aim_x: Int
    aim_y: Int
    """Where its target was when that was killed."""
    number: Index
    next: Index
    """The next sprite of its type that is not fixed."""
    target: Index
    purse: Index
    known_cell: Short
    """The last cell of its target to which it had a path, or -1."""
    rest: Short
    """The ticks since it moved, counted up to its cooldown."""
    lifetime: Short
    count: Short
    """The age of a flicker, the products of a producer, or the steps that a wanderer has kept to its heading."""
    first_tick: Short
    type: Byte
    heading: Byte
    is_new: bool
    is_oriented: bool
    is_from_avatar: bool
    is_disabled: bool
    """An avatar that is killed stays on the screen, but no longer counts."""
    is_doomed: bool
    """It has been killed in this tick, and goes at the end of it."""
    products: Annotated[list[Byte], MAX_LISTED]


class Kind(Struct):
    """A type of sprite."""

    behaviour: int
    category: int
    moves: int
    """For an avatar, a bit for each move that it has."""
    bit: int
    """Its bit in a set of types. Past 64 types some share one, so such a set only tells which types are not in it."""
    kin_bits: int
    kin_count: int
    is_hidden: bool
    is_static: bool
    drifts: bool
    is_stationary: bool
    turns_in_place: bool
    flees: bool
    picks_any_target: bool
    cooldown: int
    last_age: int
    probability: float
    """That of a product, of spreading, or of a chaser's step at random."""
    most_products: int
    product_facing_x: float
    product_facing_y: float
    persistence: int
    sight: int
    health_limit: int
    resource: int
    """The resource that it gives when it is collected, or -1."""
    value: int
    least_ammo: int
    ammo_cost: int
    exit: int
    """The type that it teleports to, or `NO_TYPE`."""
    first_fixed: int
    end_of_fixed: int
    named_count: int
    rival_count: int
    named: Annotated[list[Byte], MAX_LISTED]
    """The types that it makes, shoots or chases."""
    ammo: Annotated[list[Short], MAX_LISTED]
    """The resource that each shot takes, or -1."""
    kin: Annotated[list[Byte], MAX_TYPES]
    """The types that its name stands for, of those that can come into play."""
    ranks: Annotated[list[Byte], MAX_TYPES]
    """For each type, its place among the `kin`, or `NO_TYPE`."""
    rivals: Annotated[list[Byte], MAX_TYPES]
    """The types that keep it from being made while they have a sprite, since it is a singleton."""
    newborn: Sprite


class Effect(Struct):
    """An effect with its fields. Each uses only a few."""

    family: int
    does: int
    number: int
    score: int
    score_if_killed: int
    probability: float
    type: int
    other_type: int
    counted_type: int
    resource: int
    least: int
    most: int
    variety: int
    value: int
    amount: float
    beside_x: int
    beside_y: int
    delay: int
    delayed: int
    """The effect that a timer has."""
    shielded: int
    """The name, by its number, of the effects that a shield stops."""
    named_as: int
    repeats: bool
    kills: bool
    """Whether it also kills the second sprite, or the resource."""
    takes_facing: bool
    is_pixel_perfect: bool
    aligns: bool
    steps_back: bool
    subtracts: bool
    spares: Annotated[list[Byte], MAX_TYPES]
    """The types that it leaves out."""


class Encounter(Struct):
    """An effect between the kin of two types, or between those of one and the edge of the screen."""

    first: Byte
    second: Byte
    effect: Short
    has_fixed_firsts: bool
    first_bits: int
    second_bits: int
    shielded_in: int
    """The `World.serial` of the last tick in which a shield stopped it."""


class EndingRule(Struct):
    """An ending."""

    ends_if: int
    limit: int
    variety: int
    type_count: int
    types: Annotated[list[Byte], 3]
    wins: bool
    wins_by_score: bool
    or_more: bool


class Tables(Struct):
    """The rules and the level. Play does not change them, but for the marks of shields."""

    cell: int
    per_cell: int
    """2**32 over the side of a cell, to divide by multiplying."""
    columns: int
    rows: int
    type_count: int
    fixed_count: int
    resource_count: int
    actor_count: int
    edge_count: int
    collision_count: int
    ending_count: int
    route_directions: int
    has_targets: bool
    actors: Annotated[list[Byte], MAX_TYPES]
    """The types that act of their own accord, in the order in which they do."""
    resource_limits: Annotated[list[int], MAX_RESOURCES]
    kinds: Annotated[list[Kind], MAX_TYPES]
    effects: Annotated[list[Effect], 2 * MAX_INTERACTIONS]
    collisions: Annotated[list[Encounter], MAX_INTERACTIONS]
    edges: Annotated[list[Encounter], 4 * MAX_INTERACTIONS]
    endings: Annotated[list[EndingRule], MAX_ENDINGS]
    fixed_types_in: Annotated[list[int], _MAX_CELLS]
    first_in: Annotated[list[Index], _MAX_CELLS + 1]
    """Where each cell's sprites begin in `fixed_by_cell`."""
    fixed_by_cell: Annotated[list[Index], MAX_SPRITES]
    is_obstacle: Annotated[list[Byte], _MAX_CELLS]


class Status(Struct):
    """The beginning of a state."""

    score: int
    present: int
    """The `bit` of each type that has a sprite."""
    present_unfixed: int
    quiet: int
    """A bit for each of the first 64 collisions, if nothing met in it. So it stays until one of its types stirs."""
    stirred: int
    """The `bit` of each type of which a sprite has moved or been made since collisions last began to be resolved."""
    tick: Short
    """The ticks that have been played."""
    avatar: Index
    end: Index
    """The number that the next sprite gets."""
    purse_count: Index
    timer_count: Index
    outcome: Byte
    moves: Byte
    may_end: bool


class Census(Struct):
    """The sprites of one type."""

    head: Index
    tail: Index
    """The first and the last that are not fixed."""
    count: Index
    disabled: Index


class Timer(Struct):
    """An effect that is due at a tick: for each sprite of a type's kin, or with `NO_TYPE` once for none."""

    due: Int
    effect: Short
    type: Short


class Line(Struct):
    """Some sprites, one after another."""

    length: int
    keys: Annotated[list[Int], MAX_SPRITES]


class Crowd(Struct):
    """Many sprites, filed under the cell of their top left pixel. One that has moved may be filed twice."""

    edition: int
    length: int
    editions: Annotated[list[int], _MAX_CELLS]
    """The `edition` in which each cell was last written. An earlier one means that it is empty."""
    heads: Annotated[list[Index], _MAX_CELLS]
    nexts: Annotated[list[Index], 2 * MAX_SPRITES]
    keys: Annotated[list[Int], 2 * MAX_SPRITES]


class Routes(Struct):
    """The first step of the shortest path between two cells, as far as it has been asked for."""

    starts: Annotated[list[Int], _MAX_CELLS]
    """For each row of `steps`, one more than the cell that its paths start from."""
    costs: Annotated[list[Int], _MAX_CELLS]
    heap: Annotated[list[Int], _MAX_CELLS]
    steps: Annotated[list[Byte], ROUTE_BYTES]


class World(Struct):
    """One game in play. It serves one thread at a time.

    The sprites that are *fixed* come first, type by type, and never change: a state has one bit for each. Between
    ticks the others follow type by type too, from the oldest to the youngest. Within a tick new ones go at the end.
    """

    tick_code: int
    """The address of the kernel that plays a tick."""
    serial: int
    """How many ticks it has played, in whatever states."""
    luck: int
    draws: int
    """How often chance has had a say in the last tick."""
    doomed_count: int
    pull_count: int
    is_unsorted: bool
    status: Status
    census: Annotated[list[Census], MAX_TYPES]
    standing: Annotated[list[int], _FIXED_WORDS]
    """A bit for each fixed sprite that is still there."""
    nobody: Sprite
    """What stands in an effect for a sprite that it does not have."""
    tables: Tables
    timers: Annotated[list[Timer], MAX_TIMERS]
    """The next to be due is the last."""
    amounts: Annotated[list[Int], MAX_SPRITES * MAX_RESOURCES]
    """The resources in each purse."""
    sprites: Annotated[list[Sprite], MAX_SPRITES]
    # The rest is room to work in.
    doomed: Annotated[list[Index], MAX_SPRITES]
    firsts: Line
    seconds: Line
    met: Line
    crowd: Crowd
    nearest: Annotated[list[Index], 2 * MAX_SPRITES]
    pulls: Annotated[list[Int], MAX_SPRITES]
    new_numbers: Annotated[list[Index], MAX_SPRITES]
    sorted_sprites: Annotated[list[Sprite], MAX_SPRITES]
    sorted_amounts: Annotated[list[Int], MAX_SPRITES * MAX_RESOURCES]
    routes: Routes


WorldBox: TypeAlias = Annotated[Sequence[World], 1, World.dtype]
"""A world as Python passes it to a kernel. See `Struct.boxed`."""

SPRITE_BYTES = Sprite.dtype.itemsize
STATUS_BYTES = Status.dtype.itemsize
CENSUS_BYTES = Census.dtype.itemsize
TIMER_BYTES = Timer.dtype.itemsize
MAX_STATE_BYTES = (
    STATUS_BYTES
    + MAX_TYPES * CENSUS_BYTES
    + 8 * _FIXED_WORDS
    + MAX_TIMERS * TIMER_BYTES
    + MAX_SPRITES * (SPRITE_BYTES + 4 * MAX_RESOURCES)
)
