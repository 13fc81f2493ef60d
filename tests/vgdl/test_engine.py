"""What holds of every video game: its goals, its limits, its chance and its states."""

import itertools
import pickle
import random
import threading

import numpy as np
import pytest

import ggp
from ggp.vgdl.game import video_engine_of
from ggp.vgdl.layout import MAX_SPRITES
from tests.support.scenes import places, played, scene, seen_after


def goal_with(score, wins):
    game = scene(
        "egg > Door", f"egg avatar > killSprite scoreChange={score}", "Ae", f"SpriteCounter stype=egg win={wins}"
    )
    return game.goals(played(game, "right"))[0]


def test_a_win_is_100_and_a_loss_is_under_50_in_the_order_of_the_score():
    scores = [-10, -1, 0, 1, 2, 20, 40, 1000, 1_000_000]
    goals = [goal_with(score, False) for score in scores]
    assert goals == sorted(set(goals)) and goals[0] == 0 and goals[-1] == 49
    assert goal_with(-5, True) == 100


def test_a_game_that_is_not_over_after_tick_2000_is_lost():
    game = scene("egg > Door", "", "Ae")
    last = played(game, 2000)
    assert not game.is_terminal(last)
    end = played(game, 1, state=last)
    assert game.is_terminal(end) and not game.observe(end).won


def test_too_many_sprites_are_no_result():
    game = scene("nest > SpawnPoint stype=egg; egg > Immovable", "", "/".join(["n" * 100] * 30) + "/A")
    assert len(seen_after(game, 2).sprites) == 9001
    with pytest.raises(ggp.LimitError, match=f"{MAX_SPRITES:,} sprites"):
        played(game, 3)
    assert np.ma.getmaskarray(game.playouts(game.initial, 3)).all()


def test_sprites_that_cannot_move_take_a_bit_each():
    small, large = (scene("egg > Door", "egg avatar > killSprite", "A" + "e" * eggs) for eggs in (1, 127))
    assert len(video_engine_of(large).machine.initial) - len(video_engine_of(small).machine.initial) == 8


def test_a_state_holds_nothing_of_the_rolls_that_led_to_it():
    game = scene("moth > RandomNPC", "", "mA")
    assert len({game.next(game.initial, ["nil", roll]) for roll in game.legal(game.initial, "random")}) == 4


def test_a_state_of_another_game_or_level_is_refused():
    with pytest.raises(ggp.UsageError, match="not of this game"):
        ggp.load("crates_lvl1").observe(ggp.load("crates").initial)
    with pytest.raises(ggp.UsageError, match="not a video game"):
        ggp.load("maze", "prover").observe(ggp.load("maze", "prover").initial)


def test_a_pickled_game_takes_the_states_of_the_original():
    game = ggp.load("lighthouse")
    state = played(game, 20)
    copy, copied_state = pickle.loads(pickle.dumps((game, state)))
    assert played(copy, 5, state=copied_state) == played(game, 5, state=state)


def test_threads_can_share_a_game():
    game = ggp.load("beekeeper")
    ends = {}
    threads = [threading.Thread(target=lambda x=seed: ends.update({x: played(game, 30, x)})) for seed in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert ends == {seed: played(game, 30, seed) for seed in range(4)}


@pytest.mark.parametrize("seed", range(5))
def test_a_crowd_meets_as_if_each_pair_were_tried_in_turn(seed):
    """Missiles that step back from each other, against a plain loop over all the pairs."""
    rng = random.Random(seed)
    rows = ["".join(rng.choice("nsew...") for _ in range(8)) for _ in range(8)]
    ways = {"n": (0, -3), "s": (0, 3), "e": (3, 0), "w": (-3, 0)}
    sprites = "moth > Missile speed=0.3;   n > orientation=UP;   s > orientation=DOWN;   e > orientation=RIGHT"
    game = scene(f"{sprites};   w > orientation=LEFT", "moth moth > stepBack scoreChange=1", "/".join([*rows, "A"]))
    moths = [(way, 10 * x, 10 * y) for way in ways for y, row in enumerate(rows) for x in range(8) if row[x] == way]
    score = 0
    for _ in range(11):
        before, moths = moths, [(way, x + ways[way][0], y + ways[way][1]) for way, x, y in moths]

        def meet(one, other, now=moths):
            return one != other and max(abs(a - b) for a, b in zip(now[one][1:], now[other][1:], strict=True)) < 10

        for one in range(len(moths)):
            for other in [other for other in range(len(moths)) if meet(one, other)]:
                if meet(one, other):
                    moths[one] = before[one]
                    score += 1
    assert seen_after(game, 12).score == score
    for way, own in itertools.groupby(moths, key=lambda moth: moth[0]):
        assert places(game, 12, way) == sorted((x / 10, y / 10) for _, x, y in own)


def test_sprites_that_lie_on_each_other_go_on_meeting():
    game = scene(
        "box > Passive; pit > Door", "box avatar > bounceForward; box pit > killIfSlow limspeed=0 scoreChange=1", "Abp"
    )
    assert seen_after(game, "nil nil right left nil nil").score == 4
