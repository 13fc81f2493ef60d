"""The best line of play that a tree knows."""

from collections.abc import Iterator, Mapping

import numpy as np

from ggp.gdl.rulesheet import seats_among
from ggp.reasoner.batch import MAX_PLIES
from ggp.reasoner.engine import Engine, Facts
from ggp.reasoner.game import JointMove
from ggp.search.mcts.proofs import proven_or_best_edge
from ggp.search.mcts.tree import NONE, Tree, edges_of, node_after


def best_edges(tree: Tree, node: int, given: Mapping[int, int]) -> list[int]:
    """An edge for each role: the one that is given, or its best."""

    def best(role: int) -> int:
        own = edges_of(tree, node, role)
        if tree.nodes["chooser"][node] == role:
            return proven_or_best_edge(tree, role, own)
        return own[int(tree.edges["visits"][own.start : own.stop].argmax())]

    return [given[role] if role in given else best(role) for role in range(tree.means.shape[1])]


def line_from(tree: Tree, engine: Engine, node: int, state: Facts, given: Mapping[int, int]) -> Iterator[JointMove]:
    """The best moves, with the `given` edges first, for as far as the tree has tried them and no state comes twice."""
    ply, seen = tree.nodes["ply"][node], set[Facts]()
    while (
        len(seen) < MAX_PLIES
        and state not in seen
        and not engine.is_terminal(state)
        and all(legal := engine.legal(state))
    ):
        seen.add(state)
        if node == NONE or tree.nodes["ply"][node] > ply or not edges_of(tree, node, 0):
            if not (moves := _obvious_move(tree, engine, state, legal)):
                return
        else:
            edges = best_edges(tree, node, given)
            if not given and max(map(len, legal)) > 1 and not tree.edges["visits"][edges].any():
                node = NONE
                continue
            moves, given = tuple(map(engine.move_text, tree.edges["move"][edges].tolist())), {}
            node = node_after(tree, node, np.array(edges, np.int32))
        yield moves
        state, ply = engine.advance(state, moves), ply + 1


def _obvious_move(tree: Tree, engine: Engine, state: Facts, legal: tuple[JointMove, ...]) -> JointMove | None:
    """One that needs no node: it is forced, or it ends the game with the only chooser's highest goal."""
    usual, choosers = [own[0] for own in legal], [role for role, own in enumerate(legal) if len(own) > 1]
    if not choosers:
        return tuple(usual)
    role, *others = choosers
    for move in legal[role] if not others and role in seats_among(engine.roles) else ():
        end = engine.advance(state, moves := (*usual[:role], move, *usual[role + 1 :]))
        if engine.is_terminal(end) and engine.goals(end)[role] >= tree.goal_range[2 * role + 1]:
            return moves
    return None
