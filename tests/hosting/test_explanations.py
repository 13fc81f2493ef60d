"""What a player says of its strategy reaches the commentary, the server's log and the records."""

import re

import gamemaster
from tests.support.players import Explainer, named
from tests.support.processes import Server, run

SAID = ["It opens by the book.", "The book has ended."]


def test_the_record_has_the_last_explanation_of_each_role_that_gave_one():
    record = gamemaster.match("tic_tac_toe", ["legal", Explainer()])
    assert record.strategies == {"oplayer": SAID[-1]}


def test_the_commentary_tells_each_explanation_of_a_worker_once(tmp_path):
    output = run("gamemaster", "match", "tic_tac_toe", named("Explainer"), "legal", "--out", tmp_path).stdout
    assert re.findall("Strategy of xplayer: (.*)", output) == SAID
    assert output.index(SAID[0]) < output.index("(mark 1 1)")
    (path,) = tmp_path.iterdir()
    assert gamemaster.read_record(path).strategies == {"xplayer": SAID[-1]}


def test_a_server_logs_each_explanation_once_and_records_the_last(tmp_path):
    with Server(tmp_path, "--player", named("Explainer"), "--out", tmp_path / "records") as server:
        gamemaster.match("tic_tac_toe", [str(server.address), "legal"])
    assert re.findall("strategy: (.*)", server.log) == SAID
    (path,) = (tmp_path / "records").iterdir()
    assert gamemaster.read_record(path).strategies == {"xplayer": SAID[-1]}
