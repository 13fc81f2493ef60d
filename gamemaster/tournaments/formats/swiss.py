"""The Swiss system: in each round, players meet others with as many points whom they have not met."""

import itertools
from collections import Counter
from collections.abc import Iterator

from gamemaster.reports.ranking import Ranking, ranks_by
from gamemaster.reports.rows import Tie
from gamemaster.tournaments.formats.competition import SWISS, Competition, Leg, Score, Scores, total
from gamemaster.tournaments.formats.pairing import Pair, best_pairing


class Swiss(Competition):
    """A Swiss tournament of `rounds` rounds, each of one leg. A bye counts as winning all of a leg's matches."""

    def next_legs(self, scores: Scores) -> list[Leg]:
        if not self._pairs_to_come():
            return []
        points = self._points(scores)
        order = sorted(self._active, key=lambda player: -points[player])
        places = {player: place for place, player in enumerate(order)}
        bye = len(order)  # With an odd number of players, whoever meets this one has the bye.
        groups = [group for leg in self.legs for group in [*leg.pairs, *([player] for player in leg.byes)]]
        met = Counter(
            _pair_of([*(places[player] for player in group), bye][:2])
            for group in groups
            if all(player in places for player in group)
        )
        costs = dict(_costs([points[player] for player in order]))
        pairing = sorted(best_pairing(costs, met, rounds_after=self.rounds - len(self.legs) - 1))
        pairs = [[order[one], order[other]] for one, other in pairing if other != bye]
        return [Leg(len(self.legs) + 1, pairs, [order[one] for one, other in pairing if other == bye])]

    def ranking(self, scores: Scores, is_played: bool) -> Ranking:
        """Players rank by points, then by their opponents' points, their goals, and the fewer errors."""
        points = self._points(scores)
        buchholz = dict.fromkeys(self.seeds, 0.0)
        for one, other in (pair for leg in self.legs for pair in leg.pairs):
            buchholz[one] += points[other]
            buchholz[other] += points[one]
        keys = {}
        for player in self.seeds:
            _, goals, errors = self._score(player, scores)
            keys[player] = (player in self.withdrawn, -points[player], -buchholz[player], -goals, errors)
        ranks = ranks_by(keys)
        winner = next(iter(ranks)) if is_played and not self._pairs_to_come() else None
        return Ranking(SWISS, ranks, winner, points, buchholz, list(self._ties(scores, is_played)))

    def _pairs_to_come(self) -> int:
        return (self.rounds - len(self.legs)) * (len(self._active) // 2)

    @property
    def _active(self) -> list[str]:
        return [player for player in self.seeds if player not in self.withdrawn]

    def _score(self, player: str, scores: Scores) -> Score:
        return total(scores.get((leg.round, player), Score()) for leg in self.legs)

    def _points(self, scores: Scores) -> dict[str, float]:
        byes = Counter(player for leg in self.legs for player in leg.byes)
        return {x: self._score(x, scores).points + byes[x] * self.matches_of_a_pair for x in self.seeds}

    def _ties(self, scores: Scores, is_played: bool) -> Iterator[Tie]:
        for leg in self.legs:
            title = f"Round {leg.round}"
            for pair in leg.pairs:
                points = [scores.get((leg.round, player), Score()).points for player in pair]
                is_won = points[0] != points[1] and (is_played or leg.round < len(self.legs))
                winner, cause = (pair[points.index(max(points))], "points") if is_won else (None, None)
                yield Tie(round=leg.round, title=title, players=pair, points=points, winner=winner, decided_by=cause)
            for player in leg.byes:
                points = [self.matches_of_a_pair]
                yield Tie(
                    round=leg.round, title=title, players=[player], points=points, winner=player, decided_by="bye"
                )


def usual_rounds(players: int) -> int:
    """As many rounds as it takes to leave one player that has won them all."""
    return max(1, (players - 1).bit_length())


def _pair_of(places: list[int]) -> Pair:
    return min(places), max(places)


def _costs(points: list[float]) -> Iterator[tuple[Pair, int]]:
    """How badly each two places fit, given their points from the top down.

    A gap in points counts most. Among equals, the upper half meets the lower half in order. The bye goes to the last.
    """
    count = len(points)
    equals = Counter(points)
    for one, other in itertools.combinations(range(count), 2):
        half_points = round(2 * (points[one] - points[other]))
        wanted_distance = 1 if half_points else equals[points[one]] // 2
        yield (one, other), count**3 * half_points**2 + (other - one - wanted_distance) ** 2
    if count % 2:
        widest = round(2 * (points[0] - points[-1])) + 1
        yield from (((place, count), count**4 * widest**2 * (count - place)) for place in range(count))
