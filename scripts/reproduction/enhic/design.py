"""`Design`: which matches the tables need, and in what order they are played."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import ggp
from ggp.hosting.factories import BuiltInFactory
from ggp.hosting.spec import parse_player, with_options
from ggp.library import find_source
from ggp.vgdl.source import VgdlSource
from reproduction.enhic import paper
from reproduction.enhic.framework import ticks_a_move

TIME = "time"
TICKS = "ticks"
CLOCKS = (TICKS, TIME)


class Trial(NamedTuple):
    """A run on a level. All players meet the same rolls of chance in it."""

    game: str
    level: int
    run: int


class Match(NamedTuple):
    trial: Trial
    player: str
    """With its budget, if it has one."""


@functools.cache
def factory_of(player: str) -> BuiltInFactory:
    source = parse_player(player).source
    assert isinstance(source, BuiltInFactory)
    return source


@functools.cache
def _player_for(column: str, clock: str, game: str) -> str:
    """A player that needs no time is the same on both clocks, and so plays only once."""
    player = paper.PLAYERS[column]
    if clock == TIME or not factory_of(player).options.is_clocked:
        return player
    return with_options(player, {"iterations": str(ticks_a_move(game))}).text


@dataclass(frozen=True)
class Design:
    """The part of the experiment that the user has asked for."""

    folder: Path
    games: Sequence[str]
    levels: Sequence[int]
    runs: int
    players: Sequence[str]
    clocks: Sequence[str]

    @functools.cached_property
    def _sources(self) -> dict[tuple[str, int], VgdlSource]:
        """All the files are read at once, so that a missing one is found before any match is played."""
        sources = {}
        for game, level in itertools.product(self.games, self.levels):
            path = self.folder / f"{game}_lvl{level}.txt"
            if not path.is_file():
                raise ggp.UsageError(f"{self.folder} has no {path.name}; --games and --levels can leave that out")
            source = find_source(path)
            if not isinstance(source, VgdlSource):
                raise ggp.UsageError(f"{path} is not a level of a video game")
            sources[game, level] = source
        return sources

    def source_of(self, trial: Trial) -> VgdlSource:
        return self._sources[trial.game, trial.level]

    def trials(self) -> Iterator[Trial]:
        """In passes over the games. The three sets of games take turns, and each pass has all levels alike."""
        sets = zip(paper.TRAINING_2014, paper.TRAINING_2015, paper.VALIDATION_2014, strict=True)
        games = [game for game in itertools.chain(*sets) if game in self.games]
        for run, shift, game in itertools.product(range(self.runs), range(len(self.levels)), games):
            yield Trial(game, self.levels[(paper.GAMES.index(game) + shift) % len(self.levels)], run)

    def columns(self, table: paper.Table, clock: str) -> list[str]:
        """Those that are played. The framework's ticks are only for the paper's players."""
        return [name for name in table.columns if name in self.players and (clock == TIME or name != "auto")]

    def match(self, trial: Trial, column: str, clock: str) -> Match:
        return Match(trial, _player_for(column, clock, trial.game))

    def matches(self) -> list[Match]:
        """All players have a trial before any has the next."""
        matches = (
            self.match(trial, column, clock)
            for trial, clock, table in itertools.product(self.trials(), self.clocks, paper.TABLES)
            if trial.game in table.games
            for column in self.columns(table, clock)
        )
        return list(dict.fromkeys(matches))
