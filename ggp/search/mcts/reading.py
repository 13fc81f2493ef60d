"""What a tree knows of its root and of each move there."""

import numpy as np
from numpy.typing import NDArray

from ggp.core.engine import Engine, Facts
from ggp.core.game import JointMove
from ggp.reasoner.proving.endings import Endings
from ggp.runtime.arrays import Doubles, Flags, Ints
from ggp.search.mcts.lines import best_edges, line_from
from ggp.search.mcts.mixing import Matrix, root_tables
from ggp.search.mcts.params import KernelParams
from ggp.search.mcts.tree import NONE, POINT, SEVERAL, Tree, edges_of, node_after

_VISITS_TO_LOOK_FURTHER = 64


class Reading:
    """A view of a tree that is not being searched. A move's *rank* is its place among its role's sorted legal moves."""

    def __init__(
        self, tree: Tree, params: KernelParams, matrix: Matrix, engine: Engine, endings: Endings, state: Facts
    ) -> None:
        self._tree = tree
        self._params = params
        self._matrix = matrix
        self._engine = engine
        self._endings = endings
        self._state = state
        root = int(tree.header["root"][0])
        self._root = root
        self._edges = [self._by_rank(role) for role in range(len(engine.roles))]
        chooser = int(tree.nodes["chooser"][root])
        self.chooser = None if chooser in (SEVERAL, params.chance_role) else chooser
        """The player that alone has a choice, or the last role if none has."""
        self.is_solved = bool(tree.nodes["is_solved"][root])
        self.is_mixed = self.is_solved or bool(tree.nodes["is_mixed"][root])
        """Whether the children are so well known that an equilibrium between them means something."""
        self.values = self._estimate(root)
        self.bounds = self._bounds(root)

    def visits(self, role: int) -> Ints:
        return np.asarray(self._tree.edges["visits"][self._edges[role]])

    def means(self, role: int) -> Doubles:
        """What each of a role's moves has given it. NaN if it was never tried."""
        visits = self.visits(role)
        return np.asarray(self._tree.edges["total"][self._edges[role]] / POINT / np.where(visits, visits, np.nan))

    def are_solved(self) -> Flags:
        """Whether each move of the lone chooser is solved."""
        children = self._tree.edges["child"][self._edges[self.chooser or 0]]
        return np.asarray((children != NONE) & (self._tree.nodes["is_solved"][children] != 0))

    def tables(self) -> NDArray[np.float64] | None:
        """`[values or lows or highs, the first role's rank, the second's, ..., role]`, with chance averaged out.

        None if several roles choose among too many joint moves. A value that is not known is NaN.
        """
        if self.chooser is not None:
            return self._tables_of_one(self.chooser)
        tables = root_tables(self._tree, self._params.chance_role, self._matrix)
        if tables is None:
            return None
        for role in self._endings.players:
            tables = tables.take(self._edges[role] - self._edges[role].min(), axis=1 + role)
        if not self._params.solver:
            tables[1], tables[2] = self._endings.ranges.T
        return tables

    def favourite(self) -> list[int]:
        """The rank of the move that the search would make for each role."""
        edges = best_edges(self._tree, self._root, {})
        return [own.tolist().index(edge) for own, edge in zip(self._edges, edges, strict=True)]

    def line(self, ranks: dict[int, int]) -> list[JointMove]:
        """The best line that is known, if these roles start with these moves."""
        given = {role: int(self._edges[role][rank]) for role, rank in ranks.items()}
        return list(line_from(self._tree, self._engine, self._root, self._state, given))

    def _by_rank(self, role: int) -> NDArray[np.intp]:
        def text(edge: int) -> str:
            return self._engine.move_text(self._tree.edges["move"][edge])

        return np.array(sorted(edges_of(self._tree, self._root, role), key=text), np.intp)

    def _tables_of_one(self, chooser: int) -> NDArray[np.float64]:
        roles = len(self._edges)
        tables = np.full((3, len(self._edges[chooser]), roles), np.nan)
        tables[0, :, chooser] = self.means(chooser)
        for rank, child in enumerate(self._tree.edges["child"][self._edges[chooser]].tolist()):
            tables[1:, rank] = self._bounds(child).T
            if child != NONE:
                tables[0, rank] = self._estimate(child)
        return tables.reshape(3, *map(len, self._edges), roles)

    def _bounds(self, node: int) -> NDArray[np.float64]:
        """A node's bounds, as `[role, low or high]`."""
        ranges = self._endings.ranges.astype(np.float64)
        if node == NONE or not self._params.solver:
            return ranges
        return np.asarray(self._tree.bounds[node].reshape(-1, 2).clip(ranges[:, :1], ranges[:, 1:]))

    def _estimate(self, node: int) -> Doubles:
        """Each role's expected goal at a node.

        A lone chooser's best move tells more than the mean of all that it has tried. Means that a proof has overtaken
        are those of moves that will not be made, so the best line goes on past them.
        """
        tree = self._tree
        bounds = self._bounds(node)
        child = self._best_child(node) if tree.nodes["visits"][node] >= _VISITS_TO_LOOK_FURTHER else NONE
        if child != NONE:
            is_known = tree.nodes["is_solved"][child] or tree.nodes["visits"][child] >= _VISITS_TO_LOOK_FURTHER
            node = child if is_known else node
        while self._is_overtaken(node) and (child := self._best_child(node)) != NONE:
            node = child
        return np.asarray(tree.means[node].clip(*self._bounds(node).T).clip(*bounds.T))

    def _is_overtaken(self, node: int) -> bool:
        """Whether a player's mean at a node lies outside its proven bounds."""
        means = self._tree.means[node]
        low, high = self._bounds(node).T
        return bool(((means < low) | (means > high))[self._endings.players].any())

    def _best_child(self, node: int) -> int:
        """The child after the best move. NONE unless one player chooses at the node, and it is still open."""
        own = self._tree.nodes[node]
        if own["is_closed"] or own["chooser"] in (SEVERAL, self._params.chance_role):
            return NONE
        return node_after(self._tree, node, np.array(best_edges(self._tree, node, {}), np.int32))
