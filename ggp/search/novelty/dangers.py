"""How dangerous each move is where chance has a say. A plan is made for one run of luck, and so cannot tell."""

from ggp.runtime.arrays import Bytes, Doubles, Longs
from ggp.runtime.jit import frequent_kernel, helper
from ggp.search.novelty.rewards import has_lost
from ggp.vgdl.codes import MOVES, NIL
from ggp.vgdl.kernels.forward import advance, any_move, any_roll, below, is_playing, load, save
from ggp.vgdl.layout import World, WorldBox

_MOVE_COUNT = len(MOVES)
_ROLLS_A_ROUND = 4
_ESCAPE_TICKS = 12
_WINDING_ESCAPES = 6
_WEIGHT_OF_A_WOUND = 0.3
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
def is_trapped(world: World, aside: Bytes, seed: Longs) -> bool:
    """Whether the avatar loses soon in each of a few ways that it might go on. The world ends as it began."""
    moves = world.status.moves
    save(world, aside, 0)
    for attempt in range(_MOVE_COUNT + _WINDING_ESCAPES):
        move = (NIL + attempt) % _MOVE_COUNT if attempt < _MOVE_COUNT else any_move(seed, moves)
        if moves >> move & 1:
            survives = _survives(world, move, attempt >= _MOVE_COUNT, seed)
            load(world, aside, 0)
            if survives:
                return False
    return True


@helper
def _harm(world: World, health_before: int) -> float:
    """1 for a loss, and otherwise a share of the avatar's health that it has lost."""
    if has_lost(world):
        return 1.0
    if health_before <= 0 or not is_playing(world):
        return 0.0
    return _WEIGHT_OF_A_WOUND * max(0, health_before - world.sprites[world.status.avatar].health) / health_before


@frequent_kernel
def sample_dangers(box: WorldBox, state: Bytes, aside: Bytes, seed: Longs, dangers: Doubles) -> None:
    """Add one round of samples to the danger of each move, as a share of deaths."""
    world = box[0]
    load(world, state, 0)
    moves = world.status.moves
    health = world.sprites[world.status.avatar].health
    for move in range(_MOVE_COUNT):
        for sample in range(_ROLLS_A_ROUND if moves >> move & 1 else 0):
            load(world, state, 0)
            advance(world, move, any_roll(seed))
            dangers[move] += _harm(world, health) / _ROLLS_A_ROUND
            if sample == 0 and is_playing(world) and not has_lost(world) and is_trapped(world, aside, seed):
                dangers[move] += _WEIGHT_OF_A_TRAP
