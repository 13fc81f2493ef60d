import asyncio
import contextlib
import threading
import time

import ggp
from ggp.hosting.spec import parse_player
from ggp.hosting.supervisor import WorkerRunner
from ggp.protocol import follower
from ggp.protocol.messages import parse_message
from ggp.protocol.service import PlayerService
from ggp.protocol.timing import Margin
from ggp.protocol.tracker import Tracker
from tests.support.processes import PATIENCE
from tests.support.wire import start_message


def served(spec, play):
    """What `play` returns, when it is given a way to talk to a served player."""

    async def talk(service):
        result = await play(lambda message: service.reply(parse_message(message), time.perf_counter()))
        await service.close()
        return result

    player = parse_player(spec)
    with contextlib.closing(WorkerRunner(player.source)) as runner:
        runner.await_player()
        return asyncio.run(talk(PlayerService(player, runner, name="test", margin=Margin(), out=None)))


def test_moves_stay_legal_while_a_late_circuit_catches_up_with_the_match(monkeypatch):
    circuit = ggp.load("tic_tac_toe", "circuit")
    follow = Tracker.follow
    is_built, is_catching_up, may_go_on = (threading.Event() for _ in range(3))

    def slow_on_the_circuit(tracker, step):
        if tracker.game is circuit:
            is_catching_up.set()
            may_go_on.wait(PATIENCE)
        follow(tracker, step)

    monkeypatch.setattr(Tracker, "follow", slow_on_the_circuit)
    monkeypatch.setattr(follower, "with_cached_circuit", lambda _: circuit if is_built.is_set() else None)

    async def play(say):
        await say(start_message(clocks="20 10"))
        replies = [await say(f"(play m {news})") for news in ("nil", "((mark 1 1) noop)")]
        is_built.set()
        assert await asyncio.to_thread(is_catching_up.wait, PATIENCE)
        replies.append(await say("(play m (noop (mark 1 2)))"))
        may_go_on.set()
        replies += [await say(f"(play m {news})") for news in ("((mark 1 3) noop)", "(noop (mark 2 1))")]
        return replies

    assert served("legal", play) == ["(mark 1 1)", "noop", "(mark 1 3)", "noop", "(mark 2 2)"]


def test_the_server_looks_for_the_circuit_as_soon_as_the_worker_names_its_engine(monkeypatch):
    looks = threading.Semaphore(0)
    monkeypatch.setattr(follower, "with_cached_circuit", lambda _: looks.release())
    monkeypatch.setattr(follower, "_FIRST_PAUSE_SECONDS", 2 * PATIENCE)
    monkeypatch.setattr(follower, "_LONGEST_PAUSE_SECONDS", 2 * PATIENCE)

    async def play(say):
        await say(start_message(clocks="20 10"))
        return [await asyncio.to_thread(looks.acquire, timeout=PATIENCE) for _ in range(2)]

    assert served("mcts:iterations=10", play) == [True, True]


def test_the_server_is_not_ready_before_it_has_loaded_a_circuit_that_is_there(monkeypatch):
    circuit = ggp.load("tic_tac_toe", "circuit")
    is_loaded = threading.Event()

    def load_slowly(_):
        time.sleep(1.5)
        is_loaded.set()
        return circuit

    monkeypatch.setattr(follower, "with_cached_circuit", load_slowly)

    async def play(say):
        return await say(start_message(clocks="100 1")), is_loaded.is_set()

    assert served("legal", play) == ("ready", True)
