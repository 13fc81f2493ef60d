"""A tournament's opening book: random openings of one length, or a user's list."""

import hashlib
import io
import itertools
import os
import random
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

from gamemaster.matches.openings import Opening, OpeningLike, random_opening, read_opening
from ggp import Game, IllegalMoveError, UsageError
from ggp.core.game import joint_text
from ggp.core.source import Source
from ggp.core.terms import canonical
from ggp.runtime.storage import as_typed
from ggp.wording import counted, printable

BookLike: TypeAlias = int | str | os.PathLike[str] | Sequence[OpeningLike] | None
"""A number of random joint moves, a file with an opening on each line, or a list of openings."""

MAX_OPENINGS = 10_000
MAX_LENGTH = 1000


class Book(ABC):
    """Gives the opening of each round. Games are known by their names."""

    setting: object
    """What the tournament's folder keeps of it."""

    @abstractmethod
    def opening(self, game: str, seed: str, round_number: int) -> Opening:
        """The opening of a round. The same arguments always give the same one."""

    @abstractmethod
    def drawn_opening(self, game: str, seed: str) -> Opening:
        """An opening drawn at random. Those of the rounds repeat in order, so a player could foresee them."""


def open_book(given: BookLike, games: Sequence[Game]) -> Book:
    """The book that a user has asked for. Raises `UsageError` unless it has an opening for each game."""
    if isinstance(given, str | os.PathLike):
        lines = io.StringIO(as_typed(Source.from_file(Path(given)).text))
        texts = enumerate((line.partition(";")[0].strip() for line in lines), 1)
        placed = ((f"{given}:{number}", text) for number, text in texts if text and text[0] != "#")
        return _ListedBook(placed, games, str(given))
    if isinstance(given, Sequence):
        return _ListedBook(((f"opening {number}", line) for number, line in enumerate(given, 1)), games, "the list")
    if type(given) is not int or not 0 < given <= MAX_LENGTH:
        raise UsageError(f"openings must be a number of moves up to {MAX_LENGTH:,}, a file or a list, not {given!r}")
    return _RandomBook(given, games)


class _RandomBook(Book):
    def __init__(self, length: int, games: Sequence[Game]) -> None:
        self.setting = length
        self._length = length
        self._games = {game.name: game for game in games}
        self._spares = {game.name: random_opening(game, length, "", 0) for game in games}
        for name, spare in self._spares.items():
            if not spare:
                raise UsageError(f"{name} is too short for an opening of {counted(length, 'move')}: it would be over")

    def opening(self, game: str, seed: str, round_number: int) -> Opening:
        # Where openings of this length are rare, the search for one may fail, and the spare stands in.
        return random_opening(self._games[game], self._length, seed, round_number - 1) or self._spares[game] or ()

    def drawn_opening(self, game: str, seed: str) -> Opening:
        return self.opening(game, seed, 1)


class _ListedBook(Book):
    """A user's list of openings. Each game takes those that fit it, in their order."""

    def __init__(self, placed: Iterable[tuple[str, OpeningLike]], games: Sequence[Game], name: str) -> None:
        written = dict(itertools.islice(placed, MAX_OPENINGS + 1))
        if len(written) > MAX_OPENINGS:
            raise UsageError(f"{name} has too many openings: the limit is {MAX_OPENINGS:,}")
        self._openings: dict[str, list[Opening]] = {game.name: [] for game in games}
        digest = hashlib.sha256()
        for place, opening in written.items():
            self._add(place, opening, games)
            text = opening if isinstance(opening, str) else " ".join(map(_joint_text, opening))
            digest.update(f"{canonical(f'({text})')}\n".encode("utf-8", "replace"))
        for game, own in self._openings.items():
            if not own:
                raise UsageError(f"{name} has no opening for {game}")
        self.setting = f"{counted(len(written), 'opening')} with the hash {digest.hexdigest()[:12]}"

    def opening(self, game: str, seed: str, round_number: int) -> Opening:
        return self._openings[game][(round_number - 1) % len(self._openings[game])]

    def drawn_opening(self, game: str, seed: str) -> Opening:
        return random.Random(seed).choice(self._openings[game])

    def _add(self, place: str, written: OpeningLike, games: Sequence[Game]) -> None:
        failures = []
        for game in games:
            try:
                self._openings[game.name].append(read_opening(game, written))
            except (IllegalMoveError, UsageError) as failure:
                failures.append(f"in {game.name}, {failure}")
        if len(failures) == len(games):
            raise UsageError(printable(f"{place}: {'; '.join(failures)}", 1000))


def _joint_text(joint: str | Sequence[str]) -> str:
    return joint if isinstance(joint, str) else joint_text(joint)
