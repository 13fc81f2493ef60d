"""The lines that a game ends by filling with one kind of stone."""

import itertools
import statistics
from collections import Counter

import numpy as np

from ggp.core.engine import Engine
from ggp.core.propnet import FIRST_FACT
from ggp.geometry.conjunctions import conjunctions
from ggp.geometry.geometry import MOST_LINES_THROUGH_A_CELL, STONES, Board, Lines
from ggp.geometry.neighbours import cells_in_sight
from ggp.geometry.places import Places
from ggp.geometry.tuples import LONGEST_LINE, SHORTEST_LINE


def find_lines(engine: Engine, board: Board, places: Places) -> Lines | None:
    """The lines of the commonest length, where there are two kinds of stone. The first kind stands for both."""
    propnet = engine.propnet
    assert propnet and engine.vocabulary
    if not board.has_stones:
        return None
    things = board.things_among(engine.vocabulary.facts)
    atoms = {2 * (FIRST_FACT + fact): frozenset([cell]) for fact, (cell, kind) in things.items() if kind == STONES[0]}
    tested = conjunctions(propnet, np.concatenate([propnet.terminal, propnet.goals]), atoms, LONGEST_LINE)
    lengths = sorted(length for length in map(len, tested) if length >= SHORTEST_LINE)
    if not lengths:
        return None
    length = statistics.mode(lengths)
    members = tuple(sorted(tuple(sorted(cells)) for cells in tested if len(cells) == length))
    is_crowded = max(Counter(itertools.chain(*members)).values()) > MOST_LINES_THROUGH_A_CELL
    return None if is_crowded else Lines(members, cells_in_sight(places))
