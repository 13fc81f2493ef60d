"""How fast the forward model of the GVG-AI framework is, so that a player can be given just as many ticks.

Each figure is from one run on level 0, at commit e58ff65 of GAIGResearch/GVGAI, in Java with the serial collector. The
model played random moves for half a second of processor time, after as long a warm-up, and was copied once for every 50
ticks. The machine was that of docs/performance.md, and was busy. The framework's players copy a state far more often
than that, so these figures are generous to them.
"""

from reproduction.enhic.paper import PLAY_CLOCK

TICKS_A_SECOND = {
    "aliens": 50_800,
    "boulderdash": 5_600,
    "butterflies": 39_700,
    "chase": 23_200,
    "frogs": 19_500,
    "missilecommand": 82_400,
    "portals": 54_300,
    "sokoban": 128_000,
    "survivezombies": 75_500,
    "zelda": 42_700,
    "bait": 365_300,
    "boloadventures": 11_300,
    "brainman": 85_200,
    "chipschallenge": 77_700,
    "modality": 137_800,
    "painter": 236_800,
    "realportals": 30_900,
    "realsokoban": 200_000,
    "thecitadel": 20_800,
    "zenpuzzle": 158_000,
    "camelRace": 47_400,
    "digdug": 19_100,
    "firestorms": 30_200,
    "infection": 19_400,
    "firecaster": 79_100,
    "overload": 70_300,
    "pacman": 9_000,
    "seaquest": 71_800,
    "whackamole": 224_300,
    "eggomania": 147_100,
}


def ticks_a_move(game: str) -> int:
    """The ticks that the framework makes on the paper's clock."""
    return round(TICKS_A_SECOND[game] * PLAY_CLOCK)
