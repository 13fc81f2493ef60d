"""A tournament's results so far."""

import dataclasses
from collections import defaultdict

from gamemaster.reports.analysis import analyse
from gamemaster.reports.report import Report, SprtStatus
from gamemaster.reports.results import Result, block_share, by_block
from gamemaster.stats.sprt import SprtRun
from gamemaster.tournaments.folder import Manifest


class Scoreboard:
    """The SPRT takes the rounds in their order, however the matches come in, so any run reaches the same decision."""

    def __init__(self, manifest: Manifest | None) -> None:
        self.results: list[Result] = []
        self.notes: list[str] = []
        self.planned = manifest.matches if manifest else None
        self._manifest = manifest
        self._sprt = SprtRun(manifest.sprt) if manifest and manifest.sprt else None
        self._open_rounds: dict[int, list[Result]] = defaultdict(list)

    @property
    def is_decided(self) -> bool:
        return bool(self._sprt and self._sprt.accepted)

    def add(self, result: Result) -> None:
        self.results.append(result)
        if (sprt := self._sprt) and (manifest := self._manifest):
            self._open_rounds[result.round].append(result)
            while not sprt.accepted and len(self._open_rounds[sprt.rounds + 1]) == manifest.matches_per_round:
                blocks = by_block(self._open_rounds.pop(sprt.rounds + 1))
                sprt.add_round(block_share(block, manifest.players[0]) for block in blocks)

    def report(self) -> Report:
        return analyse(self.results, self.planned, self._sprt_status(), self.notes)

    def _sprt_status(self) -> SprtStatus | None:
        if not ((run := self._sprt) and self._manifest):
            return None
        player, opponent = self._manifest.players
        state = {name: getattr(run, name) for name in ("llr", "lower", "upper", "rounds", "accepted")}
        return SprtStatus(player=player, opponent=opponent, **dataclasses.asdict(run.test), **state)
