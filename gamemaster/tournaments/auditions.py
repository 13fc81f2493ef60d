"""Checking all the entries before anything is played."""

import dataclasses
import logging
import time
from collections.abc import Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait

from gamemaster.tournaments.jobs import Audition, Done, Heard
from gamemaster.tournaments.plan import Plan
from gamemaster.tournaments.pools import Pool
from ggp import GGPError, PlayerError, UsageError
from ggp.hosting.factories import BuiltInFactory, MissingFactory
from ggp.wording import counted, printable

_TICK_SECONDS = 0.25
_SLOW_TO_CHECK = 5


def with_checked_entries(plan: Plan, pool: Pool) -> Plan:
    """The plan with the faulty entries marked as missing, if they may forfeit. Otherwise it raises all their faults."""
    faults = _faults(plan, pool)
    if faults and not plan.conduct.forfeit_missing:
        kind = PlayerError if any(isinstance(fault, PlayerError) for fault in faults.values()) else UsageError
        count = f"{len(faults):,} of {counted(len(plan.players), 'entry', 'entries')}"
        advice = "Mend them, or add --forfeit-missing to let them lose their matches."
        raise kind(f"{count} cannot play, so no match was begun:\n{_listed(faults)}\n{advice}")
    if faults:
        logging.getLogger("ggp").warning("These entries cannot play, and forfeit their matches:\n%s", _listed(faults))
    players = [
        dataclasses.replace(player, source=MissingFactory(str(faults[player.label])))
        if player.label in faults
        else player
        for player in plan.players
    ]
    return dataclasses.replace(plan, players=tuple(players))


def _faults(plan: Plan, pool: Pool) -> dict[str, GGPError]:
    """Why each of the faulty entries cannot play, in their order. A built-in player was checked as it was named."""
    entries = [player for player in plan.players if player.label not in plan.withdrawn]
    unknown = [player for player in entries if not isinstance(player.source, BuiltInFactory | MissingFactory)]
    if len(unknown) >= _SLOW_TO_CHECK:
        logging.getLogger("ggp").info("Checking %d entries.", len(unknown))
    heard: dict[str, Future[Done]] = {}
    for player in unknown:
        while len(running := [x for x in heard.values() if not x.done()]) >= pool.capacity():
            _await_any(running)
        heard[player.label] = pool.submit(Audition(f"the check of {player.label}", (player,), plan.conduct))
    while running := [x for x in heard.values() if not x.done()]:
        _await_any(running)
    faults: dict[str, GGPError] = {}
    for player in entries:
        outcome = heard[player.label].result() if player.label in heard else None
        if isinstance(player.source, MissingFactory):
            faults[player.label] = UsageError(player.source.cause)
        elif isinstance(outcome, Heard) and outcome.fault:
            faults[player.label] = outcome.fault
    return faults


def _await_any(running: list["Future[Done]"]) -> None:
    """Wait briefly, so that Ctrl-C is heard on Windows too. A cluster may have no worker yet."""
    if running:
        wait(running, _TICK_SECONDS, FIRST_COMPLETED)
    else:
        time.sleep(_TICK_SECONDS)


def _listed(faults: Mapping[str, GGPError]) -> str:
    return "\n".join(f"  {printable(label)}: {printable(str(fault), 1000)}" for label, fault in faults.items())
