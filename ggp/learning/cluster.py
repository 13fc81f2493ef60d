"""Self-play on a Dask cluster. Each order carries the latest weights, so any worker can take any of them."""

import contextlib
import math
import pickle
import time
from typing import Any, NamedTuple

import numpy as np

from ggp.evaluation.network.design import Weights
from ggp.learning.actor import Actor
from ggp.learning.trainer import Lesson
from ggp.learning.troupe import Stage, Troupe
from ggp.reasoner.compiler.tactics import Tactics
from ggp.reasoner.lanes.engine import Circuit
from ggp.reasoner.lanes.simulator import LoadedTape
from ggp.runtime.cluster import Cluster, Parcel
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.mcts.planting import TreeParts

_ORDERS_A_THREAD = 2  # One waits, so that a worker plays on while its last samples are learnt.
_LEAST_ORDER_SECONDS = 0.3
_FETCH_SECONDS = 5.0
_POLL_SECONDS = 0.005


class _Teacher(NamedTuple):
    """A teacher without its machine code, which each worker builds for its own processor."""

    number: int
    parts: TreeParts
    tactics: Tactics | None


class _Order(NamedTuple):
    teacher: _Teacher
    weights: Weights
    samples: float
    leaves: int
    seed: int


class ClusterTroupe(Troupe):
    """An actor on each thread of each worker. A worker that is lost takes only its unfinished games with it."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._teachers = 0
        self._running: list[Any] = []

    def start(self, stage: Stage, teacher: TreeParts, rng: np.random.Generator) -> None:
        self._weights = stage.network.weights
        self._rng = rng
        self._cluster.install(Parcel(pickle.dumps(stage)))
        self.change_teacher(teacher)

    def change_teacher(self, teacher: TreeParts) -> None:
        tactics = teacher.policy.tactics if isinstance(teacher.policy, LoadedTape) else None
        self._teachers += 1
        self._teacher = _Teacher(self._teachers, teacher._replace(policy=None, evaluator=None), tactics)

    def play(self, samples: float, leaves: int, limit: Limit) -> list[Lesson]:
        while not limit.is_up:
            done = [task for task in self._running if task.done()]
            self._running = [task for task in self._running if task not in done]
            for _ in range(_ORDERS_A_THREAD * sum(self._cluster.threads()) - len(self._running)):
                order = _Order(self._teacher, self._weights, samples, leaves, int(self._rng.integers(2**63)))
                self._running.append(self._cluster.submit(f"{__name__}:fill_order", pickle.dumps(order)))
            lessons = [lesson for task in done for lesson in self._lessons_of(task)]
            if lessons:
                return lessons
            time.sleep(_POLL_SECONDS)
        return []

    def _lessons_of(self, task: Any) -> list[Lesson]:
        """An order's samples. There are none if its worker was lost before they could be fetched."""
        with self._cluster.as_worker_error(), contextlib.suppress(TimeoutError):
            lessons: list[Lesson] = task.result(_FETCH_SECONDS)
            return lessons
        return []


class _Performer:
    """An actor on a worker, with a copy of the weights that no other thread changes."""

    def __init__(self, stage: Stage, order: _Order) -> None:
        self._stage = stage._replace(network=stage.network._replace(weights=order.weights.copy()))
        self._rng = np.random.default_rng(order.seed)
        self._teacher = order.teacher.number
        self._actor: Actor = self._stage.new_actor(self._built(order.teacher), self._rng)

    def play(self, order: _Order, limit: Limit) -> list[Lesson]:
        for own, latest in zip(self._stage.network.weights, order.weights, strict=True):
            own[:] = latest
        if order.teacher.number > self._teacher:
            self._teacher = order.teacher.number
            self._actor.forest = self._stage.new_forest(self._built(order.teacher), self._rng)
        least_time = Limit.of(_LEAST_ORDER_SECONDS)
        lessons = self._actor.play(order.samples, order.leaves, limit)
        while not (least_time.is_up or limit.is_up):
            lessons += self._actor.play(1, order.leaves, limit)
        return lessons

    def _built(self, teacher: _Teacher) -> TreeParts:
        engine = self._stage.engine
        assert isinstance(engine, Circuit)
        return teacher.parts._replace(policy=teacher.tactics and engine.with_tactics(teacher.tactics, math.inf))


def fill_order(parcel: Parcel, packed_order: bytes) -> list[Lesson]:
    """Fill an order on a worker, with the performer of this thread."""
    order: _Order = pickle.loads(packed_order)
    if not hasattr(parcel.of_thread, "performer"):
        parcel.of_thread.performer = _Performer(parcel.opened(), order)
    performer: _Performer = parcel.of_thread.performer
    return performer.play(order, UNLIMITED.or_when(parcel.is_withdrawn.is_set))
