import asyncio
import contextlib
import threading
import time

import ggp
from ggp.hosting.spec import parse_player
from ggp.hosting.supervisor import WorkerRunner
from ggp.players.time_policy import Margin
from ggp.protocol import served_match
from ggp.protocol.messages import parse_message
from ggp.protocol.server import PlayerService
from ggp.protocol.tracker import Tracker
from tests.support.processes import PATIENCE
from tests.support.wire import start_message


def test_moves_stay_legal_while_a_late_circuit_catches_up_with_the_match(monkeypatch):
    circuit, follow = ggp.load("tic_tac_toe", "circuit"), Tracker.follow
    is_built, is_catching_up, may_go_on = (threading.Event() for _ in range(3))

    def slow_on_the_circuit(tracker, step):
        if tracker.game is circuit:
            is_catching_up.set()
            may_go_on.wait(PATIENCE)
        follow(tracker, step)

    monkeypatch.setattr(Tracker, "follow", slow_on_the_circuit)
    monkeypatch.setattr(served_match, "with_cached_circuit", lambda _: circuit if is_built.is_set() else None)

    async def play(service):
        async def say(message):
            return await service.reply(parse_message(message), time.monotonic())

        await say(start_message(clocks="20 10"))
        replies = [await say(f"(play m {news})") for news in ("nil", "((mark 1 1) noop)")]
        is_built.set()
        assert await asyncio.to_thread(is_catching_up.wait, PATIENCE)
        replies.append(await say("(play m (noop (mark 1 2)))"))
        may_go_on.set()
        replies += [await say(f"(play m {news})") for news in ("((mark 1 3) noop)", "(noop (mark 2 1))")]
        await service.close()
        return replies

    player = parse_player("legal")
    with contextlib.closing(WorkerRunner(player.source)) as runner:
        runner.await_player()
        replies = asyncio.run(play(PlayerService(player, runner, name="test", margin=Margin(), out=None)))
    assert replies == ["(mark 1 1)", "noop", "(mark 1 3)", "noop", "(mark 2 2)"]
