"""What lies on the cells: which kinds of thing rule each other out, which is the blank, and whose the others are."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from ggp.geometry.games import NOBODY, SampleGames, truth_of
from ggp.geometry.geometry import EMPTY, MOST_KINDS, Board, Thing
from ggp.geometry.layout import Kind
from ggp.geometry.places import Places
from ggp.runtime.arrays import WordTable

_MOST_CONTENTS = MOST_KINDS // 2
_SHARE_OF_AN_OWNER = 0.9


def fill_board(places: Places, games: SampleGames) -> Board | None:
    """The board with these cells. None if too many kinds of thing can lie there."""
    assert games.engine.vocabulary
    main_shape = places.slots[0].shape
    kinds = list(dict.fromkeys(kind for _, kind in places.things.values()))
    if len(kinds) > 4 * MOST_KINDS:
        return None
    things = {fact: Thing(cell, kinds.index(kind)) for fact, (cell, kind) in places.things.items()}
    before, after = (occupancy(things, len(places.names), len(kinds), own) for own in (games.before, games.after))
    contents = _exclusive(kinds, main_shape, after)
    owners = _owners(after & ~before, games)
    blank = _blank(contents, owners, after)
    contents = [kind for kind in contents if kind != blank]
    marks = [kind for kind in range(len(kinds)) if kind != blank and kind not in contents]
    if not 0 < len(contents) < _MOST_CONTENTS:
        return None
    number_of = {kind: number for number, kind in enumerate([*contents, *marks][: MOST_KINDS - 1], EMPTY + 1)}
    sides = sorted({owners[kind] for kind in contents})
    leaves = (before & ~after).sum(axis=(0, 1))
    facts = games.engine.vocabulary.facts
    return Board(
        cells=len(places.names),
        points=tuple(places.points),
        kinds=1 + len(number_of),
        sides=(EMPTY, *(1 + sides.index(owners[kind]) for kind in contents)),
        settled=tuple(number_of[kind] for kind in contents if not leaves[kind]),
        things={
            facts[fact]: Thing(cell, number_of[kind]) for fact, (cell, kind) in things.items() if kind in number_of
        },
        touches=places.touches,
    )


def occupancy(things: dict[int, Thing], cells: int, kinds: int, states: WordTable) -> NDArray[np.bool_]:
    """`[state, cell, kind]`: whether such a thing lies there."""
    lies = np.zeros((len(states), cells * kinds), bool)
    lies[:, [cell * kinds + kind for cell, kind in things.values()]] = truth_of(list(things), states)
    return lies.reshape(len(states), cells, kinds)


def _exclusive(kinds: list[Kind], main_shape: str, lies: NDArray[np.bool_]) -> list[int]:
    """Kinds that were seen, and never on one cell together. Those of the main facts and the commonest come first."""
    counts = lies.sum(axis=(0, 1))
    is_taken = np.zeros(lies.shape[:2], bool)
    chosen = []
    for kind in sorted(range(len(kinds)), key=lambda kind: (kinds[kind].shape != main_shape, -counts[kind])):
        if counts[kind] and not (is_taken & lies[:, :, kind]).any():
            is_taken |= lies[:, :, kind]
            chosen.append(kind)
    return chosen


def _owners(appears: NDArray[np.bool_], games: SampleGames) -> list[int]:
    """For each kind, the role whose moves bring it onto cells, or NOBODY."""
    owners = []
    for steps in appears.max(axis=1).T:
        movers = Counter(games.movers[steps & (games.movers != NOBODY)].tolist())
        role, count = next(iter(movers.most_common(1)), (NOBODY, 0))
        owners.append(role if count >= _SHARE_OF_AN_OWNER * movers.total() else NOBODY)
    return owners


def _blank(contents: list[int], owners: list[int], lies: NDArray[np.bool_]) -> int | None:
    """The content that stands for an empty cell, if every cell always has one: the commonest that is nobody's."""
    is_full = lies[:, :, contents].any(axis=2).all()
    return next((kind for kind in contents if is_full and owners[kind] == NOBODY), None)
