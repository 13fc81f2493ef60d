import ggp
from tests.support.processes import run, run_json
from tests.support.puzzles import goals_after
from tests.support.rules import EXPLOSIVE


def test_a_puzzle_as_json():
    report = run_json("ggp", "solve", "maze", "--parts", "breadth")
    assert (report["goals"], report["proven"]) == ([100], True)
    assert goals_after(ggp.load("maze", "prover"), report["moves"]) == [100]


def test_the_printed_line_can_be_given_to_show():
    printed = run("ggp", "solve", "tic_tac_toe").stdout.splitlines()
    assert "Proven     yes: all 5,478 states were searched" in printed
    state = run_json("ggp", "show", "tic_tac_toe", "--after", " ".join(printed[3:]))
    assert state["terminal"] and state["goals"] == [50, 50]


def test_a_circuit_that_takes_too_long_leaves_the_puzzle_to_the_prover(tmp_path):
    path = tmp_path / "huge.kif"
    path.write_text(EXPLOSIVE, encoding="utf-8")
    report = run_json("ggp", "solve", path, "--seconds", 5)
    assert report["engine"] == "prover" and report["goals"] == [100]


def test_more_memory_than_the_machine_has_is_a_wrong_call():
    assert "memory must be" in run_json("ggp", "solve", "maze", "--memory", 10**9, status=2)["error"]
