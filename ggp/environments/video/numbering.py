"""The actions and the features of a video game."""

import itertools
from collections.abc import Iterable, Sequence

import numpy as np

from ggp.core.engine import Facts
from ggp.core.terms import Term
from ggp.environments.backend import Numbering, Observations, Stepping
from ggp.environments.video.legend import legend_of
from ggp.errors import UsageError
from ggp.vgdl.game import VideoGame, video_engine_of
from ggp.vgdl.layout import STATE_FORMAT, Status


class VideoNumbering(Numbering):
    """The features of a `Legend`. With planes, each of its gauges fills one."""

    dtype = np.dtype(np.float32)
    has_score = True

    def __init__(self, game: VideoGame, planes: bool) -> None:
        from ggp.environments.video.painting import Painter  # Not at the top: it loads kernels.

        legend = legend_of(game.description)
        level = game.description.level
        self._engine = video_engine_of(game)
        self._legend = legend
        self._grid = level.rows, level.columns
        self._names = (*(f"({name} ?x ?y)" for name in legend.maps), *legend.gauges)
        self.source = game.source
        self.moves = tuple(map(Term, legend.moves))
        self.planes = self._names if planes else ()
        feature_count = len(legend.maps) * level.rows * level.columns + len(legend.gauges)
        self.shape = (len(self._names), *self._grid) if planes else (feature_count,)
        self._painter = Painter(self._engine.machine, legend, self.shape)

    def features(self) -> tuple[Term, ...]:
        places = itertools.product(self._legend.maps, *map(range, self._grid))
        return (*(Term(f"({name} {x} {y})") for name, y, x in places), *map(Term, self._legend.gauges))

    def highest(self) -> Observations:
        legend = self._legend
        of_maps = [*[1.0] * len(legend.sprites), *(legend.most_health / full for full in legend.healths.values())]
        of_cells = np.repeat(of_maps, np.prod(self._grid))
        highest = np.ones(self.shape, self.dtype)
        highest.flat[: len(of_cells)] = of_cells
        return highest

    def observe(self, facts: Iterable[str]) -> Observations:
        store = np.frombuffer(bytearray(self._engine.bytes_of(frozenset(facts))), np.uint8)
        return np.asarray(self._painter.observe(store, np.zeros(1, np.int64))[0])

    def facts_shown_by(self, observation: Observations) -> Facts:
        raise UsageError("an observation of a video game does not tell the state, which has speeds and timers too")

    def score(self, facts: Facts) -> int:
        return int(np.frombuffer(self._engine.bytes_of(facts), Status.dtype, count=1)["score"][0])

    def all_numbered(self) -> list[Sequence[object]]:
        return [self.moves, self._names, self.shape, [STATE_FORMAT]]

    def stepping(self) -> Stepping:
        from ggp.environments.video.stepping import VideoStepping  # Not at the top: it loads kernels.

        return VideoStepping(self._engine, self.moves, self._painter)
