"""From a `VgdlSource` to its `Description`, with all that is wrong with it."""

from typing import NamedTuple

from ggp.core.source import Problem, Source
from ggp.vgdl.codes import Behaviour
from ggp.vgdl.description import Description
from ggp.vgdl.layout import MAX_RESOURCES
from ggp.vgdl.outlook import Outlook
from ggp.vgdl.reading.fields import FieldReader
from ggp.vgdl.reading.level import read_level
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
    """Read a game and its level. Raises `SourceError` at the first fault that stops it from being played."""
    rules, of_the_rules = read_rules(source.rules)
    level, of_the_level = read_level(source.level, rules)
    description = Description(rules, level)
    outlook = Outlook(description)
    _check_the_cast(description, outlook, FieldReader(source.rules, rules.types))
    warnings = [*((source.rules, x) for x in of_the_rules), *((source.level, x) for x in of_the_level)]
    return Reading(description, outlook, warnings)


def _check_the_cast(description: Description, outlook: Outlook, reader: FieldReader) -> None:
    """Types that only group others may lack a class or a field. Those that can come into play may not."""
    rules = description.rules
    for name in outlook.cast:
        sprite = rules.types[name]
        if not sprite.class_name:
            raise reader.source.fault(sprite.position, f"{name} has no class, so no sprite can be made of it")
        reader.require(sprite.fields, sprite.sprite_class.fields, Word(name, sprite.position))
        needs_paths = sprite.sprite_class.behaviour in (Behaviour.CHASE_BY_PATH, Behaviour.CHASE_ANY_BY_PATH)
        if needs_paths and not rules.obstacles:
            cause = f"a {sprite.class_name} needs to know the obstacles: add obs=wall to the line BasicGame"
            raise reader.source.fault(sprite.position, cause)
    if len(outlook.resources) > MAX_RESOURCES:
        position = rules.types[outlook.resources[MAX_RESOURCES]].position
        raise reader.past_limit(position, f"there are more resources than the limit of {MAX_RESOURCES}")
