"""A built circuit: its gates, its tape, and the names of the facts and moves that the registers stand for."""

import io
import typing
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from ggp.core.engine import Facts, goal_value
from ggp.core.propnet import FALSE, FIRST_FACT, Propnet, TernaryTrace
from ggp.core.terms import parts_of
from ggp.gdl.rules import DOES, GOAL, LEGAL, NEXT, PROBE, SEES, TERMINAL, TRUE
from ggp.reasoner.backends.tape import Tape
from ggp.reasoner.compiler.layout import lay_out
from ggp.reasoner.compiler.modes import ModeSchedule, modes_in_play, plan_modes
from ggp.reasoner.compiler.synthesis import synthesise
from ggp.reasoner.compiler.ternary import simulate_ternary
from ggp.reasoner.grounding.aspif import read_names, read_rules
from ggp.reasoner.grounding.grounder import Grounding
from ggp.runtime.arrays import Ints, IntTable

_NEVER = -1


class CompiledGame(NamedTuple):
    """All that a circuit needs to run, which is what the cache keeps."""

    propnet: Propnet
    trace: TernaryTrace
    tape: Tape
    schedule: ModeSchedule
    facts: list[str]
    moves: list[str]
    """The moves, role after role, and each role's sorted by their text."""
    probes: list[str]
    percepts: list[str]
    """The percepts, in the same kind of order as the moves."""
    first_percept: Ints

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        for array in _flatten(self):
            np.save(buffer, array)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "CompiledGame":
        return typing.cast(CompiledGame, _unflatten(cls, io.BytesIO(content)))


def _flatten(value: Any) -> Iterator[Any]:
    if isinstance(value, tuple):
        for field in value:
            yield from _flatten(field)
    else:
        yield np.frombuffer("\n".join(value).encode(), np.uint8) if isinstance(value, list) else value


def _unflatten(kind: Any, file: io.BytesIO) -> Any:
    if hasattr(kind, "_fields"):
        return kind(*(_unflatten(field, file) for field in typing.get_type_hints(kind).values()))
    array = np.load(file)
    if kind == list[str]:
        return array.tobytes().decode().split("\n") if len(array) else []
    return kind(array) if kind in (int, bool) else array


def compile_game(grounding: Grounding, roles: tuple[str, ...], initial: Facts) -> CompiledGame:
    """From ground rules to gates, modes and a tape."""
    atoms = read_names(grounding.aspif)
    to_kif = grounding.program.to_kif
    facts = sorted((text[1:-1], key) for text, key in zip(to_kif(atoms[TRUE]), atoms[TRUE], strict=True))
    moves, first_move = _by_role(dict(zip(to_kif(atoms[DOES]), atoms[DOES], strict=True)), roles)
    percepts, first_percept = _by_role(dict(zip(to_kif(atoms[SEES]), atoms[SEES], strict=True)), roles)
    goal_atoms = zip(map(parts_of, to_kif(atoms[GOAL])), atoms[GOAL].values(), strict=True)
    goal_rows = [(goal_value(text), roles.index(role), atom) for (role, text), atom in goal_atoms if role in roles]
    goals = _ints(sorted(row for row in goal_rows if row[0] is not None)).reshape(-1, 3)

    inputs = _ints([atoms[TRUE][key] for _, key in facts] + [atoms[DOES][key] for _, key in moves])
    outputs = {
        "terminal": _ints([atoms[TERMINAL].get("", _NEVER)]),
        "legal": _ints([atoms[LEGAL][key] for _, key in moves]),
        "next": _ints([atoms[NEXT].get(key, _NEVER) for _, key in facts]),
        "goals": goals[:, 2],
        "probes": _ints(list(atoms[PROBE].values())),
        "percepts": _ints([atoms[SEES][key] for _, key in percepts]),
    }
    propnet = _propnet(grounding, inputs, first_move, outputs)
    trace = simulate_ternary(propnet, np.array([fact in initial for fact, _ in facts], np.uint8))
    tape, schedule = tape_for(propnet, trace, goals[:, [1, 0]].copy())
    return CompiledGame(
        propnet=propnet,
        trace=trace,
        tape=tape,
        schedule=schedule,
        facts=[text for text, _ in facts],
        moves=[text for text, _ in moves],
        probes=[text[1:-1] for text in to_kif(atoms[PROBE])],
        percepts=[text for text, _ in percepts],
        first_percept=first_percept,
    )


def tape_for(propnet: Propnet, trace: TernaryTrace, goals: IntTable) -> tuple[Tape, ModeSchedule]:
    """A game's tape, in the gates of this processor, and the schedule of its modes."""
    modes, schedule = plan_modes(propnet, trace)
    return lay_out(propnet, modes, goals, modes_in_play(propnet, modes, schedule)), schedule


def _propnet(grounding: Grounding, inputs: Ints, first_move: Ints, outputs: Mapping[str, Ints]) -> Propnet:
    roots = np.concatenate(list(outputs.values()))
    move_nodes = first_move + np.int32(FIRST_FACT + len(outputs["next"]))
    netlist = synthesise(read_rules(grounding.aspif), inputs, move_nodes, roots[roots != _NEVER])
    wires = {name: _ints(np.where(own == _NEVER, FALSE, netlist.wires[own])) for name, own in outputs.items()}
    return Propnet(netlist.left.copy(), netlist.right.copy(), netlist.loops.copy(), first_move, **wires)


def _by_role(keys: Mapping[str, str], roles: tuple[str, ...]) -> tuple[list[tuple[str, str]], Ints]:
    """The terms of pairs such as `(white (mark 1 1))` with their keys, sorted by role, and where each role's start."""
    own = [
        sorted((pair[len(role) + 2 : -1], key) for pair, key in keys.items() if pair.startswith(f"({role} "))
        for role in roles
    ]
    return [item for items in own for item in items], np.cumsum([0, *map(len, own)], dtype=np.int32)


def _ints(values: object) -> Ints:
    return np.array(values, np.int32)
