import random

import pytest

import ggp
from ggp.gdl.maps import arcade_games
from ggp.library import bundled_levels
from ggp.search.climbing.features import by_path
from tests.support.arcade import SPIN, level, play

GOING_ON = None
WON = 100


def outcome(game, state):
    """The goal if the game is over, and the score."""
    (score,) = game.query(state, "(arcade_score ?points)")
    return game.goals(state)[0] if game.is_terminal(state) else GOING_ON, int(score.args[0])


@pytest.mark.parametrize(
    ("name", "rows", "actions", "chance", "expected"),
    [
        # Spin 1 makes column 1 drop a bomb, and spin 2 no column of these maps.
        ("aliens", "M.. ... .A.", "shoot wait", "(spin 2)", (WON, 2)),
        ("aliens", "M.. .=. .A.", "shoot wait", "(spin 2)", (GOING_ON, 1)),
        ("aliens", "M.. ... A..", "wait wait", "(spin 1)", (0, 0)),
        ("aliens", "M.. ... A..", "wait right", "(spin 1)", (GOING_ON, 0)),
        ("aliens", "M.. =.. A..", "wait wait", "(spin 1)", (GOING_ON, 0)),
        ("aliens", ".M. A..", "wait wait wait wait", "(spin 2)", (0, 0)),
        ("boulderdash", "A***D", "right right right right", "(spin 1)", (WON, 6)),
        ("boulderdash", "*A**D", "right right right", "(spin 1)", (GOING_ON, 4)),
        ("boulderdash", "Ao***D", "right right", "(spin 1)", (GOING_ON, 0)),
        # Spin 1 shakes the first column, and spin 3 does not.
        ("boulderdash", "o*** .### A##D", "wait wait", "(spin 1)", (0, 0)),
        ("boulderdash", "o*** .### A##D", "wait wait", "(spin 3)", (GOING_ON, 0)),
        ("boulderdash", "o*** .### A##D", "up wait", "(spin 1)", (GOING_ON, 0)),
        ("boulderdash", "o*** %### A##D", "wait wait", "(spin 1)", (GOING_ON, 0)),
        ("butterflies", "A.B.o", "right", SPIN["left"], (WON, 2)),
        ("butterflies", "AB..o", "right", SPIN["left"], (WON, 2)),
        ("butterflies", "A..Bo", "wait", SPIN["right"], (0, 0)),
        ("butterflies", "A.Bo#o", "wait right right right", SPIN["right"], (WON, 4)),
        ("chase", "A.G", "right", SPIN["left"], (GOING_ON, 0)),
        ("chase", "A.G", "right right", SPIN["left"], (WON, 1)),
        ("chase", "AG.", "wait right", SPIN["right"], (GOING_ON, 0)),
        # The second goat takes the slot after the first's. It walks onto the carcass, and then onto the avatar.
        ("chase", "AG .G", "right left down wait", [f"(spin {n})" for n in "3335"], (WON, 1)),
        ("chase", "AG## .G#G", "right left down wait wait wait", [f"(spin {n})" for n in "333542"], (1, 1)),
        # Row 2 stalls at spins 3 and 8.
        ("frogs", ".H. ..> .A.", "up up", "(spin 1)", (WON, 1)),
        ("frogs", ".H. >.. .A.", "up", "(spin 1)", (0, 0)),
        ("frogs", ".H. >.. .A.", "up up", "(spin 3)", (WON, 1)),
        ("frogs", ".H. ..> .A.", "wait up", "(spin 1)", (0, 0)),
        ("frogs", ".H. )~~ .A.", "up", "(spin 1)", (0, 0)),
        ("frogs", "H#. ~(~ .A.", "up up", "(spin 1)", (WON, 1)),
        ("frogs", "H#. ~(~ .A.", "up wait", "(spin 1)", (0, 0)),
        # The first missile sinks at spin 1, and not at spin 2.
        ("missile_command", "V. A. C.", "blast", "(spin 1)", (WON, 2)),
        ("missile_command", "V. .A C.", "blast wait", "(spin 1)", (0, 0)),
        ("missile_command", "V. .A C.", "wait wait", "(spin 2)", (GOING_ON, 0)),
        ("missile_command", "V. .A .C", "wait wait", "(spin 1)", (WON, 0)),
        ("portals", "Ar#RD#M", "right right", SPIN["up"], (WON, 1)),
        ("portals", "Ag#RD#M", "right right", SPIN["up"], (GOING_ON, 0)),
        ("portals", "Ab#BM#D", "right", SPIN["left"], (0, 0)),
        ("survive_zombies", "A.Z", "wait wait", SPIN["left"], (0, 0)),
        ("survive_zombies", "AZ.", "wait right", SPIN["right"], (0, 0)),
        ("survive_zombies", "AH.Z", "right wait wait", SPIN["left"], (GOING_ON, 1)),
        ("survive_zombies", "AHH#Z", " ".join(["right"] * 100), SPIN["left"], (WON, 1)),
        ("sokoban", "AB.O", "right right", "wait", (WON, 1)),
        ("sokoban", "ABBO", "right right", "wait", (GOING_ON, 0)),
        ("sokoban", "BABO", "left right", "wait", (GOING_ON, 1)),
        ("zelda", "AKD#M", "right right", SPIN["up"], (WON, 2)),
        ("zelda", "KAD#M", "right", SPIN["up"], (GOING_ON, 0)),
        ("zelda", "AMKD", "strike right right right", SPIN["left"], (WON, 4)),
        ("zelda", "MAKD", "strike", SPIN["right"], (0, 0)),
        ("zelda", "AKMD", "right right", SPIN["up"], (1, 1)),
    ],
)
def test_short_matches_end_as_the_rules_say(name, rows, actions, chance, expected):
    game = level(name, rows)
    assert outcome(game, play(game, actions, chance)) == expected


def test_a_character_takes_each_direction_equally_often():
    game = level("zelda", "A.... ..M.. K...D")
    states = [game.next(game.initial, ["wait", spin]) for spin in game.legal(game.initial, "random")]
    places = [fact for state in states for fact in game.facts(state) if fact.name == "npc"]
    assert sorted(places) == sorted(2 * ["(npc 1 2 2)", "(npc 1 4 2)", "(npc 1 3 1)", "(npc 1 3 3)"])


@pytest.mark.parametrize("name", arcade_games())
def test_the_engines_agree(name):
    circuit = ggp.load(name, "circuit")
    prover = ggp.load(name, "prover")
    rng = random.Random(1)
    state = circuit.initial
    while not prover.is_terminal(state):
        moves = [rng.choice(prover.legal(state, role)) for role in prover.roles]
        following = circuit.next(state, moves)
        state = prover.next(state, moves)
        assert following == state and circuit.goals(state) == prover.goals(state)
    assert circuit.is_terminal(state)


SOLUTIONS = {
    "sokoban_1": "drdduuurrr",
    "sokoban_2": "drrrrrrdrullluuurrurddlldllluuuldddldrrrrrrdru",
    "sokoban_3": "uuurddddrdlrrrruurrdruuuddlllluulurrrr",
    "sokoban_4": "dddruulurrrdrrdrrurullluururddrdllllluululddldrrr",
    "sokoban_5": "ldldrurdddlllluuuurrrurdddddllllllurrrluurrdddldrrlllulluuuulldrrrrrrrurdddd",
}


@pytest.mark.parametrize("name", SOLUTIONS)
def test_every_level_of_sokoban_can_be_won(name):
    game = ggp.load(name, "prover")
    ways = {"u": "up", "d": "down", "l": "left", "r": "right"}
    assert game.goals(play(game, " ".join(ways[letter] for letter in SOLUTIONS[name]), "wait"))[0] == WON


@pytest.mark.parametrize("name", bundled_levels("portals"))
def test_every_level_of_portals_has_a_way_to_the_door_but_none_on_foot(name):
    game = ggp.load(name, "prover")
    links = [tuple(map(int, link.args)) for link in game.query(game.initial, "(arcade_link ?a ?b ?c ?d)")]
    (start,), (door,) = (game.query(game.initial, f"(tile ?x ?y {kind})") for kind in ("avatar", "door"))
    far = by_path(links)(*(tuple(map(int, fact.args[:2])) for fact in (start, door)))
    on_foot = [(a, b, c, d) for a, b, c, d in links if abs(a - c) + abs(b - d) == 1]
    assert far < 45 < by_path(on_foot)(*(tuple(map(int, fact.args[:2])) for fact in (start, door)))
