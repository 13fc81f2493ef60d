"""`tournament.json`: what a folder says of its tournament, and whether a plan may resume or grow it."""

import dataclasses
import json
import uuid
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from gamemaster.matches.seeds import checked_seed, derived_seed
from gamemaster.stats.sprt import Sprt
from gamemaster.tournaments.formats.competition import KNOCKOUT, ROUND_ROBIN, SWISS, Competition, Leg
from gamemaster.tournaments.formats.knockout import Knockout
from gamemaster.tournaments.formats.swiss import Swiss
from gamemaster.tournaments.identities import PlayerEntry, change_between
from gamemaster.tournaments.plan import CLOCK_SETTINGS, Plan, Stage
from gamemaster.tournaments.schedule import Schedule
from ggp import RecordError, UsageError
from ggp.hosting.fingerprints import EVALUATION_FILE, OWN_FILE
from ggp.players.registry import BUILT_IN
from ggp.records.files import refuse_newer_format, write_file
from ggp.runtime.settings import decode, fields_of
from ggp.wording import printable

FORMAT = 3
MANIFEST = "tournament.json"

_FIXED_SETTINGS = (
    "scramble",
    "gauntlet",
    "sprt",
    "openings",
    "debug",
    "format",
    "seeding",
    "forfeit_after",
    "memory",
    "threads",
)
_COMPETITIONS: dict[str, type[Competition]] = {SWISS: Swiss, KNOCKOUT: Knockout}
_OPTIONAL: dict[str, list[Any]] = {"legs": [], "withdrawn": [], "replaying": []}


class Amendments(NamedTuple):
    """What a user allows, or asks for, beyond playing the matches that a folder lacks."""

    accept_changes: bool = False
    withdraw: tuple[str, ...] = ()
    replace: tuple[str, ...] = ()


class Manifest(NamedTuple):
    """The content of the file."""

    id: str
    seed: int
    matches: int
    matches_per_round: int
    settings: dict[str, Any]
    stages: list[Stage]
    matches_by_stage: list[int]
    """How many matches there were in all after each stage."""
    changes: list[str]
    """The changes to its players that were accepted on the way."""
    legs: list[Leg]
    """The pairings of a Swiss tournament or a knock-out, as far as they have been drawn."""
    withdrawn: list[str]
    replaying: list[str]
    """The players that have been replaced since the tournament was last complete."""

    @property
    def sprt(self) -> Sprt | None:
        return Sprt(**self.settings["sprt"]) if self.settings["sprt"] else None

    @property
    def players(self) -> list[str]:
        return [player["name"] for player in self.settings["players"]]

    @property
    def seeds(self) -> list[str]:
        """The players, with the favourite first. Those that no earlier tournament has ranked follow by lot."""
        seeding = self.settings.get("seeding") or []
        others = (player for player in self.players if player not in seeding)
        return [*seeding, *sorted(others, key=lambda player: derived_seed(self.seed, f"lot {player}"))]

    @property
    def competition(self) -> Competition | None:
        """The Swiss tournament or the knock-out, if it is one."""
        kind = _COMPETITIONS.get(self.settings.get("format") or "")
        games = len(self.settings["games"])
        return kind(self.seeds, self.settings["rounds"], games, self.legs, self.withdrawn) if kind else None

    def with_legs(self, legs: list[Leg]) -> "Manifest":
        """The manifest with other legs, and with as many matches as those make sure."""
        drawn = self._replace(legs=legs)
        competition = drawn.competition
        return drawn._replace(matches=competition.matches) if competition else self


def read_manifest(folder: Path) -> Manifest | None:
    """A folder's manifest, if it has one."""
    path = folder / MANIFEST
    try:
        content = _OPTIONAL | json.loads(path.read_bytes())
        refuse_newer_format(path, content["format"], FORMAT)
        if content["format"] == 1:
            content = _from_format_1(content)
        if content["format"] <= 2:
            content = _from_format_2(content)
        content["settings"]["players"] = list(map(_with_parts, content["settings"]["players"]))
        manifest = decode(Manifest, {key: content[key] for key in fields_of(Manifest)})
        _check(manifest)
    except FileNotFoundError:
        return None
    except OSError as failure:
        raise RecordError(f"cannot read {path}: {failure.strerror}") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise RecordError(f"{path} is damaged") from None
    return manifest


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """Replace a folder's manifest, in one step."""
    write_file(folder / MANIFEST, json.dumps({"format": FORMAT, **manifest._asdict()}, indent=1, default=vars).encode())


def new_manifest(plan: Plan, seed: int | None) -> Manifest:
    """The manifest of a tournament that begins."""
    return _manifest(f"cup.{uuid.uuid4().hex[:10]}", checked_seed(seed), plan, [plan.stage()], [], [])


def continued(old: Manifest, plan: Plan, seed: int | None, last_played: int, amendments: Amendments) -> Manifest:
    """The manifest with which a plan goes on in a folder. Raises `UsageError` with the reasons why it cannot.

    Growth of which no match has been played is forgotten, so that a mistake in it can simply be corrected.
    """
    stages_begun = len(old.stages) if old.withdrawn else 1 + sum(x < last_played for x in old.matches_by_stage[:-1])
    stages = old.stages[:stages_begun]
    settings = plan.settings()
    conflicts = list(_conflicts(old.settings, stages[-1], settings, plan.stage()))
    if seed not in (None, old.seed):
        conflicts.append(f"seed was {old.seed}, and is now {seed}")
    players = _pairs(old.settings, settings, "players", stages[-1])
    changes = [
        x for before, now in players if now["name"] not in amendments.replace and (x := change_between(before, now))
    ]
    if conflicts or (changes and not amendments.accept_changes):
        raise UsageError(
            _refusal(conflicts, changes, is_one_gone=not set(stages[-1].players) <= set(plan.stage().players))
        )
    if _has_grown(stages[-1], plan.stage()):
        as_of_format_2 = dataclasses.replace(plan.stage(), keeps_secrets=False)
        stages.append(as_of_format_2 if as_of_format_2 in old.stages else plan.stage())
    if stages == old.stages and not changes and not amendments.replace and list(plan.withdrawn) == old.withdrawn:
        return old
    noted = [f"{change}, after match {last_played:,}" for change in changes]
    manifest = _manifest(old.id, old.seed, plan, stages, old.changes + noted, old.legs)
    return manifest._replace(replaying=list(dict.fromkeys([*old.replaying, *amendments.replace])))


def _refusal(conflicts: list[str], changes: list[str], is_one_gone: bool) -> str:
    reasons = printable("; ".join(conflicts + changes), 2000)
    ways = ["choose another folder"]
    if is_one_gone:
        ways.append("add --withdraw NAME to take a player out")
    if not conflicts:
        ways += [
            "add --replace NAME to play its matches again",
            "add --accept-changes to mix the old results with the new",
        ]
    return f"it holds a tournament with other settings ({reasons}): {', or '.join(ways)}"


def _manifest(
    identity: str, seed: int, plan: Plan, stages: list[Stage], changes: list[str], legs: list[Leg]
) -> Manifest:
    schedule = Schedule(plan, stages) if plan.format == ROUND_ROBIN else None
    manifest = Manifest(
        id=identity,
        seed=seed,
        matches=schedule.matches - schedule.matches_of_the_withdrawn if schedule else 0,
        matches_per_round=schedule.matches_per_round if schedule else 0,
        settings=plan.settings(),
        stages=stages,
        matches_by_stage=schedule.matches_by_stage if schedule else [0] * len(stages),
        changes=changes,
        legs=[],
        withdrawn=list(plan.withdrawn),
        replaying=[],
    )
    return manifest.with_legs(legs)


def _from_format_1(content: dict[str, Any]) -> dict[str, Any]:
    settings = content["settings"]
    games = [game["name"] for game in settings["games"]]
    players = [player["name"] for player in settings["players"]]
    challengers = players[:1] if settings["gauntlet"] else []
    stage = Stage(games, players, challengers, settings["rounds"], shares_deals=False)
    return {**content, "stages": [vars(stage)], "matches_by_stage": [content["matches"]], "changes": []}


def _from_format_2(content: dict[str, Any]) -> dict[str, Any]:
    return {**content, "stages": [{**stage, "keeps_secrets": False} for stage in content["stages"]]}


def _with_parts(player: PlayerEntry) -> PlayerEntry:
    """A stored player with a whole fingerprint. Older folders keep the hash of one file apart, as `code_hash`."""
    entry = dict(player)
    parts = dict(entry.get("parts") or {})
    code_hash = entry.pop("code_hash", None)
    if code_hash and str(entry.get("spec")).partition(":")[0].lower() in BUILT_IN:
        parts[EVALUATION_FILE] = code_hash
    elif code_hash and not parts:
        parts[OWN_FILE] = code_hash
    return {**entry, "parts": parts}


def _check(manifest: Manifest) -> None:
    games = {game["name"] for game in manifest.settings["games"]}
    is_whole = 0 < len(manifest.stages) == len(manifest.matches_by_stage) and all(
        games.issuperset(stage.games) and set(manifest.players).issuperset(stage.players) for stage in manifest.stages
    )
    named = [*manifest.withdrawn, *manifest.seeds, *(player for leg in manifest.legs for player in leg.players)]
    is_whole &= set(manifest.players).issuperset(named) and all(len(x) == 2 for leg in manifest.legs for x in leg.pairs)
    if not is_whole or (manifest.sprt and len(manifest.players) != 2):
        raise ValueError


def _has_grown(old: Stage, new: Stage) -> bool:
    return (len(new.games), len(new.players), new.rounds) != (len(old.games), len(old.players), old.rounds)


def _conflicts(stored: Mapping[str, Any], old: Stage, given: Mapping[str, Any], new: Stage) -> Iterator[str]:
    """The ways in which a plan does not continue a stored tournament, which can only grow."""
    for key, names, new_names in (("games", old.games, new.games), ("players", old.players, new.players)):
        missing = [name for name in names if name not in new_names]
        if missing:
            yield f"the {key} were {', '.join(names)}, and now lack {', '.join(missing)}"
        elif stored.get("format") and len(new_names) > len(names):
            yield f"its draw has been made, so no {key} can be added"
    if new.rounds < old.rounds or (new.rounds > old.rounds and stored.get("format") == KNOCKOUT):
        yield f"rounds was {old.rounds}, and is now {new.rounds}"
    clocks_in_use = [key for key in CLOCK_SETTINGS if stored.get(key) and given[key]]
    for key in (*clocks_in_use, *_FIXED_SETTINGS):
        if stored.get(key) != given[key]:
            yield f"{key} was {json.dumps(stored.get(key))}, and is now {json.dumps(given[key])}"
    if stored.get("gauntlet") or stored.get("sprt"):
        if old.players[0] != new.players[0]:
            yield f"the first player was {old.players[0]}, and is now {new.players[0]}"
    elif any((name in old.challengers) != (name in new.challengers) for name in old.players if name in new.players):
        yield "the players that are swept have changed"
    for before, now in _pairs(stored, given, "games", old):
        if before != now:
            yield f"the rules of {now['name']} have changed"


def _pairs(stored: Mapping[str, Any], given: Mapping[str, Any], key: str, stage: Stage) -> Iterator[tuple[Any, Any]]:
    """The games or players of a stage, as they were and as they are."""
    now = {entry["name"]: entry for entry in given[key] if entry["name"] in getattr(stage, key)}
    return ((entry, now[entry["name"]]) for entry in stored[key] if entry["name"] in now)
