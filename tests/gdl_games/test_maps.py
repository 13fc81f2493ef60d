import re

import pytest

import gamemaster
import ggp
from ggp.gdl.maps import arcade_games
from ggp.library import bundled_levels, find_source
from tests.support.shared import ROOT

MAP = "; A corridor\ngame: zelda\nsteps: 7\n\nA.K.D\n####M\n"


def test_each_game_has_five_different_levels_and_its_name_means_the_first():
    for game in arcade_games():
        texts = [find_source(level).text for level in bundled_levels(game)]
        assert len(set(texts)) == 5 and find_source(game).text == texts[0]
    assert [ggp.load(name, "prover").name for name in ("zelda", "Zelda-3", "zelda3")] == ["zelda", "zelda_3", "zelda_3"]


def test_a_level_that_does_not_exist_gets_the_nearest():
    with pytest.raises(ggp.GGPError, match="did you mean zelda_5"):
        ggp.load("zelda_6")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_map_of_ones_own_plays_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "my level.txt"
    path.write_bytes(MAP.replace("\n", "  \r\n  ").encode(encoding))
    game = ggp.load(path, "prover")
    assert game.name == "my level"
    assert game.facts(game.initial) == ("(avatar 1 2)", "(facing right)", "(npc 1 5 1)", "(step 0)")


def test_the_record_has_plain_rules_that_replay_the_match(tmp_path):
    path = tmp_path / "corridor.map"
    path.write_text(MAP, encoding="utf-8")
    record = gamemaster.match(path, ["legal"], seed=1)
    game = ggp.loads(record.rules, "prover")
    state = game.initial
    for moves in record.moves:
        state = game.next(state, moves)
    assert len(record.moves) == 7 and game.is_terminal(state)


@pytest.mark.parametrize(
    ("old", "new", "line", "column", "cause"),
    [
        ("game: zelda", "", 1, 1, "a map starts with a line such as"),
        ("zelda", "zeldo", 2, 1, "did you mean zelda"),
        ("steps", "speed", 3, 1, "not speed"),
        ("steps: 7", "game: chase", 3, 1, "game is given twice"),
        ("7", "201", 3, 1, "from 1 to 200, not 201"),
        ("A.K.D\n####M", "", 1, 1, "no rows"),
        ("####M", "###M", 6, 1, "the first row is 5 wide, but this one 4"),
        ("A.K", "A?K", 5, 2, "is not in the legend .*K key"),
        ("K.D", "KAD", 5, 4, r"exactly 1 of A \(avatar\), but has 2"),
        ("K", ".", 5, 1, r"exactly 1 of K \(key\), but has 0"),
        ("A.K", "A" + "." * 40, 5, 1, "the limit is 32 by 32"),
    ],
)
def test_a_fault_in_a_map_is_named_with_its_place(tmp_path, old, new, line, column, cause):
    path = tmp_path / "bad.map"
    path.write_text(MAP.replace(old, new), encoding="utf-8")
    with pytest.raises(ggp.RuleError, match=cause) as caught:
        ggp.load(path)
    assert (caught.value.line, caught.value.column) == (line, column)


def test_the_manual_has_a_map_that_works_and_every_symbol_of_the_legends(tmp_path):
    manual = (ROOT / "docs" / "arcade.md").read_text(encoding="utf-8")
    path = tmp_path / "moat.map"
    path.write_text(re.search(r"(?s)```ini\n(.*?)```", manual)[1], encoding="utf-8")
    assert gamemaster.match(path, ["random"], seed=1).completed
    for game, rules in arcade_games().items():
        row = re.findall(rf"(?m)^\| `{game}` .*", manual)[-1]
        legend = re.findall(r"(?m)^;; +([^A]) = [a-z ]+(\(.*\))?$", rules.read_text(encoding="utf-8"))
        assert legend and all(f"`{symbol}`" in row and counts in row for symbol, counts in legend)
