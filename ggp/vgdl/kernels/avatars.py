"""What the avatar does with the player's move."""

from ggp.runtime.jit import helper, inlined
from ggp.vgdl.codes import DOWN, LEFT, NIL, RIGHT, UP, USE, Behaviour
from ggp.vgdl.kernels.movement import MOVED, begin_turn, drift, face, push, turn
from ggp.vgdl.kernels.places import has_left_its_place, last_direction, unit
from ggp.vgdl.kernels.purses import amount_held, set_amount
from ggp.vgdl.kernels.sprites import spawn
from ggp.vgdl.layout import NONE, Sprite, World

_WEAPON_KEYS = (LEFT, UP, RIGHT, DOWN, USE)  # Of an avatar that has a weapon for each.


@inlined
def obey(world: World, move: int) -> None:
    """Have the avatar make a move, if it is alive. One that it does not have counts as `NIL`."""
    if world.status.avatar == NONE or world.sprites[world.status.avatar].is_disabled:
        return
    avatar = world.sprites[world.status.avatar]
    kind = world.tables.kinds[avatar.type]
    move = move if kind.moves >> move & 1 else NIL
    x = int(move == RIGHT) - int(move == LEFT)
    y = int(move == DOWN) - int(move == UP)
    begin_turn(world, avatar)
    if kind.behaviour >= Behaviour.FLY:
        _fly(world, avatar, x, y)
    elif kind.behaviour == Behaviour.STAND_AND_SHOOT:
        _shoot_by_key(world, avatar, move)
    elif push(world, avatar, x, y, avatar.speed) == MOVED and kind.behaviour >= Behaviour.WALK_AND_TURN:
        facing_x, facing_y = last_direction(avatar)
        face(avatar, facing_x, facing_y)
    if move == USE and kind.behaviour == Behaviour.WALK_AND_DROP:
        _drop(world, avatar)
    elif move == USE and kind.behaviour != Behaviour.STAND_AND_SHOOT:
        _shoot_any(world, avatar)


@helper
def _fly(world: World, avatar: Sprite, x: int, y: int) -> None:
    """One tick of an avatar that cannot stand still."""
    kind = world.tables.kinds[avatar.type]
    leaves_a_trail = kind.behaviour == Behaviour.STEER_AND_TRAIL
    is_a_side_turn = x * avatar.facing_x + y * avatar.facing_y == 0
    if (x or y) and kind.behaviour != Behaviour.FLY and (is_a_side_turn or not leaves_a_trail):
        turn(avatar, x, y)
    drift(world, avatar)
    if leaves_a_trail and has_left_its_place(world, avatar):
        spawn(world, kind.named[0], avatar.last_x, avatar.last_y)


@helper
def _drop(world: World, avatar: Sprite) -> None:
    """Make a shot in the avatar's own place."""
    kind = world.tables.kinds[avatar.type]
    ammo = kind.ammo[0]
    if ammo < 0 or amount_held(world, avatar, ammo) > max(kind.least_ammo, 0):
        _pay_for(world, avatar, spawn(world, kind.named[0], avatar.x, avatar.y), ammo, kind.ammo_cost)


@helper
def _shoot_any(world: World, avatar: Sprite) -> None:
    for weapon in range(world.tables.kinds[avatar.type].named_count):
        if _shoot(world, avatar, weapon):
            return


@helper
def _shoot_by_key(world: World, avatar: Sprite, move: int) -> None:
    for weapon in range(min(len(_WEAPON_KEYS), world.tables.kinds[avatar.type].named_count)):
        if _WEAPON_KEYS[weapon] == move:
            _shoot(world, avatar, weapon)


@helper
def _shoot(world: World, avatar: Sprite, weapon: int) -> bool:
    """Make a shot in front of the avatar. Returns whether the weapon was loaded."""
    kind = world.tables.kinds[avatar.type]
    ammo = kind.ammo[weapon]
    if ammo >= 0 and amount_held(world, avatar, ammo) <= 0:
        return False
    x, y = unit(avatar.facing_x, avatar.facing_y)
    cell = world.tables.cell
    shot = spawn(world, kind.named[weapon], int(avatar.x + x * cell), int(avatar.y + y * cell))
    if shot != NONE and world.sprites[shot].is_oriented:
        face(world.sprites[shot], x, y)
    _pay_for(world, avatar, shot, ammo, 1)
    return True


@helper
def _pay_for(world: World, avatar: Sprite, shot: int, ammo: int, cost: int) -> None:
    if shot != NONE:
        world.sprites[shot].is_from_avatar = True
        if ammo >= 0:
            set_amount(world, avatar, ammo, amount_held(world, avatar, ammo) - cost)
