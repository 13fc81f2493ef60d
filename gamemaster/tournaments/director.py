"""Running a tournament: handing out the matches that are missing, and saving each as it ends."""

import contextlib
import itertools
import logging
import queue
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from pathlib import Path

from gamemaster.matches.fixture import Fixture, remote_addresses
from gamemaster.matches.referee import show_tracebacks
from gamemaster.reports.results import result_of
from gamemaster.tournaments.folder import TournamentFolder, claim
from gamemaster.tournaments.plan import Plan, cores_needed, memory_needed
from gamemaster.tournaments.pools import DebugPool, LocalPool, Pool
from gamemaster.tournaments.schedule import Schedule
from gamemaster.tournaments.scoreboard import Scoreboard
from ggp import UsageError
from ggp.hosting.tracebacks import SeenTracebacks
from ggp.records.record import MatchRecord
from ggp.runtime.quotas import usable_cores, usable_memory
from ggp.wording import counted

_LOOK_AHEAD = 256  # How far down the schedule to look for a match whose remote players are free.
_TICK_SECONDS = 0.25


def run_tournament(
    plan: Plan,
    out: Path,
    *,
    seed: int | None,
    workers: int | None,
    scheduler: str | None,
    accept_changes: bool,
    on_progress: Callable[[Scoreboard], None],
) -> Scoreboard:
    """Play what the folder `out` lacks of a plan."""
    if workers is not None and (type(workers) is not int or workers < 1):
        raise UsageError(f"workers must be a whole number from 1, not {workers!r}")
    if plan.debug and scheduler is not None:
        raise UsageError("debugging plays in this process, and so not on a scheduler")
    Schedule(plan, [plan.stage()])  # A plan that cannot be played makes no folder.
    with claim(out, plan, seed, accept_changes) as folder:
        manifest = folder.manifest
        scoreboard = Scoreboard([manifest])
        schedule = Schedule(plan, manifest.stages)
        if folder.has_records:
            for result in filter(None, map(folder.finished, schedule.fixtures(manifest.id, manifest.seed))):
                scoreboard.add(result)
        played = {result.number for result in [*scoreboard.results, *scoreboard.cut_off]}
        if len(played) < manifest.matches and not scoreboard.is_decided:
            missing = (
                schedule.with_opening(fixture, manifest.seed)
                for fixture in schedule.fixtures(manifest.id, manifest.seed)
                if fixture.placement and fixture.placement["number"] not in played
            )
            with contextlib.closing(_new_pool(plan, workers, scheduler)) as pool:
                _Director(missing, pool, folder, scoreboard).run(on_progress)
    return scoreboard


def _new_pool(plan: Plan, workers: int | None, scheduler: str | None) -> Pool:
    if plan.debug:
        return DebugPool()
    if scheduler is not None:
        from gamemaster.tournaments.cluster import ClusterPool  # Not at the top: it needs Dask.

        return ClusterPool(scheduler, workers)
    allowed = max(1, usable_cores() // cores_needed(plan.players))
    if workers and workers > allowed:
        at_once = counted(allowed, "match", "matches")
        logging.getLogger("ggp").warning("The cores allow %s at a time, and not %d.", at_once, workers)
    wanted = workers or max(1, usable_memory() // memory_needed(plan))
    return LocalPool(min(wanted, allowed))


class _Director:
    """Keeps a pool busy with the missing matches, and files their records."""

    def __init__(
        self, missing: Iterator[Fixture], pool: Pool, folder: TournamentFolder, scoreboard: Scoreboard
    ) -> None:
        self._missing = missing
        self._tracebacks = SeenTracebacks()
        self._pool = pool
        self._folder = folder
        self._scoreboard = scoreboard
        self._waiting: list[Fixture] = []
        self._running: dict[Future[MatchRecord], Fixture] = {}
        self._finished = queue.SimpleQueue[Future[MatchRecord]]()

    def run(self, on_progress: Callable[[Scoreboard], None]) -> None:
        while not self._scoreboard.is_decided and self._hand_out():
            on_progress(self._scoreboard)
            try:
                future = self._finished.get(timeout=_TICK_SECONDS)
            except queue.Empty:
                continue
            fixture = self._running.pop(future)
            record = future.result()
            self._folder.save(fixture, record)
            show_tracebacks(record, record.errors, self._tracebacks)
            self._scoreboard.add(result_of(record))

    def _hand_out(self) -> bool:
        """Fill the pool with matches, and return whether any match is still to be finished."""
        while len(self._running) < self._pool.capacity() and (fixture := self._next_playable()):
            future = self._pool.submit(fixture)
            self._running[future] = fixture
            future.add_done_callback(self._finished.put)
        return bool(self._running) or self._has_waiting(1)

    def _next_playable(self) -> Fixture | None:
        """Take the first waiting match whose remote players are free."""
        booked = {address for fixture in self._running.values() for address in remote_addresses(fixture.players)}
        for place in range(_LOOK_AHEAD):
            if self._has_waiting(place + 1) and booked.isdisjoint(remote_addresses(self._waiting[place].players)):
                return self._waiting.pop(place)
        return None

    def _has_waiting(self, count: int) -> bool:
        """Whether so many matches wait. They leave the schedule only as needed, since openings take time to draw."""
        self._waiting += itertools.islice(self._missing, max(0, count - len(self._waiting)))
        return len(self._waiting) >= count
