"""The `Worlds` that suit an engine."""

from typing import TYPE_CHECKING, cast

from ggp.reasoner.engine import Engine
from ggp.reasoner.prover.engine import Prover
from ggp.search.worlds.interface import Worlds
from ggp.search.worlds.serial import SerialWorlds

if TYPE_CHECKING:
    from ggp.reasoner.lanes.engine import Circuit


def worlds_of(engine: Engine, seed: int) -> Worlds:
    if isinstance(engine, Prover):
        return SerialWorlds(engine, seed)
    from ggp.search.worlds.lanes import LaneWorlds  # Not at the top: play on the prover needs no numba.

    return LaneWorlds(cast("Circuit", engine), seed)
