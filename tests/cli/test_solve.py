import ggp
from tests.support.commands import call, call_json
from tests.support.processes import run_json
from tests.support.puzzles import goals_after
from tests.support.rules import EXPLOSIVE


def test_a_puzzle_as_json():
    report = call_json("ggp", "solve", "maze", "--parts", "breadth")
    assert (report["goals"], report["proven"], report["method"]) == ([100], True, "breadth")
    assert goals_after(ggp.load("maze", "prover"), report["moves"]) == [100]


def test_the_printed_line_can_be_given_to_show_and_each_move_has_its_value():
    summary, table = (part.splitlines() for part in call("ggp", "solve", "tic_tac_toe").stdout.split("\n\n"))
    assert "Proven     yes: all 5,478 states were searched" in summary
    state = call_json("ggp", "show", "tic_tac_toe", "--after", " ".join(summary[3:]))
    assert state["terminal"] and state["goals"] == [50, 50]
    assert table[0] == "Moves of xplayer" and sum("=50" in row for row in table) == 9


def test_only_the_best_moves_are_printed_unless_each_is_asked_for(tmp_path):
    path = tmp_path / "dozen.kif"
    numbers = " ".join(f"(number {n})" for n in range(12))
    path.write_text(
        f"""(role me) {numbers} (<= (legal me (pick ?n)) (number ?n)) (<= (next (picked ?n)) (does me (pick ?n)))
        (<= terminal (true (picked ?n))) (<= (goal me ?n) (true (picked ?n)))""",
        encoding="utf-8",
    )
    short = call("ggp", "solve", path).stdout.partition("Moves of me")[2]
    whole = call("ggp", "solve", path, "--each-move").stdout.partition("Moves of me")[2]
    assert (short.count("\n  (pick"), whole.count("\n  (pick")) == (10, 12) and "and 2 more" in short


def test_a_circuit_that_takes_too_long_leaves_the_puzzle_to_the_prover(tmp_path):
    path = tmp_path / "huge.kif"
    path.write_text(EXPLOSIVE, encoding="utf-8")
    report = run_json("ggp", "solve", path, "--seconds", 5)
    assert report["engine"] == "prover" and report["goals"] == [100]


def test_more_memory_than_the_machine_has_is_a_wrong_call():
    assert "memory must be" in call_json("ggp", "solve", "maze", "--memory", 10**9, status=2)["error"]
