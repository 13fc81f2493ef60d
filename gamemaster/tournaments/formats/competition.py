"""What the Swiss system and the knock-out have in common."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gamemaster.reports.ranking import Ranking
from gamemaster.reports.results import Result, by_block, duels

ROUND_ROBIN = "round-robin"
SWISS = "swiss"
KNOCKOUT = "knockout"
FORMATS = (ROUND_ROBIN, SWISS, KNOCKOUT)

MATCHES_AT_A_GAME = 2
"""Two players have so many matches at each game in a leg, and share as many points."""


@dataclass(frozen=True)
class Leg:
    """Pairs that each play one block at every game. A record has the number of its leg as its `round`."""

    round: int
    """The round of the competition. One of a knock-out may have several legs."""
    pairs: list[list[str]]
    byes: list[str] = field(default_factory=list)

    @property
    def players(self) -> list[str]:
        return [*(player for pair in self.pairs for player in pair), *self.byes]


class Score(NamedTuple):
    """What a player has to show for some matches."""

    points: float = 0
    goals: float = 0
    errors: int = 0


Scores = Mapping[tuple[int, str], Score]
"""By the number of a leg, from 1, and a player."""


def total(scores: Iterable[Score]) -> Score:
    """The sum of some scores."""
    return Score(*map(sum, zip(*scores, strict=True)))


def scores_in(results: Iterable[Result]) -> Scores:
    """The scores in some matches. A puzzle's two matches are one comparison, which is worth both points."""
    parts: dict[tuple[int, str], list[Score]] = defaultdict(list)
    for block in by_block(results):
        leg = block[0].round
        worth = MATCHES_AT_A_GAME if len(block[0].seats) == 1 else 1
        for duel in duels(block):
            parts[leg, duel.player].append(Score(worth * duel.share, duel.goal))
        for seat in (seat for result in block for seat in result.seats):
            parts[leg, seat.player].append(Score(errors=seat.errors))
    return {key: total(own) for key, own in parts.items()}


@dataclass(frozen=True)
class Competition(ABC):
    """A competition as far as it has been drawn."""

    seeds: Sequence[str]
    """The players, with the favourite first."""
    rounds: int
    games: int
    legs: Sequence[Leg] = ()
    withdrawn: Collection[str] = ()

    @property
    def matches_of_a_pair(self) -> int:
        """In one leg."""
        return MATCHES_AT_A_GAME * self.games

    @property
    def matches_drawn(self) -> int:
        return self.matches_of_a_pair * sum(len(leg.pairs) for leg in self.legs)

    @property
    def matches(self) -> int:
        """All the matches that it is sure to have. Tie-breaks may add to them."""
        return self.matches_drawn + self.matches_of_a_pair * self._pairs_to_come()

    @abstractmethod
    def next_legs(self, scores: Scores) -> list[Leg]:
        """What is to be played once all that was drawn has been. Nothing, if the competition is over."""

    @abstractmethod
    def ranking(self, scores: Scores, is_played: bool) -> Ranking:
        """How it stands. `is_played` says whether every match that was drawn has ended."""

    @abstractmethod
    def _pairs_to_come(self) -> int:
        """How many pairs the legs that are still to be drawn are sure to have."""
