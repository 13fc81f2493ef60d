"""Reading VGDL: what is refused and where, what only warns, and files as people save them."""

import pytest

import ggp
from ggp.library import find_source
from ggp.reasoner.loading import source_in
from ggp.vgdl.reading.reader import problems_in, read
from tests.support.video_games import corridor, saved

GAME = corridor("Acd")


def changed(old, new):
    assert old in GAME
    return GAME.replace(old, new, 1)


def problems(text):
    return [(x.position.line, x.severity, x.message) for _, x in problems_in(source_in(text))]


def meaning(source):
    """What a game says, without the places in its text."""
    rules, level = read(source).description
    types = [(x.name, x.class_name, x.lineage, x.fields) for x in rules.types.values()]
    interactions = [(x.first, x.second, x.effect.name, x.effect.fields) for x in rules.interactions]
    return types, interactions, rules.endings, rules.symbols, level


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("coin > Immovable", "coin > Imovable", 3, r"no class called Imovable \(did you mean Immovable"),
        ("coin > Immovable", "coin>Immovable", 3, "a space on each side"),
        ("moth > RandomNPC", "moth > RandomNPC speed = 1", 6, "cannot be read"),
        ("stype=nest", "stype=nets", 7, r"no sprite called nets \(did you mean nest"),
        ("c > coin", "cc > coin", 9, "a symbol is one character"),
        ("avatar wall > stepBack", "avatar wall > stepback", 15, "no effect called stepback"),
        ("avatar wall > stepBack", "avatar wal > stepBack", 15, "no sprite called wal"),
        ("avatar wall > stepBack", "avatar wall > transformTo", 15, "transformTo needs the field stype"),
        ("Timeout", "TimeOut", 23, "no ending called TimeOut"),
        ("    LevelMapping", "      LevelMapping", 8, "LevelMapping is indented under SpriteSet"),
        ("TerminationSet", "Terminations", 20, "did you mean TerminationSet"),
        ("BasicGame", "Basicgame", 1, "only a BasicGame"),
        ("BasicGame", "GameSpace", 1, "this is a GameSpace"),
        ("BasicGame", "BasicGame no_players=2", 1, "a game for 2 players"),
        ("moth > RandomNPC", "moth > LanderAvatar", 6, "LanderAvatar needs continuous physics"),
        ("moth > RandomNPC", "moth > Missile physicstype=CONT", 6, "CONT needs continuous physics"),
        ("moth wall > stepBack", "moth wall > wallBounce", 16, "wallBounce needs continuous physics"),
    ],
)
def test_an_error_names_its_line_and_its_cause(old, new, line, cause):
    with pytest.raises(ggp.RuleError, match=cause) as caught:
        ggp.loads(changed(old, new))
    assert caught.value.line == line and f"<rules>:{line}:" in str(caught.value)


def test_each_faulty_line_is_listed():
    text = GAME.replace("Door", "Dor").replace("moth wall", "mouse wall").replace("Timeout", "Late")
    found = problems(text.replace("scoreChange=3", "scoreChang=3"))
    assert [entry[:2] for entry in found] == [(4, "error"), (16, "error"), (17, "warning"), (23, "error")]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("coin > Immovable", "coin > Immovable colour=RED", r"no field colour, so it is ignored \(did you mean color"),
        ("coin > Immovable", "coin > Immovable hidden=maybe", "hidden takes True or False"),
        ("BasicGame", "BasicGame speed=2", "BasicGame has no field speed"),
        ("wAcdw", "wAcdw w", "the first line gives the width"),
    ],
)
def test_what_the_framework_passes_over_is_a_warning(old, new, cause):
    with pytest.warns(ggp.RuleWarning, match=cause):
        game = ggp.loads(changed(old, new))
    assert meaning(game.source) == meaning(source_in(GAME))


@pytest.mark.parametrize(
    ("level", "place", "cause"),
    [("wwww\nw?Aw", (2, 2), "has no '?'"), ("wAAw", (1, 3), "second avatar"), ("wcdw", (1, 1), "no avatar")],
)
def test_a_problem_of_a_level_names_its_file(tmp_path, level, place, cause):
    (path,) = saved(tmp_path, "Ad")
    path.write_text(level)
    ((file, problem),) = problems_in(find_source(path))
    assert (file.name, problem.position) == (str(path), place) and cause in problem.message


PAST_A_LIMIT = {
    "200,000 characters": changed("BasicGame", "BasicGame" + " x=1" * 1_000_000),
    "types of sprite": changed(
        "        coin >", "".join(f"        t{n} > Immovable\n" for n in range(200)) + "        coin >"
    ),
    "nest deeper": changed("    LevelMapping", "".join(f"{' ' * n}t >\n" for n in range(9, 200)) + "    LevelMapping"),
    "more interactions": changed("> stepBack", "> stepBack repeat=2000"),
    "4,096 effects": changed("        moth wall > stepBack\n", "        avatar EOS > stepBack\n" * 65),
    "more endings": changed("        Timeout", "        Timeout limit=9\n" * 70 + "        Timeout"),
    "limit of 1,000,000": changed("scoreChange=3", "scoreChange=" + "9" * 5000),
    "lists more sprites": changed("c > coin", "c >" + " coin" * 200),
    "128 by 128": changed("wAcdw", "wAcdw" + "\nw" * 200),
    "limit of 10,000": GAME.partition("wwwww")[0] + ("w" * 128 + "\n") * 128,
}


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_a_limit_is_named(limit):
    with pytest.raises(ggp.LimitError, match=limit):
        ggp.loads(PAST_A_LIMIT[limit])


def test_as_many_lines_with_the_edge_as_fit_are_played():
    game = ggp.loads(changed("        moth wall > stepBack\n", "        avatar EOS > stepBack\n" * 64))
    assert game.observe(game.next(game.initial, "right")).score == 3


SAVED_AS = {
    "Windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "old Mac": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "tabs": lambda text: text.replace("    ", "\t").encode(),
    "pasted": lambda text: text.replace(" ", "\xa0").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "spare white space": lambda text: (text.replace("\n", " \t\n") + "\n\n").encode(),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_files_read_the_same_however_they_were_saved(tmp_path, way):
    (level,) = saved(tmp_path, "Ac d")
    plain = find_source(level)
    for path in (level, tmp_path / "hall.txt"):
        path.write_bytes(SAVED_AS[way](path.read_text()))
    (tmp_path / "whole.txt").write_bytes(SAVED_AS[way](plain.text))
    for name in (level.name, "hall.txt", "whole.txt"):
        assert meaning(find_source(tmp_path / name)) == meaning(plain)


def test_a_comment_may_mention_the_mark_of_the_level(tmp_path):
    (level,) = saved(tmp_path, "Ad")
    rules = tmp_path / "hall.txt"
    rules.write_text(f"# No --- level --- here.\n{rules.read_text()}")
    assert find_source(rules).digest == find_source(level).digest == source_in(corridor("Ad")).digest


@pytest.mark.parametrize(
    ("moved", "to", "given", "cause"),
    [
        ("hall.txt", "other.txt", "hall_lvl0.txt", "its rules hall.txt are not beside it"),
        ("hall_lvl0.txt", "first.txt", "hall.txt", "no level hall_lvl0.txt is beside it"),
        ("hall_lvl0.txt", "first.txt", "first.txt", "looks like a VGDL level"),
    ],
)
def test_half_of_a_game_asks_for_the_other(tmp_path, moved, to, given, cause):
    saved(tmp_path, "Ad")
    (tmp_path / moved).rename(tmp_path / to)
    with pytest.raises(ggp.UsageError, match=cause):
        ggp.load(tmp_path / given)
