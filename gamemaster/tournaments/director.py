"""Running a tournament: handing out the matches that are missing, and saving each as it ends."""

import contextlib
import itertools
import logging
import queue
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from pathlib import Path

from gamemaster.matches.fixture import Fixture, remote_addresses
from gamemaster.reports.results import result_of
from gamemaster.tournaments.folder import TournamentFolder, claim
from gamemaster.tournaments.plan import Plan, cores_needed, memory_needed
from gamemaster.tournaments.pools import LocalPool, Pool
from gamemaster.tournaments.schedule import Schedule
from gamemaster.tournaments.scoreboard import Scoreboard
from ggp import UsageError
from ggp.internal import MatchRecord, counted, usable_cores, usable_memory

_LOOK_AHEAD = 256  # How far down the schedule to look for a match whose remote players are free.
_TICK_SECONDS = 0.25


def run_tournament(
    plan: Plan,
    out: Path,
    *,
    seed: int | None,
    workers: int | None,
    scheduler: str | None,
    on_progress: Callable[[Scoreboard], None],
) -> Scoreboard:
    if workers is not None and (type(workers) is not int or workers < 1):
        raise UsageError(f"workers must be a whole number from 1, not {workers!r}")
    schedule = Schedule(plan)
    with claim(out, schedule, seed) as folder:
        manifest, scoreboard = folder.manifest, Scoreboard(folder.manifest)
        for fixture in schedule.fixtures(manifest.id, manifest.seed) if folder.has_records else ():
            if result := folder.finished(fixture):
                scoreboard.add(result)
        played = {result.number for result in scoreboard.results}
        if len(played) < manifest.matches and not scoreboard.is_decided:
            numbered = enumerate(schedule.fixtures(manifest.id, manifest.seed), 1)
            missing = (fixture for number, fixture in numbered if number not in played)
            with contextlib.closing(_new_pool(plan, manifest.id, workers, scheduler)) as pool:
                _Director(missing, pool, folder, scoreboard).run(on_progress)
    return scoreboard


def _new_pool(plan: Plan, tournament_id: str, workers: int | None, scheduler: str | None) -> Pool:
    if scheduler is not None:
        try:
            from gamemaster.tournaments.cluster import ClusterPool
        except ImportError:
            raise UsageError(
                "a scheduler needs Dask: install the extra `cluster`, or the package distributed"
            ) from None
        return ClusterPool(scheduler, tournament_id, workers)
    allowed = max(1, usable_cores() // cores_needed(plan.players))
    if workers and workers > allowed:
        at_once = counted(allowed, "match", "matches")
        logging.getLogger("ggp").warning("The cores allow %s at a time, and not %d.", at_once, workers)
    return LocalPool(min(workers or max(1, usable_memory() // memory_needed(plan)), allowed))


class _Director:
    def __init__(
        self, missing: Iterator[Fixture], pool: Pool, folder: TournamentFolder, scoreboard: Scoreboard
    ) -> None:
        self._missing = missing
        self._pool = pool
        self._folder = folder
        self._scoreboard = scoreboard
        self._waiting: deque[Fixture] = deque()
        self._running: dict[Future[MatchRecord], Fixture] = {}
        self._finished = queue.SimpleQueue[Future[MatchRecord]]()

    def run(self, on_progress: Callable[[Scoreboard], None]) -> None:
        while not self._scoreboard.is_decided and self._hand_out():
            on_progress(self._scoreboard)
            try:
                future = self._finished.get(timeout=_TICK_SECONDS)
            except queue.Empty:
                continue
            fixture, record = self._running.pop(future), future.result()
            self._folder.save(fixture, record)
            self._scoreboard.add(result_of(record))

    def _hand_out(self) -> bool:
        """Returns whether any match is still to be finished."""
        self._waiting.extend(itertools.islice(self._missing, _LOOK_AHEAD - len(self._waiting)))
        while len(self._running) < self._pool.capacity() and (fixture := self._next_playable()):
            self._waiting.remove(fixture)
            self._running[future := self._pool.submit(fixture)] = fixture
            future.add_done_callback(self._finished.put)
        return bool(self._running or self._waiting)

    def _next_playable(self) -> Fixture | None:
        booked = {address for fixture in self._running.values() for address in remote_addresses(fixture.players)}
        return next((x for x in self._waiting if booked.isdisjoint(remote_addresses(x.players))), None)
