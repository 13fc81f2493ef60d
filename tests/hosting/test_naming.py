import pytest

import ggp
from ggp.hosting.spec import Address, parse_player
from tests.support.players import Last, named


@pytest.mark.parametrize(
    ("text", "label", "address"),
    [
        ("localhost:9147", "localhost:9147", Address("localhost", 9147)),
        ("far=http://127.0.0.1:80/", "far", Address("127.0.0.1", 80)),
        ("[::1]:9147", "[::1]:9147", Address("::1", 9147)),
    ],
)
def test_remote_players(text, label, address):
    assert (parse_player(text).label, parse_player(text).source) == (label, address)


def test_a_label_is_told_from_an_option():
    plain = parse_player("mcts:c=20,urgency=false")
    labelled = parse_player("deep thought=mcts:c=20,urgency=false")
    assert (plain.label, labelled.label) == ("mcts:c=20,urgency=false", "deep thought")
    assert plain.source == labelled.source


def test_options_reach_a_users_class_with_their_types():
    player = parse_player(named("Picky:index=1e2,note=a,b,loud=yes")).source.create()
    assert (player.index, player.note, player.loud) == (100, "a,b", True)


def test_a_windows_path_is_a_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ggp.UsageError, match=r"cannot read C:\\my players\\mine\.py"):
        parse_player(r"me=C:\my players\mine.py:Mine:depth=2")


def test_an_entry_point_is_found(tmp_path, monkeypatch):
    info = tmp_path / "plugin-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: plugin\nVersion: 1.0\n", encoding="utf-8")
    (info / "entry_points.txt").write_text("[ggp.players]\npicky = tests.support.players:Picky\n", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    assert parse_player("picky:index=4").source.create().index == 4


@pytest.mark.parametrize(
    ("player", "cause"),
    [
        ("mtcs", "did you mean mcts"),
        ("mcts:iteration=5", "did you mean iterations"),
        ("mcts:iterations=many", "whole number"),
        ("mcts:iterations=0", "at least 1"),
        ("mcts:c=nan", "c must be"),
        ("mcts:1000", "key=value"),
        ("mcts:c=1,c=2", "twice"),
        ("random:depth=1", "no option depth"),
        ("localhost:99999", "port"),
        ("https://localhost:1", "plain HTTP"),
        (named("Last").removesuffix(":Last"), "name the class"),
        (Last, "instance"),
        (7, "a player is"),
    ],
)
def test_a_wrong_name_is_refused_with_the_cause(player, cause):
    with pytest.raises(ggp.UsageError, match=cause):
        parse_player(player)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import ggp\nclass Yours(ggp.Player): ...", r"no class Mine \(it has Yours\)"),
        ("class Mine: ...", "not a subclass"),
        ("import ggp\nclass Mine(ggp.Player): ...", "abstract"),
        ("\n\n1 / 0", r"ZeroDivisionError.*mine\.py, line 3"),
        ("def (", "SyntaxError"),
    ],
)
def test_a_broken_file_is_refused_with_the_cause(source, cause, tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(source, encoding="utf-8")
    with pytest.raises(ggp.PlayerError, match=cause):
        parse_player(f"{path}:Mine").source.create()
