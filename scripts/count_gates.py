"""How many gates random playouts get through in a cycle of the processor, each on a whole row of lanes.

    python scripts/count_gates.py FOLDER

Only gates of lanes that are in play count, and no copies. All else that a playout takes is counted as time.
"""

import argparse
import time
from pathlib import Path

import numba
import numpy as np
from benchmark import GAMES

import ggp
from ggp.core.game import engine_of
from ggp.reasoner.backends.tape import NEXT_PHASE, PHASES, PLAY_PHASE
from ggp.reasoner.backends.vectors import LANES
from ggp.reasoner.lanes.engine import Circuit
from ggp.reasoner.measuring import time_playouts

_ROUNDS = 10**8
_CYCLES_A_ROUND = 6


def xorshift(rounds: int) -> int:
    """Each of its six operations waits one cycle for the one before."""
    bits = 1
    for _ in range(rounds):
        bits ^= bits << 13
        bits ^= bits >> 7
        bits ^= bits << 17
    return bits


def cycles_a_second() -> float:
    compiled = numba.njit("int64(int64)")(xorshift)
    began = time.perf_counter()
    compiled(_ROUNDS)
    return _ROUNDS * _CYCLES_A_ROUND / (time.perf_counter() - began)


def gates_a_ply(circuit: Circuit, plies: int) -> float:
    program = circuit.compiled.tape.program
    schedule = circuit.compiled.schedule
    earlier = np.cumsum([0, *(program.gates[:, 1] != program.gates[:, 2])])[program.segments[:, 0]]
    entry = schedule.entry[0]
    total = 0
    for _ in range(plies):
        phases = program.phases[schedule.mode[entry] * PHASES :]
        entry = schedule.following[entry]
        total = total + earlier[phases[NEXT_PHASE, 1]] - earlier[phases[PLAY_PHASE, 0]]
    return total / plies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    hertz = cycles_a_second()
    print(f"{hertz / 1e9:.1f} GHz\n| Game | Gates a ply | Gates a cycle |\n|---|--:|--:|")
    for name in GAMES:
        circuit = engine_of(ggp.load(folder / f"{name}.kif", "circuit"))
        assert isinstance(circuit, Circuit)
        speed = time_playouts(circuit, 0.5)
        gates = gates_a_ply(circuit, round(speed.mean_depth))
        print(f"| {name} | {gates:,.0f} | {gates * speed.mean_depth * speed.playouts_per_s / LANES / hertz:.2f} |")


if __name__ == "__main__":
    main()
