"""How each kind of thing is drawn when no hints say."""

import itertools
from collections.abc import Sequence

from ggp.boards.inference.pieces import Owners, PieceStatistics
from ggp.boards.scene import FOR_THINGS, LINE, NEUTRAL, Look, named_colour
from ggp.gdl.terms import is_numeral
from ggp.geometry.layout import Kind
from ggp.geometry.shapes import name_in

_PAPER = "#f1e9d6"


class InferredLooks:
    """Chooses a figure and a colour for each kind of thing."""

    def __init__(
        self, statistics: PieceStatistics, owners: Owners, roles: Sequence[str], colours: Sequence[str]
    ) -> None:
        self._statistics = statistics
        self._owners = owners
        self._roles = roles
        self._colours = colours
        self._kinds = sorted(statistics.cells.keys() - statistics.blanks)
        self._known: dict[Kind, Look] = {}

    def of(self, kind: Kind) -> Look | None:
        """The look of a kind of thing, or None if it stands for an empty cell."""
        if kind not in self._known and kind not in self._statistics.blanks:
            self._known[kind] = self._new_look(kind)
        return self._known.get(kind)

    def _new_look(self, kind: Kind) -> Look:
        statistics = self._statistics
        owner = self._owners.of(kind)
        word = self._word(kind)
        peers = [other for other in dict.fromkeys([*self._kinds, kind]) if self._owners.of(other) == owner]
        name = " ".join((name_in(kind.shape), *kind.content))
        is_number = is_numeral(word)
        if owner is not None:
            colour = self._colours[owner]
        else:
            shade = _PAPER if is_number else FOR_THINGS[peers.index(kind) % len(FOR_THINGS)]
            colour = next(filter(None, map(named_colour, kind.content)), shade)
        if statistics.is_link(kind):
            return Look(name_in(kind.shape), LINE, NEUTRAL)
        if owner is None and not is_number and statistics.is_obstacle(kind) and len(statistics.cells[kind]) > 1:
            return Look(name, "tile", NEUTRAL)
        if statistics.is_scenery(kind) and not statistics.is_obstacle(kind):
            return Look(name, "shade", colour)
        if statistics.is_annotation(kind) or (
            statistics.is_fixed(kind) and not statistics.is_obstacle(kind) and owner is None
        ):
            return Look(name, "badge", colour)
        if owner is None and statistics.is_only_collected(kind) and any(map(self._is_owned, self._kinds)):
            return Look(name, "dot", colour)
        words = [self._word(x) for x in peers if x == kind or self._is_confusable(x, kind, owner)]
        glyph = word if is_number or (len(word) == 1 and kind.content) else _abbreviation(word, words)
        return Look(name, "disc" if owner is not None or not glyph else "token", colour, glyph)

    def _is_owned(self, kind: Kind) -> bool:
        return self._owners.of(kind) is not None

    def _is_confusable(self, other: Kind, kind: Kind, owner: int | None) -> bool:
        is_alike = other.shape == kind.shape or not (other.content or kind.content)
        return is_alike and (owner is not None or not self._statistics.is_fixed(other))

    def _word(self, kind: Kind) -> str:
        """The content of a fact without the role, which the colour already shows."""
        return " ".join(x for x in kind.content if x not in self._roles) if kind.content else name_in(kind.shape)


def _abbreviation(word: str, words: Sequence[str]) -> str:
    """A letter or two that tell a word from the others: `R` for `white_rook` beside `white_king`."""
    distinct = set(filter(None, words))
    if len(distinct) < 2 or not word:
        return ""
    cut = min(_common_length(distinct), len(word) - 1)
    own = word[cut:]
    if len(own) <= 2 or (len(own) <= 4 and own[-1].isdigit()):
        return own.capitalize()
    differing = max(_common_length({own, other[cut:]}) for other in distinct - {word})
    return own[0].upper() + (own[differing : differing + 1] if differing else "")


def _common_length(words: set[str]) -> int:
    return len(list(itertools.takewhile(lambda letters: len(set(letters)) == 1, zip(*words, strict=False))))
