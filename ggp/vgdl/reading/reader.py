"""From a `VgdlSource` to its `Description`, with all that is wrong with it."""

import contextlib
from typing import NamedTuple

from ggp.core.source import Problem, Source, SourceError
from ggp.vgdl.codes import Behaviour
from ggp.vgdl.description import Description, Rules, SpriteType
from ggp.vgdl.layout import MAX_RESOURCES
from ggp.vgdl.outlook import Outlook
from ggp.vgdl.reading.fields import FieldReader
from ggp.vgdl.reading.level import read_level
from ggp.vgdl.reading.notes import Notes
from ggp.vgdl.reading.outline import Word
from ggp.vgdl.reading.rules import read_rules
from ggp.vgdl.source import VgdlSource


class Reading(NamedTuple):
    """A video game that can be played."""

    description: Description
    outlook: Outlook
    warnings: list[tuple[Source, Problem]]
    """Each with the file that it is about."""


def read(source: VgdlSource) -> Reading:
    """Read a game and its level. Raises `SourceError` with the first fault that stops it from being played."""
    return _read(Notes(source.rules), Notes(source.level))


def problems_in(source: VgdlSource) -> list[tuple[Source, Problem]]:
    """All the errors and warnings, each with its file. The level is read only if the rules have no error."""
    notes = Notes(source.rules), Notes(source.level)
    with contextlib.suppress(SourceError):
        _read(*notes)
    return _listed(*notes)


def _read(on_the_rules: Notes, on_the_level: Notes) -> Reading:
    with on_the_rules.stopping_after():
        rules = read_rules(on_the_rules)
    with on_the_level.stopping_after():
        description = Description(rules, read_level(on_the_level, rules))
    outlook = Outlook(description)
    with on_the_rules.stopping_after():
        _check_the_cast(description, outlook, FieldReader(on_the_rules, rules.types))
    return Reading(description, outlook, _listed(on_the_rules, on_the_level))


def _listed(*notes: Notes) -> list[tuple[Source, Problem]]:
    return [(own.source, problem) for own in notes for problem in own.problems]


def _check_the_cast(description: Description, outlook: Outlook, reader: FieldReader) -> None:
    """Types that only group others may lack a class or a field. Those that can come into play may not."""
    rules = description.rules
    for name in outlook.cast:
        with reader.notes.going_on():
            _check_sprite(rules.types[name], rules, reader)
    if len(outlook.resources) > MAX_RESOURCES:
        position = rules.types[outlook.resources[MAX_RESOURCES]].position
        raise reader.notes.past_limit(position, f"there are more resources than the limit of {MAX_RESOURCES}")


def _check_sprite(sprite: SpriteType, rules: Rules, reader: FieldReader) -> None:
    if not sprite.class_name:
        raise reader.source.fault(sprite.position, f"{sprite.name} has no class, so no sprite can be made of it")
    reader.require(sprite.fields, sprite.sprite_class.fields, Word(sprite.name, sprite.position))
    needs_paths = sprite.sprite_class.behaviour in (Behaviour.CHASE_BY_PATH, Behaviour.CHASE_ANY_BY_PATH)
    if needs_paths and not rules.obstacles:
        cause = f"a {sprite.class_name} needs to know the obstacles: add obs=wall to the line BasicGame"
        raise reader.source.fault(sprite.position, cause)
