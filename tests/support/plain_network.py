"""A network as its design describes it, for one state, in double precision and without any kernel."""

import itertools

import networkx as nx
import numpy as np

from ggp.evaluation.network.sharing import POOLS
from ggp.runtime.arrays import BUNDLE


class PlainChains:
    """The chains of one kind of stone, each with its liberties."""

    def __init__(self, neighbours, stones, empty):
        graph = nx.Graph(dict(enumerate(neighbours)))
        self._empty = empty
        self._chains = [
            (own, nx.node_boundary(graph, own, empty)) for own in nx.connected_components(graph.subgraph(stones))
        ]
        self._reach = {cell: empty.intersection(neighbours[cell]).union(*self._beside(cell)) - {cell} for cell in empty}

    def liberties_at(self, cell):
        """The fewest of a chain beside a cell, those of a stone on it, and the number of those chains."""
        return min(map(len, self._beside(cell)), default=99), len(self._reach[cell]), len(self._beside(cell))

    def two_distances(self, border):
        """Relaxed until nothing changes, and 15 at most."""
        next_to_it = set(border).union(*(liberties for own, liberties in self._chains if own & set(border)))
        distances = dict.fromkeys(self._empty, 15)
        for _ in range(15):
            second = {cell: sorted([15, 15, *map(distances.get, near)])[1] for cell, near in self._reach.items()}
            distances = {cell: 1 if cell in next_to_it else min(15, 1 + second[cell]) for cell in self._empty}
        return distances

    def _beside(self, cell):
        return [liberties for _, liberties in self._chains if cell in liberties]


class PlainNetwork:
    """It takes the rows of the moves from the design, and works out all the others by itself."""

    def __init__(self, engine, design, state):
        self._engine = engine
        self._design = design
        self._geometry = design.geometry
        self._state = state
        self._legal = engine.legal(state)
        self._mover = self._find_mover()
        self._view = int(bool(self._geometry and self._geometry.mirror) and self._mover == 1)
        self._contents = [0] * (1 + (self._geometry.board.cells if self._geometry else 0))
        self._marks = []
        if self._geometry:
            self._read_the_board()

    def outputs(self, weights):
        """What each role's head adds up to, and for each role the logarithms of its priors."""
        design = self._design
        dense, shared = (table.astype(float) for table in weights)
        units = np.zeros((len(self._contents), BUNDLE))
        sums = dense[self._dense_rows()].sum(axis=0)
        if self._geometry:
            units[:-1] = self._units(shared)
            pools = np.array([units.sum(axis=0) / np.sqrt(len(units) - 1), units.max(axis=0)])
            sums += (pools - shared[:POOLS]).ravel() @ dense[design.first_pool_row :]
        hidden = np.maximum(sums, design.leak * sums)
        units[-1] = hidden.reshape(-1, BUNDLE).sum(axis=0)
        heads = dense[design.bias_row + 1 : design.first_pool_row].reshape(-1, len(design.roles), len(hidden))
        logits = [[self._logit(shared, units, role, move) for move in own] for role, own in enumerate(self._legal)]
        return heads[self._mover] @ hidden, [own - np.logaddexp.reduce(own) for own in logits]

    def loss(self, weights, values, shares):
        """The cross-entropy of the policy, and for each head the loss whose slope is its value less the target."""
        totals, logits = self.outputs(weights)
        of_the_policy = -shares @ np.concatenate(logits) if len(shares) else 0
        return (np.sqrt(1 + totals**2) - values * totals).sum() + of_the_policy

    def _find_mover(self):
        if self._geometry and self._geometry.turns:
            return next(role for role, turn in enumerate(self._geometry.turns) if self._state & set(turn.facts))
        choosers = [role for role, own in enumerate(self._legal) if len(own) > 1] or [0]
        return choosers[0] if len(choosers) == 1 and choosers[0] in self._engine.traits.seats else len(self._legal)

    def _read_the_board(self):
        board = self._geometry.board
        for fact in self._state & board.things.keys():
            cell, kind = board.things[fact]
            if self._view:
                cell, kind = self._geometry.mirror.cells[cell], self._geometry.mirror.kinds[kind]
            if kind < board.contents:
                self._contents[cell] = kind
            else:
                self._marks.append((cell, kind))

    def _dense_rows(self):
        design = self._design
        true = {number for number, fact in enumerate(design.facts) if fact in self._state}
        rows = [*true, design.bias_row]
        for row, (number, code) in enumerate(design.pattern_states, len(design.facts)):
            pattern = design.patterns[number]
            fits = all((fact in true) == bool(code >> place & 1) for place, fact in enumerate(pattern.facts))
            rows += [row] if fits and true.isdisjoint(pattern.blockers) else []
        return rows

    def _units(self, shared):
        board = self._geometry.board
        sharing = self._design.sharing
        contents = np.array(self._contents[:-1])
        places = np.arange(board.cells) + (0 if self._geometry.mirror else self._mover * board.cells)
        sums = shared[sharing.first_kind + contents] + shared[sharing.first_place + places * board.contents + contents]
        for cell, table, members in self._geometry.tuples:
            sums[cell] += shared[sharing.first_of_table[table] + self._row_in(self._geometry.tables[table], members)]
        for cell, kind in self._marks:
            sums[cell] += shared[sharing.first_kind + kind]
        for cell, row in itertools.chain(self._rows_of_chains(), self._rows_of_lines(), self._rows_of_territory()):
            sums[cell] += shared[row]
        for role, move in self._shown_moves():
            for row, cell, by_cell in sharing.signals[self._view, role, move]:
                sums[cell] += shared[row + self._contents[by_cell]]
        return np.where(np.isin(contents, board.settled)[:, None], 0, np.maximum(sums, 0))

    def _cells_with(self, content):
        return {cell for cell, own in enumerate(self._contents[:-1]) if own == content}

    def _rows_of_chains(self):
        chains = self._geometry.chains
        if not chains:
            return
        empty = self._cells_with(0)
        stones = [PlainChains(chains.neighbours, self._cells_with(stone), empty) for stone in (1, 2)]
        ways = [
            [own.two_distances(border) for border in borders]
            for own, borders in zip(stones, chains.to_join, strict=False)
        ]
        totals = [{cell: sum(way[cell] for way in own) for cell in empty} for own in ways]
        for cell in empty:
            if ways:
                nearest = [min(way[cell] for way in own) for own in ways]
                rows = [16 * near + min(total[cell] - near, 15) for near, total in zip(nearest, totals, strict=True)]
                best = [min(total.values()) for total in totals]
                slacks = [min(total[cell] - least, 4) for total, least in zip(totals, best, strict=True)]
                rows.append(np.polyval([4 + np.clip(best[1] - best[0], -4, 4), *slacks], 5))
            else:
                rows = np.polyval(np.minimum([own.liberties_at(cell) for own in stones], 5), 6)
            yield from (
                (cell, self._design.sharing.first_of_chains + 256 * table + row) for table, row in enumerate(rows)
            )

    def _rows_of_lines(self):
        if not self._geometry.lines:
            return
        lines, in_sight = self._geometry.lines
        for cell, stone in itertools.product(self._cells_with(0), (1, 2)):
            held = [[self._contents[own] for own in line] for line in lines if cell in line]
            lacking = [own.count(0) for own in held if 3 - stone not in own]
            tally = np.minimum([lacking.count(1), lacking.count(2), lacking.count(3)], (2, 5, 9))
            first = self._design.sharing.first_of_threats + (stone - 1) * (180 + len(in_sight[cell]))
            yield from [(cell, first + np.ravel_multi_index(tally, (3, 6, 10)))] * bool(tally.any())
            seeing = enumerate(in_sight[cell] if tally[0] else (), first + 180)
            yield from ((other, row) for row, other in seeing if other < len(in_sight))

    def _rows_of_territory(self):
        empty = self._cells_with(0)
        distances = []
        for piece, steps in self._geometry.gaits:
            graph = nx.DiGraph({cell: empty.intersection(ends) for cell, ends in enumerate(steps)})
            rings = enumerate(nx.bfs_layers(graph, list(self._cells_with(piece))))
            distances.append({cell: min(far, 7) for far, ring in rings for cell in ring})
        for cell in empty if distances else ():
            yield cell, self._design.sharing.first_of_territory + np.polyval([own.get(cell, 8) for own in distances], 9)

    def _row_in(self, table, members):
        """A number whose digits are the members' contents, or else how many members have each content."""
        board = self._geometry.board
        seen = [board.sides[self._contents[cell]] if table.is_coarse else self._contents[cell] for cell in members]
        if table.is_ordered:
            return np.polyval(seen[::-1], table.digits(board))
        return np.polyval([seen.count(digit) for digit in range(table.digits(board) - 1, 0, -1)], table.cells + 1)

    def _shown_moves(self):
        """The legal moves, and between two roles those that there would be if the other were to move."""
        turns = self._geometry.turns
        listings = [self._legal]
        if len(turns) == 2:
            passed = self._state.difference(turns[self._mover].facts).union(turns[1 - self._mover].opening)
            listings += [] if self._engine.is_terminal(passed) else [self._engine.legal(passed)]
        return [(role, move) for role, own in itertools.chain(*map(enumerate, listings)) for move in own]

    def _logit(self, shared, units, role, move):
        readings = self._design.sharing.readings[self._view, role, move]
        return sum(shared[row + self._contents[by_cell]] @ units[cell] for row, cell, by_cell in readings)
