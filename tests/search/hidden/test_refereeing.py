import json
import re

import pytest

import gamemaster
import ggp
from ggp.authoring.check import check
from tests.support import hidden
from tests.support.hidden import BOMB, Witness, read_notes
from tests.support.rules import TIC_TAC_TOE, after, source
from tests.support.shared import ROOT

SHOWS_ALL = "(<= (sees ?p (did ?q ?m)) (role ?p) (does ?q ?m))"


@pytest.mark.parametrize("where", ["in process", "in a worker"])
def test_a_player_is_told_its_percepts_and_nothing_else(where, tmp_path):
    path = tmp_path / "notes"
    witness = Witness(path) if where == "in process" else f"{hidden.__file__}:Witness:path={path}"
    record = gamemaster.match("kuhn_poker", ["legal", witness], seed=4, playclock=30)
    cards = ggp.Term(record.moves[0][2]).args
    *_, last = notes = read_notes(path)
    assert [note["state"] for note in notes] == [None] * 3 and record.errors == []
    assert last["history"] == [["?", "wait", "?"]] * 2 and last["legal"] == ["call", "fold"]
    assert last["all_percepts"] == [[f"(holds second {cards[1]})"], last["percepts"]]
    assert last["percepts"] == ["(plays first bet)"]
    others = sorted({"jack", "queen", "king"} - {cards[1]})
    assert [facts[0] for facts in last["possible"]] == [f"(holds first {card})" for card in others]


@pytest.mark.parametrize("more", ["", SHOWS_ALL])
def test_the_state_is_given_where_nothing_is_hidden(more, tmp_path):
    record = gamemaster.match(ggp.loads(TIC_TAC_TOE + more), [Witness(tmp_path / "notes"), "legal"])
    note = read_notes(tmp_path / "notes")[2]
    assert (
        "(cell 1 1 o)" in note["state"] and note["history"] == record.moves[:2] and note["possible"] == [note["state"]]
    )
    assert note["percepts"] == (["(did oplayer (mark 1 1))", "(did xplayer noop)"] if more else [])


def test_a_record_has_every_move_and_percept_in_the_original_names(tmp_path):
    gamemaster.match("kuhn_poker", ["legal", "legal"], seed=1, scramble=True, out=tmp_path)
    record = gamemaster.read_record(next(tmp_path.glob("*.json")))
    game = ggp.load("kuhn_poker", "prover")
    assert record.completed and len(record.percepts) == len(record.moves) >= 3
    for step, moves in enumerate(record.moves):
        state = after(game, *record.moves[:step])
        assert record.percepts[step] == [list(game.sees(state, moves, role)) for role in game.roles]


def test_a_record_may_lack_percepts_but_not_have_damaged_ones(tmp_path):
    content = gamemaster.match("monty_hall", ["legal"]).to_json()
    path = tmp_path / "record.json"
    path.write_text(json.dumps({key: value for key, value in content.items() if key != "percepts"}), "ascii")
    assert gamemaster.read_record(path).percepts == []
    path.write_text(json.dumps(content | {"percepts": [["(goat 1)", []]]}), "ascii")
    with pytest.raises(ggp.RecordError, match="percepts"):
        gamemaster.read_record(path)


def test_a_tournament(tmp_path):
    report = gamemaster.tournament([ggp.loads(BOMB)], ["mcts:iterations=500", "legal"], 3, tmp_path, seed=1, workers=1)
    records = list(map(gamemaster.read_record, (tmp_path / "matches").iterdir()))
    assert [record.goals[0] for record in records if record.players[0] != "legal"] == [90] * 3
    assert report.matches == 6


def test_check_finds_a_role_that_cannot_know_its_moves():
    rules = BOMB + "(<= (legal agent flee) (true (step 3)) (true (safe 2)))"
    (problem,) = check(source(rules), seconds=1).problems
    assert "agent cannot tell from its percepts that flee is legal" in problem.message
    assert problem.moves == "(idle (arm 2)) (idle idle)"


def test_check_finds_a_percept_for_nobody_and_tells_the_kind_of_game():
    verdict = check(source(BOMB + "(<= (sees agnet bang) (true asked))"), seconds=0.1, engine="prover")
    assert [x.message for x in verdict.problems] == ["agnet is not a role, so nobody sees this (did you mean agent?)"]
    assert verdict.profile.chance and verdict.profile.hidden_information


def test_the_player_in_the_manual_switches_doors():
    names = {"ggp": ggp}
    exec(re.search(r"(?s)```python\n(.*?)```", (ROOT / "docs" / "hidden-information.md").read_text("utf-8"))[1], names)
    record = gamemaster.match("monty_hall", [names["Dealer"]()], seed=1, playclock=60)
    assert record.moves[-1][0] == "switch" and record.errors == []
