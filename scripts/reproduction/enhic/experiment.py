"""Playing the matches that are still missing."""

import gc
import sys
import time
from collections.abc import Sequence

from ggp.vgdl.game import VideoGame
from reproduction.enhic import referee
from reproduction.enhic.design import Design, Match
from reproduction.enhic.logbook import Logbook

_WARM_UP_SECONDS = 0.05


def play_missing(design: Design, logbook: Logbook, minutes: float) -> None:
    """No match is begun after so many minutes."""
    end = time.perf_counter() + 60 * minutes
    missing = [match for match in design.matches() if not logbook.result_of(match)]
    if minutes:
        _warm_up(design, missing)
    for number, match in enumerate(missing, 1):
        if time.perf_counter() >= end:
            break
        result = referee.play(match, VideoGame(design.source_of(match.trial)))
        logbook.add(match, result)
        gc.collect()  # Now, and not on a player's clock.
        told = f"{result.ending} at tick {result.ticks} with a score of {result.score}"
        print(
            f"{number}/{len(missing)} {match.trial.game}_lvl{match.trial.level} {match.player}: {told}", file=sys.stderr
        )


def _warm_up(design: Design, matches: Sequence[Match]) -> None:
    """Load the kernels of each kind of player before any clock runs."""
    for match in {match.player.partition(":")[0]: match for match in matches}.values():
        referee.start(match.player, VideoGame(design.source_of(match.trial)), 0, _WARM_UP_SECONDS).stop()
    gc.collect()
    gc.freeze()  # Numba's objects would make a full collection take longer than a move.
