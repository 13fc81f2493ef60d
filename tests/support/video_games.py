"""Tiny video games, for the tests of matches and commands."""

RULES = """BasicGame
    SpriteSet
        coin > Immovable
        door > Door
        pit > Immovable
        moth > RandomNPC
        nest > SpawnPoint stype=nest prob=1
    LevelMapping
        c > coin
        d > door
        p > pit
        m > moth
        n > nest
    InteractionSet
        avatar wall > stepBack
        moth wall > stepBack
        coin avatar > killSprite scoreChange=3
        door avatar > killSprite
        avatar pit > killSprite scoreChange=-1
    TerminationSet
        SpriteCounter stype=avatar win=False
        SpriteCounter stype=door win=True
        Timeout limit=TICKS win=False
"""


def corridor(cells, ticks=5):
    """The one text of a game in a row of cells. It is lost once `ticks + 1` have been played."""
    return (
        RULES.replace("TICKS", str(ticks))
        + f"--- level ---\n{'w' * (len(cells) + 2)}\nw{cells}w\n{'w' * (len(cells) + 2)}\n"
    )


def saved(folder, *levels, ticks=5):
    """Save the rules as `hall.txt` with some levels beside them, and return the paths of those."""
    paths = [folder / f"hall_lvl{number}.txt" for number in range(len(levels))]
    for path, cells in zip(paths, levels, strict=True):
        rules, level = corridor(cells, ticks).split("--- level ---\n")
        (folder / "hall.txt").write_text(rules)
        path.write_text(level)
    return paths
