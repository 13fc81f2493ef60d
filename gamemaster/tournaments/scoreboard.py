"""The results so far, of one tournament or of several folders."""

import dataclasses
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence

from gamemaster.reports.analysis import TournamentDesign, analyse
from gamemaster.reports.ranking import Ranking, ranks_by_goals, unofficial_ranking
from gamemaster.reports.repeats import RepeatCounter
from gamemaster.reports.report import Report
from gamemaster.reports.results import Result, block_share
from gamemaster.reports.rows import SprtStatus, Standing
from gamemaster.stats.sprt import Sprt, SprtRun
from gamemaster.tournaments.formats.competition import ROUND_ROBIN, Leg, scores_in
from gamemaster.tournaments.identities import common_names, first_twins
from gamemaster.tournaments.manifest import Manifest


class Scoreboard:
    """Collects results. It is given the manifest of each folder, or None for one that holds no tournament."""

    def __init__(self, manifests: Sequence[Manifest | None]) -> None:
        known = [manifest for manifest in manifests if manifest]
        self.results: list[Result] = []
        self.cut_off: list[Result] = []
        """The matches that were played, but have no result."""
        self.notes = [f"old and new results are mixed: {change}" for manifest in known for change in manifest.changes]
        self.planned = sum(manifest.matches for manifest in known) if all(manifests) else None
        # A player that was changed on the way has not always been what its fingerprint says.
        unchanged = [manifest for manifest in known if not manifest.changes]
        self._twins = {manifest.id: first_twins(manifest.settings["players"]) for manifest in unchanged}
        names = common_names(manifest.settings["players"] for manifest in known)
        self._names = dict(zip((manifest.id for manifest in known), names, strict=True))
        """By tournament, the name that each of its players has here."""
        self._design = _design_of(known, self._names) if all(manifests) else TournamentDesign()
        self.notes += [f"{player} has withdrawn" for manifest in known for player in manifest.withdrawn]
        self._manifest = manifests[0] if len(manifests) == 1 else None
        self._test = None
        if len(manifests) == 1 and known and known[0].sprt:
            self._test = SequentialTest(known[0].sprt, known[0].players, known[0].matches_per_round)

    @property
    def is_decided(self) -> bool:
        return bool(self._test and self._test.run.accepted)

    @property
    def is_over(self) -> bool:
        """Whether nothing is left to be played."""
        return self.is_decided or (
            len(self.results) + len(self.cut_off) >= (self.planned or 0) and not self.next_legs()
        )

    def follow(self, manifest: Manifest) -> None:
        """Take in the one tournament's manifest, which has more legs than before."""
        self._manifest = manifest
        self.planned = manifest.matches

    def next_legs(self) -> list[Leg]:
        """What follows in a Swiss tournament or a knock-out, once all that was drawn has been played."""
        competition = self._manifest and self._manifest.competition
        return competition.next_legs(scores_in(self.results)) if competition else []

    def add(self, result: Result) -> None:
        result = self._identified(result)
        if result.is_cut_off:
            self.cut_off.append(result)
        else:
            self.results.append(result)
        if self._test:
            self._test.add(result)

    def report(self) -> Report:
        sprt = self._test.status() if self._test else None
        return analyse(self.results, self.planned, sprt, self.notes, self._design, self.cut_off, self._ranking)

    def _ranking(self, standings: Sequence[Standing]) -> Ranking:
        """Only a competition that is fair to all has a winner, and so no gauntlet, sweep or test."""
        manifest = self._manifest
        if not manifest:
            return unofficial_ranking(standings)
        competition = manifest.competition
        if competition:
            is_played = len(self.results) + len(self.cut_off) >= competition.matches_drawn
            return competition.ranking(scores_in(self.results), is_played)
        if manifest.stages[-1].challengers or self._test:
            return unofficial_ranking(standings)
        ranks = ranks_by_goals(standings)
        has_winner = self.is_over and len(ranks) > 1 and all(row.pool == 1 for row in standings)
        leaders = (player for player in (*manifest.seeds, *ranks) if ranks.get(player) == 1)
        return Ranking(ROUND_ROBIN, ranks, next(leaders) if has_winner else None)

    def _identified(self, result: Result) -> Result:
        """A result with its players' common names, and marked if one player had all the seats."""
        twins = self._twins.get(result.tournament)
        if twins:
            result = result._replace(is_between_twins=len({twins.get(name, name) for name in result.lineup}) == 1)
        names = self._names.get(result.tournament, {})
        seats = tuple(seat._replace(player=names.get(seat.player, seat.player)) for seat in result.seats)
        return result._replace(seats=seats)


class SequentialTest:
    """A tournament's SPRT. It takes the rounds in their order, so any run reaches the same decision."""

    def __init__(self, sprt: Sprt, players: Sequence[str], matches_per_round: int) -> None:
        self.run = SprtRun(sprt)
        self._player, self._opponent = players
        self._matches_per_round = matches_per_round
        self._open_rounds: dict[int, list[Result]] = defaultdict(list)
        self._repeats = RepeatCounter()
        self._blocks: dict[Hashable, list[Result]] = defaultdict(list)
        self._shares: dict[Hashable, float] = {}  # Of the blocks that are evidence.

    def add(self, result: Result) -> None:
        self._open_rounds[result.round].append(result)
        while not self.run.accepted and len(self._open_rounds[self.run.rounds + 1]) == self._matches_per_round:
            self._close_round(self._open_rounds.pop(self.run.rounds + 1))

    def status(self) -> SprtStatus:
        state = {name: getattr(self.run, name) for name in ("llr", "lower", "upper", "rounds", "accepted")}
        return SprtStatus(player=self._player, opponent=self._opponent, **dataclasses.asdict(self.run.test), **state)

    def _close_round(self, results: list[Result]) -> None:
        """Give a round's blocks to the test. One with a match that was cut off is left out, as its seats are uneven."""
        uneven = {result.block for result in results if result.is_cut_off}
        touched: dict[Hashable, None] = {}
        for result in sorted((x for x in results if x.block not in uneven), key=lambda result: result.number):
            self._blocks[result.block].append(result)
            touched |= dict.fromkeys(other.block for other in [result, *self._repeats.add(result)])
        withdrawn = [self._shares.pop(key) for key in touched if key in self._shares]
        for key in touched:
            if not all(result.is_repeat for result in self._repeats.marked(self._blocks[key])):
                self._shares[key] = block_share(self._blocks[key], self._player)
        self.run.add_round([self._shares[key] for key in touched if key in self._shares], withdrawn)


def _design_of(manifests: Sequence[Manifest], names: Mapping[str, Mapping[str, str]]) -> TournamentDesign:
    """The gauntlet or the sweep that the folders hold, if they all agree on one."""
    subjects = {
        names[manifest.id].get(manifest.stages[-1].players[0]) if manifest.settings.get("gauntlet") else None
        for manifest in manifests
    }
    sweeps = [manifest.settings.get("sweep") or {} for manifest in manifests]
    sweep = {label: values for own in sweeps for label, values in own.items()} if all(sweeps) else {}
    return TournamentDesign(subjects.pop() if len(subjects) == 1 else None, sweep)
