"""The forward model, for kernels that play or search a video game: `load` a state, `advance` it, and `save` it."""

import math

from ggp.runtime.addresses import address_of, call_at, copy_bytes
from ggp.runtime.arrays import Bytes, Longs
from ggp.runtime.intrinsics import count_bits, lowest_bit
from ggp.runtime.jit import helper, inlined
from ggp.runtime.words import mix
from ggp.vgdl.codes import ROLLS, Outcome
from ggp.vgdl.layout import CENSUS_BYTES, SPRITE_BYTES, STATUS_BYTES, TIMER_BYTES, World

WIN = 100
_LOSS_WITHOUT_POINTS = 10
_POINTS_COUNTED_SINGLY = 20
_BEST_LOSS = 49


@inlined
def advance(world: World, move: int, roll: int) -> None:
    """Play a tick, with a move of the player and a roll of chance. Nothing happens once the game is over."""
    call_at(world.tick_code, world, move, roll)


@inlined
def is_playing(world: World) -> bool:
    """Whether the game goes on."""
    return world.status.outcome == Outcome.PLAYING


@helper
def goal_of(outcome: int, score: int) -> int:
    """The player's goal: 100 for a win, and otherwise under 50 in the order of the score."""
    if outcome == Outcome.WON:
        return WIN
    if score <= _POINTS_COUNTED_SINGLY:
        return max(0, _LOSS_WITHOUT_POINTS + score)
    half_doublings = int(math.log2((score / _POINTS_COUNTED_SINGLY) ** 2))
    return min(_BEST_LOSS, _LOSS_WITHOUT_POINTS + _POINTS_COUNTED_SINGLY + half_doublings)


# The randomness of a search. `seed` is an array of one number, which each draw changes.


@inlined
def below(seed: Longs, count: int) -> int:
    """Any number below the count."""
    seed[0] += 1
    return (mix(seed[0], 0) >> 20 & 0x7FFFFFFF) * count >> 31


@inlined
def any_roll(seed: Longs) -> int:
    """Any move of chance."""
    return below(seed, ROLLS)


@inlined
def any_move(seed: Longs, moves: int) -> int:
    """Any of the moves that have a bit, such as those of `Status.moves`."""
    for _ in range(below(seed, count_bits(moves))):
        moves &= moves - 1
    return lowest_bit(moves)


# States as bytes.


@inlined
def _parts(world: World) -> tuple[int, int, int, int, int]:
    """The bytes of the parts that follow the status."""
    tables = world.tables
    status = world.status
    return (
        tables.type_count * CENSUS_BYTES,
        (tables.fixed_count + 63 >> 6) * 8,
        status.timer_count * TIMER_BYTES,
        status.purse_count * tables.resource_count * 4,
        (status.end - tables.fixed_count) * SPRITE_BYTES,
    )


@inlined
def _homes(world: World) -> tuple[int, int, int, int, int]:
    """Where those parts are in a world."""
    unfixed = address_of(world.sprites) + world.tables.fixed_count * SPRITE_BYTES
    return (
        address_of(world.census),
        address_of(world.standing),
        address_of(world.timers),
        address_of(world.amounts),
        unfixed,
    )


@inlined
def state_bytes(world: World) -> int:
    """The room that `save` needs for the world's state."""
    return STATUS_BYTES + sum(_parts(world))


@helper
def save(world: World, store: Bytes, start: int) -> int:
    """Write the state at a place in an array that has room for it. Returns where it ends."""
    copy_bytes(address_of(store) + start, address_of(world.status), STATUS_BYTES)
    end = start + STATUS_BYTES
    parts = _parts(world)
    homes = _homes(world)
    for part in range(len(parts)):
        if parts[part]:
            copy_bytes(address_of(store) + end, homes[part], parts[part])
            end += parts[part]
    return end


@helper
def load(world: World, store: Bytes, start: int) -> int:
    """Take on the state that begins at a place in an array. Returns where it ends."""
    copy_bytes(address_of(world.status), address_of(store) + start, STATUS_BYTES)
    end = start + STATUS_BYTES
    parts = _parts(world)
    homes = _homes(world)
    for part in range(len(parts)):
        if parts[part]:
            copy_bytes(homes[part], address_of(store) + end, parts[part])
            end += parts[part]
    return end
