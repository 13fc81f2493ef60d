"""The order in which to turn atoms into gates: each after those it depends on, and cycles together."""

from typing import NamedTuple

import numpy as np

from ggp.reasoner.grounding.aspif import END_OF_RULE, GroundRules
from ggp.runtime.arrays import Ints
from ggp.runtime.jit import inlined, kernel

_UNSEEN = 0
_FINISHED = 2**31 - 1


class Components(NamedTuple):
    """Strongly connected components, in order. Component `i` is `atoms[starts[i] : starts[i + 1]]`."""

    atoms: Ints
    starts: Ints


class _TarjanState(NamedTuple):
    path: Ints  # The atoms from the root to here.
    cursor: Ints  # [atom]: its next literal to follow.
    unfinished: Ints  # The atoms that are in no component yet.
    number: Ints  # [atom]: its place in `unfinished`, from 1.
    lowest: Ints  # [atom]: the lowest number that it reaches.


def strong_components(rules: GroundRules, roots: Ints) -> Components:
    """The components of the atoms that the roots depend on."""
    size = len(rules.first)
    components = Components(np.empty(size, np.int32), np.zeros(size + 1, np.int32))
    count = _tarjan(rules, roots, _TarjanState(*(np.zeros(size, np.int32) for _ in _TarjanState._fields)), components)
    return Components(components.atoms, components.starts[: count + 1])


@inlined
def _enter(rules: GroundRules, walk: _TarjanState, atom: int, depth: int, number: int) -> None:
    walk.path[depth] = atom
    walk.unfinished[number] = atom
    walk.number[atom] = number
    walk.lowest[atom] = number
    walk.cursor[atom] = rules.first[atom]


@inlined
def _close(walk: _TarjanState, out: Components, count: int, low: int, high: int) -> None:
    for i in range(high - low + 1):
        member = walk.unfinished[high - i]
        out.atoms[out.starts[count] + i] = member
        walk.lowest[member] = _FINISHED
    out.starts[count + 1] = out.starts[count] + high - low + 1


@kernel
def _tarjan(rules: GroundRules, roots: Ints, walk: _TarjanState, out: Components) -> int:
    """Find the components by Tarjan's algorithm, without recursion. Returns how many there are."""
    count = 0
    for root in roots:
        if walk.lowest[root] != _UNSEEN:
            continue
        depth = 0
        top = 1
        _enter(rules, walk, root, depth, top)
        while depth >= 0:
            atom = walk.path[depth]
            if walk.cursor[atom] == rules.first[atom + 1]:
                depth -= 1
                if walk.lowest[atom] == walk.number[atom]:
                    _close(walk, out, count, walk.number[atom], top)
                    count = count + 1
                    top = walk.number[atom] - 1
                continue
            used = abs(rules.literals[walk.cursor[atom]])
            if used != END_OF_RULE and walk.lowest[used] == _UNSEEN:
                depth = depth + 1
                top = top + 1
                _enter(rules, walk, used, depth, top)
                continue
            if used != END_OF_RULE:
                walk.lowest[atom] = min(walk.lowest[atom], walk.lowest[used])
            walk.cursor[atom] += 1
    return count
