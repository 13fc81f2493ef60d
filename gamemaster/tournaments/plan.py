"""What a tournament consists of."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from gamemaster.matches.fixture import VIDEO_CLOCKS, Clocks, GameRules, check_for_scrambling
from gamemaster.stats.sprt import Sprt
from gamemaster.tournaments.book import Book
from ggp import Player, UsageError
from ggp.hosting.factories import BuiltInFactory, ObjectFactory, PlayerFactory
from ggp.hosting.spec import Entrant
from ggp.search.options import Options
from ggp.wording import numbered

CLOCK_SETTINGS = ("startclock", "playclock", "video_startclock", "video_playclock")
"""Each is None while a tournament has no game of its kind."""

_BYTES_PER_PROCESS = 200 << 20


@dataclass(frozen=True)
class Stage:
    """The extent of a tournament, as it began or after it has grown. Each stage holds all of the one before."""

    games: list[str]
    players: list[str]
    challengers: list[str]
    """The first player of a gauntlet, or those that a sweep tries. Each meets only the other players."""
    rounds: int
    shares_deals: bool = True
    """Whether the challengers' blocks at one game and round have one seed. In folders of format 1 they have not."""
    keeps_secrets: bool = True
    """Whether a player that could remember gets a new seed in each match. In folders of formats 1 and 2 it does not."""


@dataclass(frozen=True)
class Plan:
    """All that decides the matches, but for the seed. How many workers play them is no part of it."""

    games: tuple[GameRules, ...]
    players: tuple[Entrant, ...]
    rounds: int
    clocks: Clocks
    scramble: bool
    gauntlet: bool
    sprt: Sprt | None
    book: Book | None = None
    debug: bool = False
    sweep: Mapping[str, Mapping[str, str]] = dataclasses.field(default_factory=dict)
    """In a sweep, the option values of each player that is tried."""
    video_clocks: Clocks = VIDEO_CLOCKS
    """The clocks of the video games. `clocks` are those of all the others."""

    def __post_init__(self) -> None:
        if not self.games or not self.players:
            raise UsageError("a tournament needs at least one game and one player")
        if type(self.rounds) is not int or self.rounds < 1:
            raise UsageError(f"rounds must be a whole number from 1, not {self.rounds!r}")
        if self.sprt and len(self.players) != 2:
            raise UsageError(f"an SPRT compares two players, not {len(self.players)}")
        for game in self.games:
            if not game.seats:
                raise UsageError(f"{game.name} has no role for a player")
            if self.scramble:
                check_for_scrambling(game)
        if not all(game.is_video for game in self.games):
            self.clocks.check_for(self.players)

    def clocks_for(self, game: GameRules) -> Clocks:
        return self.video_clocks if game.is_video else self.clocks

    def stage(self) -> Stage:
        """The plan's extent, as a stage."""
        players = [player.label for player in self.players]
        challengers = players[:1] if self.gauntlet else list(self.sweep)
        return Stage([game.name for game in self.games], players, challengers, self.rounds)

    def settings(self) -> dict[str, Any]:
        """The settings as the folder keeps them, to be compared when the tournament is resumed."""
        clocks: dict[str, float | None] = dict.fromkeys(CLOCK_SETTINGS)
        for game in self.games:
            kind = "video_" if game.is_video else ""
            clocks[f"{kind}startclock"] = self.clocks_for(game).start
            clocks[f"{kind}playclock"] = self.clocks_for(game).play
        return {
            "games": [{"name": game.name, "rules_hash": game.digest} for game in self.games],
            "players": list(map(_player_settings, self.players)),
            "rounds": self.rounds,
            **clocks,
            "scramble": self.scramble,
            "gauntlet": self.gauntlet,
            "sprt": self.sprt and dataclasses.asdict(self.sprt),
            "openings": self.book and self.book.setting,
            "debug": self.debug or None,
            "sweep": {label: dict(values) for label, values in self.sweep.items()} or None,
        }


def distinct_games(games: Sequence[GameRules]) -> tuple[GameRules, ...]:
    """The games, with names that differ. A level counts once, since the file of its rules stands for it too."""
    once = {(game.name, game.digest) if game.is_video else place: game for place, game in enumerate(games)}
    games = list(once.values())
    names = numbered(game.name for game in games)
    return tuple(dataclasses.replace(game, name=name) for game, name in zip(games, names, strict=True))


def fit_for_workers(players: Sequence[Entrant]) -> tuple[Entrant, ...]:
    """The players with names that differ, in a form that can be sent away, and on one thread unless they say more."""
    fitted = []
    for player, label in zip(players, numbered(player.label for player in players), strict=True):
        source = player.source
        text = player.text
        if player.is_human:
            raise UsageError("a tournament's matches have no terminal, so human can play only in a single match")
        if isinstance(source, Player):
            source = ObjectFactory.of(source)
        elif isinstance(source, BuiltInFactory) and source.options.is_clocked:
            source = source.with_default_threads(1)
            text = f"{source.name}:{source.written}"
        fitted.append(Entrant(label, text, source))
    return tuple(fitted)


def cores_needed(players: Iterable[Entrant]) -> int:
    """The cores for one match. Local players take turns, so that is what its hungriest player needs."""
    return max(_options_of(player).most_threads for player in players)


def memory_needed(plan: Plan) -> int:
    """The bytes that one match process may come to. It keeps a worker for each player, and those in a match search."""
    sizes = sorted((_options_of(player).megabytes for player in plan.players), reverse=True)
    seats = max(len(game.seats) for game in plan.games)
    return (1 + len(plan.players)) * _BYTES_PER_PROCESS + (sum(sizes[:seats]) << 20)


def _options_of(player: Entrant) -> Options:
    return player.source.options if isinstance(player.source, BuiltInFactory) else Options()


def _player_settings(player: Entrant) -> dict[str, Any]:
    fingerprint = player.source.take_fingerprint() if isinstance(player.source, PlayerFactory) else {}
    return {"name": player.label, "spec": player.text, "parts": dict(fingerprint)}
