"""Rounds of tree search on one thread or several. A round descends to a batch of leaves, plays out, and backs up."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from ggp.search.tree.job import Job
from ggp.search.tree.worker import TreeWorker


def run_in_order(workers: Sequence[TreeWorker], job: Job, iterations: float) -> None:
    """The calling thread owns the tree, and the others only play batches out.

    Batches are backed up in the order in which they were chosen, so a seed fixes the result on any number of cores.
    """
    idle, running = list(workers), deque[tuple[TreeWorker, int, Future[bool]]]()
    with ThreadPoolExecutor(len(idle)) as pool:
        submit = pool.submit if len(idle) > 1 else _run_now
        try:
            while True:
                while idle and iterations > 0 and job.wants_more():
                    worker = idle.pop()
                    iterations -= (descents := worker.descend(iterations))
                    running.append((worker, descents, submit(worker.play, job.should_stop)))
                if not running or not running[0][2].result():
                    return
                worker, descents, _ = running.popleft()
                worker.back_up()
                idle.append(worker)
                job.note(descents)
        finally:
            for worker, _, _ in running:
                worker.retract()


def run_freely(workers: Sequence[TreeWorker], job: Job) -> None:
    """Every thread works in the tree, which is where the time goes in fast games."""
    finished, is_over = deque[int](), threading.Event()

    def should_stop() -> bool:
        return is_over.is_set() or job.should_stop()

    def work(worker: TreeWorker, report: Callable[[], None]) -> None:
        while job.wants_more() and not is_over.is_set():
            descents = worker.descend(float("inf"))
            if not worker.play(should_stop):
                worker.retract()
                break
            worker.back_up()
            finished.append(descents)
            report()

    def report() -> None:
        job.note(sum(finished.popleft() for _ in range(len(finished))))

    with ThreadPoolExecutor(len(workers) - 1) as pool:
        others = [pool.submit(work, worker, lambda: None) for worker in workers[1:]]
        try:
            work(workers[0], report)
        finally:
            is_over.set()
    for other in others:
        other.result()
    report()


def _run_now(function: Callable[..., bool], *args: object) -> "Future[bool]":
    future: Future[bool] = Future()
    future.set_result(function(*args))
    return future
