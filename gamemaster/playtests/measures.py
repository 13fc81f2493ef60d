"""From matches to figures."""

import itertools
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from gamemaster.playtests.findings import Gain, Mean, Opening, RoleBalance, Stage, Strength
from gamemaster.playtests.programme import Block, Rung
from gamemaster.reports.results import share_of
from gamemaster.stats.means import Interval, independent_goals, mean_of
from ggp.analysis.bouts import Bout
from ggp.core.traits import GameTraits

_CLEAR_LEAD = 20
_MOST_STAGES = 200
_BEYOND_DOUBT = 0.999


class Measures:
    """Measures the matches of one game."""

    def __init__(self, traits: GameTraits) -> None:
        self.seats = traits.seats
        self._roles = traits.roles

    def strength(self, iterations: int, bouts: Sequence[Bout]) -> Strength:
        balance = []
        for seat in self.seats:
            mean, low, high = _goal([bout.goals[seat] for bout in bouts])
            balance.append(RoleBalance(role=str(self._roles[seat]), mean_goal=mean, low=low, high=high))
        draws = share([float(self.is_a_draw(bout)) for bout in bouts])
        length = mean_with_range([len(bout.moves) for bout in bouts])
        return Strength(iterations=iterations, matches=len(bouts), balance=balance, draws=draws, length=length)

    def is_a_draw(self, bout: Bout) -> bool:
        goals = [bout.goals[seat] for seat in self.seats]
        return goals.count(max(goals)) > 1

    def widths(self, bout: Bout) -> list[int]:
        """At each step, the number of moves of the player who has the most."""
        return [max(counts[seat] for seat in self.seats) for counts in bout.legal_counts]

    def branching(self, bout: Bout) -> float:
        return statistics.fmean(self.widths(bout) or [0])

    def choices(self, bout: Bout) -> float:
        return statistics.fmean([width > 1 for width in self.widths(bout)] or [0])

    def lead_changes(self, bout: Bout) -> int:
        """How often another player than before has been clearly ahead, by the search's estimates and the result."""
        rankings = (sorted(((row[seat], seat) for seat in self.seats), reverse=True) for row in bout.values)
        leaders = [first[1] for first, second, *_ in rankings if first[0] - second[0] >= _CLEAR_LEAD]
        if not self.is_a_draw(bout):
            leaders.append(max(self.seats, key=bout.goals.__getitem__))
        return sum(one != other for one, other in itertools.pairwise(leaders))

    def course(self, bouts: Sequence[Bout]) -> Iterator[Stage]:
        widths = list(map(self.widths, bouts))
        longest = max(map(len, widths))
        # An odd stride meets each of two players in turn.
        for step in range(0, longest, (longest // _MOST_STAGES) | 1):
            here = [own[step] for own in widths if step < len(own)]
            choices = sum(width > 1 for width in here) / len(here)
            running = len(here) / len(bouts)
            yield Stage(
                step=step + 1, share_running=running, branching=statistics.fmean(here), share_of_choices=choices
            )

    def scores(self, rung: Rung) -> list[float]:
        """The stronger search's percentage of the points in each block."""
        return [100 * statistics.fmean(self._shares(block)) for block in rung.blocks]

    def gain(self, rung: Rung) -> Gain:
        score, low, high = independent_goals(self.scores(rung))
        matches = sum(map(len, rung.blocks))
        return Gain(iterations=rung.stronger, against=rung.weaker, matches=matches, score=score, low=low, high=high)

    def is_a_clear_gain(self, rung: Rung) -> bool:
        return independent_goals(self.scores(rung), _BEYOND_DOUBT).low > 50

    def openings(self, bouts: Iterable[Bout], proven: Mapping[str, float]) -> list[Opening]:
        goals = defaultdict(list)
        for bout in bouts:
            opener = bout.order.opener
            if bout.opened_at is not None:
                goals[self._roles[opener], bout.moves[bout.opened_at][opener]].append(bout.goals[opener])
        rows = []
        for (role, move), own in goals.items():
            mean, low, high = _goal(own)
            names = {"role": str(role), "move": str(move)}
            rows.append(Opening(**names, matches=len(own), mean_goal=mean, low=low, high=high, proven=proven.get(move)))
        return sorted(rows, key=lambda row: (-(row.mean_goal if row.proven is None else row.proven), -row.mean_goal))

    def _shares(self, block: Block) -> Iterator[float]:
        if len(self.seats) == 1:
            yield share_of(*(bout.goals[self.seats[0]] for bout in block))
            return
        for seat, bout in zip(self.seats, block, strict=True):
            yield from (share_of(bout.goals[seat], bout.goals[other]) for other in self.seats if other != seat)


def typical(bouts: Sequence[Bout], endings: Sequence[object]) -> Bout:
    """Of the matches with the commonest ending and goals, the one of middling length."""
    kinds = [(ending, tuple(bout.goals)) for bout, ending in zip(bouts, endings, strict=False)]
    ((commonest, _),) = Counter(kinds).most_common(1)
    alike = [bout for bout, kind in zip(bouts, kinds, strict=False) if kind == commonest]
    return sorted(alike, key=lambda bout: len(bout.moves))[len(alike) // 2]


def mean_with_range(values: Sequence[float]) -> Mean:
    """The mean of values that cannot be negative."""
    mean, low, high = mean_of(values)
    return Mean(mean=mean, low=max(0.0, low), high=high, least=min(values), most=max(values))


def share(values: Sequence[float]) -> Mean:
    """The mean of values from 0 to 1."""
    mean, low, high = (x / 100 for x in independent_goals([100 * value for value in values]))
    return Mean(mean=mean, low=low, high=high, least=min(values), most=max(values))


def _goal(goals: Sequence[int]) -> Interval:
    """A flawed game may have goals outside 0 to 100."""
    return independent_goals(goals) if min(goals) >= 0 and max(goals) <= 100 else mean_of(goals)
