"""Self-play on a Dask cluster. Each order carries the latest weights, so any worker can take any of them."""

import contextlib
import functools
import math
import pickle
import time
from typing import Any, NamedTuple

import numpy as np

from ggp.core.engine import Engine, Tactics
from ggp.evaluation.network.design import Weights
from ggp.learning.trainer import Lesson
from ggp.learning.troupe import Performer, Stage, Troupe
from ggp.runtime.cluster import Cluster, Parcel
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.mcts.planting import TreeParts

_ORDERS_A_THREAD = 3  # The others wait, so that a worker plays on while its last samples are learnt.
_LEAST_ORDER_SECONDS = 0.3
_FETCH_SECONDS = 5.0
_POLL_SECONDS = 0.01


class _Order(NamedTuple):
    teacher: bytes
    weights: Weights
    samples: float
    leaves: int
    seed: int


class ClusterTroupe(Troupe):
    """A performer on each thread of each worker. A worker that is lost takes only its unfinished games with it."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._running: list[Any] = []
        self._packed: tuple[TreeParts, bytes] | None = None

    def start(self, stage: Stage, rng: np.random.Generator) -> None:
        self._weights = stage.network.weights
        self._rng = rng
        self._cluster.install(Parcel(pickle.dumps(stage)))

    def play(self, samples: float, leaves: int, limit: Limit) -> list[Lesson]:
        while not limit.is_up:
            done = [task for task in self._running if task.done()]
            self._running = [task for task in self._running if task not in done]
            threads = sum(self._cluster.threads())
            for _ in range(_ORDERS_A_THREAD * threads - len(self._running)):
                seed = int(self._rng.integers(2**63))
                order = _Order(self._packed_teacher(), self._weights, samples / threads, leaves, seed)
                self._running.append(self._cluster.submit(f"{__name__}:fill_order", pickle.dumps(order)))
            lessons = [lesson for task in done for lesson in self._lessons_of(task)]
            if lessons:
                return lessons
            time.sleep(_POLL_SECONDS)
        return []

    def _packed_teacher(self) -> bytes:
        """The teacher without its machine code, which each worker builds for its own processor."""
        teacher = self.teacher
        if not self._packed or self._packed[0] is not teacher:
            tactics = teacher.policy.tactics if teacher.policy else None
            self._packed = teacher, pickle.dumps((teacher._replace(policy=None, evaluator=None), tactics))
        return self._packed[1]

    def _lessons_of(self, task: Any) -> list[Lesson]:
        """An order's samples. There are none if its worker was lost before they could be fetched."""
        with self._cluster.as_worker_error(), contextlib.suppress(TimeoutError):
            lessons: list[Lesson] = task.result(_FETCH_SECONDS)
            return lessons
        return []


def _unpacked_teacher(engine: Engine, packed: bytes) -> TreeParts:
    unpacked: tuple[TreeParts, Tactics | None] = pickle.loads(packed)
    teacher, tactics = unpacked
    if not tactics:
        return teacher
    players, depth, is_duel, replies = tactics
    return teacher._replace(policy=engine.without_blunders(players, depth, math.inf, is_duel=is_duel, replies=replies))


def fill_order(parcel: Parcel, packed_order: bytes) -> list[Lesson]:
    """Fill an order on a worker, with the performer of this thread."""
    order: _Order = pickle.loads(packed_order)
    stage: Stage = parcel.opened()
    own = parcel.of_thread
    if not hasattr(own, "performer"):
        own.teacher_in = functools.lru_cache(2)(functools.partial(_unpacked_teacher, stage.engine))
        own.performer = Performer(stage, own.teacher_in(order.teacher), np.random.default_rng(order.seed))
    limit = UNLIMITED.or_when(parcel.is_withdrawn.is_set)
    play = functools.partial(own.performer.play, own.teacher_in(order.teacher), order.weights)
    least_time = Limit.of(_LEAST_ORDER_SECONDS)
    lessons: list[Lesson] = play(order.samples, order.leaves, limit)
    while not (least_time.is_up or limit.is_up):
        lessons += play(order.samples, order.leaves, limit)
    return lessons
