"""Running a tournament: handing out the matches that are missing, and saving each as it ends."""

import contextlib
import functools
import itertools
import logging
import queue
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from pathlib import Path

from gamemaster.matches.fixture import Fixture, remote_addresses
from gamemaster.matches.referee import show_tracebacks
from gamemaster.reports.results import result_of
from gamemaster.tournaments.auditions import with_checked_entries
from gamemaster.tournaments.folder import TournamentFolder, claim
from gamemaster.tournaments.jobs import Done, Played
from gamemaster.tournaments.manifest import MANIFEST, Amendments
from gamemaster.tournaments.plan import Plan, cores_needed, memory_needed
from gamemaster.tournaments.pools import DebugPool, LocalPool, Pool
from gamemaster.tournaments.revision import begun, fixtures_of
from gamemaster.tournaments.schedule import check_plan, with_opening
from gamemaster.tournaments.scoreboard import Scoreboard
from ggp import UsageError
from ggp.hosting.tracebacks import SeenTracebacks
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
    amendments: Amendments,
    on_progress: Callable[[Scoreboard], None],
) -> Scoreboard:
    """Play what the folder `out` lacks of a plan."""
    if workers is not None and (type(workers) is not int or workers < 1):
        raise UsageError(f"workers must be a whole number from 1, not {workers!r}")
    if plan.debug and scheduler is not None:
        raise UsageError("debugging plays in this process, and so not on a scheduler")
    with contextlib.ExitStack() as stack:
        pool = functools.cache(lambda: stack.enter_context(contextlib.closing(_new_pool(plan, workers, scheduler))))
        checked = None
        if not (out / MANIFEST).exists():  # A plan that cannot be played makes no folder.
            check_plan(plan)
            checked = with_checked_entries(begun(None, plan, seed, amendments).plan, pool())
        folder = stack.enter_context(claim(out, plan, seed, amendments))
        check_plan(folder.plan)
        scoreboard = Scoreboard([folder.manifest])
        if folder.has_records:
            for result in filter(None, map(folder.finished, fixtures_of(folder.plan, folder.manifest))):
                scoreboard.add(result)
        if not (checked or scoreboard.is_over):
            checked = with_checked_entries(folder.plan, pool())
        folder.settle()
        if checked:
            _warn_of_rounded_clocks(checked)
            _Director(checked, pool(), folder, scoreboard).run(on_progress)
        if folder.manifest.replaying:
            folder.update(folder.manifest._replace(replaying=[]))
    return scoreboard


def _warn_of_rounded_clocks(plan: Plan) -> None:
    clocks = plan.clocks.for_match_of(plan.players)
    if clocks != plan.clocks:
        message = "The protocol has whole seconds only, so matches with a remote player get clocks of %d s and %d s."
        logging.getLogger("ggp").warning(message, clocks.start, clocks.play)


def _new_pool(plan: Plan, workers: int | None, scheduler: str | None) -> Pool:
    if plan.debug:
        return DebugPool()
    if scheduler is not None:
        from gamemaster.tournaments.cluster import ClusterPool  # Not at the top: it needs Dask.

        return ClusterPool(scheduler, workers)
    allowed = max(1, usable_cores() // cores_needed(plan.players, plan.conduct))
    if workers and workers > allowed:
        at_once = counted(allowed, "match", "matches")
        logging.getLogger("ggp").warning("The cores allow %s at a time, and not %d.", at_once, workers)
    wanted = workers or max(1, usable_memory() // memory_needed(plan))
    return LocalPool(min(wanted, allowed))


class _Director:
    """Keeps a pool busy with the missing matches, and files their records."""

    def __init__(self, plan: Plan, pool: Pool, folder: TournamentFolder, scoreboard: Scoreboard) -> None:
        self._plan = plan
        self._missing: Iterator[Fixture] = iter(())
        self._tracebacks = SeenTracebacks()
        self._pool = pool
        self._folder = folder
        self._scoreboard = scoreboard
        self._waiting: list[Fixture] = []
        self._running: dict[Future[Done], Fixture] = {}
        self._finished = queue.SimpleQueue[Future[Done]]()

    def run(self, on_progress: Callable[[Scoreboard], None]) -> None:
        """Play all that has been drawn, and draw what follows from it, until nothing does."""
        self._play_what_is_drawn(on_progress)
        while legs := self._scoreboard.next_legs():
            manifest = self._folder.manifest
            self._folder.update(manifest.with_legs([*manifest.legs, *legs]))
            self._scoreboard.follow(self._folder.manifest)
            self._play_what_is_drawn(on_progress)

    def _play_what_is_drawn(self, on_progress: Callable[[Scoreboard], None]) -> None:
        manifest = self._folder.manifest
        played = {result.number for result in [*self._scoreboard.results, *self._scoreboard.cut_off]}
        self._missing = (
            with_opening(self._plan, fixture, manifest.seed)
            for fixture in fixtures_of(self._plan, manifest)
            if fixture.placement and fixture.placement["number"] not in played
        )
        while not self._scoreboard.is_decided and self._hand_out():
            on_progress(self._scoreboard)
            with contextlib.suppress(queue.Empty):
                self._file(self._finished.get(timeout=_TICK_SECONDS))

    def _file(self, future: "Future[Done]") -> None:
        fixture = self._running.pop(future)
        played = future.result()
        assert isinstance(played, Played)
        self._folder.save(fixture, played)
        show_tracebacks(played.record, played.record.errors, self._tracebacks)
        self._scoreboard.add(result_of(played.record))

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
