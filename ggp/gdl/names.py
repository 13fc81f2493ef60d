"""The symbols of a translated sheet. Stanford's dialect tells letter cases apart, which KIF does not."""

import itertools
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator

from ggp.gdl.nodes import Node
from ggp.gdl.rules import CONNECTIVES, KEYWORDS
from ggp.gdl.terms import Expr


class Names:
    """Gives each of the author's symbols one of its own in KIF, and makes up new ones that differ from all those.

    The order in which names are asked for decides their numbers, and so the digest by which stored files know a game.
    """

    def __init__(self, sentences: Iterable[Node]) -> None:
        symbols = {x.spelling: x.written for sentence in sentences for x in sentence.walk() if x.spelling}
        self._taken = set[str]()
        self._numbers: dict[str, Iterator[int]] = defaultdict(lambda: itertools.count(2))
        self.written: dict[str, str] = {}
        """How each symbol is shown."""
        self.spellings = {
            spelling: self.new(_preferred(spelling, written), written or spelling)
            for spelling, written in symbols.items()
        }
        self._taken |= {*KEYWORDS, *CONNECTIVES}
        self._made: dict[tuple[Hashable, str], str] = {}
        self.formulas: dict[str, tuple[Expr, list[str]]] = {}
        """What the name of each built-in stands for: a term, and those of its variables that are the arguments."""

    def new(self, wanted: str, shown_as: str = "") -> str:
        """A name that is not taken yet: the wanted one, with a number after it if need be."""
        numbered = (f"{wanted}_{number}" for number in self._numbers[wanted])
        name = next(name for name in itertools.chain([wanted], numbered) if name.lower() not in self._taken)
        self._taken.add(name.lower())
        if shown_as:
            self.written[name.lower()] = shown_as
        return name

    def of(self, wanted: str, shown_as: str = "") -> str:
        """A made-up name that is the same each time."""
        return self.at(None, wanted, shown_as)

    def at(self, site: Hashable, wanted: str, shown_as: str = "") -> str:
        """A made-up name that is the same each time for one site."""
        if (site, wanted) not in self._made:
            self._made[site, wanted] = self.new(wanted, shown_as)
        return self._made[site, wanted]

    def shown(self, symbol: str) -> str:
        return self.written.get(symbol, symbol)

    def variables(self, count: int) -> list[str]:
        return [self.of(f"?v{number}") for number in range(1, count + 1)]


def _preferred(spelling: str, written: str) -> str:
    return f"?{written.lower()}" if spelling[0] == "?" and written.strip("_") else spelling
