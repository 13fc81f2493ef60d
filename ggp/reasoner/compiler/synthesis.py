"""From ground rules to gates."""

from typing import NamedTuple

import numpy as np

from ggp.core.propnet import FALSE, FEEDBACK, TRUE
from ggp.reasoner.compiler.aig import Aig, new_aig, new_node
from ggp.reasoner.compiler.components import Components, strong_components
from ggp.reasoner.compiler.factor import Cubes, new_cubes, sum_of_products
from ggp.reasoner.grounding.aspif import ALWAYS, END_OF_RULE, GroundRules
from ggp.runtime.arrays import Ints, IntTable
from ggp.runtime.jit import helper, kernel

_UNMADE = -1
_MADE_BEFORE_USE = -2


class Netlist(NamedTuple):
    """Gates in an order in which they can be evaluated. See `aig` for nodes and wires."""

    left: Ints
    right: Ints
    loops: IntTable  # The first node and the end of each range that is repeated until its feedback is stable.
    wires: Ints  # [atom]


def synthesise(rules: GroundRules, inputs: Ints, move_nodes: Ints, outputs: Ints) -> Netlist:
    """The gates for some atoms. `inputs` are the atoms for node 1 and on: the facts, then the moves."""
    most_gates = 2 * len(rules.literals) + len(rules.first)
    aig = new_aig(move_nodes, most_gates)
    cubes = new_cubes(int(np.diff(rules.first).max(initial=0)), len(aig.left))
    wires = np.where(rules.is_external, TRUE, _UNMADE).astype(np.int32)  # Externals that are no inputs are guards.
    wires[inputs] = 2 * np.arange(1, len(inputs) + 1)
    wires[ALWAYS] = TRUE
    components = strong_components(rules, outputs)
    loops = np.zeros((len(components.starts), 2), np.int32)
    loop_count = _make_gates(rules, components, aig, cubes, wires, loops)
    return Netlist(aig.left[: aig.size[0]], aig.right[: aig.size[0]], loops[:loop_count], wires)


@helper
def _add_feedback(rules: GroundRules, atoms: Ints, aig: Aig, wires: Ints) -> None:
    """Give each atom of a cycle that is used before it is made a node for its value on the previous pass."""
    for atom in atoms:
        for literal in rules.literals[rules.first[atom] : rules.first[atom + 1]]:
            if wires[abs(literal)] == _UNMADE:
                wires[abs(literal)] = 2 * new_node(aig, FALSE, FEEDBACK)
        if wires[atom] == _UNMADE:
            wires[atom] = _MADE_BEFORE_USE


@helper
def _collect_cubes(rules: GroundRules, atom: int, wires: Ints, cubes: Cubes) -> int:
    """Put the bodies of an atom's rules into `cubes` as wires, without constants. Returns how many can hold."""
    count = 0
    start = 0
    end = 0
    possible = True
    for literal in rules.literals[rules.first[atom] : rules.first[atom + 1]]:
        wire = wires[abs(literal)] ^ np.int32(literal < 0)
        if literal == END_OF_RULE:
            if possible:
                cubes.start[count] = start
                cubes.end[count] = end
                count = count + 1
                start = end
            end = start
            possible = True
        elif wire == FALSE:
            possible = False
        elif wire != TRUE:
            cubes.wires[end] = wire
            end += 1
    return count


@kernel
def _make_gates(
    rules: GroundRules, components: Components, aig: Aig, cubes: Cubes, wires: Ints, loops: IntTable
) -> int:
    loop_count = 0
    for component in range(len(components.starts) - 1):
        atoms = components.atoms[components.starts[component] : components.starts[component + 1]]
        if wires[atoms[0]] != _UNMADE:
            continue
        first_node = aig.size[0]
        _add_feedback(rules, atoms, aig, wires)
        is_loop = aig.size[0] > first_node
        for atom in atoms:
            wire = sum_of_products(aig, cubes, _collect_cubes(rules, atom, wires, cubes))
            if wires[atom] != _MADE_BEFORE_USE:
                aig.left[wires[atom] >> 1] = wire
            wires[atom] = wire
        if is_loop:
            loops[loop_count, 0] = first_node
            loops[loop_count, 1] = aig.size[0]
            loop_count += 1
    return loop_count
