"""A match that is yet to be played, and whether it can be."""

import functools
import hashlib
import math
import os
import socket
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from gamemaster.matches.openings import Opening
from gamemaster.matches.seeds import derived_seed, is_built_in
from ggp import Game, UsageError
from ggp.core.game import engine_of, traits_of
from ggp.core.traits import CHANCE, seats_among
from ggp.gdl.rulesheet import Rulesheet
from ggp.hosting.confinement import Limits
from ggp.hosting.factories import BuiltInFactory
from ggp.hosting.spec import Address, Entrant
from ggp.library import find_source
from ggp.players.builtin import BuiltIn
from ggp.players.registry import HUMAN
from ggp.protocol.messages import MAX_CLOCK_SECONDS, with_opening
from ggp.reasoner.game import rules_if_any
from ggp.reasoner.packing import PackedGame, pack_game, unpack_game
from ggp.records.record import MatchRecord, Placement
from ggp.vgdl.game import VideoGame
from ggp.vgdl.source import VgdlSource, is_vgdl, needs_gdl
from ggp.wording import counted, printable

GameLike = str | os.PathLike[str] | Game


@dataclass(frozen=True)
class GameRules:
    """A game in a form that can go to any process or machine."""

    name: str
    packed: PackedGame
    digest: str
    seats: tuple[str, ...]
    """The roles that take a player: all but chance."""
    has_hidden_information: bool = False

    @property
    def text(self) -> str:
        """The rules in GDL, or those of a video game with its level. Empty if the game has no text."""
        return self.packed if isinstance(self.packed, str) else ""

    @functools.cached_property
    def is_video(self) -> bool:
        return is_vgdl(self.text)

    def load(self) -> Game:
        """The game, on the prover if it is written in GDL."""
        return unpack_game(self.packed, f"{self.name}.kif")


@dataclass(frozen=True)
class Clocks:
    """The start clock and the play clock, in seconds."""

    start: float
    play: float

    def __post_init__(self) -> None:
        for name, seconds in (("start", self.start), ("play", self.play)):
            if not isinstance(seconds, int | float) or not 0 < seconds <= MAX_CLOCK_SECONDS:
                raise UsageError(
                    f"the {name} clock must be above 0 and at most {MAX_CLOCK_SECONDS:,.0f} s, not {seconds!r}"
                )

    def check_for(self, players: Iterable[Entrant]) -> None:
        if any(isinstance(player.source, Address) for player in players) and (self.start % 1 or self.play % 1):
            raise UsageError("the protocol has clocks in whole seconds only, so a remote player cannot get a fraction")

    def for_match_of(self, players: Iterable[Entrant]) -> "Clocks":
        """These clocks, rounded up to the protocol's whole seconds if a player is remote."""
        has_remote = any(isinstance(player.source, Address) for player in players)
        return Clocks(math.ceil(self.start), math.ceil(self.play)) if has_remote else self

    def but_for(self, start: float | None, play: float | None) -> "Clocks":
        """These clocks, with those that a user has given in their place."""
        return Clocks(self.start if start is None else start, self.play if play is None else play)


USUAL_CLOCKS = Clocks(10, 5)
VIDEO_CLOCKS = Clocks(1, 0.04)
"""Those of the GVG-AI competition."""


class Conduct(NamedTuple):
    """What a competition asks of its entries."""

    limits: Limits | None = None
    """With limits, each user's player runs in its own folder, has a log, and is paused between its moves."""
    forfeit_after: int | None = None
    """The number of errors that loses a match."""
    forfeit_missing: bool = False
    """Whether a player that cannot be created loses, in place of stopping everything."""


@dataclass(frozen=True)
class Fixture:
    """All that decides one match. It can go to any process or machine."""

    id: str
    game: GameRules
    players: tuple[Entrant, ...]
    """A player for each seat."""
    clocks: Clocks
    seed: int
    scramble_seed: int | None
    placement: Placement | None = None
    opening: Opening = ()
    keeps_secrets: bool = True
    """Whether users' players get seeds of their own. In a folder of format 1 or 2 all draw from the match's."""
    conduct: Conduct = Conduct()  # noqa: RUF009 - immutable

    def seed_for(self, player: Entrant, role: int) -> int:
        """What the player of a role draws from. A generator's state gives its seed away, so a user's gets another."""
        if is_built_in(player) or not self.keeps_secrets:
            return self.seed
        return derived_seed(self.seed, f"player {role}")

    def new_record(self, roles: Sequence[str]) -> MatchRecord:
        """The record as it is before the first move. `roles` includes chance."""
        entrants = dict(zip(seats_among(roles), self.players, strict=True))
        return MatchRecord(
            id=with_opening(self.id, len(self.opening)),
            game=self.game.name,
            roles=list(map(str, roles)),
            players=[entrants[seat].label if seat in entrants else "chance" for seat in range(len(roles))],
            player_specs=[entrants[seat].text if seat in entrants else "" for seat in range(len(roles))],
            goals=[0] * len(roles),
            choices=[0] * len(roles),
            replaced=[0] * len(roles),
            startclock=self.clocks.start,
            playclock=self.clocks.play,
            seed=self.seed,
            scramble_seed=self.scramble_seed,
            tournament=self.placement,
            rules_hash=self.game.digest,
            rules=self.game.text,
        )


def read_game(game: GameLike) -> GameRules:
    """The rules of a game that is given by name, by path, or loaded."""
    if not isinstance(game, Game):
        source = find_source(game)
        if not isinstance(source, VgdlSource):
            return _from_sheet(Rulesheet.read_and_warn(source, stacklevel=4))
        game = VideoGame.read_and_warn(source, stacklevel=4)
    if isinstance(game, VideoGame):
        return GameRules(game.name, game.source.text, game.source.digest, _seats(game.roles))
    sheet = rules_if_any(game)
    return _from_sheet(sheet) if sheet else _from_engine(game)


def _from_sheet(sheet: Rulesheet) -> GameRules:
    name = Path(sheet.source.name).stem
    return GameRules(name, sheet.kif, sheet.digest, _seats(sheet.roles), sheet.has_hidden_information)


def _from_engine(game: Game) -> GameRules:
    """A game that has no rules to hash, and is known by its name, its engine's class, its roles and its start."""
    engine = engine_of(game)
    identity = [game.name, type(engine).__qualname__, *game.roles, *sorted(engine.initial)]
    digest = hashlib.sha256("\n".join(identity).encode()).hexdigest()
    return GameRules(game.name, pack_game(game), digest, _seats(game.roles), engine.traits.has_hidden_information)


def _seats(roles: Sequence[str]) -> tuple[str, ...]:
    return tuple(str(role) for role in roles if role != CHANCE)


def check_seating(game: GameRules, players: Sequence[Entrant]) -> None:
    """Raise `UsageError` unless these players can sit at this game together."""
    if len(players) != len(game.seats):
        wanted = f"{counted(len(game.seats), 'player')} ({printable(', '.join(game.seats))})"
        raise UsageError(f"{game.name} takes {wanted}, not {len(players)}")
    addresses = remote_addresses(players)
    if addresses and game.is_video:
        raise needs_gdl("a remote player", game.name)
    if game.is_video and any(isinstance(x.source, BuiltInFactory) and x.source.evaluation for x in players):
        raise needs_gdl("an evaluation file", game.name)
    if addresses and isinstance(game.packed, bytes):
        raise UsageError(f"a remote player is sent the rules in GDL, and {game.name} has none")
    twice = [address for address in addresses if addresses.count(address) > 1]
    if twice:
        raise UsageError(f"{twice[0]} plays one match at a time, so it cannot take two seats")


def check_for_scrambling(game: GameRules) -> None:
    """Raise `UsageError` unless the game has rules in GDL to disguise."""
    if game.is_video:
        raise needs_gdl("scrambling", game.name)
    if isinstance(game.packed, bytes):
        raise UsageError(f"only rules in GDL can be scrambled, and {game.name} has none")


def check_for_openings(game: Game, players: Iterable[Entrant]) -> None:
    """Raise `UsageError` if a player could not be told of its own moves in an opening."""
    for player in players if traits_of(game).has_hidden_information else ():
        if isinstance(player.source, Address) and player.source.speaks_older_form:
            raise UsageError(f"the older form of GDL-II cannot tell {player.source} of its moves in an opening")


def remote_addresses(players: Iterable[Entrant]) -> list[Address]:
    """The remote players' addresses, in a form in which two names for one machine compare equal."""
    return [_resolved(player.source) for player in players if isinstance(player.source, Address)]


@functools.cache
def _resolved(address: Address) -> Address:
    try:
        return Address(socket.gethostbyname(address.host), address.port)
    except (OSError, UnicodeError):
        return Address(address.host.lower(), address.port)


@dataclass(frozen=True, kw_only=True)
class _Present(BuiltInFactory):
    player: BuiltIn

    def create(self) -> BuiltIn:
        return self.player


def seated(label: str, player: BuiltIn) -> Entrant:
    """A person as an entrant, through the player object that asks them."""
    return Entrant(label, HUMAN, _Present(HUMAN, "", player=player))
