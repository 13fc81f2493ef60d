"""The knock-out: the winner of each tie goes on, and the best seeds meet last."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from gamemaster.reports.ranking import Ranking, ranks_by
from gamemaster.reports.rows import Tie
from gamemaster.tournaments.formats.competition import KNOCKOUT, Competition, Leg, Score, Scores, total

MOST_EXTRA_LEGS = 3

_TIE_BREAKS = ("withdrawal", "points", "goals", "errors", "seed")
_TITLES = {1: "Final", 2: "Semi-finals", 3: "Quarter-finals"}

_Item = TypeVar("_Item")


class Knockout(Competition):
    """A knock-out, in which each tie has `rounds` legs, and a few more while its points are level."""

    def next_legs(self, scores: Scores) -> list[Leg]:
        if not self.legs:
            return self._legs_of(1, self._first_groups())
        current = self.legs[-1].round
        level = [pair for pair in self._first_leg(current).pairs if self._needs_another_leg(current, pair, scores)]
        if level:
            return [Leg(current, level)]
        if current == self._depth:
            return []
        winners = [tie.winner or "" for tie in self._ties(current, scores, is_played=True)]
        return self._legs_of(current + 1, _in_twos(winners))

    def ranking(self, scores: Scores, is_played: bool) -> Ranking:
        """Players rank by how far they have come, so those who lost in one round share a rank."""
        bracket = [tie for number in range(1, self._depth + 1) for tie in self._ties(number, scores, is_played)]
        reached = dict.fromkeys(self.seeds, 1)
        reached |= {tie.winner: tie.round + 1 for tie in bracket if tie.winner}
        ranks = ranks_by({player: (-reached[player],) for player in self.seeds})
        return Ranking(KNOCKOUT, ranks, bracket[-1].winner, bracket=bracket)

    def _pairs_to_come(self) -> int:
        if not self.legs:
            return self.rounds * (len(self.seeds) - 1)
        return self.rounds * ((1 << (self._depth - self.legs[-1].round)) - 1)

    @property
    def _depth(self) -> int:
        return (len(self.seeds) - 1).bit_length()

    def _first_groups(self) -> list[list[str]]:
        """The ties of the first round, from the top of the bracket. A seed with no opponent has a bye."""
        places = [0]
        for _ in range(self._depth):
            places = [each for place in places for each in (place, 2 * len(places) - 1 - place)]
        return [[self.seeds[place] for place in pair if place < len(self.seeds)] for pair in _in_twos(places)]

    def _legs_of(self, number: int, groups: Sequence[list[str]]) -> list[Leg]:
        pairs = [group for group in groups if len(group) == 2]
        byes = [group[0] for group in groups if len(group) == 1]
        return [Leg(number, pairs, byes)] * self.rounds

    def _first_leg(self, number: int) -> Leg:
        return next((leg for leg in self.legs if leg.round == number), Leg(number, []))

    def _ties(self, number: int, scores: Scores, is_played: bool) -> Iterator[Tie]:
        title = _TITLES.get(self._depth - number + 1, f"Round {number}")
        groups = self._first_groups() if number == 1 else self._first_leg(number).pairs
        gone_on = self._first_leg(number + 1).players
        for group in groups or [[]] * 2 ** (self._depth - number):
            points = [self._score(number, player, scores).points for player in group]
            winner, cause = None, None
            if len(group) == 1:
                winner, cause, points = group[0], "bye", []
            elif gone_on:
                winner, cause = self._decision(number, group, scores, gone_on)
            elif group and is_played and not self._needs_another_leg(number, group, scores):
                winner, cause = self._decision(number, group, scores, group)
            yield Tie(round=number, title=title, players=group, points=points, winner=winner, decided_by=cause)

    def _decision(self, number: int, pair: list[str], scores: Scores, candidates: Sequence[str]) -> tuple[str, str]:
        """The winner of a tie among the candidates, and the first of the tie-breaks that is in its favour."""
        merits = {player: self._merits(number, player, scores) for player in pair}
        winner = max((player for player in pair if player in candidates), key=merits.__getitem__)
        (loser,) = (player for player in pair if player != winner)
        leads = zip(_TIE_BREAKS, merits[winner], merits[loser], strict=True)
        causes = [cause for cause, own, theirs in leads if own > theirs]
        if causes[:1] == ["withdrawal"] and "points" in causes:
            return winner, "points"
        return winner, causes[0] if causes else "points"

    def _merits(self, number: int, player: str, scores: Scores) -> tuple[float, ...]:
        points, goals, errors = self._score(number, player, scores)
        return player not in self.withdrawn, points, goals, -errors, -self.seeds.index(player)

    def _score(self, number: int, player: str, scores: Scores) -> Score:
        legs = [place for place, leg in enumerate(self.legs, 1) if leg.round == number]
        return total(scores.get((leg, player), Score()) for leg in legs)

    def _needs_another_leg(self, number: int, pair: list[str], scores: Scores) -> bool:
        legs = sum(leg.round == number and pair in leg.pairs for leg in self.legs)
        is_level = len({self._score(number, player, scores).points for player in pair}) == 1
        is_contested = not any(player in self.withdrawn for player in pair)
        return is_level and is_contested and legs < self.rounds + MOST_EXTRA_LEGS


def _in_twos(items: Sequence[_Item]) -> list[list[_Item]]:
    return [list(items[place : place + 2]) for place in range(0, len(items), 2)]
