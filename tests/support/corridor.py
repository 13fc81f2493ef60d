"""A tiny video game for the players of the paper on EnHiC, with levels that are drawn in a line."""

import ggp

RULES = """BasicGame square_size=10
    SpriteSet
        floor  > Immovable
        door   > Door
        trap   > Door hidden=True
        gem    > Resource limit=5
        pit    > Immovable
        guard  > RandomNPC cooldown=3
        ghost  > RandomNPC cooldown=3 hidden=True
        arrow  > Missile orientation=LEFT speed=1
        coin   > Missile orientation=LEFT speed=1
        parcel > Missile orientation=LEFT speed=1
        avatar > MovingAvatar
        wall   > Immovable
    LevelMapping
        . > floor
        D > door
        T > trap
        g > gem
        p > pit
        G > guard
        H > ghost
        < > arrow
        c > coin
        P > parcel
        A > avatar
        w > wall
    InteractionSet
        avatar wall EOS > stepBack
        guard wall EOS > stepBack
        ghost wall EOS > stepBack
        gem avatar > collectResource scoreChange=2
        coin avatar > killSprite scoreChange=3
        door avatar > killSprite
        parcel avatar > killAll stype=door
        avatar pit arrow > killSprite
    TerminationSet
        SpriteCounter stype=avatar limit=0 win=False
        SpriteCounter stype=door limit=0 win=True
        Timeout limit=30 win=False
"""


def level_text(rows):
    return "\n".join(rows.split())


def corridor(rows, rules=RULES):
    """The game, with its rows parted by spaces. It is won when no door is left."""
    return ggp.loads(f"{rules}--- level ---\n{level_text(rows)}\n")
