"""The sentence in which a report says who is stronger."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from gamemaster.reports.ranking import Ranking
from gamemaster.reports.results import Result
from gamemaster.reports.rows import CrossRow, SprtStatus, Standing, SweepRow
from gamemaster.reports.tables import percent
from gamemaster.stats.means import Interval
from ggp.wording import counted

_NO_COMPARISON = "There are no two players to compare."
_SEPARATE_POOLS = "No verdict between pools that never met."
_ALL_CUT_OFF = "No verdict: every match was cut off."


@dataclass
class Judge:
    """Words the verdicts. `lead` gives one player's lead over another in Elo, without the repeats."""

    results: Sequence[Result]
    cut_off: Sequence[Result]
    standings: Sequence[Standing]
    cross: Sequence[CrossRow]
    lead: Callable[[str, str], Interval]
    _named: set[str] = field(default_factory=set)
    """The players that the verdict has spoken of."""

    def on(self, subject: str | None) -> str:
        """The verdict on a gauntlet's subject against each opponent, or else on each pool's two best that met."""
        ranked = [row.player for row in sorted(self.standings, key=lambda row: -row.elo)]
        met = {(row.player, row.opponent) for row in self.cross}
        pairs = [(one, other) for one in ranked for other in ranked if (one, other) in met and subject in (None, one)]
        if not pairs:
            return _ALL_CUT_OFF if self.cut_off and not self.results else _NO_COMPARISON
        if subject:
            return " ".join(self._on_pair(*pair) for pair in pairs)
        pools = {row.player: row.pool for row in self.standings}
        best_pairs = {pools[pair[0]]: pair for pair in reversed(pairs)}
        verdicts = [self._on_pair(*best_pairs[pool]) for pool in sorted(best_pairs)]
        if len(set(pools.values())) > 1:
            verdicts.append(_SEPARATE_POOLS)
        return " ".join(verdicts)

    def on_competition(self, ranking: Ranking) -> str:
        """The winner of a Swiss tournament or a knock-out, and whether it has shown itself stronger than the second."""
        name = "knock-out" if ranking.format == "knockout" else "Swiss tournament"
        if not ranking.winner:
            return f"The {name} is not over."
        pools = {row.player: row.pool for row in self.standings}
        first, second, *_ = ranking.ranks
        are_linked = first in pools and pools[first] == pools.get(second)
        how = ", though only by its seed" if ranking.ranks[first] == ranking.ranks[second] else ""
        return " ".join([f"{first} wins the {name}{how}.", *([self._on_pair(first, second)] if are_linked else [])])

    def on_replaced_moves(self) -> Iterator[str]:
        """If the referee has moved for anybody, how often it did for the leader and those in the verdict so far."""
        if any(row.replaced_share for row in self.standings):
            named = [row for row in self.standings if row.player in self._named or row is self.standings[0]]
            shares = ", ".join(f"{percent(row.replaced_share)} for {row.player}" for row in named)
            yield f"The share of moves that were replaced, and so not the player's own, is {shares}."

    def on_sweep(self, rows: Sequence[SweepRow]) -> str:
        """The setting with the highest rating, and those that the matches do not tell from it."""
        best, *others = (row.player for row in sorted(rows, key=lambda row: -row.elo))
        self._named.add(best)
        if not others:
            return self.on(best)
        if len({row.pool for row in rows}) > 1:
            return _SEPARATE_POOLS
        doubtful = [row.player for row in rows if self._are_half_cut_off(row.player)]
        if doubtful:
            return f"No verdict: at least half of the matches of {', '.join(doubtful)} were cut off."
        close = [other for other in others if self.lead(best, other).low <= 0]
        if close:
            if self._are_mostly_repeats(best, *close):
                return f"No verdict on {best} and {', '.join(close)}: most of their matches are repeats."
            return f"{best} has the highest rating, but these matches do not tell it from {', '.join(close)}."
        return f"{best} is the strongest setting, and leads {others[0]} by {self._figures(best, others[0])}."

    def on_sprt(self, sprt: SprtStatus) -> str:
        """What a sequential test has decided."""
        player = sprt.player
        opponent = sprt.opponent
        self._named |= {player, opponent}
        rounds = counted(sprt.rounds, "round")
        if sprt.accepted == "H1":
            return f"The SPRT accepts H1 after {rounds}: {player} leads {opponent} by more than {sprt.elo0:g} Elo."
        if sprt.accepted == "H0":
            return f"The SPRT accepts H0 after {rounds}: {player} does not lead {opponent} by {sprt.elo1:g} Elo."
        if self._are_half_cut_off(player, opponent):
            return f"No verdict: the SPRT is undecided after {rounds}, as at least half of the matches were cut off."
        if self._are_mostly_repeats(player, opponent):
            return f"No verdict: the SPRT is undecided after {rounds}, as most of the matches are repeats."
        return (
            f"The SPRT is undecided after {rounds}: LLR {sprt.llr:.2f}, between {sprt.lower:.2f} and {sprt.upper:.2f}."
        )

    def _on_pair(self, player: str, opponent: str) -> str:
        self._named |= {player, opponent}
        if self._are_half_cut_off(player, opponent):
            return f"No verdict on {player} and {opponent}: at least half of their matches were cut off."
        if self._never_changed_seats(player, opponent):
            return f"No verdict on {player} and {opponent}: they never changed seats, so a lead may be the seat's."
        for first, second in ((player, opponent), (opponent, player)):
            if self.lead(first, second).low > 0:
                return f"{first} is stronger than {second}: {self._figures(first, second)}."
        if self._are_mostly_repeats(player, opponent):
            return f"No verdict on {player} and {opponent}: most of their matches are repeats."
        return f"These matches do not tell {player} from {opponent}: {self._figures(player, opponent)}."

    def _figures(self, player: str, opponent: str) -> str:
        lead = self.lead(player, opponent)
        return f"{lead.value:+z.0f} Elo (95% interval {lead.low:+z.0f} to {lead.high:+z.0f})"

    def _are_mostly_repeats(self, *players: str) -> bool:
        own = _matches_of(players, self.results)
        return 2 * sum(result.is_repeat for result in own) >= len(own) > 0

    def _never_changed_seats(self, *players: str) -> bool:
        """Whether they had just one seating in each game, as can happen in a folder of single matches."""
        played = [*self.results, *self.cut_off]
        seatings = {(x.game, x.lineup) for x in played if all(player in x.lineup for player in players)}
        return len(seatings) == len({game for game, _ in seatings}) > 0

    def _are_half_cut_off(self, *players: str) -> bool:
        """Whether half of their matches were cut off. The rest may then all be from one seat, or be biased."""
        own = _matches_of(players, [*self.results, *self.cut_off])
        return 2 * sum(result.is_cut_off for result in own) >= len(own) > 0


def _matches_of(players: Sequence[str], results: Sequence[Result]) -> list[Result]:
    """The matches of some players with each other, or if they never meet, all that they have played."""
    own = [result for result in results if any(player in result.lineup for player in players)]
    return [result for result in own if all(player in result.lineup for player in players)] or own
