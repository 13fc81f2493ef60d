"""An interruption that Python swallows comes again, and is not reported."""

import sys
import threading

import gamemaster
import ggp
from ggp.runtime.interruption import Interrupter, TimeUp
from tests.support.players import named
from tests.support.processes import PATIENCE
from tests.support.rules import ONE_MOVE


def test_it_comes_until_the_thread_has_left_its_guard(monkeypatch):
    interrupter = Interrupter()
    is_inside = threading.Event()
    swallowed = []
    caught = []
    monkeypatch.setattr(sys, "unraisablehook", lambda event: swallowed.append(event.exc_type))

    class Lingering:
        def __del__(self):
            is_inside.set()
            while True:
                pass

    def work():
        try:
            with interrupter.guard():
                Lingering()
                while True:
                    pass
        except TimeUp as time_up:
            caught.append(time_up)

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    assert is_inside.wait(PATIENCE)
    interrupter.interrupt()
    thread.join(PATIENCE)
    assert not swallowed and len(caught) == 1


def test_a_worker_is_interrupted_again_and_need_not_be_replaced(tmp_path):
    path = tmp_path / "notes"
    gamemaster.match(ggp.loads(f"{ONE_MOVE} (legal p go)"), [named(f"Swallower:path={path}")], playclock=0.2)
    assert path.read_text(encoding="utf-8") == "interrupted"
