"""Video games that are written in a line or two, and what they look like after some moves."""

import random

import ggp

CELL = 10


def scene(sprites, interactions, level, endings="", settings=""):
    """A game from sections whose lines are parted by semicolons, and a level whose rows are parted by slashes.

    Each sprite stands in the level by the first letter of its name, the avatar by `A`, and a floor by `.`.
    """

    def section(name, lines):
        return "".join([f"  {name}\n", *(f"    {line.removeprefix(' ')}\n" for line in lines.split(";"))])

    names = [line.split()[0] for line in sprites.split(";")]
    symbols = {name[0]: name for name in reversed(names) if name != "avatar"}
    mapping = ";".join([". >", *(f"{symbol} > {name}" for symbol, name in symbols.items())])
    return ggp.loads(
        f"BasicGame square_size={CELL} {settings}\n"
        + section("SpriteSet", sprites)
        + section("InteractionSet", interactions)
        + section("LevelMapping", mapping)
        + section("TerminationSet", endings)
        + "--- level ---\n"
        + level.replace("/", "\n")
    )


def played(game, moves, seed=0, state=None):
    """The state after some moves, such as "right right use", or after so many idle ticks."""
    rng = random.Random(seed)
    state = state or game.initial
    for move in ["nil"] * moves if isinstance(moves, int) else moves.split():
        state = game.next(state, [move, *(rng.choice(game.legal(state, role)) for role in game.roles[1:])])
    return state


def seen_after(game, moves, seed=0):
    return game.observe(played(game, moves, seed))


def places(game, moves, name, seed=0):
    """Where the sprites of a type are after some moves."""
    return sorted((sprite.x, sprite.y) for sprite in seen_after(game, moves, seed).sprites if sprite.type == name)
