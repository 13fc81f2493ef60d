"""How dangerous each move is where chance has a say. A plan is made for one run of luck, and so cannot tell."""

from ggp.runtime.arrays import Bytes, Doubles, Longs
from ggp.runtime.jit import frequent_kernel, helper
from ggp.search.novelty.rewards import has_lost
from ggp.vgdl.codes import MOVES, NIL
from ggp.vgdl.kernels.forward import advance, any_move, any_roll, below, is_playing, load, save
from ggp.vgdl.layout import World, WorldBox

_MOVE_COUNT = len(MOVES)
_ROLLS_A_ROUND = 4
_ESCAPE_TICKS = 8
_WINDING_ESCAPES = 6
_WEIGHT_OF_A_TRAP = 0.4  # The few ways out that are tried may miss one, so a trap counts for less than a death.


@helper
def _survives(world: World, move: int, winds: bool, seed: Longs) -> bool:
    """Whether the avatar lives through some ticks of one move, which may change now and then."""
    for _ in range(_ESCAPE_TICKS):
        if winds and not below(seed, 3):
            move = any_move(seed, world.status.moves)
        advance(world, move, any_roll(seed))
        if has_lost(world) or not is_playing(world):
            break
    return not has_lost(world)


@helper
def _has_a_way_out(world: World, store: Bytes, seed: Longs) -> bool:
    moves = world.status.moves
    save(world, store, 0)
    for attempt in range(_MOVE_COUNT + _WINDING_ESCAPES):
        move = (NIL + attempt) % _MOVE_COUNT if attempt < _MOVE_COUNT else any_move(seed, moves)
        if moves >> move & 1:
            load(world, store, 0)
            if _survives(world, move, attempt >= _MOVE_COUNT, seed):
                return True
    return False


@frequent_kernel
def sample_dangers(box: WorldBox, state: Bytes, store: Bytes, seed: Longs, dangers: Doubles) -> int:
    """Add one round of samples to the danger of each move, as a share of deaths. Returns the ticks played."""
    world = box[0]
    load(world, state, 0)
    serial = world.serial
    moves = world.status.moves
    for move in range(_MOVE_COUNT):
        for sample in range(_ROLLS_A_ROUND if moves >> move & 1 else 0):
            load(world, state, 0)
            advance(world, move, any_roll(seed))
            if has_lost(world):
                dangers[move] += 1 / _ROLLS_A_ROUND
            elif sample == 0 and is_playing(world) and not _has_a_way_out(world, store, seed):
                dangers[move] += _WEIGHT_OF_A_TRAP
    return world.serial - serial
