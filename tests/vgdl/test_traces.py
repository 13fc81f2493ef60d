"""The engine against traces from the framework's own game loop."""

import gzip
import json
import random
from collections import Counter

import pytest

import ggp
from tests.support.shared import shared_files

TICKS = 40


def first_difference(game, run, seed):
    """The first tick at which play differs from a run, if any."""
    rng = random.Random(seed)
    state = game.initial
    places = {}
    for tick, (move, step) in enumerate(zip([None, *run["moves"][:TICKS]], run["steps"], strict=False)):
        if move:
            state = game.next(state, [move, *(rng.choice(game.legal(state, role)) for role in game.roles[1:])])
        places |= step["changed"]
        seen = game.observe(state)
        found = Counter((x.type, round(x.x * run["cell"]), round(x.y * run["cell"])) for x in seen.sprites)
        expected = Counter((name, *place) for name, own in places.items() for place in own)
        if (found, seen.score, game.is_terminal(state), seen.won) != (
            expected,
            step["score"],
            step["over"],
            step["won"],
        ):
            return tick
    return None


@pytest.mark.filterwarnings("ignore::ggp.RuleWarning")
@pytest.mark.parametrize("path", shared_files("vgdl/traces/*.json.gz"))
def test_the_longest_run_of_a_public_game(path):
    run = max(json.loads(gzip.decompress(path.read_bytes()))["runs"], key=lambda run: len(run["steps"]))
    game = ggp.load(path.parents[1] / "games" / f"{path.name.split('.')[0]}_lvl{run['level']}.txt")
    assert list(game.legal(game.initial, "player")) == run["actions"]
    # A run stops where the framework's seeds parted, so a rare event can still come before its end.
    assert any(first_difference(game, run, seed) is None for seed in range(4))
