"""Reading the `SpriteSet`, in which types inherit from those that they are indented under."""

from collections.abc import Iterator, Mapping, Sequence

from ggp.core.source import TOP
from ggp.vgdl.description import SpriteType
from ggp.vgdl.layout import MAX_TYPES
from ggp.vgdl.ontology import CONTINUOUS, SPRITE_CLASSES
from ggp.vgdl.reading.fields import FieldReader
from ggp.vgdl.reading.outline import Line, Word
from ggp.wording import suggestion

GIVEN_TYPES = {"wall": "Immovable", "avatar": "MovingAvatar"}
"""The types that every game has, with their classes unless it defines them itself."""


def names_under(lines: Sequence[Line]) -> Iterator[str]:
    """The name of each type that these lines define, at any depth."""
    for line in lines:
        yield line.head.text
        yield from names_under(line.children)


class SpriteSet:
    """The `types` of a game, in the order in which they are first named, and the `order` in which they are drawn."""

    def __init__(self, lines: Sequence[Line], reader: FieldReader) -> None:
        self._reader = reader
        self.types = {name: self._given(name) for name in GIVEN_TYPES}
        self._leaves = dict.fromkeys(GIVEN_TYPES)
        for line in lines:
            self._read(line, None, {}, ())

    @property
    def order(self) -> tuple[str, ...]:
        return (*(name for name in self._leaves if name != "avatar"), "avatar")

    def _given(self, name: str) -> SpriteType:
        fields = self._reader.values({}, SPRITE_CLASSES[GIVEN_TYPES[name]].fields)
        return SpriteType(name, TOP, GIVEN_TYPES[name], fields, (name,), (name,), is_singleton=False)

    def _read(self, line: Line, above: str | None, inherited: Mapping[str, Word], ancestors: tuple[str, ...]) -> None:
        name, position = line.head
        declared = None
        with self._reader.notes.going_on():
            declared = self._class_in(line)
        # The framework lets the class of the type above win, but hands the declared one on to the types below.
        class_name = above or declared
        if above and declared and declared != above and not line.children:
            self._reader.notes.warn(
                position, f"{name} is of the class {above}, like the type above it, and not {declared}"
            )
        given = {**inherited, **line.fields}
        known = SPRITE_CLASSES[class_name].fields if class_name else {}
        if class_name and not line.children:
            self._reader.warn_of_unknown(given, known, class_name)
        fields = {}
        with self._reader.notes.going_on():
            self._refuse_continuous(given)
            fields = self._reader.values(given, known)
        lineage = (*ancestors, name)
        self.types[name] = SpriteType(
            name,
            position,
            class_name,
            fields,
            lineage,
            kin=tuple(dict.fromkeys([*lineage, *names_under(line.children)])),
            is_singleton="singleton" in line.fields and line.fields["singleton"].text.lower() == "true",
        )
        if len(self.types) > MAX_TYPES:
            raise self._reader.notes.past_limit(
                position, f"there are more types of sprite than the limit of {MAX_TYPES}"
            )
        if not line.children:
            self._leaves.pop(name, None)
            self._leaves[name] = None
        for child in line.children:
            self._read(child, declared or above, given, lineage)

    def _class_in(self, line: Line) -> str | None:
        fault = self._reader.source.fault
        if line.right is None or len(line.left) > 1:
            raise fault(line.head.position, "a sprite is defined as NAME > CLASS, with a space on each side of the >")
        if len(line.right) > 1:
            self._reader.notes.warn(
                line.right[0].position, f"{line.right[0].text} is ignored: the last word is the class"
            )
        if not line.right:
            return None
        name, position = line.right[-1]
        if name in CONTINUOUS:
            raise fault(position, f"{name} needs continuous physics, and only games on a grid can be played")
        if name not in SPRITE_CLASSES:
            raise fault(position, f"there is no class called {name}{suggestion(name[:200], SPRITE_CLASSES, most=1)}")
        return name

    def _refuse_continuous(self, given: Mapping[str, Word]) -> None:
        on_a_grid = {"physicstype": ("GRID", "0"), "wMult": ("1", "1.0"), "hMult": ("1", "1.0")}
        for name, allowed in on_a_grid.items():
            if name in given and given[name].text not in allowed:
                cause = f"{name}={given[name].text} needs continuous physics, and only games on a grid can be played"
                raise self._reader.source.fault(given[name].position, cause)
