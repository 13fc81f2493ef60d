"""Algebraic factoring of a sum of products into few gates: `ab + ac + d` becomes `a(b + c) + d`."""

from typing import NamedTuple

import numpy as np

from ggp.core.propnet import TRUE
from ggp.reasoner.compiler.aig import Aig, and2, and_all, or_all, sort
from ggp.runtime.arrays import Ints, Longs
from ggp.runtime.jit import helper, inlined

_CUBE_BITS = 32


class Cubes(NamedTuple):
    """The conjunctions of one atom, and room to factor them. Cube `c` is `wires[start[c] : end[c]]`."""

    wires: Longs
    start: Longs
    end: Longs
    keys: Longs  # For each cube its pivot, the wire to factor out, above its own number.
    votes: Ints  # [wire]: how many cubes of the group have it. All 0 between uses.
    terms: Longs  # A stack of the disjuncts made so far.
    group_end: Longs  # [depth]: where the group that is being factored ends in `keys`
    group_pivot: Longs  # [depth]: the wire that its cubes share
    group_terms: Longs  # [depth]: where its disjuncts start in `terms`


def new_cubes(most_literals: int, most_nodes: int) -> Cubes:
    """Room for so many literals."""
    scratch = {name: np.zeros(most_literals + 2, np.int64) for name in Cubes._fields if name != "votes"}
    return Cubes(votes=np.zeros(2 * most_nodes, np.int32), **scratch)


@helper
def sum_of_products(aig: Aig, cubes: Cubes, count: int) -> int:
    """The wire for the disjunction of the first `count` cubes, with common factors taken out."""
    for cube in range(count):
        cubes.keys[cube] = cube
    depth = 0
    at = 0
    terms = 0
    _open_group(cubes, depth, at, count, TRUE, terms)
    while depth >= 0:
        if at == cubes.group_end[depth]:
            base = cubes.group_terms[depth]
            cubes.terms[base] = and2(aig, cubes.group_pivot[depth], or_all(aig, cubes.terms[base:terms]))
            depth = depth - 1
            terms = base + 1
            continue
        pivot = cubes.keys[at] >> _CUBE_BITS
        stop = at + 1
        while stop < cubes.group_end[depth] and cubes.keys[stop] >> _CUBE_BITS == pivot:
            stop += 1
        if stop == at + 1 or pivot == TRUE:
            cube = _cube_at(cubes, at)
            cubes.terms[terms] = and_all(aig, cubes.wires[cubes.start[cube] : cubes.end[cube]])
            at = stop
            terms = terms + 1
        else:
            _remove_pivot(cubes, at, stop, pivot)
            depth += 1
            _open_group(cubes, depth, at, stop, pivot, terms)
    return int(cubes.terms[0])


@inlined
def _cube_at(cubes: Cubes, at: int) -> int:
    return int(cubes.keys[at] & ((1 << _CUBE_BITS) - 1))


@inlined
def _vote(cubes: Cubes, first: int, end: int, weight: int) -> None:
    for at in range(first, end):
        cube = _cube_at(cubes, at)
        for wire in cubes.wires[cubes.start[cube] : cubes.end[cube]]:
            cubes.votes[wire] += weight


@helper
def _open_group(cubes: Cubes, depth: int, first: int, end: int, shared: int, terms: int) -> None:
    """Give each cube of the group its most popular wire as a pivot, and bring equal pivots together."""
    cubes.group_end[depth] = end
    cubes.group_pivot[depth] = shared
    cubes.group_terms[depth] = terms
    _vote(cubes, first, end, 1)
    for at in range(first, end):
        cube = _cube_at(cubes, at)
        pivot = TRUE
        for wire in cubes.wires[cubes.start[cube] : cubes.end[cube]]:
            if cubes.votes[wire] > cubes.votes[pivot] or (cubes.votes[wire] == cubes.votes[pivot] and wire < pivot):
                pivot = wire
        cubes.keys[at] = pivot << _CUBE_BITS | cube
    _vote(cubes, first, end, -1)
    sort(cubes.keys[first:end])


@helper
def _remove_pivot(cubes: Cubes, first: int, end: int, pivot: int) -> None:
    for at in range(first, end):
        cube = _cube_at(cubes, at)
        place = cubes.start[cube]
        while cubes.wires[place] != pivot:
            place += 1
        cubes.end[cube] -= 1
        cubes.wires[place] = cubes.wires[cubes.end[cube]]
