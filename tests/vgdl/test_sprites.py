"""What each class of sprite does. The answers are worked out from the way that the framework plays."""

from collections import Counter

import pytest

from tests.support.scenes import places, scene, seen_after

SHOT = "shot > Missile"


@pytest.mark.parametrize(
    ("fields", "ticks", "x"),
    [
        ("", 1, 0),  # It waits in its first tick.
        ("", 4, 3),
        ("speed=0.25", 4, 0.6),  # 2.5 pixels are cut down to 2.
        ("cooldown=3", 6, 2),
        ("speed=0.01", 5, 0),
    ],
)
def test_a_missile_flies_by_whole_pixels(fields, ticks, x):
    assert places(scene(f"moth > Missile orientation=RIGHT {fields}", "", "m....A"), ticks, "moth") == [(x, 0)]


@pytest.mark.parametrize(("sprite", "last"), [("Flicker", 2), ("Flicker limit=3", 4), ("Passive timeToLive=2", 2)])
def test_a_sprite_fades(sprite, last):
    game = scene(f"spark > {sprite}", "", "sA")
    assert places(game, last, "spark") == [(0, 0)]
    assert places(game, last + 1, "spark") == []


def test_a_spreader_seeds_its_four_neighbours_at_the_age_of_two():
    game = scene("ash > Immovable; fire > Spreader stype=ash limit=5", "", "...A/.f../....")
    assert places(game, 1, "ash") == []
    assert places(game, 2, "ash") == [(0, 1), (1, 0), (1, 2), (2, 1)]


def test_a_spawn_point_keeps_its_cooldown_and_goes_with_its_last_product():
    game = scene(f"nest > SpawnPoint stype=shot cooldown=2 total=2 spawnorientation=RIGHT; {SHOT}", "", "n.....A")
    assert places(game, 2, "nest") == [(0, 0)]
    assert places(game, 5, "nest") == []
    assert places(game, 5, "shot") == [(1, 0), (3, 0)]


def test_a_singleton_keeps_all_its_kin_from_being_made():
    game = scene("nest > SpawnPoint stype=blue; ghost > Immovable singleton=True;   red >;   blue >", "", "nrA")
    assert places(game, 3, "blue") == []


def test_a_spawn_point_makes_its_products_as_often_as_it_says():
    game = scene("nest > SpawnPoint stype=egg prob=0.1; egg > Immovable", "", "n" * 20 + "A")
    assert 160 < len(places(game, 100, "egg")) < 240  # 200, give or take three standard deviations.


def test_wanderers_go_each_way_alike_and_each_for_itself():
    game = scene("moth > RandomNPC; fly > RandomNPC", "", "mfA")
    steps = Counter(seen_after(game, 1, seed).sprites[:2] for seed in range(800))
    assert len(steps) == 16
    assert all(25 < count < 80 for count in steps.values())


def test_a_wanderer_stands_at_first_and_then_keeps_its_heading():
    game = scene("moth > RandomNPC cons=2", "", "mA")
    assert places(game, 2, "moth") == [(0, 0)]
    assert {places(game, 5, "moth", seed)[0] for seed in range(30)} == {(3, 0), (-3, 0), (0, 3), (0, -3)}


@pytest.mark.parametrize(
    ("sprite", "ends"),
    [
        ("Chaser stype=avatar", {(2, 0), (1, 1)}),
        ("AlternateChaser stype1=avatar stype2=wall", {(2, 0), (1, 1)}),
        ("Fleeing stype=avatar", {(0, 0), (1, -1)}),
        ("Chaser stype=avatar maxDistance=29", {(2, 0), (1, 1), (0, 0), (1, -1)}),
        ("LOSChaser stype=avatar", {(2, 0), (1, 1), (0, 0), (1, -1)}),
    ],
)
def test_a_chaser_takes_any_step_that_suits_it(sprite, ends):
    game = scene(f"dog > {sprite}", "", ".d../...A")
    assert {places(game, 1, "dog", seed)[0] for seed in range(40)} == ends


@pytest.mark.parametrize("sprite", ["PathChaser stype=avatar", "PathAltChaser stype1=avatar stype2=wall"])
def test_a_path_chaser_goes_round_the_obstacles(sprite):
    game = scene(f"dog > {sprite}", "", "dwA/.w./...", settings="obs=wall")
    assert [places(game, ticks, "dog")[0] for ticks in (1, 3, 6)] == [(0, 1), (1, 2), (2, 0)]


@pytest.mark.parametrize(
    ("avatar", "moves"),
    [
        ("MovingAvatar", "down left nil right up"),
        ("HorizontalAvatar", "left nil right"),
        ("VerticalAvatar", "down nil up"),
        ("NullAvatar", "nil"),
        ("FlakAvatar stype=shot", "left nil right use"),
        ("ShootAvatar stype=shot", "down left nil right up use"),
    ],
)
def test_an_avatar_has_its_own_moves(avatar, moves):
    game = scene(f"avatar > {avatar}; {SHOT}", "", "A")
    assert game.legal(game.initial, "player") == tuple(moves.split())


@pytest.mark.parametrize(
    ("avatar", "moves", "place"),
    [
        ("MovingAvatar", "down down", (0, 2)),
        ("OrientedAvatar", "down down", (0, 1)),
        ("OrientedAvatar rotateInPlace=False", "down down", (0, 2)),
        ("MissileAvatar", "down down down", (2, 0)),
        ("OngoingAvatar", "nil left nil", (-2, 0)),
        ("OngoingTurningAvatar", "nil left down", (1, 1)),
        ("ShootOnlyAvatar stype=shot", "down right", (0, 0)),
    ],
)
def test_an_avatar_moves_in_its_own_way(avatar, moves, place):
    assert places(scene(f"avatar > {avatar}; {SHOT}", "", "A."), moves, "avatar") == [place]


def test_a_shot_needs_ammunition_and_comes_from_the_avatar():
    sprites = f"avatar > ShootAvatar stype=shot ammo=gold; {SHOT}; gold > Resource"
    seen = seen_after(scene(sprites, "gold avatar > collectResource", "Ag....."), "use right use use")
    assert [(x.x, x.category) for x in seen.sprites if x.type == "shot"] == [(3, "from_avatar")]
    assert seen.resources == {}


def test_an_avatar_that_only_shoots_has_a_weapon_for_each_key():
    game = scene("avatar > ShootOnlyAvatar stype=bat,cap; bat > Immovable; cap > Immovable", "", "A.")
    assert [len(places(game, "left up up right", name)) for name in ("bat", "cap")] == [1, 2]


def test_the_class_of_the_type_above_wins():
    with pytest.warns(match="door is of the class Immovable"):
        game = scene("things > Immovable;   door > Door", "", "dA")
    assert [x.category for x in game.observe(game.initial).sprites] == ["immovable", "avatar"]
