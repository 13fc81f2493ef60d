"""Running an experiment as a tournament, and reading a cell of a table from it."""

import math
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import gamemaster
from gamemaster.reports.results import Result, block_share, by_block
from gamemaster.stats.means import Block, Interval, mean_goal
from gamemaster.tournaments.gathering import gather
from reproduction import paper


@dataclass(frozen=True)
class Cell:
    """The matches of one game, from the side of the first player."""

    results: list[Result]
    player: str

    def goal(self, player: str | None = None) -> Interval:
        name = player or self.player
        blocks = by_block(self.results)
        return mean_goal(Block(0, sum(result.merits()[name] for result in block), len(block)) for block in blocks)

    def share(self) -> Interval:
        """Of the points, in percent. A draw is half a point."""
        return mean_goal(Block(0, 100 * block_share(block, self.player), 1) for block in by_block(self.results))

    def outcomes(self, opponent: str) -> str:
        leads = [(goals := result.merits())[self.player] - goals[opponent] for result in self.results]
        return f"{sum(lead > 0 for lead in leads)}/{leads.count(0)}/{sum(lead < 0 for lead in leads)}"


@dataclass(frozen=True)
class Laboratory:
    out: Path
    rulesheets: Path | None
    effort: float
    only_games: Sequence[str] | None
    workers: int | None

    def chosen(self, games: Sequence[str]) -> list[str]:
        return [game for game in games if not self.only_games or game in self.only_games]

    def rounds(self, usual: int) -> int:
        return math.ceil(usual * self.effort)

    def locate(self, game: str) -> str | Path:
        """A folder of rulesheets may use the public names or ours. What it lacks is taken from the bundled games."""
        names = [{**paper.PUZZLES, **paper.CONTESTS}.get(game, game), game]
        paths = [self.rulesheets / f"{name}.kif" for name in names] if self.rulesheets else []
        return next(filter(Path.exists, paths), game)

    def run(
        self,
        name: str,
        games: Sequence[str],
        players: Sequence[str],
        rounds: int,
        clocks: tuple[float, float] = (10, 5),
    ) -> dict[str, Cell]:
        games = self.chosen(games)
        if not games:
            return {}
        sources = list(map(self.locate, games))
        results = gather(self._play(name, sources, players, rounds, clocks)).results
        label = players[0].partition("=")[0]
        names = [Path(source).stem for source in sources]
        return {
            game: Cell([x for x in results if x.game == name], label) for game, name in zip(games, names, strict=True)
        }

    def _play(
        self,
        name: str,
        games: Sequence[str | Path],
        players: Sequence[str],
        rounds: int,
        clocks: tuple[float, float],
    ) -> Path:
        """A tournament that has been played already is only read."""
        print(f"{name}: {', '.join(players)}", file=sys.stderr)
        folder = self.out / re.sub(r"[^\w.]+", "-", name)
        report = gamemaster.tournament(
            games,
            players,
            self.rounds(rounds),
            folder,
            startclock=clocks[0],
            playclock=clocks[1],
            seed=1,
            workers=self.workers,
            progress=True,
        )
        errors = sum(row.errors for row in report.standings)
        if errors:
            print(f"{name}: {errors} replies were late, and random moves took their place", file=sys.stderr)
        return folder
