"""What a tournament consists of."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from gamemaster.matches.fixture import VIDEO_CLOCKS, Clocks, Conduct, GameRules, check_for_scrambling
from gamemaster.matches.seeds import is_built_in
from gamemaster.stats.sprt import Sprt
from gamemaster.tournaments.book import Book
from gamemaster.tournaments.formats.competition import FORMATS, ROUND_ROBIN
from ggp import Player, UsageError
from ggp.hosting.confinement import Limits
from ggp.hosting.factories import BuiltInFactory, MissingFactory, ObjectFactory, PlayerFactory
from ggp.hosting.spec import Address, Entrant
from ggp.search.options import Options
from ggp.wording import numbered, printable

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
    conduct: Conduct = Conduct(Limits())  # noqa: RUF009 - immutable
    format: str = ROUND_ROBIN
    seeding: tuple[str, ...] = ()
    """The players that an earlier tournament has ranked, from the best."""
    withdrawn: tuple[str, ...] = ()
    """The players that have left. They stay among the `players`, so that no match changes its number."""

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
        self._check_format()
        limits = self.conduct.limits or Limits()
        counts = {"forfeit_after": self.conduct.forfeit_after, "memory": limits.megabytes, "threads": limits.threads}
        for name, count in counts.items():
            if count is not None and (type(count) is not int or count < 1):
                raise UsageError(f"{name} must be a whole number from 1, not {count!r}")

    def _check_format(self) -> None:
        if self.format not in FORMATS:
            raise UsageError(f"the format is one of {', '.join(FORMATS)}, and not {printable(repr(self.format))}")
        if self.format != ROUND_ROBIN and (self.gauntlet or self.sprt):
            raise UsageError(f"a gauntlet or an SPRT has its own pairings, so its format cannot be {self.format}")
        if self.format != ROUND_ROBIN and len(self.players) < 2:
            raise UsageError(f"the format {self.format} needs at least two players")

    def with_only(self, players: Sequence[Entrant]) -> "Plan":
        """The plan for some of its players."""
        seeding = tuple(name for name in self.seeding if any(player.label == name for player in players))
        return dataclasses.replace(self, players=tuple(players), seeding=seeding)

    def without(self, entries: Sequence[Mapping[str, Any]]) -> "Plan":
        """The plan with some players withdrawn, each given as the folder has it."""
        gone = {
            x["name"]: Entrant(x["name"], x["spec"], MissingFactory("it has withdrawn", x["parts"])) for x in entries
        }
        players = {player.label: player for player in self.players} | gone
        if gone and len(players) - len(gone) < 2:
            raise UsageError("that would leave fewer than two players")
        return dataclasses.replace(self, players=tuple(players.values()), withdrawn=tuple(gone))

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
        limits = self.conduct.limits or Limits()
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
            "format": None if self.format == ROUND_ROBIN else self.format,
            "seeding": list(self.seeding) or None,
            "forfeit_after": self.conduct.forfeit_after,
            "memory": limits.megabytes,
            "threads": None if limits.threads == 1 else limits.threads,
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


def cores_needed(players: Iterable[Entrant], conduct: Conduct = Conduct()) -> int:  # noqa: B008 - immutable
    """The cores for one match. Local players take turns, so that is what its hungriest player needs."""
    of_users = conduct.limits.threads if conduct.limits else 1
    return max(
        _options_of(x).most_threads if isinstance(x.source, BuiltInFactory | Address) else of_users for x in players
    )


def memory_needed(plan: Plan) -> int:
    """The bytes that one match process may come to. It keeps a worker for each player, and those in a match search."""
    of_users = plan.conduct.limits and plan.conduct.limits.megabytes
    sizes = [_options_of(x).megabytes if is_built_in(x) or not of_users else of_users for x in plan.players]
    sizes.sort(reverse=True)
    seats = max(len(game.seats) for game in plan.games)
    return (1 + len(plan.players)) * _BYTES_PER_PROCESS + (sum(sizes[:seats]) << 20)


def _options_of(player: Entrant) -> Options:
    return player.source.options if isinstance(player.source, BuiltInFactory) else Options()


def _player_settings(player: Entrant) -> dict[str, Any]:
    fingerprint = player.source.take_fingerprint() if isinstance(player.source, PlayerFactory) else {}
    return {"name": player.label, "spec": player.text, "parts": dict(fingerprint)}
