"""Points for the cells of a graph, such that its lines cross little and run over no cell that they do not join."""

from collections.abc import Collection, Iterator

import networkx
import numpy as np

from ggp.geometry.links import Link
from ggp.geometry.shapes import Row, natural
from ggp.runtime.arrays import DoubleTable, IntTable

_ROUNDS = 300
_FAR = 1e6
_CELL_TO_CELL = 1.15
_CELL_TO_LINE = 0.6
_ROOMY = 0.4  # A drawing is left alone if its cells are this share of a line's length apart.
_CRAMPED = 0.15  # Where lines must cross, cells get no smaller than this share.


def draw_graph(cells: Collection[Row], links: set[Link]) -> dict[Row, tuple[float, float]]:
    """A point for each cell, in cells. Parts that no link joins stand side by side, and single cells below."""
    graph = networkx.Graph()
    graph.add_nodes_from(sorted(cells, key=lambda cell: natural(" ".join(cell))))
    graph.add_edges_from(sorted(map(sorted, links)))
    places: dict[Row, tuple[float, float]] = {}
    left = 0.0
    for part in sorted((x for x in networkx.connected_components(graph) if len(x) > 1), key=len, reverse=True):
        names = [cell for cell in graph if cell in part]
        numbers = {cell: number for number, cell in enumerate(names)}
        lines = np.array([[numbers[one], numbers[other]] for one, other in graph.edges if one in part])
        points = _draw(len(names), lines)
        points += [left, 0] - points.min(axis=0)
        places |= {cell: (x, y) for cell, (x, y) in zip(names, points.tolist(), strict=True)}
        left = points[:, 0].max() + 2
    across = max(1, round(left) - 1)
    for number, cell in enumerate(networkx.isolates(graph)):
        places[cell] = (number % across, -1.5 - number // across)
    return places


def _draw(count: int, lines: IntTable) -> DoubleTable:
    graph = networkx.empty_graph(count)
    graph.add_edges_from(lines.tolist())
    even = networkx.kamada_kawai_layout(graph, pos=dict(enumerate(_by_distances(graph))))
    points = np.array([even[cell] for cell in range(count)])
    is_planar, embedding = networkx.check_planarity(graph)
    if is_planar and networkx.is_biconnected(graph) and _has_crossings(points, lines):
        rim = max(_faces(embedding), key=len)
        points = _spread(_inside_a_rim(graph, rim), lines, fixed=rim)
    elif _room(points, lines) < _ROOMY * _mean_length(points, lines):
        points = _spread(points, lines, fixed=[])
    return _upright(points, lines) / max(_room(points, lines), _CRAMPED * _mean_length(points, lines))


def _by_distances(graph: networkx.Graph) -> DoubleTable:
    """Classical scaling of the distances along the lines. From there, springs seldom get tangled."""
    centring = np.eye(len(graph)) - 1 / len(graph)
    values, vectors = np.linalg.eigh(-centring @ networkx.floyd_warshall_numpy(graph) ** 2 @ centring / 2)
    jitter = np.random.default_rng(0).normal(0, 0.05, (len(graph), 2))  # Twins would start at one point.
    return np.asarray(vectors[:, -2:] * np.sqrt(np.abs(values[-2:])) + jitter)


def _faces(embedding: networkx.PlanarEmbedding) -> Iterator[list[int]]:
    walked: set[tuple[int, int]] = set()
    for edge in sorted(embedding.edges):
        if edge not in walked:
            yield embedding.traverse_face(*edge, walked)


def _inside_a_rim(graph: networkx.Graph, rim: list[int]) -> DoubleTable:
    """Tutte's drawing: one face is a circle, and every other point is in the middle of its neighbours."""
    balance = networkx.laplacian_matrix(graph).toarray().astype(float)
    balance[rim] = np.eye(len(graph))[rim]
    angles = np.linspace(0, 2 * np.pi, len(rim), endpoint=False)
    given = np.zeros((len(graph), 2))
    given[rim] = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(np.linalg.solve(balance, given))


def _spread(points: DoubleTable, lines: IntTable, fixed: list[int]) -> DoubleTable:
    """Push points away from each other and from lines, in steps so small that none gets across a line."""
    reach = 2 * np.ptp(points, axis=0).max() / np.sqrt(len(points))
    points = points + np.random.default_rng(0).normal(0, 1e-4 * reach, points.shape)  # Twins start at one point.
    for share in np.linspace(0.25, 0.01, _ROUNDS):
        off_lines, along = _from_lines(points, lines)
        from_lines = _repulsion(off_lines, reach)
        force = from_lines.sum(axis=1) + _repulsion(_from_points(points), reach).sum(axis=1)
        pull = _directions(points, lines) / reach
        for end, (weight, sign) in enumerate(((1 - along, 1), (along, -1))):
            np.add.at(force, lines[:, end], sign * pull - (weight[..., None] * from_lines).sum(axis=0))
        force[fixed] = 0
        gaps = np.linalg.norm(off_lines, axis=2)
        clearance = np.minimum(gaps.min(axis=1), reach)
        np.minimum.at(clearance, lines.ravel(), gaps.min(axis=0).repeat(2))
        points = points + share * clearance[:, None] * force / np.maximum(1, np.linalg.norm(force, axis=1))[:, None]
    return points


def _repulsion(offsets: DoubleTable, reach: float) -> DoubleTable:
    distances = np.linalg.norm(offsets, axis=2, keepdims=True)
    return np.asarray(offsets / distances * np.maximum(0, reach / distances - 1) ** 2)


def _directions(points: DoubleTable, lines: IntTable) -> DoubleTable:
    return np.asarray(points[lines[:, 1]] - points[lines[:, 0]])


def _mean_length(points: DoubleTable, lines: IntTable) -> float:
    return float(np.linalg.norm(_directions(points, lines), axis=1).mean())


def _from_points(points: DoubleTable) -> DoubleTable:
    """The way from each point to each other. A point counts as far from itself."""
    return np.asarray(points[:, None] - points + _FAR * np.eye(len(points))[..., None])


def _from_lines(points: DoubleTable, lines: IntTable) -> tuple[DoubleTable, DoubleTable]:
    """The shortest way to each point from each line that does not end in it, and how far along the line that starts."""
    directions = _directions(points, lines)
    offsets = points[:, None] - points[lines[:, 0]]
    along = np.clip((offsets * directions).sum(axis=2) / (directions**2).sum(axis=1), 0, 1)
    is_an_end = (lines == np.arange(len(points))[:, None, None]).any(axis=2)
    return offsets - along[..., None] * directions + _FAR * is_an_end[..., None], along


def _room(points: DoubleTable, lines: IntTable) -> float:
    """The size of cell that the drawing has room for."""
    to_points = np.linalg.norm(_from_points(points), axis=2).min()
    to_lines = np.linalg.norm(_from_lines(points, lines)[0], axis=2).min()
    return float(min(to_points / _CELL_TO_CELL, to_lines / _CELL_TO_LINE))


def _has_crossings(points: DoubleTable, lines: IntTable) -> bool:
    offsets = points[lines][None] - points[lines[:, 0]][:, None, None]
    directions = _directions(points, lines)[:, None, None]
    sides = directions[..., 0] * offsets[..., 1] - directions[..., 1] * offsets[..., 0]
    is_astride = sides.prod(axis=2) < -1e-12
    return bool((is_astride & is_astride.T).any())


def _upright(points: DoubleTable, lines: IntTable) -> DoubleTable:
    """A drawing turned so that as many of its lines as can be are level or plumb."""
    angles = np.arctan2(*_directions(points, lines).T[::-1])
    turn = max(angles, key=lambda angle: round(float(np.exp(20 * np.cos(4 * (angles - angle)) - 20).sum()), 2))
    return np.asarray(points @ np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]]))
