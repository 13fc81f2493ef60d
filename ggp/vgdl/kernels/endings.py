"""Whether a game is over."""

from ggp.runtime.jit import inlined
from ggp.vgdl.codes import LAST_TICK, EndsIf, Outcome
from ggp.vgdl.kernels.sprites import count_live_kin, variety_of
from ggp.vgdl.layout import EndingRule, World


@inlined
def outcome_of(world: World) -> int:
    """The `Outcome` of the tick that has just been played. The first ending that holds decides."""
    for place in range(world.tables.ending_count):
        ending = world.tables.endings[place]
        if _holds(world, ending):
            wins = world.status.score != 0 if ending.wins_by_score else ending.wins
            return Outcome.WON.value if wins else Outcome.LOST.value
    return Outcome.LOST.value if world.status.tick >= LAST_TICK else Outcome.PLAYING.value


@inlined
def _holds(world: World, ending: EndingRule) -> bool:
    status = world.status
    if ending.ends_if == EndsIf.TIME_IS_UP:
        return status.tick >= ending.limit
    count = 0
    for place in range(ending.type_count):
        count += count_live_kin(world, ending.types[place])
    if ending.ends_if == EndsIf.NEVER:
        status.may_end = count <= ending.limit if ending.or_more else count != ending.limit
        return False
    if not status.may_end:
        return False
    if ending.ends_if == EndsIf.AT_MOST:
        return count <= ending.limit
    if ending.ends_if == EndsIf.AT_LEAST or ending.or_more:
        return count >= ending.limit
    if ending.ends_if == EndsIf.EXACTLY or count != ending.limit:
        return count == ending.limit
    return variety_of(world, ending.types[0]) == ending.variety
