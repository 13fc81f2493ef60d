"""Everything that is wrong with a video game, and what random play sees of it."""

import random
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from ggp.core.game import State, legal_moves
from ggp.core.source import TOP, Problem, Source, error, warning
from ggp.errors import LimitError
from ggp.runtime.limit import Limit
from ggp.vgdl.game import VideoGame
from ggp.vgdl.reading.reader import problems_in
from ggp.vgdl.source import VgdlSource

_MOST_PLAYOUTS = 1000
_OVERTIME_SECONDS = 10  # For a playout that has begun. To drop it would favour short games.


class VideoProfile(NamedTuple):
    """What random play has seen of a level. Its figures are of the playouts that have ended, if any has."""

    playouts: int
    cut_off: int
    """The playouts that have passed the limit of sprites."""
    win_share: float | None = None
    min_depth: int | None = None
    mean_depth: float | None = None
    max_depth: int | None = None
    min_score: int | None = None
    mean_score: float | None = None
    max_score: int | None = None


class VideoVerdict(NamedTuple):
    """The problems of a video game, each with its file. If it can be played, also its first level with its profile."""

    problems: list[tuple[Source, Problem]]
    game: VideoGame | None = None
    profile: VideoProfile | None = None

    @property
    def ok(self) -> bool:
        return not any(problem.severity == "error" for _, problem in self.problems)


def check_video_game(levels: Sequence[VgdlSource], *, strict: bool = False, seconds: float = 2.0) -> VideoVerdict:
    """Read some levels of a game, and play the first at random. With `strict`, every warning is an error."""
    verdict = VideoVerdict(list(dict.fromkeys(found for level in levels for found in problems_in(level))))
    if verdict.ok:
        verdict = _played(levels[0], verdict.problems, seconds)
    if strict:
        return verdict._replace(problems=[(file, x._replace(severity="error")) for file, x in verdict.problems])
    return verdict


def _played(source: VgdlSource, problems: list[tuple[Source, Problem]], seconds: float) -> VideoVerdict:
    try:
        game = VideoGame(source)
    except LimitError as failure:
        return VideoVerdict([*problems, (source.rules, error(TOP, str(failure)))])
    rng = random.Random(0)
    limit = Limit.of(seconds)
    overtime = Limit.of(seconds + _OVERTIME_SECONDS)
    endings = list[State]()
    overflows = list[Problem]()
    while len(endings) + len(overflows) < _MOST_PLAYOUTS and not limit.is_up:
        try:
            endings += filter(None, [_random_ending(game, rng, overtime)])
        except LimitError as failure:
            overflows.append(warning(TOP, f"in random play {failure}, and such a match has no result"))
    in_play = [(source.rules, problem) for problem in overflows[:1]]
    return VideoVerdict(problems + in_play, game, _profile(game, endings, len(overflows)))


def _random_ending(game: VideoGame, rng: random.Random, limit: Limit) -> State | None:
    state = game.initial
    while not game.is_terminal(state):
        if limit.is_up:
            return None
        state = game.next(state, list(map(rng.choice, legal_moves(game, state))))
    return state


def _profile(game: VideoGame, endings: Sequence[State], cut_off: int) -> VideoProfile:
    sights = list(map(game.observe, endings))
    if not sights:
        return VideoProfile(playouts=cut_off, cut_off=cut_off)
    ticks = [sight.tick for sight in sights]
    scores = [sight.score for sight in sights]
    return VideoProfile(
        playouts=len(sights) + cut_off,
        cut_off=cut_off,
        win_share=statistics.fmean(sight.won for sight in sights),
        min_depth=min(ticks),
        mean_depth=statistics.fmean(ticks),
        max_depth=max(ticks),
        min_score=min(scores),
        mean_score=statistics.fmean(scores),
        max_score=max(scores),
    )
