"""A mode's gates, for moves that are made in parts. `ggp.reasoner.backends.tape` explains those.

A role makes exactly one move, so a gate that reads only its moves stands for a *set* of them, such as all those that
leave some cell. Frame rules spell such sets out move by move. Here they are built anew: from smaller sets, from whole
groups, and from what they have in common.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from ggp.core.propnet import FALSE, FEEDBACK, TRUE, Propnet
from ggp.reasoner.backends.tape import GROUP, Slots
from ggp.reasoner.compiler.builder import AigBuilder
from ggp.reasoner.compiler.substitution import NO_WIRES, OUTPUTS, copied, images, same_inputs
from ggp.reasoner.compiler.unions import plan_unions
from ggp.runtime.arrays import Flags, FlagTable, Ints, IntTable

_MOST_GATES = 200_000
_MOST_SETS = 3000
_MOST_MEMBERSHIPS = 10_000_000  # Sets times slots.
_MOST_BITS = 2_000_000_000  # Gates times slots.


def in_parts(propnet: Propnet, slots: Slots, mode: int, wires: Ints = NO_WIRES) -> tuple[Propnet, Ints]:
    """A propnet whose node for the move of slot `n` is register `n` of `does`, and some further wires in it.

    Mode 0 is seldom run, so its sets stay as they are.
    """
    cone = propnet.cone(wires, *(getattr(propnet, name) for name in OUTPUTS))
    rebuilds = [False, True] if mode and len(cone) <= _MOST_GATES else [False]
    variants = [_rewired(propnet, cone, slots, mode, rebuilds_sets) for rebuilds_sets in rebuilds]
    rewired, image = min(variants, key=lambda variant: len(variant[0].cone(variant[0].next)))
    return rewired, images(image, wires)


def _rewired(propnet: Propnet, cone: Ints, slots: Slots, mode: int, rebuilds_sets: bool) -> tuple[Propnet, Ints]:
    """The propnet with other gates for its moves, and its image."""
    moves = slots.move[mode, : slots.first[mode, -1]]
    found = [_sets_of(propnet, cone, own) for own in np.split(moves, slots.first[mode, 1:-1]) if rebuilds_sets]
    room = len(cone) + len(moves) + sum(2 * int(sets.sum() + len(sets)) + (1 << GROUP) for _, _, sets in found)
    builder = AigBuilder(propnet, room, np.inf)
    parts = builder.moves[moves][slots.parts[mode, moves]]
    image = same_inputs(propnet)
    image[propnet.move_nodes][moves] = builder.and2(parts[:, 0], parts[:, 1])
    for role, (inner, wires, sets) in enumerate(found):
        own = parts[slots.first[mode, role] : slots.first[mode, role + 1]]
        image[wires >> 1] = _unions(builder, sets, own) ^ wires & 1
        cone = cone[~np.isin(cone, inner)]
    return copied(propnet, cone, builder.aig, image), image


def _sets_of(propnet: Propnet, cone: Ints, moves: Ints) -> tuple[Ints, Ints, FlagTable]:
    """The gates that read only these moves, the wires among them that are read from outside, and `[wire, slot]`.

    Of a gate's two wires, it takes the one with the smaller set. It finds nothing where the sets are too many.
    """
    nothing = NO_WIRES, NO_WIRES, np.zeros((0, len(moves)), bool)
    if len(moves) < 2 or len(cone) * len(moves) > _MOST_BITS:
        return nothing
    members = _members(propnet, cone, moves)
    inner = cone[np.isin(cone, list(members))]
    outer = cone[~np.isin(cone, inner)]
    read = np.concatenate([propnet.left[outer], propnet.right[outer], propnet.next, propnet.percepts]) >> 1
    nodes = np.intersect1d(read, inner)
    if len(nodes) > min(_MOST_SETS, _MOST_MEMBERSHIPS // len(moves)):
        return nothing
    size = (len(moves) + 7) // 8
    octets = np.frombuffer(b"".join(members[node].to_bytes(size, "little") for node in nodes.tolist()), np.uint8)
    sets = np.unpackbits(octets.reshape(-1, size), axis=1, count=len(moves), bitorder="little").view(bool)
    is_large: Flags = 2 * sets.sum(axis=1) > len(moves)
    return inner, (2 * nodes + is_large).astype(np.int32), sets ^ is_large[:, None]


def _members(propnet: Propnet, cone: Ints, moves: Ints) -> dict[int, int]:
    """For each node that reads only these moves, a bit for each of them that makes it true."""
    everything = (1 << len(moves)) - 1
    members = {propnet.move_nodes.start + move: 1 << slot for slot, move in enumerate(moves.tolist())}
    for node, left, right in np.column_stack([cone, propnet.left[cone], propnet.right[cone]]).tolist():
        if right != FEEDBACK and left >> 1 in members and right >> 1 in members:
            one = members[left >> 1] ^ everything if left & 1 else members[left >> 1]
            other = members[right >> 1] ^ everything if right & 1 else members[right >> 1]
            members[node] = one & other
    return members


def _unions(builder: AigBuilder, sets: FlagTable, parts: IntTable) -> Ints:
    """A wire for each set of a role's slots, given the wires of each slot's two parts."""
    wires = np.full(len(parts), FALSE, np.int32)
    plan = plan_unions(sets)
    for layer in plan.layers:
        own_slots = [[item for item in union if item < len(parts)] for union in layer]
        others = [[wires[item] for item in union if item >= len(parts)] for union in layer]
        terms = _terms(builder, own_slots, parts)
        wires = np.append(wires, builder.or_each([[*some, *more] for some, more in zip(others, terms, strict=True)]))
    return np.asarray(wires[plan.results])


def _terms(builder: AigBuilder, rows: list[list[int]], parts: IntTable) -> Iterator[list[int]]:
    """For each list of slots, wires of which one holds with any of them. Each is some groups, with some places."""
    groups, places = parts.T.tolist()
    sizes = Counter(groups)
    places_in: dict[tuple[int, int], list[int]] = defaultdict(list)
    for number, row in enumerate(rows):
        for slot in sorted(row):
            places_in[number, groups[slot]].append(places[slot])
    groups_with: dict[tuple[int, tuple[int, ...]], list[int]] = defaultdict(list)
    for (number, group), own in places_in.items():
        groups_with[number, (TRUE,) if len(own) == sizes[group] else tuple(own)].append(group)
    wires = builder.and2(builder.or_each(list(groups_with.values())), builder.or_each([own for _, own in groups_with]))
    starts = np.searchsorted([number for number, _ in groups_with], np.arange(1, len(rows)))
    return (own.tolist() for own in np.split(wires, starts))
