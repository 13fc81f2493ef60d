from tests.support.commands import call_json
from tests.support.processes import Server
from tests.support.wire import http_reply, stand_in, unused_port


def failed(report):
    return [check["name"] for check in report["checks"] if check["required"] and not check["ok"]]


def test_our_own_player_passes_every_check(tmp_path):
    with Server(tmp_path, "--player", "mcts:iterations=5000") as server:
        report = call_json("gamemaster", "rehearse", server.address, "--strict", "--startclock", 9, "--playclock", 9)
    assert report["ok"] and len(report["checks"]) > 10 and report["times"]["PLAY"]["replies"] > 20


def test_a_player_that_follows_its_own_reply_is_found_out():
    def stubborn(message):
        reply = "(take left)" if message.endswith("NIL)") else "(open red)"
        return http_reply({"(PLA": reply, "(STA": "ready", "(STO": "done"}.get(message[:4], "available"))

    with stand_in(stubborn) as (address, _):
        names = failed(call_json("gamemaster", "rehearse", address, status=1))
    assert "follows the master when its move is replaced" in names
    assert "INFO says that it is available" not in names


def test_no_player_fails_at_the_first_check():
    report = call_json("gamemaster", "rehearse", f"127.0.0.1:{unused_port()}", status=1)
    assert len(report["checks"]) == 1 and "refused" in report["checks"][0]["detail"]
