"""Whatever goes wrong, a legal move comes back. Each fault would last for ever, so a reply shows that it was met."""

import contextlib
import random
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import gamemaster
import ggp
from ggp.gdl.scramble import scrambled_names, scrambled_text
from ggp.protocol.timing import seems_late
from ggp.reasoner.game import rules_of
from tests.support.players import named
from tests.support.processes import GENTLE_STOPS, KILL, Server, is_gone, run, wait_until
from tests.support.rules import EXPLOSIVE, ONE_MOVE, slow_on_the_prover
from tests.support.wire import say, start_message

FIRST_MOVES = {f"(mark {row} {column})" for row in "123" for column in "123"}


@pytest.mark.parametrize("fault", ["sleep", "freeze", "raise", "die", "illegal"])
def test_a_faulty_player_is_covered_for_and_then_plays_on(fault, tmp_path):
    with Server(tmp_path, "--player", named(f"Flaky:fault={fault}")) as server:
        say(server.address, start_message(clocks="9 1"))
        move = say(server.address, "(play m nil)")
        assert move in FIRST_MOVES
        assert "step 1: the player failed" in server.log
        assert say(server.address, f"(play m ({move} noop))") == "noop"
        theirs, *rest = sorted(FIRST_MOVES - {move})
        say(server.address, f"(play m (noop {theirs}))")

        def plays_its_own_move_again():
            failures = server.log.count("the player failed")
            return say(server.address, "(play m nil)") == rest[-1] and server.log.count("the player failed") == failures

        wait_until(plays_its_own_move_again)


def test_the_last_proposal_of_a_frozen_player_is_played(tmp_path):
    with Server(tmp_path, "--player", named("Flaky:fault=freeze,propose=true")) as server:
        say(server.address, start_message(clocks="9 2"))
        assert say(server.address, "(play m nil)") == "(mark 3 3)"


def test_start_is_answered_while_the_player_hangs_in_it(tmp_path):
    with Server(tmp_path, "--player", named("Flaky:fault=freeze,ply=-1")) as server:
        assert say(server.address, start_message(clocks="1 1")) == "ready"
        assert say(server.address, "(play m nil)") in FIRST_MOVES


def test_start_is_answered_while_the_rules_are_still_being_read(tmp_path):
    numbers = " ".join(f"(n {number})" for number in range(300))
    join = "(n ?a) (n ?b) (n ?c) (n ?d) (n ?e)"
    slow = f"{numbers} (<= (init x) {join} (distinct (f ?a ?b ?c ?d ?e) (f ?a ?b ?c ?d ?e)))"
    with Server(tmp_path, "--player", "legal") as server:
        assert say(server.address, start_message("m", "p", ONE_MOVE + slow, "1 1")) == "ready"
        assert say(server.address, "(abort m)") == "aborted"
        assert say(server.address, start_message(clocks="60 60")) == "ready"
        assert say(server.address, "(play m nil)") == "(mark 1 1)"


def test_a_killed_search_comes_back_and_a_full_tree_does_no_harm(tmp_path):
    with Server(tmp_path, "--player", "mcts:memory=1") as server:
        say(server.address, start_message(clocks="1 1"))
        for news in ("nil", "((mark 2 2) noop)", "(noop (mark 3 1))", "((mark 1 3) noop)"):
            say(server.address, f"(play m {news})")
        for child in server.children():
            with contextlib.suppress(psutil.NoSuchProcess):  # On Windows, one is only the launcher of another.
                child.kill()
        say(server.address, "(play m (noop (mark 3 3)))")
        wait_until(lambda: say(server.address, "(play m nil)") and "step 5: (mark 3 2), value 5" in server.log)


@pytest.mark.parametrize(
    ("message", "reply"), [("(play m ((mark 1 1) noop))", "noop"), ("(abort m)", "aborted"), ("(stop m nil)", "done")]
)
def test_a_message_that_overtakes_a_play_ends_it(message, reply, tmp_path):
    diary = tmp_path / "diary"
    with Server(tmp_path, "--player", named(f"Dreamer:path={diary}")) as server, ThreadPoolExecutor() as pool:
        say(server.address, start_message(clocks="9 3600"))
        first = pool.submit(say, server.address, "(play m nil)")
        wait_until(diary.exists)
        assert say(server.address, message) == reply
        assert first.result() in FIRST_MOVES


def test_a_replaced_move_is_followed_and_grows_the_margin(tmp_path):
    with Server(tmp_path, "--player", "legal", "--margin", "0.1") as server:
        say(server.address, start_message())
        assert say(server.address, "(play m nil)") == "(mark 1 1)"
        say(server.address, "(play m ((mark 2 2) noop))")
        assert say(server.address, "(play m (noop (mark 3 3)))") == "(mark 1 1)"
    assert re.findall(r"margin is now (\S+)", server.log) == ["0.35"]


def test_a_master_that_vanishes_does_not_leave_it_busy(tmp_path):
    with Server(tmp_path, "--player", "legal", "--out", tmp_path / "out") as server:
        say(server.address, start_message("old", clocks="0.2 0.2"))
        wait_until(lambda: "available" in say(server.address, "(info)"))
        assert say(server.address, "(play old nil)") in FIRST_MOVES
        assert "busy" in say(server.address, "(info)")
        wait_until(lambda: say(server.address, start_message("new")) == "ready")
        assert say(server.address, "(play old nil)") == "busy"
    saved = sorted(gamemaster.read_record(path).id for path in (tmp_path / "out").iterdir())
    assert saved == ["new", "old"] or sys.platform == "win32"  # There the server is killed, and cannot save.


def test_text_from_the_wire_stays_text(tmp_path):
    match_id = "../../escape\x1b[2J%s" + "x" * 500
    with Server(tmp_path, "--player", "legal", "--out", out := tmp_path / "a" / "b") as server:
        say(server.address, start_message(match_id))
        say(server.address, f"(play {match_id} (\x1b[2J noop))", status=400)
        say(server.address, f"(abort {match_id})")
        wait_until(lambda: list(tmp_path.rglob("*.json")))
    (saved,) = tmp_path.rglob("*.json")
    assert saved.parent == out and gamemaster.read_record(saved).id == match_id
    assert "\x1b" not in server.log and "%s" in server.log


@pytest.mark.parametrize("stop", [*GENTLE_STOPS, KILL])
def test_it_plays_while_grounding_and_leaves_no_process_behind(stop, tmp_path):
    with Server(tmp_path) as server:
        rules = f"{EXPLOSIVE} (unseen {tmp_path.parent.name} {stop} {server.process.pid})"
        assert say(server.address, start_message("m", "p", rules, "1 1")) == "ready"
        assert say(server.address, "(play m nil)").startswith("(press")
        children = wait_until(lambda: len(found := server.children()) > 1 and found)
        server.process.send_signal(stop)
        assert server.process.wait() == 0 or stop == KILL
        wait_until(lambda: all(map(is_gone, children)), seconds=10)


@pytest.mark.parametrize(
    ("sent", "legal", "is_a_sign"),
    [("go", ["go", "stay"], False), ("stay", ["go", "stay"], True), ("fly", ["go", "stay"], False), ("fly", [], True)],
    ids=["made", "replaced", "illegal", "not known"],
)
def test_only_a_replaced_move_that_may_have_been_legal_is_a_sign_of_lateness(sent, legal, is_a_sign):
    assert seems_late(sent, "go", legal) == is_a_sign


def test_a_port_in_use_is_a_clear_error(shared_server):
    result = run("ggp", "serve", "--player", "legal", "--port", shared_server.address.port)
    assert result.returncode == 2 and "cannot listen" in result.stderr and "--host 0.0.0.0" in shared_server.log


@pytest.mark.long
def test_memory_threads_and_files_are_flat_over_200_matches(tmp_path):
    def usage():
        while True:
            try:
                return usage_of([psutil.Process(server.process.pid), *server.children()])
            except (psutil.NoSuchProcess, psutil.AccessDenied):  # A grounder may end at any moment.
                assert server.process.poll() is None, server.log

    def usage_of(family):
        files = sum(member.num_fds() for member in family if hasattr(member, "num_fds"))
        return sum(member.memory_info().rss for member in family) / 1e6, sum(x.num_threads() for x in family), files

    def play(number):
        rng = random.Random(number % 20)
        names = scrambled_names(sheet, rng)
        rules = scrambled_text(sheet, names, rng)
        say(server.address, start_message("m", names["xplayer"], rules, "0.2 0.04"))
        game = ggp.loads(rules, "prover")
        state = game.initial
        news = "nil"
        while not game.is_terminal(state):
            moves = [say(server.address, f"(play m {news})"), rng.choice(game.legal(state, game.roles[1]))]
            legal = game.legal(state, game.roles[0])
            if moves[0] not in legal:  # A busy machine may miss so short a clock.
                assert "the move is a guess" in server.log or "the player failed" in server.log
                moves[0] = legal[0]
            state = game.next(state, moves)
            news = f"({' '.join(moves)})"
        say(server.address, "(abort m)" if number % 3 else f"(stop m {news})")

    sheet = rules_of(ggp.load("tic_tac_toe", "prover"))
    samples = []
    with Server(tmp_path, "--out", tmp_path / "out") as server:
        for number in range(200):
            play(number)
            if 30 <= number < 50 or number >= 180:
                time.sleep(0.05)  # The search's process frees its tree after the reply has gone.
                samples.append(usage())
    early, late = ([min(column) for column in zip(*part, strict=True)] for part in (samples[:20], samples[20:]))
    print(f"megabytes, threads and files: {early} after 50 matches, and {late} after 200")
    assert late[0] < early[0] + 15 and late[1] <= early[1] + 1 and late[2] <= early[2] + 1


def test_a_reply_does_not_wait_for_rules_that_take_for_ever(tmp_path):
    numbers = " ".join(f"(init (n {number}))" for number in range(300))
    join = "(true (n ?a)) (true (n ?b)) (true (n ?c)) (true (n ?d)) (true (n ?e))"
    endless = f"{numbers} (legal p go) (<= (next x) {join} (distinct (f ?a ?b ?c ?d ?e) (f ?a ?b ?c ?d ?e)))"
    with Server(tmp_path, "--player", "legal") as server:
        say(server.address, start_message("m", "p", f"{EXPLOSIVE} {endless}", "1 1"))
        assert say(server.address, "(play m nil)") == "(press 0)"
        assert all(re.fullmatch(r"go|\(press \d+\)", say(server.address, "(play m (go))")) for _ in range(3))
        assert "the move is a guess" in server.log


@pytest.mark.parametrize("relation", ["terminal", "(legal p fly)"])
def test_the_server_follows_a_match_on_the_circuit(relation, tmp_path):
    """On the prover, any step of these takes longer than the play clock."""
    rules = slow_on_the_prover(relation)
    with Server(tmp_path, "--player", "mcts:iterations=10", "--out", tmp_path / "out") as server:
        say(server.address, start_message("m", "p", rules, "60 1"))
        assert {say(server.address, f"(play m {news})") for news in ["nil", *["(left)"] * 3]} <= {"left", "right"}
        say(server.address, "(stop m (left))")
        (saved,) = wait_until(lambda: list(tmp_path.glob("out/*.json")))
    record = gamemaster.read_record(saved)
    assert (record.completed, record.errors) == (True, []) and "guess" not in server.log
