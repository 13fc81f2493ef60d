"""A shape and a colour for each type of sprite. The pictures that the rules name are the framework's, and not used."""

import itertools
from collections import Counter
from collections.abc import Container

from ggp.boards.scene import FOR_THINGS, Look
from ggp.vgdl.codes import Behaviour, Category
from ggp.vgdl.description import Description, SpriteType
from ggp.vgdl.outlook import Outlook

_LEAST_TILES = 8  # With fewer in the level, a type is taken for a thing and not for a part of the landscape.
_PAPER = "#f4efe2"
_GROUND = "#d9cfb4"
_WALL = "#5f6878"

_COLOURS = {
    "BLACK": "#2a2d34",
    "BLUE": "#2f7de1",
    "BROWN": "#9c6b45",
    "DARKBLUE": "#2b4287",
    "DARKGRAY": "#444a56",
    "DARKGREEN": "#2c6e49",
    "GOLD": "#f2b724",
    "GRAY": "#7b8494",
    "GREEN": "#2fa66a",
    "LIGHTBLUE": "#7db9e8",
    "LIGHTGRAY": "#c3c8d1",
    "LIGHTGREEN": "#8fd37a",
    "LIGHTORANGE": "#f7b977",
    "LIGHTRED": "#f2837f",
    "LIGHTYELLOW": "#f5e08c",
    "ORANGE": "#f07f2e",
    "PINK": "#e88bbd",
    "RED": "#e5484d",
    "WHITE": "#fbfaf6",
    "YELLOW": "#f0d437",
}
_BY_CATEGORY = {
    Category.AVATAR: _COLOURS["BLUE"],
    Category.NPC: _COLOURS["RED"],
    Category.PORTAL: _COLOURS["GREEN"],
    Category.RESOURCE: _COLOURS["GOLD"],
}

# Outlines in a square of 100. An outline within another is a hole.
_EYES = "M31 42a6 6 0 1 0 12 0a6 6 0 1 0-12 0M57 42a6 6 0 1 0 12 0a6 6 0 1 0-12 0"
_FACE = f"M11 50a39 39 0 1 0 78 0a39 39 0 1 0-78 0{_EYES}M33 61q17 10 34 0q-17 24-34 0z"
_CREATURE = f"M16 88V46a34 34 0 0 1 68 0v42l-17-13-17 13-17-13z{_EYES}"
_ARCH = "M12 92V46a38 38 0 0 1 76 0v46H68V48a18 18 0 0 0-36 0v44z"
_GEM = "M50 10 84 50 50 90 16 50z"
_NEST = "M28 11h44l22 39-22 39H28L6 50zM36 50a14 14 0 1 0 28 0a14 14 0 1 0-28 0"
_SPARK = "M50 4 59 29 83 17 71 41 96 50 71 59 83 83 59 71 50 96 41 71 17 83 29 59 4 50 29 41 17 17 41 29z"
_BOX = "M12 12h76v76H12zM24 34v42h42zM34 24h42v42z"
_OUTLINES = {Category.AVATAR: _FACE, Category.NPC: _CREATURE, Category.PORTAL: _ARCH, Category.RESOURCE: _GEM}


def looks_of(description: Description, outlook: Outlook) -> list[Look]:
    """The look of each type that can be seen in a level, from the back to the front. No two are alike."""
    rules, level = description
    counts = Counter(placement.type for placement in level.placements)
    meeting = {name for interaction in outlook.interactions for name in (interaction.first, interaction.second)}
    visible = [rules.types[name] for name in outlook.cast if not rules.types[name].fields["invisible"]]
    depths = {name: depth for depth, name in enumerate(rules.order)}
    looks: list[Look] = []
    for sprite in sorted(visible, key=lambda sprite: depths.get(sprite.name, -1)):
        figure, path = ("tile", "") if _is_tile(sprite, counts[sprite.name]) else _shape(sprite)
        taken = {look.colour for look in looks if (look.figure, look.path) == (figure, path)}
        given = _COLOURS.get(str(sprite.fields["color"]).upper())
        if figure == "tile" and given == _COLOURS["WHITE"]:  # With no outline, it would be lost on the ground.
            given = _COLOURS["LIGHTGRAY"]
        if figure == "tile" and meeting.isdisjoint(sprite.kin):
            look = Look(sprite.name, figure, _pale(given or _GROUND), sign=".")
        elif figure == "tile" and "wall" in sprite.lineage:  # VGDL gives every game this type.
            look = Look(sprite.name, figure, _free(given or _WALL, taken), sign="#" * (sprite.name == "wall"))
        else:
            colour = _free(given or _BY_CATEGORY.get(sprite.category), taken)
            look = Look(sprite.name, figure, colour, path=path, sign="@" * sprite.is_avatar)
        looks.append(look)
    return sorted(looks, key=lambda look: look.sign != ".")  # The ground meets nothing, so it hides nothing.


def _is_tile(sprite: SpriteType, count: int) -> bool:
    fills_its_cell = sprite.class_name in ("Immovable", "Conveyor") and sprite.fields["shrinkfactor"] == 1
    return fills_its_cell and (count >= _LEAST_TILES or "wall" in sprite.lineage)


def _shape(sprite: SpriteType) -> tuple[str, str]:
    """The figure and the outline of a sprite that is no tile."""
    behaviour = sprite.sprite_class.behaviour
    if sprite.category in _OUTLINES:
        return "disc", _OUTLINES[sprite.category]
    if behaviour in (Behaviour.FLICKER, Behaviour.SPREAD):
        return "disc", _SPARK
    if sprite.category == Category.IMMOVABLE:
        return "token", "" if behaviour == Behaviour.DRIFT else _NEST
    return "disc", "" if sprite.fields["speed"] else _BOX


def _free(wanted: str | None, taken: Container[str]) -> str:
    """The wanted colour, unless another type of the same shape has it."""
    further = (f"#{number * 0x9E3779 % 0x1000000:06x}" for number in itertools.count(1))
    colours = itertools.chain([wanted] if wanted else [], FOR_THINGS, _COLOURS.values(), further)
    return next(colour for colour in colours if colour not in taken)


def _pale(colour: str) -> str:
    """A colour for the ground, on which all others stand out."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(_PAPER[1:]), strict=True)
    return "#" + bytes((own + 2 * paper) // 3 for own, paper in pairs).hex()
