"""A built circuit: its tape, and the names of the facts and moves that the registers stand for."""

import io
from dataclasses import dataclass

import numpy as np

from ggp.arrays import Ints
from ggp.gdl.rules import DOES, GOAL, LEGAL, NEXT, PROBE, TERMINAL, TRUE
from ggp.gdl.terms import parts_of
from ggp.reasoner.circuit.aspif import read_names, read_rules
from ggp.reasoner.circuit.gates import FALSE
from ggp.reasoner.circuit.layout import Outputs, lay_out
from ggp.reasoner.circuit.synthesis import synthesise
from ggp.reasoner.circuit.tape import FIRST_FACT, Tape
from ggp.reasoner.engine import goal_value
from ggp.reasoner.grounding.grounder import Grounding

_NEVER = -1


@dataclass(frozen=True)
class Blueprint:
    tape: Tape
    facts: list[str]
    moves: list[str]
    """Role after role, each role's sorted by their text."""
    probes: list[str]

    def to_bytes(self) -> bytes:
        arrays = self.tape._asdict()
        for name, terms in (("facts", self.facts), ("moves", self.moves), ("probe_texts", self.probes)):
            arrays[name] = np.frombuffer("\n".join(terms).encode(), np.uint8)
        np.savez(buffer := io.BytesIO(), **arrays)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Blueprint":
        with np.load(io.BytesIO(content)) as arrays:
            texts = (arrays[name].tobytes().decode().splitlines() for name in ("facts", "moves", "probe_texts"))
            return cls(Tape(*(arrays[name] for name in Tape._fields)), *texts)


def build_blueprint(grounding: Grounding, roles: tuple[str, ...]) -> Blueprint:
    atoms, to_kif = read_names(grounding.aspif), grounding.program.to_kif
    facts = sorted((text[1:-1], key) for text, key in zip(to_kif(atoms[TRUE]), atoms[TRUE], strict=True))
    moves = sorted((*_by_role(text, roles), key) for text, key in zip(to_kif(atoms[DOES]), atoms[DOES], strict=True))
    goals = sorted(
        (value, roles.index(role), atom)
        for (role, text), atom in zip(map(parts_of, to_kif(atoms[GOAL])), atoms[GOAL].values(), strict=True)
        if role in roles and (value := goal_value(text)) is not None
    )
    first_move = _ints(np.searchsorted([role for role, _, _ in moves], range(len(roles) + 1)))

    inputs = _ints([atoms[TRUE][key] for _, key in facts] + [atoms[DOES][key] for _, _, key in moves])
    terminal = _ints([atoms[TERMINAL].get("", _NEVER)])
    legal = _ints([atoms[LEGAL][key] for _, _, key in moves])
    successors = _ints([atoms[NEXT].get(key, _NEVER) for _, key in facts])
    values, goal_roles, goal_atoms = _ints(goals).reshape(-1, 3).T
    probes = _ints(list(atoms[PROBE].values()))
    outputs = np.concatenate([terminal, legal, successors, goal_atoms, probes])
    move_nodes = first_move + np.int32(FIRST_FACT + len(facts))
    netlist = synthesise(read_rules(grounding.aspif), inputs, move_nodes, outputs[outputs != _NEVER])

    def wires(of_atoms: Ints) -> Ints:
        return _ints(np.where(of_atoms == _NEVER, FALSE, netlist.wires[of_atoms]))

    goal_table = np.column_stack([wires(goal_atoms), goal_roles, values])
    tape = lay_out(
        netlist, Outputs(wires(terminal), wires(legal), wires(successors), goal_table, wires(probes)), first_move
    )
    probe_texts = [text[1:-1] for text in to_kif(atoms[PROBE])]
    return Blueprint(tape, [text for text, _ in facts], [text for _, text, _ in moves], probe_texts)


def _by_role(pair: str, roles: tuple[str, ...]) -> tuple[int, str]:
    """The role's index and the move in `(white (mark 1 1))`."""
    index = next(index for index, role in enumerate(roles) if pair.startswith(f"({role} "))
    return index, pair[len(roles[index]) + 2 : -1]


def _ints(values: object) -> Ints:
    return np.array(values, np.int32)
