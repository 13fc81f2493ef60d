"""Checking a new circuit against the prover, before it is believed or cached."""

import contextlib

from ggp.core.batch import TERMINAL, new_batch
from ggp.core.engine import Engine
from ggp.errors import LimitError
from ggp.reasoner.grounding.grounder import TransientBuildError
from ggp.runtime.interruption import run_for

_GAMES = 3
_MOST_PLIES = 100


def crosscheck(circuit: Engine, prover: Engine, seconds: float) -> None:
    """Have the circuit play a few random games, and the prover follow them for as long as there is time.

    Raises `TransientBuildError` at the first difference. One step of the prover can take any time, so it is broken off.
    """
    batch = new_batch(_GAMES, len(circuit.roles), trail_plies=_MOST_PLIES)
    simulator = circuit.simulator(seed=0)
    batch.limits[:] = _MOST_PLIES

    def follow_games() -> None:
        for game in range(_GAMES):
            state = prover.initial
            for numbers in batch.trails[game, : batch.plies[game]].tolist():
                moves = list(map(circuit.move_text, numbers))
                legal = prover.legal(state)
                _expect("the end", False, prover.is_terminal(state))
                _expect("the legal moves", circuit.legal(state), legal)
                _expect("the moves made", True, all(move in own for move, own in zip(moves, legal, strict=True)))
                for role in range(len(moves)):
                    _expect("the percepts", circuit.percepts(state, moves, role), prover.percepts(state, moves, role))
                following = prover.advance(state, moves)
                _expect("the next state", circuit.advance(state, moves), following)
                state = following
            is_over = prover.is_terminal(state)
            _expect("the end", batch.endings[game] == TERMINAL, is_over)
            if not is_over:
                _expect("the legal moves", circuit.legal(state), prover.legal(state))
            _expect("the goals", batch.goals[game].tolist(), prover.goals(state))

    _expect("the initial state", all(map(circuit.may_hold, prover.initial)), True)
    simulator.start_from(circuit.pack([prover.initial]))
    simulator.run(batch, _GAMES)
    with contextlib.suppress(LimitError):
        run_for(seconds, follow_games)


def _expect(subject: str, on_the_circuit: object, on_the_prover: object) -> None:
    if on_the_circuit != on_the_prover:
        raise TransientBuildError(f"the one that was built disagrees with the prover about {subject}")
