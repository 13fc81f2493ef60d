"""Reading a level: a map in which each character stands for some sprites."""

from collections import Counter

from ggp.core.source import TOP, Position
from ggp.vgdl.description import Level, Placement, Rules
from ggp.vgdl.layout import MAX_SIDE, MAX_SPRITES
from ggp.vgdl.reading.fields import no_such_type
from ggp.vgdl.reading.notes import Notes

_WINDOW = 800  # Unless the rules give a size, the longer side of a level takes this many pixels.


def read_level(notes: Notes, rules: Rules) -> Level:
    """The level in a file. Raises `SourceError` if it cannot be played."""
    source = notes.source
    lines = source.text.rstrip().split("\n")
    columns = _width(lines)
    if not columns:
        raise source.fault(TOP, "the first line of a level gives its width, and this one is empty")
    if max(columns, len(lines)) > MAX_SIDE:
        cause = f"the level has {columns} by {len(lines)} cells, and the limit is {MAX_SIDE} by {MAX_SIDE}"
        raise notes.past_limit(TOP, cause)
    stage = _Stage(notes, rules)
    for row, line in enumerate(lines):
        for column, symbol in enumerate(line[:columns]):
            stage.put(symbol, column, row)
        if line[columns:].strip():
            stage.warn(columns, row, "this is ignored, since the first line gives the width of the level")
    if not stage.has_avatar:
        raise source.fault(TOP, "the level has no avatar")
    cell = rules.square_size or max(2, _WINDOW // max(columns, len(lines)))
    return Level(columns, len(lines), cell, tuple(stage.placements))


def _width(lines: list[str]) -> int:
    """The length of the first line. Spaces at its end are empty cells only if some line has something below them."""
    used = max(len(line.rstrip()) for line in lines)
    return used if len(lines[0].rstrip()) == used else len(lines[0])


class _Stage:
    """The sprites of a level as they are put on it."""

    def __init__(self, notes: Notes, rules: Rules) -> None:
        self.placements = list[Placement]()
        self.has_avatar = False
        self._notes = notes
        self._rules = rules
        self._counts = Counter[str]()
        self._unknown = set[str]()

    def warn(self, column: int, row: int, message: str) -> None:
        self._notes.warn(Position(row + 1, column + 1), message)

    def put(self, symbol: str, column: int, row: int) -> None:
        if symbol not in self._rules.symbols and symbol != " " and symbol not in self._unknown:
            self._unknown.add(symbol)
            self.warn(column, row, f"the LevelMapping has no {symbol!r}, so its cells are empty")
        for name in self._rules.symbols.get(symbol, ()):
            self._put_sprite(Placement(name, column, row))

    def _put_sprite(self, placement: Placement) -> None:
        name, column, row = placement
        types = self._rules.types
        if name not in types:
            raise self._notes.source.fault(Position(row + 1, column + 1), no_such_type(name, types))
        singletons = (types[above] for above in types[name].lineage if types[above].is_singleton)
        if any(self._counts[kin] for singleton in singletons for kin in singleton.kin):
            return
        if types[name].is_avatar and self.has_avatar:
            self.warn(column, row, "this second avatar is ignored")
            return
        if len(self.placements) == MAX_SPRITES:
            cause = f"the level has more sprites than the limit of {MAX_SPRITES:,}"
            raise self._notes.past_limit(Position(row + 1, column + 1), cause)
        self.has_avatar |= types[name].is_avatar
        self._counts[name] += 1
        self.placements.append(placement)
