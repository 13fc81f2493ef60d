"""Keeping the paths of this machine out of what is published."""

import dataclasses
import re
from collections import Counter
from collections.abc import Iterable
from typing import TypeVar

from gamemaster.reports.report import Report
from gamemaster.reports.rows import Row
from ggp.wording import numbered

# A folder's name may hold spaces and quotes, so a path is taken to reach to the last separator of its line.
_PATH = re.compile(
    r"""(?<![\w.<])(?:[A-Za-z]:(?=[\\/])|~|/(?=\S)|\\(?=\\))(?P<folders>.*[\\/])(?P<last>[^\s'",:;)]*)""",
)
_FILE = re.compile(r".+\.(py|txt|json|csv|kif|gdl|toml|log|npy|npz|pkl|pt)", re.IGNORECASE)

_Row = TypeVar("_Row", bound=Row)


def without_paths(text: str) -> str:
    """A text in which only the name of a file is left of each whole path."""
    return _PATH.sub(_name_of_file, text)


def _name_of_file(path: re.Match[str]) -> str:
    return path["last"] if _FILE.fullmatch(path["last"]) else "…"


def _with_last_folder(path: re.Match[str]) -> str:
    last_folder = re.split(r"[\\/]", path["folders"].rstrip("\\/"))[-1]
    return f"{last_folder}/{path['last']}" if _FILE.fullmatch(path["last"]) else path["last"]


class PublicNames:
    """The names that the players are published under. One without a label is named by its path."""

    def __init__(self, players: Iterable[str]) -> None:
        short = {player: without_paths(player) for player in players}
        counts = Counter(short.values())
        names = (name if counts[name] == 1 else _PATH.sub(_with_last_folder, x) for x, name in short.items())
        self._names = dict(zip(short, numbered(names), strict=True))
        self._changed = sorted((x for x, name in self._names.items() if x != name), key=len, reverse=True)

    def of(self, player: str) -> str:
        return self._names.get(player) or without_paths(player)

    def in_text(self, text: str) -> str:
        """A text that may name players, as it is published."""
        for player in self._changed:
            text = text.replace(player, self._names[player])
        return without_paths(text)

    def in_report(self, report: Report) -> Report:
        """The parts of a report that are published, with these names."""
        return dataclasses.replace(
            report,
            verdict=self.in_text(report.verdict),
            notes=list(map(self.in_text, report.notes)),
            winner=report.winner and self.of(report.winner),
            standings=list(map(self._in_row, report.standings)),
            by_game=list(map(self._in_row, report.by_game)),
            cross=[dataclasses.replace(self._in_row(row), opponent=self.of(row.opponent)) for row in report.cross],
            bracket=[
                dataclasses.replace(x, players=list(map(self.of, x.players)), winner=x.winner and self.of(x.winner))
                for x in report.bracket
            ],
            by_seat=[],
            sweep=[],
            sprt=None,
        )

    def _in_row(self, row: _Row) -> _Row:
        return dataclasses.replace(row, player=self.of(row.player))
