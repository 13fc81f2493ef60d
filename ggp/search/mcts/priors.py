"""Nodes whose edges have priors, and lie in the order of those.

A policy leaves little hope for most of many moves. So a wide node gets edges only for its likeliest moves, and one more
for the *rest*. That leads to a second node for the same state, which has all the others and is seldom needed.
"""

from typing import NamedTuple

import numpy as np

from ggp.runtime.arrays import Flags, Floats, Ints
from ggp.runtime.intrinsics import index
from ggp.runtime.jit import helper, inlined
from ggp.search.mcts.tree import NONE, REST, SEVERAL, Arena, Tree, add_node, chooser_of, move_count

_RANKS = 64
_RANK_BITS = 21  # The bits of a float from here on are its exponent, and two more: four ranks to a doubling.
_RANK_OF_ONE = int(np.float32(1).view(np.int32)) >> _RANK_BITS
_DOUBT = 0.02  # This much of the priors is spread evenly, so that a long search comes to every move.
_MOST_LIKELY_MOVES = 14
_LEAST_LIKELY_MOVES = 4
_LIKELY_ENOUGH = 0.95  # What the priors of the likeliest moves add up to.
_LEAST_REST = 8


class Choices(NamedTuple):
    """The moves of a state, role after role, each with its prior."""

    counts: Ints  # [role]
    moves: Ints
    priors: Floats


class Sorter(NamedTuple):
    """Room to put the moves of one node in order."""

    ordered: Choices
    places: Ints  # [rank]
    is_left_out: Flags  # [move]
    softens: bool


def new_sorter(roles: int, moves: int, softens: bool) -> Sorter:
    """Room for a game with so many moves."""
    ordered = Choices(np.zeros(roles, np.int32), np.zeros(moves, np.int32), np.zeros(moves, np.float32))
    return Sorter(ordered, np.zeros(_RANKS + 1, np.int32), np.zeros(moves, bool), softens)


@inlined
def _rank(prior: float) -> int:
    rank = _RANK_OF_ONE - (int(np.float32(prior).view(np.int32)) >> _RANK_BITS)
    return min(_RANKS - 1, max(0, rank))


@inlined
def _soften(priors: Floats) -> None:
    """Replace a role's priors by their square roots, and let those add up to 1."""
    whole = np.float32(0)
    for number in range(len(priors)):
        priors[number] = np.sqrt(priors[number])
        whole += priors[number]
    factor = np.float32(1) / whole
    for number in range(len(priors)):
        priors[number] *= factor


@inlined
def _sort(sorter: Sorter, moves: Ints, priors: Floats, first: int) -> int:
    """Append moves to the ordered ones from a place on, by a counting sort on their ranks. Returns where they end."""
    places = sorter.places
    even_share = _DOUBT / max(1, len(moves))
    places[:] = 0
    places[0] = first
    for number in range(len(moves)):
        places[index(_rank(priors[number]) + 1)] += not sorter.is_left_out[index(moves[number])]
    for rank in range(_RANKS):
        places[rank + 1] += places[rank]
    for number in range(len(moves)):
        if not sorter.is_left_out[index(moves[number])]:
            rank = index(_rank(priors[number]))
            sorter.ordered.moves[index(places[rank])] = moves[number]
            sorter.ordered.priors[index(places[rank])] = (1 - _DOUBT) * priors[number] + even_share
            places[rank] += 1
    return int(places[_RANKS])


@inlined
def _set_the_rest_aside(ordered: Choices, first: int, end: int) -> int:
    """Replace all but the likeliest of a role's moves by `REST`, if they are many. Returns the new end."""
    likely = np.float32(0)
    last = first
    while last < min(end, first + _MOST_LIKELY_MOVES) and (
        likely < _LIKELY_ENOUGH or last < first + _LEAST_LIKELY_MOVES
    ):
        likely += ordered.priors[last]
        last += 1
    if end - last < _LEAST_REST:
        return end
    ordered.moves[last] = REST
    ordered.priors[last] = max(1 - likely, ordered.priors[last])
    return last + 1


@helper
def add_ordered_node(tree: Tree, arena: Arena, sorter: Sorter, ply: int, choices: Choices, splitting: int) -> int:
    """Make a node for some choices. The rest of one role's moves may be set aside. Returns NONE if there is no room."""
    ordered = sorter.ordered
    given = 0
    end = 0
    for role in range(len(choices.counts)):
        own = slice(given, given + choices.counts[role])
        first = end
        if sorter.softens:
            _soften(choices.priors[own])
        end = _sort(sorter, choices.moves[own], choices.priors[own], first)
        end = _set_the_rest_aside(ordered, first, end) if role == splitting else end
        ordered.counts[role] = end - first
        given = own.stop
    if chooser_of(ordered.counts) != chooser_of(choices.counts) or not move_count(ordered.counts):
        return NONE
    node = add_node(tree, arena, ply, ordered.counts, ordered.moves, False)
    if node != NONE:
        for edge in range(tree.first_edge[node, 0], tree.first_edge[node, -1]):
            tree.priors[edge] = ordered.priors[edge - tree.first_edge[node, 0]]
    return node


@inlined
def splitting_role(counts: Ints, chance_role: int) -> int:
    """The role whose moves may be split: the one player that chooses, or NONE."""
    chooser = chooser_of(counts)
    return NONE if chooser in (SEVERAL, chance_role) else chooser


@inlined
def leave_out_moves(tree: Tree, sorter: Sorter, node: int, is_left_out: bool) -> None:
    """Say whether the moves that a split node's chooser has there are to be left out of the next node that is made."""
    chooser = tree.nodes[node].chooser
    for edge in range(tree.first_edge[node, chooser], tree.first_edge[node, chooser + 1] - 1):
        sorter.is_left_out[tree.edges[edge].move] = is_left_out
