"""The best line of play that a tree knows."""

from collections.abc import Iterator, Mapping

import numpy as np

from ggp.core.batch import MAX_PLIES
from ggp.core.engine import Engine, Facts
from ggp.core.game import JointMove
from ggp.search.mcts.proofs import proven_or_best_edge
from ggp.search.mcts.tree import NONE, REST, Tree, edges_of, node_after


def best_edges(tree: Tree, node: int, given: Mapping[int, int]) -> list[int]:
    """An edge for each role: the one that is given, or its best."""

    def best(role: int) -> int:
        own = edges_of(tree, node, role)
        if tree.nodes["chooser"][node] == role:
            return proven_or_best_edge(tree, node, role)
        return own[int(tree.edges["visits"][own.start : own.stop].argmax())]

    return [given[role] if role in given else best(role) for role in range(tree.means.shape[1])]


def line_from(tree: Tree, engine: Engine, node: int, state: Facts, given: Mapping[int, int]) -> Iterator[JointMove]:
    """The best moves, with the `given` edges first, for as far as the tree has tried them and no state comes twice."""
    ply = tree.nodes["ply"][node]
    seen = set[Facts]()
    while len(seen) < MAX_PLIES and state not in seen:
        seen.add(state)
        if engine.is_terminal(state):
            return
        legal = engine.legal(state)
        if not all(legal):
            return
        has_choice = max(map(len, legal)) > 1
        if node != NONE and tree.nodes["ply"][node] == ply and edges_of(tree, node, 0):
            edges = best_edges(tree, node, given)
            if REST in tree.edges["move"][edges]:
                node = node_after(tree, node, np.array(edges, np.int32))
                seen.remove(state)
                continue
            if has_choice and not given and not tree.edges["visits"][edges].any():
                return
            moves = tuple(map(engine.move_text, tree.edges["move"][edges].tolist()))
            node = node_after(tree, node, np.array(edges, np.int32))
            given = {}
        elif not has_choice:
            moves = tuple(own[0] for own in legal)
        elif node != NONE and tree.nodes["is_solved"][node]:
            win = winning_move(tree, engine, state)
            if not win:
                return
            moves = win
            node = NONE
        else:
            return
        yield moves
        state = engine.advance(state, moves)
        ply += 1


def winning_move(tree: Tree, engine: Engine, state: Facts) -> JointMove | None:
    """A move that ends the game with the only chooser's highest goal. The tree keeps no edges for such a state."""
    choosers = [role for role, own in enumerate(engine.legal(state)) if len(own) > 1]
    if len(choosers) != 1 or choosers[0] not in engine.traits.seats:
        return None
    (role,) = choosers
    for children in engine.stepper().expand(engine.pack([state])):
        wins = ~children.info.is_live & (children.info.goals[:, role] >= tree.goal_range[2 * role + 1])
        if wins.any():
            return tuple(map(engine.move_text, children.moves[wins.argmax()].tolist()))
    return None
