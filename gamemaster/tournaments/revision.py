"""What a command makes of a folder: the plan that goes on there, and the matches that no longer count."""

import dataclasses
from collections.abc import Collection, Iterator
from typing import NamedTuple

from gamemaster.matches.fixture import Fixture
from gamemaster.tournaments.formats.competition import ROUND_ROBIN, SWISS, Leg
from gamemaster.tournaments.identities import change_between
from gamemaster.tournaments.manifest import Amendments, Manifest, continued, new_manifest
from gamemaster.tournaments.plan import Plan
from gamemaster.tournaments.schedule import Schedule, fixtures_of_legs
from ggp import UsageError
from ggp.hosting.factories import MissingFactory
from ggp.wording import printable, suggestion


class Revision(NamedTuple):
    """A tournament as it is to go on."""

    plan: Plan
    manifest: Manifest
    is_new: bool
    """Whether the manifest differs from the one on file."""
    superseded: Collection[int] = ()
    """The numbers of the matches whose records are to be set aside."""


def begun(old: Manifest | None, plan: Plan, seed: int | None, amendments: Amendments) -> Revision:
    """A tournament of which no match has been played. A player that withdraws from it has never entered."""
    _check_names(amendments, [*(player.label for player in plan.players), *(old.players if old else ())])
    plan = plan.with_only([player for player in plan.players if player.label not in amendments.withdraw])
    manifest = new_manifest(plan, seed)
    if old and old.settings == manifest.settings and seed in (None, old.seed):
        return Revision(plan, old, is_new=False)
    return Revision(plan, manifest, is_new=True)


def revised(old: Manifest, plan: Plan, seed: int | None, last_played: int, amendments: Amendments) -> Revision:
    """A tournament that is resumed, perhaps with more matches, or with players withdrawn or replaced."""
    _check_names(amendments, [*(player.label for player in plan.players), *old.players])
    gone = {*old.withdrawn, *amendments.withdraw} - set(amendments.replace)
    plan = plan.with_only(
        [player for player in plan.players if player.label in old.players or player.label not in gone]
    )
    plan = plan.without([entry for entry in old.settings["players"] if entry["name"] in gone])
    seeding = tuple(old.settings.get("seeding") or ())
    if [name for name in seeding if name not in gone] == [name for name in plan.seeding if name not in gone]:
        plan = dataclasses.replace(plan, seeding=seeding)
    replaced = tuple(name for name in amendments.replace if _is_yet_to_be_replaced(name, old, plan))
    if not amendments.accept_changes:
        _check_none_is_lost(old, plan)
    manifest = continued(old, plan, seed, last_played, amendments._replace(replace=replaced))
    is_round_robin = plan.format == ROUND_ROBIN
    # In the other formats, a withdrawn player's matches stay, since later pairings rest on them.
    leaving = {*replaced, *(plan.withdrawn if is_round_robin else ())}
    superseded = set()
    for fixture in _all_fixtures(plan, manifest) if leaving else ():
        if fixture.placement and any(player.label in leaving for player in fixture.players):
            superseded.add(fixture.placement["number"])
    if replaced and not is_round_robin:
        kept = manifest.with_legs(_legs_before_a_result_of(replaced, manifest))
        assert kept.competition and manifest.competition
        superseded.update(range(kept.competition.matches_drawn + 1, manifest.competition.matches_drawn + 1))
        manifest = kept
    return Revision(plan, manifest, manifest != old, superseded)


def fixtures_of(plan: Plan, manifest: Manifest) -> Iterator[Fixture]:
    """The matches that count, as far as they have been drawn, without their openings."""
    gone = plan.withdrawn if plan.format == ROUND_ROBIN else ()
    return (x for x in _all_fixtures(plan, manifest) if not any(player.label in gone for player in x.players))


def _all_fixtures(plan: Plan, manifest: Manifest) -> Iterator[Fixture]:
    if plan.format == ROUND_ROBIN:
        return Schedule(plan, manifest.stages).fixtures(manifest.id, manifest.seed)
    return fixtures_of_legs(plan, manifest.legs, manifest.id, manifest.seed)


def _legs_before_a_result_of(players: Collection[str], manifest: Manifest) -> list[Leg]:
    """The legs whose pairings owe nothing to these players' matches: up to the first in which one of them plays."""
    first = next((x for x in manifest.legs if any(player in pair for pair in x.pairs for player in players)), None)
    if first is None:
        return manifest.legs
    is_swiss = manifest.settings["format"] == SWISS
    return manifest.legs[: manifest.legs.index(first) + (1 if is_swiss else manifest.settings["rounds"])]


def _is_yet_to_be_replaced(name: str, old: Manifest, plan: Plan) -> bool:
    """False if this is the same command again, which has only to resume the matches of the new version."""
    before = next((entry for entry in old.settings["players"] if entry["name"] == name), None)
    now = next((entry for entry in plan.settings()["players"] if entry["name"] == name), None)
    if not now:
        raise UsageError(f"{printable(name)} is to be replaced, but is not among the players")
    return before is not None and (
        name not in old.replaying or name in old.withdrawn or bool(change_between(before, now))
    )


def _check_none_is_lost(old: Manifest, plan: Plan) -> None:
    """A player whose file has gone would otherwise only be said to have changed."""
    had_a_file = {entry["name"] for entry in old.settings["players"] if entry["parts"]} - set(plan.withdrawn)
    lost = [
        f"{player.label}: {player.source.cause}"
        for player in plan.players
        if player.label in had_a_file and isinstance(player.source, MissingFactory)
    ]
    if lost:
        raise UsageError(f"{printable('; '.join(lost), 2000)}. Bring it back, or add --withdraw NAME to take it out")


def _check_names(amendments: Amendments, known: list[str]) -> None:
    for name in (*amendments.withdraw, *amendments.replace):
        if name not in known:
            raise UsageError(f"the tournament has no player {printable(name)}{suggestion(name, known)}")
        if name in amendments.withdraw and name in amendments.replace:
            raise UsageError(f"{printable(name)} cannot be both withdrawn and replaced")
