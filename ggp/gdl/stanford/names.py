"""The symbols of a translated sheet. The dialect tells letter cases apart and has no keywords such as `next`."""

import itertools
from collections.abc import Iterable

from ggp.gdl.nodes import Node
from ggp.gdl.rules import CONNECTIVES, KEYWORDS


class Names:
    """Gives each of the author's symbols one of its own in KIF, and makes up new ones that differ from all those."""

    def __init__(self, sentences: Iterable[Node]) -> None:
        symbols = {x.spelling: x.written for sentence in sentences for x in sentence.walk() if x.spelling}
        self._taken = set[str]()
        self.written: dict[str, str] = {}
        """How each symbol is shown."""
        self.spellings = {
            spelling: self.new(_preferred(spelling, written), written or spelling)
            for spelling, written in symbols.items()
        }
        self._taken |= {*KEYWORDS, *CONNECTIVES}
        self._made: dict[str, str] = {}

    def new(self, wanted: str, shown_as: str = "") -> str:
        numbered = (f"{wanted}_{number}" for number in itertools.count(2))
        name = next(name for name in itertools.chain([wanted], numbered) if name.lower() not in self._taken)
        self._taken.add(name.lower())
        self.written |= {name.lower(): shown_as} if shown_as else {}
        return name

    def of(self, wanted: str, shown_as: str = "") -> str:
        """A made-up name that is the same each time."""
        if wanted not in self._made:
            self._made[wanted] = self.new(wanted, shown_as)
        return self._made[wanted]

    def variables(self, count: int) -> list[str]:
        return [self.of(f"?v{number}") for number in range(1, count + 1)]


def _preferred(spelling: str, written: str) -> str:
    return f"?{written.lower()}" if len(written.strip("_")) else spelling
