"""The kernels that Python calls to step many states, and to play them out."""

from ggp.core.batch import CUT_OFF, FORCED, TERMINAL, Batch
from ggp.runtime.arrays import Bytes, Ints, IntTable, Longs
from ggp.runtime.intrinsics import count_bits
from ggp.runtime.jit import frequent_kernel, helper, inlined
from ggp.vgdl.codes import FIRST_ROLL, MOVES, NIL, ROLLS, Outcome
from ggp.vgdl.kernels.forward import advance, any_move, any_roll, goal_of, is_playing, load, save
from ggp.vgdl.layout import MAX_STATE_BYTES, World, WorldBox

_PLAYER = 0
_CHANCE = 1
_MOVE_COUNT = len(MOVES)


@frequent_kernel
def take_on(box: WorldBox, state: Bytes) -> None:
    """`load` a state."""
    load(box[0], state, 0)


@frequent_kernel
def write_out(box: WorldBox, store: Bytes) -> int:
    """`save` the state, and return its length."""
    return save(box[0], store, 0)


@frequent_kernel
def advance_each(
    box: WorldBox, states: Bytes, start: int, moves: IntTable, store: Bytes, ends: Longs
) -> tuple[int, int]:
    """Play a tick in each of the states that follow a place, for as long as the store is sure to have room.

    Returns how many were played, and where the next begins. `ends` gets the end of each new state in the store.
    """
    world = box[0]
    end = 0
    for row in range(len(moves)):
        if end + MAX_STATE_BYTES > len(store):
            return row, start
        start = load(world, states, start)
        advance(world, moves[row, _PLAYER], moves[row, _CHANCE] - FIRST_ROLL if moves.shape[1] > 1 else 0)
        end = save(world, store, end)
        ends[row] = end
    return len(moves), start


@frequent_kernel
def find_goals(outcomes: Longs, scores: Longs, goals: Ints) -> None:
    """The `goal_of` each of some states."""
    for row in range(len(goals)):
        goals[row] = goal_of(outcomes[row], scores[row])


@helper
def _list_moves(world: World, batch: Batch, playout: int) -> None:
    room = batch.leaf_moves.shape[1]
    listed = 0
    for move in range(_MOVE_COUNT):
        if world.status.moves >> move & 1 and listed < room:
            batch.leaf_moves[playout, listed] = move
            listed += 1
    batch.leaf_counts[playout, _PLAYER] = count_bits(world.status.moves)
    if batch.goals.shape[1] > 1:
        batch.leaf_counts[playout, _CHANCE] = ROLLS
        for roll in range(min(ROLLS, room - listed)):
            batch.leaf_moves[playout, listed + roll] = FIRST_ROLL + roll


@inlined
def _note_step(world: World, batch: Batch, playout: int, ply: int, move: int, roll: int) -> None:
    for role in range(batch.goals.shape[1] if ply < len(batch.made) else 0):
        batch.made[ply, role, playout] = move if role == _PLAYER else FIRST_ROLL + roll
    for role in range(batch.goals.shape[1] if ply < batch.goal_trails.shape[1] else 0):
        batch.goal_trails[playout, ply, role] = _goal(world, role)


@inlined
def _note_ending(world: World, batch: Batch, playout: int, plies: int) -> None:
    outcome = world.status.outcome
    batch.plies[playout] = plies
    batch.endings[playout] = TERMINAL if outcome == Outcome.WON or outcome == Outcome.LOST else CUT_OFF
    for role in range(batch.goals.shape[1]):
        batch.goals[playout, role] = _goal(world, role)
        batch.goal_counts[playout, role] = 1


@inlined
def _goal(world: World, role: int) -> int:
    return goal_of(world.status.outcome, world.status.score) if role == _PLAYER else 0


@frequent_kernel
def play_out(box: WorldBox, state: Bytes, batch: Batch, playout: int, seed: Longs) -> None:
    """Play one playout of a batch."""
    world = box[0]
    load(world, state, 0)
    has_chance = batch.goals.shape[1] > 1
    leaf = batch.path_lengths[playout]
    for role in range(batch.goals.shape[1]):
        batch.leaf_counts[playout, role] = 0
    ply = 0
    while ply < leaf or is_playing(world):
        if ply == leaf and batch.leaf_moves.size:
            _list_moves(world, batch, playout)
        if ply >= leaf and ply >= batch.limits[playout]:
            break
        move = any_move(seed, world.status.moves) if ply >= leaf else batch.paths[ply, _PLAYER, playout]
        roll = any_roll(seed) if has_chance else 0
        if ply < leaf and has_chance:
            roll = batch.paths[ply, _CHANCE, playout] - FIRST_ROLL
        _note_step(world, batch, playout, ply, NIL if move == FORCED else move, roll)
        advance(world, NIL if move == FORCED else move, roll)
        ply += 1
    _note_ending(world, batch, playout, ply)
