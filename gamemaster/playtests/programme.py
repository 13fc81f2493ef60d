"""Which matches a playtest plays, and how it shares its time among them."""

import itertools
import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ggp.analysis.bouts import Bout, Order, Sparring
from ggp.core.traits import GameTraits
from ggp.runtime.limit import Limit

STRENGTHS = (0, 4, 16, 64, 256, 1024, 4096, 16384)
"""The iterations of a move at which equal players meet. With 0 they move at random."""

_MOST_MATCHES = 2000
_MATCHES_OF_A_LOWER_STRENGTH = 400
_MATCHES_WORTH_A_STRENGTH = 160
_MATCHES_WORTH_A_FIRST_SEARCH = 24  # In a slow game, even a few say more than random play.
_STRONG_ENOUGH = 16
_AGAINST_RANDOM_MOVES = 64
_BLOCKS_OF_A_DOUBLING = 400
_BLOCKS_THAT_SHOW_SKILL = 24
_LEAST_BLOCKS = 8
_MATCHES_OF_AN_OPENING = range(24, 401)
_SPARE_TIME = 1.3
_LARGEST_FIRST_BATCH = 8
_SHARE_OF_A_FIRST_BATCH = 0.1
_LONGEST_BATCH_SECONDS = 3.0

Block = list[Bout]


class Rung(NamedTuple):
    """The matches of a stronger search against a weaker. In a block the stronger has each seat once.

    At a puzzle, a block is one match of the stronger and one of the weaker.
    """

    stronger: int
    weaker: int
    blocks: list[Block]


class Programme:
    """Plays the three kinds of match. The equal players come first, since they show what a match costs."""

    def __init__(self, sparring: Sparring, traits: GameTraits, on_batch: Callable[[], None]) -> None:
        self.cut_off = 0
        self._sparring = sparring
        self._traits = traits
        self._on_batch = on_batch
        self._seconds: dict[int, float] = defaultdict(float)
        """By the budget, how long a match between equal players takes."""

    def between_equals(self, limit: Limit) -> dict[int, list[Bout]]:
        """Matches at rising strengths. The highest that can get enough of them has all the time that is left."""
        played: dict[int, list[Bout]] = {}
        for strength, following in zip(STRENGTHS, (*STRENGTHS[1:], math.inf), strict=True):
            orders = itertools.repeat([self._order(strength)])
            bouts = self._bouts(orders, _MATCHES_OF_A_LOWER_STRENGTH, strength, limit.share(0.2))
            wanted = _MATCHES_WORTH_A_STRENGTH if strength >= _STRONG_ENOUGH else _MATCHES_WORTH_A_FIRST_SEARCH
            growth = following / strength if strength else 1
            if not bouts or growth * self._seconds[strength] * wanted > limit.seconds:
                if bouts or not played:
                    played[strength] = bouts + self._bouts(orders, _MOST_MATCHES - len(bouts), strength, limit)
                break
            played[strength] = bouts
        return {strength: bouts for strength, bouts in played.items() if bouts}

    def between_unequals(self, top: int, limit: Limit) -> Iterator[Rung]:
        """A search against random moves, and then each doubling of the search from 2 iterations on."""
        if top:
            rung = self._rung(min(top, _AGAINST_RANDOM_MOVES), 0, limit.share(0.25))
            rung.blocks.extend(self._rung(rung.stronger, 0, limit, _BLOCKS_THAT_SHOW_SKILL - len(rung.blocks)).blocks)
            if len(rung.blocks) < _LEAST_BLOCKS:
                return
            yield rung
        doublings = [2**power for power in range(2, top.bit_length())]
        for left, stronger in zip(range(len(doublings), 0, -1), doublings, strict=True):
            rung = self._rung(stronger, stronger // 2, limit.share(1 / min(left, 2 + left / 2)))
            if len(rung.blocks) < _LEAST_BLOCKS:
                return
            yield rung

    def after_each_opening(self, opener: int, moves: int, strengths: Sequence[int], limit: Limit) -> tuple[int, Block]:
        """Matches in which the first choice goes through all the moves, at the highest strength that time allows."""
        least = moves * _MATCHES_OF_AN_OPENING.start
        strength = max((x for x in strengths if _SPARE_TIME * least * self._seconds[x] <= limit.seconds), default=0)
        orders = ([self._order(strength)._replace(opener=opener, opening=number)] for number in itertools.count())
        return strength, self._bouts(orders, moves * _MATCHES_OF_AN_OPENING[-1], strength, limit)

    def _rung(self, stronger: int, weaker: int, limit: Limit, most: int = _BLOCKS_OF_A_DOUBLING) -> Rung:
        seats = self._traits.seats
        block = [self._order(weaker, {seat: stronger}) for seat in seats]
        if len(seats) == 1:
            block.append(self._order(weaker))
        return Rung(stronger, weaker, self._blocks(itertools.repeat(block), most, stronger, limit))

    def _order(self, iterations: int, others: dict[int, int] | None = None) -> Order:
        budgets = dict.fromkeys(self._traits.seats, iterations) | (others or {})
        return Order(tuple(budgets.get(role, 0) for role in range(len(self._traits.roles))))

    def _bouts(self, orders: Iterator[list[Order]], most: int, strength: int, limit: Limit) -> list[Bout]:
        return [bout for (bout,) in self._blocks(orders, most, strength, limit)]

    def _first_size(self, strength: int, limit: Limit) -> int:
        """A few matches take little longer than one, so a first batch has as many as are known to fit well."""
        costs = (seconds * max(1, strength / known) for known, seconds in self._seconds.items() if known and seconds)
        affordable = _SHARE_OF_A_FIRST_BATCH * min(limit.seconds, _LONGEST_BATCH_SECONDS) / min(costs, default=math.inf)
        return max(1, min(_LARGEST_FIRST_BATCH, int(affordable)))

    def _blocks(self, orders: Iterator[list[Order]], most: int, strength: int, limit: Limit) -> list[Block]:
        """Play blocks in batches that grow, as long as one more should end in time."""
        blocks: list[Block] = []
        size = min(most, self._first_size(strength, limit))
        while size > 0 and not limit.is_up:
            batch = list(itertools.islice(orders, size))
            most -= size
            began = time.perf_counter()
            bouts = self._sparring.play([order for block in batch for order in block], limit)
            if bouts is None:
                break
            seconds = max(1e-6, time.perf_counter() - began)
            width = len(batch[0])
            if width == 1:
                self._seconds[strength] = min(self._seconds[strength] or math.inf, seconds / size)
            own = [bouts[first : first + width] for first in range(0, len(bouts), width)]
            blocks += [block for block in own if not any(bout.is_cut_off for bout in block)]
            self.cut_off += sum(bout.is_cut_off for bout in bouts)
            self._on_batch()
            affordable = size * min(limit.seconds / _SPARE_TIME, max(seconds, _LONGEST_BATCH_SECONDS)) / seconds
            size = int(min(most, 8 * size, affordable, max(1, self._sparring.most_at_once(strength) // width)))
        return blocks
