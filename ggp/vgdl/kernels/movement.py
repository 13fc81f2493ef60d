"""Physics on a grid: how sprites turn and move."""

from ggp.runtime.jit import helper, inlined
from ggp.vgdl.kernels.luck import draw
from ggp.vgdl.kernels.places import place
from ggp.vgdl.layout import Sprite, World

# What came of an attempt to move.
STILL, TURNED, MOVED = range(3)

# The headings. After them comes `NO_HEADING`.
NORTH, WEST, SOUTH, EAST = range(4)


@inlined
def direction_of(heading: int) -> tuple[int, int]:
    """One step in a heading."""
    return int(heading == EAST) - int(heading == WEST), int(heading == SOUTH) - int(heading == NORTH)


@inlined
def any_heading(world: World) -> int:
    """One of the four, at random."""
    return draw(world, 4)


@inlined
def face(sprite: Sprite, x: float, y: float) -> None:
    """Turn a sprite."""
    sprite.facing_x = x + 0.0  # That makes 0.0 of -0.0, so that equal states have equal bytes.
    sprite.facing_y = y + 0.0


@inlined
def faces(sprite: Sprite, x: float, y: float) -> bool:
    """Whether it faces just this way."""
    return sprite.facing_x == x and sprite.facing_y == y


@inlined
def turn(sprite: Sprite, x: float, y: float) -> bool:
    """Turn a sprite that has a front. Returns whether that changed anything."""
    if not sprite.is_oriented or faces(sprite, x, y):
        return False
    face(sprite, x, y)
    return True


@inlined
def begin_turn(world: World, sprite: Sprite) -> None:
    """Note where a sprite is before it acts."""
    sprite.last_x = sprite.x
    sprite.last_y = sprite.y
    sprite.rest = min(sprite.rest + 1, world.tables.kinds[sprite.type].cooldown)


@inlined
def shift(world: World, sprite: Sprite, x: float, y: float, speed: float) -> bool:
    """Move a sprite by whole pixels, at a speed in cells, if it has rested enough. Returns whether it has moved."""
    if sprite.rest < world.tables.kinds[sprite.type].cooldown or (x == 0 and y == 0):
        return False
    pixels = int(speed * world.tables.cell) or int(sprite.speed)
    if not pixels:
        return False
    place(world, sprite, sprite.x + int(x * pixels), sprite.y + int(y * pixels))
    sprite.rest = 0
    return True


@inlined
def drift(world: World, sprite: Sprite) -> None:
    """Let a sprite go on the way that it faces. In its first tick it stays."""
    if not world.tables.kinds[sprite.type].drifts:
        return
    if sprite.is_new:
        sprite.is_new = False
    elif sprite.is_oriented and sprite.speed != 0:
        shift(world, sprite, sprite.facing_x, sprite.facing_y, 1.0 if sprite.speed == -1 else sprite.speed)


@helper
def push(world: World, sprite: Sprite, x: float, y: float, speed: float) -> int:
    """Try to move a sprite one step. Without a speed it takes its own. Returns `STILL`, `TURNED` or `MOVED`."""
    kind = world.tables.kinds[sprite.type]
    if kind.is_stationary or (x == 0 and y == 0):
        return STILL
    if kind.turns_in_place and turn(sprite, x, y):
        return TURNED
    if speed == 0:
        speed = sprite.speed if sprite.speed > 0 else 1.0
    return MOVED if shift(world, sprite, x, y, speed) else STILL


@inlined
def step(world: World, sprite: Sprite, heading: int) -> int:
    """Have a sprite take a step at its own speed."""
    x, y = direction_of(heading)
    return push(world, sprite, x, y, sprite.speed)
