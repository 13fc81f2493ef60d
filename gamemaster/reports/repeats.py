"""Telling deterministic play from the honest repeats of a tiny game.

Two deterministic players play the same match again and again, and that is one observation. But random players at Kuhn
poker repeat their matches too, and each is as good as a new one. So a line of play is *scripted* only if it comes
far more often than it would if even one of its players moved at random. All but its first match are then *repeats*.
"""

import functools
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence

import scipy

from gamemaster.reports.results import Result
from ggp import Game, GGPError
from ggp.core.game import legal_moves
from ggp.core.traits import seats_among
from ggp.hosting.match_view import MatchView
from ggp.reasoner.loading import game_in, source_in

_LEEWAY = 4  # A player that is not deterministic may still favour some lines.
_SIGNIFICANCE = 0.001  # It is shared among all the lines from one start.
_SIGNIFICANCE_OF_A_SINGLE_LINE = 0.05
_MOST_OF_A_SINGLE_LINE = 3
_NEGLIGIBLE = 1e-15


class RepeatCounter:
    """Counts the lines that matches take from each *start*, which is a game, a seating and an opening."""

    def __init__(self) -> None:
        self._lines: dict[Hashable, dict[bytes, list[Result]]] = defaultdict(dict)
        self._matches = Counter[Hashable]()
        self._chances: dict[str, float] = {}
        self._scripted: set[str] = set()  # The id of the first match of each scripted line.

    def add(self, result: Result) -> list[Result]:
        """Count a match. Returns those that have thereby become repeats, or have ceased to be."""
        if result.has_forfeit:  # It has been decided by the players' faults, whatever its line.
            return []
        start = _start_of(result)
        lines = self._lines[start]
        lines.setdefault(result.line, []).append(result)
        self._matches[start] += 1
        changed = []
        # A second line changes how the first one is judged, which had been the only one.
        affected = list(lines.values()) if len(lines) == 2 else [lines[result.line]]
        for copies in affected:
            if self._is_scripted(copies, self._matches[start]) != (copies[0].id in self._scripted):
                self._scripted ^= {copies[0].id}
                changed += copies[1:]
        return changed

    def is_copy(self, result: Result) -> bool:
        """Whether a match that has been counted follows a scripted line, and is not the first to."""
        if result.has_forfeit:
            return False
        first = self._lines[_start_of(result)][result.line][0]
        return first.id in self._scripted and first.id != result.id

    def marked(self, results: Sequence[Result]) -> list[Result]:
        """The results with `is_repeat` set. A copy marks the other seatings of its block too, to keep seats even."""
        spoilt = {_meeting_of(result) for result in results if self.is_copy(result)}
        return [result._replace(is_repeat=_meeting_of(result) in spoilt) for result in results]

    def _is_scripted(self, copies: Sequence[Result], matches: int) -> bool:
        first = copies[0]
        if len(copies) == 1 or not first.line:
            return False
        if first.id not in self._chances:
            self._chances[first.id] = min(1.0, _LEEWAY * _chance_of(first))
        chance = self._chances[first.id]
        others = len(copies) - 1
        if len(copies) == matches:
            return matches > _MOST_OF_A_SINGLE_LINE or chance**others < _SIGNIFICANCE_OF_A_SINGLE_LINE
        return bool(scipy.special.bdtrc(others - 1, matches - 1, chance) < _SIGNIFICANCE / matches)


def count_distinct(results: Iterable[Result]) -> int:
    """The number of matches that differ in their game, their seats or their moves."""
    return len(
        {
            (result.game, result.lineup, result.id if result.has_forfeit else result.line or result.id)
            for result in results
        }
    )


def _start_of(result: Result) -> Hashable:
    return result.game, result.lineup, result.opening


def _meeting_of(result: Result) -> Hashable:
    return result.tournament, result.block, frozenset(result.lineup)


def _chance_of(result: Result) -> float:
    """How likely a line is at most, if one of the players that have a choice in it moves at random, as chance does."""
    try:
        game = _game_of(result.rules)
        match = MatchView(game)
        players = seats_among(game.roles)
        chances = [1.0] * len(game.roles)
        for step, moves in enumerate(result.moves):
            if step >= len(result.opening):
                chances = [x / max(1, len(own)) for x, own in zip(chances, legal_moves(game, match.state), strict=True)]
            if max(chances[seat] for seat in players) < _NEGLIGIBLE:
                break
            match.follow(moves)
    except (GGPError, ValueError):  # Nothing can be held against a match that cannot be replayed.
        return 1.0
    luck = min((chance for seat, chance in enumerate(chances) if seat not in players), default=1.0)
    return luck * max((chances[seat] for seat in players if chances[seat] < 1), default=1.0)


@functools.lru_cache(maxsize=64)
def _game_of(rules: str) -> Game:
    return game_in(source_in(rules))
