"""Drawing video games."""

from collections import Counter
from xml.etree import ElementTree

import pytest

import ggp
from ggp.boards.display import state_as_text
from ggp.boards.finding import artist_for
from ggp.core.game import facts_of
from ggp.library import bundled_video_levels

RULES = """
BasicGame square_size=20
    SpriteSet
        trap > Immovable invisible=True
        <&coin > Resource hidden=True shrinkfactor=0.5 color=RED
        ruby > Resource color=RED
        dart > Missile orientation=DOWN speed=0.25
        avatar > OrientedAvatar healthPoints=4
    LevelMapping
        t > trap
        c > <&coin
        r > ruby
        d > dart
    InteractionSet
        avatar wall > stepBack
        avatar trap > subtractHealthPoints
        <&coin avatar > collectResource scoreChange=7
    TerminationSet
        Timeout limit=20
--- level ---
wwwwwd
Atc r
"""


def after(game, *moves):
    state = game.initial
    for move in moves:
        state = game.next(state, [move, "(roll 1)"][: len(game.roles)])
    return state


def sprites_by_name(game, state):
    scene = artist_for(game).scene(facts_of(state))
    return {scene.looks[sprite.look].name: sprite for sprite in scene.screen.sprites}


@pytest.fixture(scope="module")
def game():
    return ggp.loads(RULES)


def test_a_hidden_sprite_is_drawn_and_an_invisible_one_is_not(game):
    assert set(sprites_by_name(game, game.initial)) == {"wall", "<&coin", "ruby", "dart", "avatar"}


def test_a_sprite_has_its_place_its_size_its_way_and_its_health(game):
    drawn = sprites_by_name(game, after(game, "nil", "right"))
    assert (drawn["dart"].x, drawn["dart"].y, drawn["dart"].angle) == (5, 0.25, 90)
    assert (drawn["<&coin"].size, drawn["<&coin"].angle) == (0.5, None)
    assert (drawn["avatar"].angle, drawn["avatar"].health) == (0, 0.75)
    assert drawn["wall"].length == 5


def test_two_types_of_one_class_and_colour_look_different(game):
    looks = artist_for(game).picture().looks
    assert len({(look.figure, look.path, look.colour) for look in looks}) == len(looks)


def test_the_terminal_has_the_level_a_legend_and_the_numbers(game):
    assert state_as_text(after(game, "right", "right", "nil")).splitlines() == [
        "##########",
        "    @>  R Dv",
        "@ avatar   D dart   R ruby   # wall",
        "tick 3, score 7, <&coin 1, ruby 0, health 3",
    ]


def test_names_stay_text_in_a_notebook(game):
    html = game.initial._repr_html_()
    page = ElementTree.fromstring(html.replace("&nbsp;", " ").replace("&emsp;", " "))
    assert "<&coin" in [title.text for title in page.iter("title")]


@pytest.mark.parametrize("level", bundled_video_levels())
def test_a_level_is_drawn_with_just_its_sprites_and_few_shapes(level):
    game = ggp.load(level)
    state = after(game, "right", "nil", "down")
    scene = artist_for(game).scene(facts_of(state))
    drawn = [(scene.looks[x.look].name, x.x + along, x.y) for x in scene.screen.sprites for along in range(x.length)]
    seen = [(x.type, round(x.x, 2), round(x.y, 2)) for x in game.observe(state).sprites if x.type != "swell"]
    assert Counter(drawn) == Counter(seen)
    assert artist_for(game).picture() == artist_for(game).scene(facts_of(game.initial))
    assert len(scene.screen.sprites) < 0.7 * len(seen)
