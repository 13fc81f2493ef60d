"""Lines of sprites, in the order in which they meet: by the rank of their type among some kin, and then by age.

A line holds *keys*, which sort that way.
"""

from ggp.runtime.jit import inlined
from ggp.vgdl.layout import NONE, Kind, Line, World

NUMBER = 0xFFFF
"""The part of a key that is the sprite's number. Above it is the rank of its type."""


@inlined
def line_up(world: World, kind: Kind, line: Line) -> None:
    """List those of a type's kin that are not fixed. Sprites that are made from now on are not among them."""
    length = 0
    if world.status.present_unfixed & kind.kin_bits:
        for rank in range(kind.kin_count):
            number = world.census[kind.kin[rank]].head
            while number != NONE:
                line.keys[length] = rank << 16 | number
                length += 1
                number = world.sprites[number].next
    line.length = length


@inlined
def insert(line: Line, key: int) -> None:
    """Put a key in its place, unless it is there."""
    place = line.length
    while place and line.keys[place - 1] > key:
        place -= 1
    if place and line.keys[place - 1] == key:
        return
    for later in range(line.length, place, -1):
        line.keys[later] = line.keys[later - 1]
    line.keys[place] = key
    line.length += 1
