from pathlib import Path

import pytest

import gamemaster
import ggp
from ggp.core.game import engine_of
from ggp.core.source import Source
from ggp.evaluation.weights import WeightsEvaluator
from ggp.gdl.weights import find_evaluation, with_probes
from ggp.reasoner.game import rules_of
from ggp.reasoner.loading import on_prover, with_engine
from tests.support.rules import with_state


def scores(game, evaluation, role, engine):
    """The weighted sum after each move of the first role."""
    probed = engine_of(with_engine(on_prover(with_probes(rules_of(game), evaluation)), engine))
    evaluator = WeightsEvaluator(probed)
    return {
        probed.move_text(move): score
        for children in evaluator.stepper.expand(probed.pack([probed.initial]))
        for move, score in zip(children.moves[:, 0], evaluator.scores(role, children.info), strict=True)
    }


def test_dodgem_worked_out_on_paper(engine):
    """For White, who has cars on (3, 3), worth 40, and (2, 1), worth 5. Black has one car off the board, worth 50."""
    game = with_state(
        "dodgem", ["(cell 1 3 black)", "(cell 3 3 white)", "(cell 2 1 white)", "(control black)", "(step 0)"]
    )
    assert scores(game, find_evaluation("dodgem", Path()), 1, engine) == {
        "(move 1 3 1 2)": 45 - 50 - 5,  # Nobody blocks.
        "(move 1 3 2 3)": 45 + 40 - 50 - 25 - 30,  # White blocks directly, and Black indirectly.
    }


def test_each_instance_counts_and_a_rivals_weights_count_against(engine):
    text = (
        "(weight xplayer 1.5 (true (cell ?x ?y b)))\n(weight oplayer 2 (true (cell 2 2 x)))\n(weight xplayer -4 open)"
    )
    found = scores(ggp.load("tic_tac_toe"), Source.from_text(text), 0, engine)
    assert (found["(mark 1 1)"], found["(mark 2 2)"]) == (8 * 1.5 - 4, 8 * 1.5 - 4 - 2)


def test_the_file_decides_the_move_and_travels_with_the_player(tmp_path):
    path = tmp_path / "edge.eval"
    path.write_bytes("(weight red 5 (true (cell 6 ?y red)))\r\n".encode("utf-16"))
    assert gamemaster.match("connect4", [f"minimax:depth=2,eval={path}", "legal"]).moves[0][0] == "(drop 6)"
    settings = {"games": ["connect4"], "players": [f"minimax:depth=1,eval={path}", "legal"], "rounds": 1}
    gamemaster.tournament(**settings, out=tmp_path / "out")
    path.write_text("(weight red 5 (true (cell 5 ?y red)))", encoding="utf-8")
    with pytest.raises(ggp.UsageError, match="changed"):
        gamemaster.tournament(**settings, out=tmp_path / "out")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("(weight xplayer heavy open)", "expected"),
        ("(weight xplayer 1)", "expected"),
        ("(weight xplayer 1 (open", "never closed"),
        ("(weight green 1 open)", "green is not a role"),
        ("(weight xplayer 1 (lien x))", "did you mean line"),
        ("(weight xplayer 1 (cell 1 1 x))", r"\(true \.\.\.\)"),
        ("(weight xplayer 1 (marked 1 1))", "depends on the moves"),
        ("(weight xplayer ?w open)", r"\?w"),
        ("(<= terminal open)", "cannot be changed"),
    ],
)
def test_a_mistake_is_named_with_its_line(line, cause):
    with pytest.raises(ggp.RuleError, match=rf"my\.eval:3:.*{cause}"):
        evaluation = Source.from_text(f"; mine\n(weight xplayer 1 open)\n{line}", "my.eval")
        with_probes(rules_of(ggp.load("tic_tac_toe", "prover")), evaluation)


def test_a_file_for_another_game_is_reported_and_play_goes_on():
    record = gamemaster.match("tic_tac_toe", ["minimax:depth=3,eval=dodgem", "legal"])
    assert record.goals == [100, 0] and [error["step"] for error in record.errors] == [0]
