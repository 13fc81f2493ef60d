"""The `Worlds` that suit an engine."""

from typing import TYPE_CHECKING, cast

from ggp.reasoner.engine import Engine
from ggp.search.hidden.worlds import SerialWorlds, Worlds

if TYPE_CHECKING:
    from ggp.reasoner.circuit.engine import Circuit


def worlds_of(engine: Engine, seed: int) -> Worlds:
    if engine.search_lanes == 1:
        return SerialWorlds(engine, seed)
    from ggp.search.hidden.lanes import LaneWorlds  # Not at the top: play on the prover needs no numba.

    return LaneWorlds(cast("Circuit", engine), seed)
