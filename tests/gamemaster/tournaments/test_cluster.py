import json
import subprocess

from tests.support.processes import descendants, is_gone, run, run_json, wait_until
from tests.support.rules import TIC_TAC_TOE
from tests.support.tournaments import count, play_of, spawn
from tests.support.wire import unused_port

PLAYER = """import time, ggp
class Slow(ggp.Player):
    def choose(self, turn):
        time.sleep(0.005)
        return turn.rng.choice(turn.legal)
"""


def test_a_worker_is_killed_and_every_match_is_played_once_with_the_same_moves(cluster, tmp_path):
    address, workers = cluster
    files = {tmp_path / "game.kif": TIC_TAC_TOE, tmp_path / "slow.py": PLAYER}
    for path, text in files.items():
        path.write_text(text, encoding="utf-8")
    command = ["gamemaster", "tournament", "--games", "game.kif", "--players", "slow.py:Slow", "mcts:iterations=50"]
    command += ["--rounds", 40, "--seed", 3]
    run_json(*command, "--out", "local", cwd=tmp_path)

    out = tmp_path / "far"
    with spawn(*command, "--out", out, "--scheduler", address, "--json", cwd=tmp_path) as runner:
        wait_until((out / "tournament.json").exists)
        for path in files:  # No worker can have read them.
            path.unlink()
        wait_until(lambda: count(out) >= 10 and all(map(descendants, workers)))
        orphans = descendants(workers[0])
        workers[0].kill()
        played_before = count(out)
        output, errors = runner.communicate(timeout=300)
    assert runner.returncode == 0, errors
    assert played_before < json.loads(output)["matches"] == 80
    assert play_of(out) == play_of(tmp_path / "local")
    wait_until(lambda: all(map(is_gone, orphans)) and not descendants(workers[1]), seconds=20)


def test_a_scheduler_that_is_not_there_is_a_clear_error(tmp_path):
    options = ["--games", "tic_tac_toe", "--players", "legal", "random", "--rounds", 1, "--out", tmp_path]
    result = run("gamemaster", "tournament", *options, "--scheduler", f"127.0.0.1:{unused_port()}")
    assert result.returncode == 2 and "no Dask scheduler" in result.stderr and "Traceback" not in result.stderr


def test_a_runner_that_is_killed_leaves_no_process_on_the_workers(cluster, tmp_path):
    address, workers = cluster
    arguments = ["--games", "tic_tac_toe", "--players", "legal", "random", "--rounds", 100_000, "--scheduler", address]
    with spawn("gamemaster", "tournament", *arguments, "--out", tmp_path / "cup", stderr=subprocess.DEVNULL) as runner:
        try:
            wait_until(lambda: count(tmp_path / "cup") and any(map(descendants, workers)))
        finally:
            runner.kill()
    wait_until(lambda: not any(map(descendants, workers)))
