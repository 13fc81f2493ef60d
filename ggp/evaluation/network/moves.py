"""The part of a network that deals with moves: the signals that they send to their cells, and the policy."""

import itertools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ggp.evaluation.network.cells import Gradient, blame
from ggp.evaluation.network.dense import add_bundle
from ggp.evaluation.network.sharing import Entry
from ggp.runtime.arrays import Floats, FloatTable, Ints, IntTable
from ggp.runtime.bundles import load, splat, total
from ggp.runtime.intrinsics import index
from ggp.runtime.jit import inlined

# The columns of `MoveRows.entries`.
_ROW, _CELL, _BY_CELL = range(3)
_LOWEST_LOGIT = np.float32(-16)  # Below the highest. No move's chance is ever zero.


class MoveRows(NamedTuple):
    """The readings or the signals of an engine's moves."""

    first: IntTable  # [view, move]: where its entries start; one more column for the end
    entries: IntTable


class Scene(NamedTuple):
    """What the moves of one state act on."""

    seen_as: int  # The view.
    contents: Ints  # [cell]
    units: FloatTable  # [cell]: a bundle


def wire_moves(
    entries: Mapping[tuple[int, int, str], list[Entry]], views: int, moves: Sequence[tuple[int, str]]
) -> MoveRows:
    """The entries for an engine's moves, each of which is given as a role and a text of the design."""
    own = [[entries.get((view, *move), []) for move in moves] + [[]] for view in range(views)]
    counts = np.array([list(map(len, lists)) for lists in own])
    flat = itertools.chain.from_iterable(entry for lists in own for listed in lists for entry in listed)
    first = counts.cumsum().reshape(counts.shape) - counts
    return MoveRows(first.astype(np.int32), np.fromiter(flat, np.int32).reshape(-1, 3))


@inlined
def _entries_of(rows: MoveRows, scene: Scene, move: int) -> tuple[int, int]:
    return int(rows.first[index(scene.seen_as), index(move)]), int(rows.first[index(scene.seen_as), index(move + 1)])


@inlined
def _row_and_cell(rows: MoveRows, scene: Scene, entry: int) -> tuple[int, int]:
    content = scene.contents[index(rows.entries[index(entry), _BY_CELL])]
    return int(rows.entries[index(entry), _ROW] + content), int(rows.entries[index(entry), _CELL])


@inlined
def send_signals(signals: MoveRows, weights: FloatTable, scene: Scene, moves: Ints) -> None:
    """Add the signals of some legal moves to the units of their cells."""
    for move in moves:
        for entry in range(*_entries_of(signals, scene, move)):
            row, cell = _row_and_cell(signals, scene, entry)
            add_bundle(scene.units, cell, load(weights, row))


@inlined
def blame_signals(signals: MoveRows, scene: Scene, moves: Ints, errors: FloatTable, gradient: Gradient) -> None:
    """Add the errors of the cells to the gradient of the signals that they got."""
    for move in moves:
        for entry in range(*_entries_of(signals, scene, move)):
            row, cell = _row_and_cell(signals, scene, entry)
            blame(gradient, row, load(errors, cell))


@inlined
def _softmax(logits: Floats, highest: float) -> None:
    """Turn logits into chances. (1 + x / 256) ^ 256 stands in for the exponential, which would take one at a time."""
    for move in range(len(logits)):
        power = np.float32(1) + max(logits[move] - np.float32(highest), _LOWEST_LOGIT) * np.float32(1 / 256)
        for _ in range(8):
            power *= power
        logits[move] = power
    whole = np.float32(0)
    for power in logits:
        whole += power
    for move in range(len(logits)):
        logits[move] /= whole


@inlined
def read_policy(readings: MoveRows, weights: FloatTable, scene: Scene, moves: Ints, priors: Floats) -> None:
    """Fill in the chance of each of one role's moves."""
    highest = -np.inf
    for number in range(len(moves)):
        products = splat(0)
        for entry in range(*_entries_of(readings, scene, moves[number])):
            row, cell = _row_and_cell(readings, scene, entry)
            products += load(weights, row) * load(scene.units, cell)
        priors[number] = total(products)
        highest = max(highest, priors[number])
    _softmax(priors, highest)


@inlined
def blame_move(
    readings: MoveRows,
    weights: FloatTable,
    scene: Scene,
    move: int,
    miss: float,
    errors: FloatTable,
    gradient: Gradient,
) -> None:
    """Take the error of a move's logit to its readings, and to the units that they read."""
    for entry in range(*_entries_of(readings, scene, move)):
        row, cell = _row_and_cell(readings, scene, entry)
        blame(gradient, row, splat(miss) * load(scene.units, cell))
        add_bundle(errors, cell, splat(miss) * load(weights, row))
