"""What each effect and each ending does. The answers are worked out from the way that the framework plays."""

import pytest

from tests.support.scenes import places, played, scene, seen_after

THINGS = "box > Passive; egg > Immovable; pit > Immovable; gold > Resource limit=2"
COLLECT = "gold avatar > collectResource"
MOTH = "moth > Missile orientation=LEFT"


def after(interactions, level, moves, name, more=""):
    return places(scene(f"{THINGS}; {more}".strip("; "), interactions, level), moves, name)


@pytest.mark.parametrize(
    ("interactions", "level", "moves", "name", "expected"),
    [
        ("avatar wall > stepBack", "A.w", "right right", "avatar", [(1, 0)]),
        ("avatar EOS > stepBack", "A.", "left up", "avatar", [(0, 0)]),
        ("box avatar > bounceForward", "Ab..", "right right", "box", [(3, 0)]),
        ("box avatar > bounceForward; box box wall > undoAll", "Abb.", "right", "avatar", [(0, 0)]),
        ("box avatar > bounceForward; box wall > undoAll notStype=avatar", "Abw", "right", "avatar", [(1, 0)]),
        ("egg avatar > killSprite", "Aee", "right", "egg", [(2, 0)]),
        ("egg avatar > killBoth", "Ae", "right", "avatar", []),
        ("avatar pit > killAll stype=egg", "eApe", "right", "egg", []),
        ("pit avatar > killSprite; avatar pit > killIfAlive", "Ap", "right", "avatar", [(1, 0)]),
        ("avatar pit > killIfAlive", "Ap", "right", "avatar", []),
        ("egg avatar > killIfFromAbove", "A/e", "down", "egg", []),
        ("egg avatar > killIfFromAbove", "Ae", "right", "egg", [(1, 0)]),
        ("egg avatar > killIfFast limspeed=0.5", "Ae", "right", "egg", []),
        ("egg avatar > killIfSlow limspeed=0.5", "Ae", "right", "egg", [(1, 0)]),
        (f"{COLLECT}; avatar pit > killIfHasLess resource=gold limit=1", "Agp", "right right", "avatar", []),
        (f"{COLLECT}; avatar pit > killIfHasMore resource=gold limit=2", "Agp", "right right", "avatar", [(2, 0)]),
        (f"{COLLECT}; pit avatar > killIfOtherHasMore resource=gold limit=1", "Agp", "right right", "pit", []),
        (COLLECT, "Aggg", "right right right", "gold", [(3, 0)]),
        ("gold avatar > collectResourceIfHeld heldResource=gold", "Ag", "right", "gold", [(1, 0)]),
        ("avatar pit > spawn stype=egg", "Ap", "right nil", "egg", [(1, 0), (1, 0)]),
        ("pit avatar > spawnBehind stype=egg", "Ap", "right nil", "egg", [(0, 0)]),
        ("pit avatar > spawnBelow stype=egg", "Ap", "right", "egg", [(1, 1)]),
        ("pit avatar > spawnAbove stype=egg stepBack=True", "Ap", "right nil", "egg", [(0, -1)]),
        ("avatar pit > spawnIfHasLess stype=egg resource=gold", "Ap", "right", "egg", [(1, 0)]),
        (
            f"{COLLECT}; avatar pit > spawnIfHasMore stype=egg resource=gold limit=1 spend=1",
            "Agp",
            "right right nil",
            "egg",
            [(2, 0)],
        ),
        ("egg avatar > cloneSprite", "Ae", "right nil", "egg", [(1, 0)] * 4),
        ("egg avatar > transformTo stype=pit", "Aee", "right", "pit", [(1, 0)]),
        ("avatar box > transformToAll stype=egg stypeTo=pit", "eAbe", "right", "pit", [(0, 0), (3, 0)]),
        ("box avatar > transformIfCount stype=pit stypeCount=egg geq=2", "Abe", "right", "box", [(1, 0)]),
        ("box avatar > transformIfCount stype=pit stypeCount=egg geq=2 estype=gold", "Abe", "right", "gold", [(1, 0)]),
        ("egg avatar > transformToSingleton stype=pit stype_other=egg", "Aep", "right", "egg", [(2, 0)]),
        (
            "avatar egg > shieldFrom stype=egg ftype=killSprite; avatar egg > killSprite",
            "Ae",
            "right",
            "avatar",
            [(1, 0)],
        ),
        ("egg TIME > killSprite nextExecution=2 timer=2", "Ae", 2, "egg", [(1, 0)]),
        ("egg TIME > killSprite nextExecution=2 timer=2", "Ae", 3, "egg", []),
        ("avatar pit > addTimer timer=2 ftype=killAll stype=egg", "Ape", "right left", "egg", [(2, 0)]),
        ("avatar pit > addTimer timer=2 ftype=killAll stype=egg", "Ape", "right left nil", "egg", []),
        ("avatar pit > halfSpeed", "Ap..", "right right", "avatar", [(1.5, 0)]),
    ],
)
def test_an_effect_between_things_that_lie_still(interactions, level, moves, name, expected):
    assert after(interactions, level, moves, name) == expected


@pytest.mark.parametrize(
    ("interactions", "level", "moves", "name", "expected"),
    [
        ("moth EOS > wrapAround", "m..A", 2, "moth", [(3, 0)]),
        ("moth EOS > turnAround", "m..A/..../....", 3, "moth", [(1, 2)]),
        ("moth wall > reverseDirection", "wm.A", 4, "moth", [(2, 0)]),
        ("moth wall > wallStop", "wm.A", 4, "moth", [(1, 0)]),
        ("box moth > pullWithIt", "..bm/A...", 3, "box", [(0, 0)]),
        ("box moth > align", "..bm/A...", 2, "box", [(2, 0)]),
        ("avatar moth > killIfFrontal", "A..m", "right right nil", "avatar", []),
        ("avatar moth > killIfNotFrontal", "A..m", "right right", "avatar", [(2, 0)]),
        ("avatar pit > setSpeedForAll stype=moth value=2", "Ap...m", "right left", "moth", [(3, 0)]),
        ("avatar pit > increaseSpeedToAll stype=moth value=0.5", "Ap...m", "right left", "moth", [(3.5, 0)]),
        ("avatar pit > decreaseSpeedToAll stype=moth value=3", "Ap...m", "right left", "moth", [(5, 0)]),
    ],
)
def test_an_effect_on_a_missile(interactions, level, moves, name, expected):
    assert after(interactions, level, moves, name, MOTH) == expected


def test_a_step_back_can_stop_just_short():
    game = scene("avatar > MovingAvatar speed=0.7", "avatar wall > stepBack pixelPerfect=True", "A.w")
    assert places(game, "right right", "avatar") == [(1, 0)]


def test_a_conveyor_turns_what_crosses_it():
    assert after(
        "moth conveyor > attractGaze", "cm/.A", 3, "moth", f"{MOTH}; conveyor > Conveyor orientation=DOWN"
    ) == [(0, 1)]


def test_a_portal_leads_to_any_of_its_exits_and_with_one_leaves_nothing_to_chance():
    sprites = "portal > Portal stype=exit; exit > Immovable"
    two, one = (scene(sprites, "avatar portal > teleportToExit", level) for level in ("Ap.e.e", "Ap.e"))
    assert {places(two, "right", "avatar", seed)[0] for seed in range(20)} == {(3, 0), (5, 0)}
    assert (one.roles, places(one, "right", "avatar")) == (("player",), [(3, 0)])


def test_a_transformed_avatar_keeps_its_resources_and_health_and_obeys():
    sprites = "avatar > MovingAvatar healthPoints=4; hero > ShootAvatar stype=pit; pit > Immovable; gold > Resource"
    game = scene(sprites, f"{COLLECT}; avatar pit > transformTo stype=hero", "Agp.")
    seen = seen_after(game, "right right right")
    assert (seen.avatar.type, seen.avatar.x, seen.avatar.health, seen.resources) == ("hero", 3, 4, {"gold": 1})
    assert "use" in game.legal(played(game, "right right"), "player")


def test_any_child_can_come_of_a_transformation():
    sprites = "egg > Immovable; bird > Passive;   hen >;   owl >"
    game = scene(sprites, "egg avatar > transformToRandomChild stype=bird", "Ae")
    assert {seen_after(game, "right", seed).sprites[0].type for seed in range(20)} == {"hen", "owl"}


def test_a_spawn_point_can_be_given_another_product():
    sprites = "nest > SpawnPoint stype=egg; egg > Immovable; box > Immovable; pit > Immovable"
    game = scene(sprites, "avatar pit > updateSpawnType spawnPoint=nest stype=box", "nAp")
    assert [len(places(game, "right nil nil", name)) for name in ("egg", "box")] == [1, 2]


@pytest.mark.parametrize(
    ("effect", "health", "score"),
    [
        ("addHealthPoints value=2 scoreChange=1", 4, 1),
        ("addHealthPointsToMax value=2 scoreChange=1", 5, 2),
        ("subtractHealthPoints scoreChange=1 scoreChangeIfKilled=-7", None, -6),
    ],
)
def test_health_has_a_limit_and_an_end(effect, health, score):
    game = scene("avatar > MovingAvatar healthPoints=2 limitHealthPoints=5; pit > Door", f"avatar pit > {effect}", "Ap")
    seen = seen_after(game, "right nil")
    assert (seen.avatar and seen.avatar.health, seen.score) == (health, score)


def test_only_an_effect_that_happens_scores_and_a_score_can_be_removed():
    game = scene(THINGS, "avatar egg > changeResource resource=gold scoreChange=3; avatar pit > removeScore", "Aep")
    assert seen_after(game, "right nil nil").score == 6
    assert seen_after(game, "right right").score == 0


@pytest.mark.parametrize(
    ("endings", "ticks", "won"),
    [
        ("SpriteCounter stype=egg limit=1 win=True", 2, True),
        ("SpriteCounterMore stype=pit limit=3 win=False", 3, False),
        ("MultiSpriteCounter stype1=egg stype2=avatar limit=3 win=True", 1, True),
        ("MultiSpriteCounterSubTypes stype1=pit limit=2 subTypesNum=1 win=True", 2, True),
        ("StopCounter stype1=pit limit=1; SpriteCounter stype=egg limit=2 win=True", 2, True),
        ("Timeout limit=1 win=True", 2, True),
        ("Timeout limit=0 win=False; SpriteCounter stype=egg limit=2 win=True", 1, False),
    ],
)
def test_the_first_ending_that_holds_decides(endings, ticks, won):
    game = scene(THINGS, "egg avatar > transformTo stype=pit", "Aeee", endings)
    assert not game.is_terminal(played(game, "right " * (ticks - 1)))
    end = played(game, "right " * ticks)
    assert (game.is_terminal(end), game.observe(end).won) == (True, won)
